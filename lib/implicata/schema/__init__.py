"""The database behind many reports on similar incidents: its columns, and its cells with their evidence."""

from implicata.base.lazy import exports

__getattr__ = exports(__name__, SchemaAnalysis="analysis", SchemaParameters="parameters")
