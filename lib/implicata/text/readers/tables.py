"""Tables as people save them, with every cell as text."""

from collections.abc import Collection, Sequence
from pathlib import Path

import pandas as pd

from implicata.base.errors import InputError
from implicata.base.tables import from_text
from implicata.text.readers import files
from implicata.text.readers.delimited import read_delimited
from implicata.text.readers.excel import read_sheets
from implicata.text.readers.header import Sheet, Table, key, known_names, to_table
from implicata.text.readers.plain import decode
from implicata.text.readers.reading import Unreadable
from implicata.text.readers.records import read_json, read_parquet

NAMES_SHOWN = 12


def read_table(path: Path | str, required: Sequence[str] = (), optional: Sequence[str] = ()) -> pd.DataFrame:
    """A CSV, TSV or Excel file with every cell a stripped str, indexed by the file's own row numbers.

    The `required` and `optional` columns get those names however the header spells them ("Doc ID").
    """
    path, names = Path(path), [*required, *optional]
    table = max(
        _tables_of(path, names),
        key=lambda each: [known_names(list(each.columns), wanted) for wanted in (required, optional)],
        default=Table({}, []),
    )
    found = {name: match for name in names if (match := find_column(table, name))}
    if missing := [name for name in required if name not in found]:
        raise InputError(
            f"{path} has no column {missing[0]!r} (it has {listed(table.columns)}). "
            f"Give it a header with {', '.join(required)}."
        )
    return _frame(table).rename(columns={match: name for name, match in found.items()})


def read_sheets_of(path: Path | str, names: Sequence[str]) -> dict[str, pd.DataFrame]:
    """Every sheet of a file by its name, read as `read_table` reads one. `names` help to find the header."""
    return {table.sheet: _frame(table) for table in _tables_of(Path(path), names)}


def _tables_of(path: Path, names: Sequence[str]) -> list[Table]:
    try:
        return read_tables(files.read_bytes(path), path.suffix.lower(), names)
    except Unreadable as reason:
        raise InputError(f"{path} cannot be read: {reason}.") from reason


def _frame(table: Table) -> pd.DataFrame:
    cells = {name: [cell.strip() for cell in column] for name, column in table.columns.items()}
    return pd.DataFrame(cells, index=table.rows, dtype="str")


def read_tables(data: bytes, suffix: str, names: Collection[str]) -> list[Table]:
    """The file's table, or one for each sheet that is not blank. `names` help to find the header."""
    if suffix in files.JSON:
        return [read_json(decode(data), names, lines=suffix != ".json")]
    if suffix == ".parquet":
        return [read_parquet(data)]
    sheets = (
        read_sheets(data, suffix) if suffix in files.EXCEL else [Sheet(read_delimited(decode(data), names))]
    )
    for sheet in sheets:
        sheet.grid = [list(map(from_text, row)) for row in sheet.grid]
    return [to_table(sheet, names) for sheet in sheets if any(sheet.grid)]


def find_column(table: Table, *names: str) -> str:
    """The column that goes by the first of `names` to be there, in any case or spacing; else ""."""
    for name in names:
        if name in table.columns:
            return name
        if key(name) and (matches := [column for column in table.columns if key(column) == key(name)]):
            return matches[0]
    return ""


def listed(names: Collection[str]) -> str:
    shown = ", ".join(repr(name[:40]) for name in list(names)[:NAMES_SHOWN])
    return (shown or "none") + (", ..." if len(names) > NAMES_SHOWN else "")
