"""CSV and TSV, with whichever separator the user's spreadsheet chose."""

import csv
import re
from collections.abc import Collection
from io import StringIO
from itertools import islice

from implicata.text.readers import limits
from implicata.text.readers.header import HEADER_DEPTH, Grid, filled, find_header, known_names
from implicata.text.readers.reading import Unreadable

SEPARATORS = ",;\t|"
ONE_COLUMN = "\x1f"  # a separator that no text holds
SAMPLE = 500_000  # characters
EXCEL_HINT = re.compile(r'\A"?sep=.?"?(?=\n)')


def read_delimited(text: str, names: Collection[str]) -> Grid:
    csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_FILE_BYTES))
    text = EXCEL_HINT.sub("", text)
    # csv.Sniffer goes by counts of characters, and the commas of running text mislead it.
    separator = max(ONE_COLUMN + SEPARATORS, key=lambda each: _fit(_top(text, each), names))
    top = _top(text, separator)
    at = find_header(top, names)
    header = [] if at is None else top[at]
    # A text's own leading space counts in its offsets, so spaces go only if the header has them too.
    spaced = len(header) > 1 and all(cell.startswith(" ") for cell in header[1:])
    grid = _rows(text, separator, spaced=spaced)
    if len(header) > 1 and any(_has_swallowed(cell, separator) for row in grid for cell in row):
        lines = _rows(text, separator, spaced=spaced, quotes=False)
        rows = [row for row in lines[at:] if filled(row) and row != ["```"]]
        grid = lines if all(1 < len(row) <= len(header) for row in rows) else grid
    if at is not None:
        for number, row in enumerate(grid[at:], at + 1):
            if filled(row[len(header) :]):
                raise Unreadable(
                    f"row {number} has more cells than the header; put quotes around cells with {separator!r}"
                )
    return grid


def _has_swallowed(cell: str, separator: str) -> bool:
    """Whether a cell holds other rows, because a stray quote met another one further down."""
    if "\n" not in cell or separator not in cell.rpartition("\n")[2]:
        return False
    return separator != "," or all(re.match(r"\S+,\S", line) for line in cell.split("\n")[1:])


def _top(text: str, separator: str) -> Grid:
    return list(islice(csv.reader(StringIO(text[:SAMPLE]), delimiter=separator), HEADER_DEPTH))


def _fit(top: Grid, names: Collection[str]) -> tuple[int, bool, float, int]:
    """The right separator shows known names, or splits a header and every row below it alike."""
    at = find_header(top, names)
    rows = [row for row in top[at or 0 :] if filled(row)]
    if not rows:
        return 0, False, 0, 0
    width = len(rows[0])
    alike = sum(len(row) == width for row in rows) / len(rows)
    # Commas in sentences are followed by a space, and those between cells are not.
    splits = width > 1 and alike > 0.5 and (at is not None or not rows[0][-1].startswith(" "))
    known = 0 if at is None else known_names(rows[0], names)
    return known + (known > 0 and width > 1 and splits), splits, alike, width if splits else 0


def _rows(text: str, separator: str, *, spaced: bool, quotes: bool = True) -> Grid:
    quote = '"' if quotes else None
    reader = csv.reader(
        StringIO(text), delimiter=separator, skipinitialspace=spaced, strict=True, quotechar=quote
    )
    grid: Grid = []
    cells = 0
    try:
        for row in reader:
            grid.append(row)
            cells += len(row)
            limits.check(len(grid), limits.MAX_ROWS, "rows")
            limits.check(cells, limits.MAX_CELLS, "cells")
    except csv.Error as error:
        if quotes and separator == "\t":  # TSV as databases write it, where a quote is only a quote
            return _rows(text, separator, spaced=spaced, quotes=False)
        raise Unreadable(
            f"row {len(grid) + 1} has a quote that is not closed where its cell ends; close or double it"
        ) from error
    return grid
