"""Find the header of a grid of cells, below whatever titles and notes stand above it."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field

Grid = list[list[str]]
HEADER_DEPTH = 30  # rows
LONGEST_LABEL = 8  # words
NO_LABEL = re.compile(r"[\d\s.,:/-]+|.*\s\S*[a-z][.!]", re.DOTALL)  # a number, a date or a sentence


@dataclass
class Sheet:
    """Rows and columns count from 0."""

    grid: Grid = field(default_factory=list)
    name: str = ""
    is_hidden: bool = False
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    merged: list[tuple[int, int, int]] = field(default_factory=list)  # first row, last row, column
    strays: list[str] = field(default_factory=list)  # cells that were not read


@dataclass
class Table:
    columns: dict[str, list[str]]
    rows: list[int]  # each row's number, as the user's own program would show it
    unit: str = "row"  # what that program counts
    sheet: str = ""
    skipped: list[tuple[str, str]] = field(default_factory=list)
    letters: dict[str, str] = field(default_factory=dict)  # of each column, in a spreadsheet
    is_hidden: bool = False
    hidden: set[int | str] = field(default_factory=set)  # rows and columns
    is_verbatim: bool = False  # whether offsets must count the characters of a text as it is given


def key(name: str) -> str:
    """What "doc_id", "Doc ID" and "docId" have in common."""
    return re.sub(r"[\W_]+", "", name.casefold())


def unused(name: str, taken: Collection[str]) -> str:
    number, free = 1, name
    while free in taken:
        number += 1
        free = f"{name}_{number}"
    return free


def filled(row: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)


def known_names(row: list[str], names: Collection[str]) -> int:
    return len({key(cell) for cell in row if len(cell) < 200} & {key(name) for name in names if name})


def find_header(grid: Grid, names: Collection[str]) -> int | None:
    """The header's row, or None where the data starts at once. `names` are columns that it may have."""
    top = grid[:HEADER_DEPTH]
    widths = [0 if _is_comment(row) else filled(row) for row in top]
    known = [known_names(row, names) for row in top]
    labels = [bool(width) and all(map(is_label, row)) for row, width in zip(top, widths, strict=True)]
    if not any(widths):
        return None
    best = known.index(max(known))
    # One known name may be chance, such as the value "text" in a column of file types.
    if known[best] > 1 or (known[best] and (best == 0 or widths[best - 1] < widths[best])):
        return best
    first = next(at for at, width in enumerate(widths) if width > max(widths) / 2)
    for at in range(first + 1, len(top)):
        if labels[at] and (widths[at] > max(widths[:at]) or (at <= first + 2 and not widths[at - 1])):
            return at
        if widths[at] == max(widths):
            break
    return first if labels[first] or known[first] else None


def to_table(sheet: Sheet, names: Collection[str]) -> Table:
    """Name the columns, and leave out empty rows and columns that have neither a name nor a value."""
    grid = sheet.grid
    at = find_header(grid, names)
    header, first = ([], 0) if at is None else (grid[at], at + 1)
    rows = {n: row for n, row in enumerate(grid[first:], first + 1) if any(map(str.strip, row))}
    for top, end, column in sheet.merged:  # a label holds for all of its rows; a text would be read twice
        cell = "".join(rows.get(top + 1, [])[column : column + 1])
        if len(cell.split()) <= LONGEST_LABEL and not cell.endswith("."):
            for row in filter(None, map(rows.get, range(top + 2, min(end + 1, len(grid)) + 1))):
                row[column : column + 1] = [cell]
    used = {n for row in (header, *rows.values()) for n, cell in enumerate(row) if cell.strip()}
    columns: dict[str, list[str]] = {}
    letters, hidden = {}, set[int | str](row + 1 for row in sheet.hidden_rows)
    for n in sorted(used):
        name = " ".join(header[n].split()) if n < len(header) else ""
        name = unused(name or f"column_{n + 1}", columns)
        columns[name], letters[name] = [row[n] if n < len(row) else "" for row in rows.values()], letter(n)
        hidden.update([name] * (n in sheet.hidden_columns))
    skipped = [
        (f"cell {sheet.name}!{cell}", "far from the table; move it beside it") for cell in sheet.strays
    ]
    return Table(columns, list(rows), "row", sheet.name, skipped, letters, sheet.is_hidden, hidden)


def letter(column: int) -> str:
    return (letter(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def _is_comment(row: list[str]) -> bool:
    return filled(row) == 1 and row[0].startswith(("# ", "```"))


def is_label(cell: str) -> bool:
    cell = cell.strip()
    return len(cell.split(maxsplit=LONGEST_LABEL)) <= LONGEST_LABEL and not NO_LABEL.fullmatch(cell)
