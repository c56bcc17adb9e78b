"""records.sqlite: the records with typed columns, and everything behind them, tied by foreign keys."""

import sqlite3
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

import pandas as pd

from implicata.base.errors import InputError
from implicata.base.files import replacing
from implicata.schema.exports.database import Database

FORMAT_VERSION = 2  # kept in the file's `PRAGMA user_version`
ROWS_AT_ONCE = 5_000  # as Python objects, rows take several times their size in a table
INCIDENT = "FOREIGN KEY (incident_id) REFERENCES records (incident_id)"
ATTRIBUTE = "FOREIGN KEY (attribute) REFERENCES attributes (attribute)"
REPORT = "FOREIGN KEY (doc_id) REFERENCES reports (doc_id)"
KEYS = {
    "records": ["PRIMARY KEY (incident_id)"],
    "own_columns": ["PRIMARY KEY (incident_id)", INCIDENT],
    "attributes": ["PRIMARY KEY (attribute)"],
    "contexts": ["PRIMARY KEY (attribute, context)", ATTRIBUTE],
    "reports": ["PRIMARY KEY (doc_id)", INCIDENT],
    "cells": ["PRIMARY KEY (incident_id, attribute, rank)", INCIDENT, ATTRIBUTE, REPORT],
    "evidence": [INCIDENT, ATTRIBUTE, REPORT],
    "items": ["PRIMARY KEY (incident_id, item)", INCIDENT],
    "item_values": [
        "FOREIGN KEY (incident_id, item) REFERENCES items (incident_id, item)",
        ATTRIBUTE,
        REPORT,
    ],
    "learned_from": [],
}
NEW_TABLES = ("own_columns", "learned_from")  # which version 1 lacks
SQL_TYPES = {"i": "INTEGER", "b": "INTEGER", "f": "REAL"}  # by the kind of a column's dtype


def write_sqlite(database: Database, path: Path | str) -> None:
    tables = {
        # Apart, or `doc_id` would be ambiguous in a query that joins the records to their evidence.
        "records": database.typed(database.records.drop(columns=database.own_columns), mixed=False),
        "own_columns": database.records[["incident_id", *database.own_columns]],
        "attributes": database.attributes,
        "contexts": database.contexts,
        "reports": database.reports.join(database.sources.drop(columns="doc_id")),
        "items": database.typed(database.items, mixed=False),
        "item_values": _without_blank_reports(database.together),
        "learned_from": pd.DataFrame({"key": database.learned_from.view("int64")}),
    }
    with replacing(path) as draft:
        try:
            with closing(sqlite3.connect(draft)) as connection, connection:
                # A draft that fails is thrown away, so it needs no journal.
                connection.executescript(
                    "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA foreign_keys = ON;"
                    f"PRAGMA user_version = {FORMAT_VERSION}; BEGIN"
                )
                for name, table in tables.items():
                    _append(connection, name, table)
                for part in database.parts:
                    _append(connection, "cells", _without_blank_reports(part.written_cells))
                    _append(connection, "evidence", database.with_sources(part.evidence))
                connection.execute("CREATE INDEX evidence_of_cell ON evidence (incident_id, attribute)")
        except sqlite3.OperationalError as error:
            raise OSError(f"Cannot write the SQLite database: {error}") from error


def read_sqlite(path: Path | str, tables: Iterable[str] = KEYS) -> dict[str, pd.DataFrame]:
    """The tables of a records.sqlite, by name."""
    try:
        with closing(sqlite3.connect(Path(path).resolve().as_uri() + "?mode=ro", uri=True)) as connection:
            (version,) = connection.execute("PRAGMA user_version").fetchone()
            if version > FORMAT_VERSION:
                raise InputError(
                    f"{path} has format version {version}, and this release reads up to {FORMAT_VERSION}: "
                    "upgrade implicata"
                )
            present = {name for (name,) in connection.execute("SELECT name FROM sqlite_master")}
            tables = [name for name in tables if name in present or name not in NEW_TABLES]
            query = "SELECT * FROM {}"
            return {
                name: pd.read_sql(query.format(name), connection, dtype_backend="numpy_nullable")
                for name in tables
            }
    except (sqlite3.Error, pd.errors.DatabaseError) as error:
        raise InputError(
            f"Cannot read {path} ({error}): give the records.sqlite of an earlier run"
        ) from error


def _without_blank_reports(table: pd.DataFrame) -> pd.DataFrame:
    """A value that the user typed may be in no report."""
    return table.assign(doc_id=table["doc_id"].replace("", None))


def _append(connection: sqlite3.Connection, name: str, table: pd.DataFrame) -> None:
    columns = [
        f"{_quoted(str(title))} {SQL_TYPES.get(kind.kind, 'TEXT')}" for title, kind in table.dtypes.items()
    ]
    connection.execute(
        f"CREATE TABLE IF NOT EXISTS {name} (\n  " + ",\n  ".join(columns + KEYS[name]) + "\n)"
    )
    insert = f"INSERT INTO {name} VALUES ({', '.join('?' * len(columns))})"
    for first in range(0, len(table), ROWS_AT_ONCE):
        rows = table.iloc[first : first + ROWS_AT_ONCE]
        cells = [column.to_numpy(dtype=object, na_value=None).tolist() for _, column in rows.items()]
        connection.executemany(insert, zip(*cells, strict=True))


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
