"""What calamine does not tell of a workbook: its size before it is read, and how its cells are shown."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from io import BytesIO
from zipfile import ZipFile

from lxml import etree
from lxml.etree import _Element as Element

from implicata.text.readers import limits
from implicata.text.readers.header import Sheet

PERCENT, PADDED = re.compile(r"[#,0.]+(?:\\? )?%.*"), re.compile("00+")
BUILT_IN = {"9": "0%", "10": "0.00%"}
TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
VALUE_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"
STRAY_COLUMN = 1_000  # a lone cell to the right of this is a slip of the hand


@dataclass
class Looks:
    """Rows and columns count from 0."""

    sheet: Sheet = field(default_factory=Sheet)
    formats: dict[tuple[int, int], str] = field(default_factory=dict)
    errors: dict[tuple[int, int], str] = field(default_factory=dict)  # "#N/A"
    uncomputed: set[int] = field(default_factory=set)
    height: int = 0
    width: int = 0

    def holds(self, row: int, column: int) -> None:
        """calamine sets aside room for the whole rectangle of cells."""
        if row >= self.height or column >= self.width:
            self.height, self.width = max(self.height, row + 1), max(self.width, column + 1)
            limits.check(self.height, limits.MAX_ROWS, "rows")
            limits.check(self.height * self.width, limits.MAX_CELLS, "cells")

    def shown(self, rows: list[list]) -> list[list]:
        """The id 007 is often the number 7 in the format 000, and a typed 12% is the number 0.12."""
        for (row, column), form in (self.formats | self.errors).items():
            value = rows[row][column] if row < len(rows) and column < len(rows[row]) else None
            if value == "" and (row, column) in self.errors:
                rows[row][column] = form
            elif isinstance(value, int | float) and PERCENT.fullmatch(form):
                rows[row][column] = f"{value * 100:.15g}%"
            elif isinstance(value, int | float) and value == int(value):
                rows[row][column] = str(int(value)).zfill(len(form))
        return rows


def survey(data: bytes) -> tuple[bytes, dict[str, Looks]]:
    """The workbook, without any stray cell that would make it too large, and the looks of each sheet."""
    limits.check_archive(data, max_bytes=limits.MAX_EXCEL_BYTES, max_tags=limits.MAX_EXCEL_TAGS)
    with ZipFile(BytesIO(data)) as archive:
        if "content.xml" in archive.namelist():
            return data, _open_sheets(archive)
        book = _Excel(archive)
        looks = {name: book.looks(part) for name, part in book.sheets()}
        return book.without_strays() if book.strays else data, looks


def _elements(archive: ZipFile, part: str, *names: str) -> Iterator[Element]:
    """One at a time, since a sheet's tree may not fit in memory."""
    if part in archive.namelist():
        with archive.open(part) as stream:
            for _, element in etree.iterparse(
                stream, tag=[f"{{*}}{name}" for name in names], resolve_entities=False
            ):
                yield element
                element.clear()


@cache
def _column(letters: str) -> int:
    return (_column(letters[:-1]) + 1) * 26 + ord(letters[-1]) - ord("A") if letters else -1


