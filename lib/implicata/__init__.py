"""Find the structure a text leaves unsaid: which step needs which, and the database behind many reports."""

from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, Any

from implicata.base.errors import InputError

if TYPE_CHECKING:
    from implicata.causal.analysis import CausalAnalysis
    from implicata.schema.analysis import SchemaAnalysis
    from implicata.text.analysis import Source

__all__ = ["InputError", "discover_relations", "discover_schema"]


def discover_relations(source: Source = "", **parameters: Any) -> CausalAnalysis:
    """Find which step needs which in a file, folder or DataFrame of instructions (default: the samples).

    Nothing is computed until a stage is asked for, such as `.relations`.
    """
    from implicata.causal.analysis import CausalAnalysis

    return CausalAnalysis(source, **parameters)


def discover_schema(source: Source = "", **parameters: Any) -> SchemaAnalysis:
    """Learn a schema from a file, folder or DataFrame of reports (default: the samples), and fill it.

    Nothing is computed until a stage is asked for, such as `.records`.
    """
    from implicata.schema.analysis import SchemaAnalysis

    return SchemaAnalysis(source, **parameters)


def __getattr__(name: str) -> ModuleType:
    if name in ("causal", "schema", "text", "workbench"):
        return import_module(f"implicata.{name}")
    raise AttributeError(f"module 'implicata' has no attribute {name!r}")
