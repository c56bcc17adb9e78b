"""The sheets of a workbook, with each cell as text."""

import datetime
import re
from collections.abc import Iterable
from io import BytesIO
from pathlib import Path

from implicata.text.readers import limits
from implicata.text.readers.header import Sheet
from implicata.text.readers.plain import storable, unix_lines
from implicata.text.readers.reading import Unreadable, as_format

ESCAPED_CONTROL = re.compile(r"_x(00[01][0-9A-F])_")  # how Excel stores a carriage return


def read_sheets(data: bytes, suffix: str) -> list[Sheet]:
    from python_calamine import (
        CalamineWorkbook,
        MergedCellsNotSupported,
        PasswordError,
        SheetTypeEnum,
        SheetVisibleEnum,
    )

    from implicata.text.readers.sheet_looks import Looks, survey

    with as_format("a workbook"):
        data, looks = (data, {}) if suffix == ".xls" and data.startswith(limits.OLE) else survey(data)
        try:
            workbook = CalamineWorkbook.from_filelike(BytesIO(data))
        except PasswordError as error:
            raise Unreadable("encrypted; save it again without a password") from error
        sheets = []
        for about in workbook.sheets_metadata:
            if about.typ == SheetTypeEnum.WorkSheet:
                look = looks.get(about.name, Looks())
                try:
                    cells = workbook.get_sheet_by_name(about.name, load_merged_cells=True)
                    merged = cells.merged_cell_ranges or []
                except MergedCellsNotSupported:  # in OpenDocument, where the survey has found them
                    cells, merged = workbook.get_sheet_by_name(about.name, load_merged_cells=False), []
                rows = look.shown(cells.to_python(skip_empty_area=False))
                look.sheet.grid = [_texts(row) for row in rows]
                look.sheet.name, look.sheet.is_hidden = about.name, about.visible != SheetVisibleEnum.Visible
                look.sheet.merged += [(top, end, left) for (top, left), (end, _) in merged]
                sheets.append(look.sheet)
        return sheets


def uncomputed_formulas(path: Path) -> list[tuple[str, int]]:
    """The sheet and row of each formula that no spreadsheet has run yet, and that reads as blank."""
    from implicata.text.readers.sheet_looks import survey

    looks = survey(data)[1] if (data := path.read_bytes()).startswith(b"PK") else {}
    return sorted((name, row + 1) for name, look in looks.items() for row in look.uncomputed)


def cell_text(value: object) -> str:
    """A typed cell as its owner would write it: 7 and not 7.0, a date without its midnight."""
    if isinstance(value, str):
        return storable(value)
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime.datetime):
        return value.isoformat(sep=" ").removesuffix(" 00:00:00")
    return "" if value is None else str(value)


def _texts(row: Iterable[object]) -> list[str]:
    texts = [cell_text(value) for value in row]
    if not any(texts):
        return []
    return [
        text and unix_lines(ESCAPED_CONTROL.sub(lambda match: chr(int(match[1], 16)), text)) for text in texts
    ]