class _Excel:
    def __init__(self, archive: ZipFile) -> None:
        self.archive = archive
        self.strays: dict[str, list[str]] = {}  # the cells of each part
        self.lengths = [
            sum(map(len, text.itertext())) for text in _elements(archive, "xl/sharedStrings.xml", "si")
        ]
        self.characters = 0
        codes, self.formats = dict(BUILT_IN), {}
        for each in _elements(archive, "xl/styles.xml", "numFmts", "cellXfs"):
            codes |= {form.get("numFmtId"): form.get("formatCode", "") for form in each.iter("{*}numFmt")}
            for number, style in enumerate(each.iterchildren("{*}xf")):
                code = codes.get(style.get("numFmtId"), "")
                if PERCENT.fullmatch(code) or PADDED.fullmatch(code):
                    self.formats[str(number)] = code

    def sheets(self) -> Iterator[tuple[str, str]]:
        links = _elements(self.archive, "xl/_rels/workbook.xml.rels", "Relationship")
        parts = {link.get("Id"): posixpath.join("/xl", link.get("Target"))[1:] for link in links}
        for sheet in _elements(self.archive, "xl/workbook.xml", "sheet"):
            yield from ((sheet.get("name"), parts[id]) for name, id in sheet.items() if name.endswith("}id"))

    def looks(self, part: str) -> Looks:
        looks, row = Looks(), -1
        for each in _elements(self.archive, part, "col", "row"):
            is_hidden = each.get("hidden") in ("1", "true")
            if each.tag.endswith("col"):
                last = min(int(each.get("max")), STRAY_COLUMN)
                looks.sheet.hidden_columns.update(range(int(each.get("min")) - 1, last) if is_hidden else ())
                continue
            row, column = int(each.get("r", row + 2)) - 1, -1
            looks.sheet.hidden_rows.update([row] * is_hidden)
            for cell in each:
                before, column = (
                    column,
                    _column(cell.get("r", "").rstrip("0123456789")) if cell.get("r") else column + 1,
                )
                if len(cell) and column - max(before, looks.width) > STRAY_COLUMN:
                    self.strays.setdefault(part, []).append(cell.get("r"))
                    looks.sheet.strays.append(cell.get("r"))
                    limits.check(len(self.strays[part]), STRAY_COLUMN, "cells far from the table")
                elif len(cell):
                    self._note(cell, row, column, looks)
        return looks

    def _note(self, cell: Element, row: int, column: int, looks: Looks) -> None:
        looks.holds(row, column)
        kind, value = cell.get("t"), cell[-1].text if cell[-1].tag.endswith("}v") else None
        if kind == "s" and value:  # a text is stored once, however many cells hold it
            self.characters += self.lengths[int(value)]
            limits.check(self.characters, limits.MAX_EXCEL_BYTES, "bytes unpacked")
        elif kind == "e" and value:
            looks.errors[row, column] = value
        elif not value and kind != "str" and cell[0].tag.endswith("}f"):
            looks.uncomputed.add(row)
        elif cell.get("s") in self.formats:
            looks.formats[row, column] = self.formats[cell.get("s")]

    def without_strays(self) -> bytes:
        with ZipFile(copy := BytesIO(), "w") as archive:
            for name in filter(lambda name: not limits.MEDIA.search(name), self.archive.namelist()):
                part = self.archive.read(name)
                if name in self.strays:
                    cells = "|".join(map(re.escape, self.strays[name])).encode()
                    part = re.sub(rb'(?s)<((?:\w+:)?c) [^>]*?\br="(?:%s)".*?</\1>' % cells, b"", part)
                archive.writestr(name, part)
        return copy.getvalue()


def _open_sheets(archive: ZipFile) -> dict[str, Looks]:
    """OpenDocument writes equal rows and cells once, with a count."""
    found, looks, row, columns, characters = {}, Looks(), 0, 0, 0
    for each in _elements(archive, "content.xml", "table", "table-column", "table-row"):
        is_hidden = each.get(f"{TABLE}visibility") in ("collapse", "filter")
        if each.tag == f"{TABLE}table":
            found[each.get(f"{TABLE}name")], looks, row, columns = looks, Looks(), 0, 0
        elif each.tag == f"{TABLE}table-column":
            first, columns = columns, columns + _count(each, "columns-repeated")
            looks.sheet.hidden_columns.update(range(first, min(columns, STRAY_COLUMN)) if is_hidden else ())
        else:
            rows, column = range(row, row := row + _count(each, "rows-repeated")), 0
            for cell in each:
                span = range(column, column := column + _count(cell, "columns-repeated"))
                if cell.get(VALUE_TYPE) or len(cell):
                    looks.holds(rows[-1], span[-1])
                    shown = "".join(cell.itertext()).strip()
                    characters += len(shown) * len(rows) * len(span)
                    limits.check(characters, limits.MAX_EXCEL_BYTES, "bytes unpacked")
                    looks.sheet.hidden_rows.update(rows if is_hidden else ())
                    if (height := _count(cell, "rows-spanned")) > 1:
                        looks.sheet.merged.append((rows[0], rows[0] + height - 1, span[0]))
                    form = (
                        "0%"
                        if cell.get(VALUE_TYPE) == "percentage"
                        else re.fullmatch(r"0\d+", shown) and "0" * len(shown)
                    )
                    looks.formats |= {(a, b): form for a in rows for b in span} if form else {}
    return found


def _count(element: Element, name: str) -> int:
    return int(element.get(f"{TABLE}number-{name}", 1))
