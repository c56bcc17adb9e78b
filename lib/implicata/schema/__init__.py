"""The database behind many reports on similar incidents: its columns, and its cells with their evidence."""

from implicata.base.lazy import exports

__getattr__ = exports(
    __name__,
    SchemaAnalysis="analysis",
    SchemaParameters="parameters",
    load_schema="exports.schema_file",
    save_schema="exports.schema_file",
    read_sqlite="exports.sqlite",
    write_sqlite="exports.sqlite",
    write_workbook="exports.workbook",
)
