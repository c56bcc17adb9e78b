"""The one table of notebooks, explorers and reports. templates/page.js sorts, filters and prints it."""

import json
import numbers
from collections.abc import Mapping
from dataclasses import dataclass
from html import escape
from typing import Any

import pandas as pd
from markupsafe import Markup

from implicata.base.words import counted

TOOLS_FROM_ROWS = 13
LONGEST_CELL, PROSE = 600, 50  # characters
NUMBERS = {"": ("", 1, 0)}  # the units of a column of plain numbers
SEARCH = Markup(
    '<input type="search" class="search" placeholder="Search these {0}" aria-label="Search these {0}">'
)
CONFIDENCE = Markup(
    '<span class="sure"><label>Confidence from <input type="number" min="0" max="1" step="0.1" value="0">'
    '</label> <label>to <input type="number" min="0" max="1" step="0.1" value="1"></label></span>'
)
DOWNLOAD = Markup('<button type="button" class="download">Download the rows shown</button>')
FILTER = '<td><input type="search" size="1" placeholder="{}" aria-label="Filter {}"></td>'
FRAME = Markup(
    '<div class="table {look}" data-name="{name}"><div class="top"><b>{caption}</b>{tools}</div>'
    '<p class="count note" role="status"></p>{grid}{below}<p class="note">{note}</p></div>'
)


@dataclass(frozen=True, slots=True)
class Cell:
    """A cell that says more than its words. Numbers are compared within one `kind`, the usual being ""."""

    html: str  # escaped
    value: str = ""  # for the download, if the words are not it
    number: float | None = None
    kind: str = ""
    confidence: float | None = None
    look: str = ""
    proof: str = ""  # escaped, and shown below the table when the cell is chosen

    def __str__(self) -> str:
        data = {"v": self.value, "n": self.number, "k": self.kind, "c": self.confidence}
        said = "".join(f' data-{key}="{escape(str(v))}"' for key, v in data.items() if v not in ("", None))
        # A template costs no layout, however many cells have one.
        proof = f"<template>{self.proof}</template>" if self.proof else ""
        look = f' class="{self.look}"' if self.look else ""
        return f"<td{look}{said}{' tabindex=-1' * bool(proof)}>{self.html}{proof}</td>"


def table(
    rows: pd.DataFrame,
    caption: str = "",
    *,
    limit: int | None = 200,
    file: str = "",
    units: Mapping[str, Any] = {},
    look: str = "",
    below: Markup | str = "",
    note: Markup | str = "",
) -> Markup:
    """The first rows, and where the others are. A column of `Markup` needs `dtype=object` to stay that.

    `units` has "date" for each column of dates, and for each of amounts a kind, factor and offset by unit.
    """
    shown = rows.iloc[:limit]
    if any(name is not None for name in shown.index.names) or shown.index.inferred_type == "string":
        shown = shown.reset_index(names=[name or "" for name in shown.index.names], allow_duplicates=True)
    has_tools, headers, filters, columns = len(shown) >= TOOLS_FROM_ROWS or bool(below), [], [], []
    for name, column in shown.items():
        is_number = column.dtype.kind in "iuf"
        scale = units.get(str(name), NUMBERS if is_number else None)
        known = f' data-units="{escape(json.dumps(scale))}"' if scale else ""
        words = escape(str(name)).replace("_", "_<wbr>")
        words = f'<button type="button">{words}</button>' if len(shown) > 1 and words else words
        headers.append(f'<th scope="col"{known}{" class=number" * is_number}>{words}</th>')
        hint = "&gt;2019-06" if scale == "date" else "&gt;5" if scale else "filter"
        filters.append(FILTER.format(hint, escape(str(name))))
        columns.append([_cell(value, "number" * is_number) for value in column.tolist()])
    head = f"<tr>{''.join(headers)}</tr>" + f'<tr class="filters">{"".join(filters)}</tr>' * has_tools
    body = "".join(f"<tr>{''.join(map(str, row))}</tr>" for row in zip(*columns, strict=True))
    body = body.replace("tabindex=-1>", "tabindex=0>", 1)  # Tab stops once, and the arrow keys go on
    grid = Markup(f'<div class="rows"><table><thead>{head}</thead><tbody>{body}</tbody></table></div>')
    if len(shown) < len(rows):
        note = f"The first {len(shown):,} of {len(rows):,} rows." + f" All are in {file}." * bool(file)
    elif not note and (has_tools or shown.empty):
        note = f"{counted(len(shown), 'row')}." if len(shown) else "No rows."
    if not below and any(len(cell.html) > PROSE for column in columns for cell in column):
        look += " prose"
    rated = any(cell.confidence is not None for column in columns for cell in column)
    return FRAME.format(
        look=look,
        name=file.rpartition(".")[0] or "rows",
        caption=caption,
        tools=(SEARCH.format("rows") + CONFIDENCE * rated + DOWNLOAD) * has_tools,
        grid=grid if len(shown) else "",
        below=below,
        note=note,
    )


def _cell(value: Any, look: str = "") -> Cell:
    if isinstance(value, Cell):
        return value
    if isinstance(value, Markup):
        return Cell(str(value))
    if isinstance(value, list | tuple):
        return Cell(", ".join(_cell(part).html for part in value))
    if value is None or value is pd.NA or value != value:
        return Cell("")
    words = text = str(value)
    if isinstance(value, numbers.Real) and not isinstance(value, numbers.Integral):
        number = float(value)
        words = f"{number:.1e}" if 0 < abs(number) < 0.001 else f"{number:.3f}".rstrip("0").rstrip(".")
        text = f"{number:.15g}"
    elif len(text) > LONGEST_CELL:
        words = text[:LONGEST_CELL] + "…"
    return Cell(escape(words), "" if words == text else text, look=look)
