"""The sheets of a workbook, with each cell as text."""

import datetime
import re
import warnings
from collections.abc import Iterable, Iterator
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile, is_zipfile

from implicata.text.readers import limits
from implicata.text.readers.header import Grid
from implicata.text.readers.plain import storable, unix_lines
from implicata.text.readers.reading import Unreadable, as_format

UNCOMPUTED = re.compile(rb'<c (?![^>]*t="str")[^>]*><f>[^<]*</f>(?:<v ?/>|<v></v>)?</c>')
ESCAPED_CONTROL = re.compile(r"_x(00[01][0-9A-F])_")  # how Excel stores a carriage return


def read_sheets(data: bytes, suffix: str) -> dict[str, Grid]:
    with as_format("an Excel workbook"), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about styles and extensions, which hold no text
        old = suffix == ".xls" and data.startswith(limits.OLE)
        return {name: _grid(rows) for name, rows in (_old_sheets(data) if old else _sheets(data))}


def uncomputed_formulas(path: Path) -> list[tuple[str, int]]:
    """The sheet and row of each formula that no spreadsheet has run yet, and that reads as blank."""
    if not is_zipfile(path):
        return []
    with ZipFile(path) as parts:
        if not any(UNCOMPUTED.search(parts.read(name)) for name in parts.namelist() if "worksheets/" in name):
            return []
    from openpyxl import load_workbook

    formulas, results = (load_workbook(BytesIO(path.read_bytes()), data_only=only) for only in (False, True))
    cells = (
        (sheet.title, cell) for sheet in formulas for row in sheet for cell in row if cell.data_type == "f"
    )
    return sorted({(name, cell.row) for name, cell in cells if results[name][cell.coordinate].value is None})


def cell_text(value: object) -> str:
    """A typed cell as its owner would write it: 7 and not 7.0, a date without its midnight."""
    if isinstance(value, str):
        return storable(value)
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime.datetime):
        return value.isoformat(sep=" ").removesuffix(" 00:00:00")
    return "" if value is None else str(value)


def _sheets(data: bytes) -> Iterator[tuple[str, Iterable[list]]]:
    # openpyxl streams rows, so one stray cell in a far corner does not cost the whole rectangle.
    from openpyxl import load_workbook

    limits.check_office(data, max_bytes=limits.MAX_EXCEL_BYTES, max_tags=limits.MAX_EXCEL_TAGS)
    for sheet in load_workbook(BytesIO(data), read_only=True, data_only=True, keep_links=False).worksheets:
        sheet.reset_dimensions()  # some programs declare too few rows
        yield sheet.title, ([_shown(cell.value, cell.number_format) for cell in row] for row in sheet.rows)


def _old_sheets(data: bytes) -> Iterator[tuple[str, Iterable[list]]]:
    from python_calamine import CalamineWorkbook, PasswordError

    try:
        workbook = CalamineWorkbook.from_filelike(BytesIO(data))
    except PasswordError as error:
        raise Unreadable("encrypted; save it again without a password") from error
    for name in workbook.sheet_names:
        yield name, workbook.get_sheet_by_name(name).to_python(skip_empty_area=False)


def _shown(value: object, number_format: str | None) -> object:
    """The id 007 is often the number 7 in the format 000, and a typed 12% is the number 0.12."""
    if type(value) in (int, float) and number_format and re.match(r"[#,0.]+(?:\\? )?%", number_format):
        return f"{value * 100:.15g}%"  # type: ignore[operator]
    if type(value) is int and number_format and not number_format.strip("0"):
        return str(value).zfill(len(number_format))
    return value


def _grid(rows: Iterable[list]) -> Grid:
    grid: Grid = []
    cells = characters = 0
    for number, row in enumerate(rows):
        cells += len(row)
        limits.check(cells, limits.MAX_CELLS, "cells")
        if any(value is not None for value in row):  # formatting alone may reach the last row
            limits.check(number + 1, limits.MAX_ROWS, "rows")
            texts = [ESCAPED_CONTROL.sub(lambda match: chr(int(match[1], 16)), cell_text(v)) for v in row]
            characters += sum(map(len, texts))  # a text is stored once, however many cells hold it
            limits.check(characters, limits.MAX_EXCEL_BYTES, "bytes unpacked")
            grid += [[]] * (number - len(grid)) + [list(map(unix_lines, texts))]
    return grid
