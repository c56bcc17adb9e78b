"""The database behind many reports on similar incidents: its columns, and its cells with their evidence."""

from implicata.base.lazy import exports

__getattr__ = exports(
    __name__,
    SchemaAnalysis="analysis",
    SchemaParameters="parameters",
    load_schema="schema_file",
    save_schema="schema_file",
    read_sqlite="sqlite",
    write_sqlite="sqlite",
    write_workbook="workbook",
)
