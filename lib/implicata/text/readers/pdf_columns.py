"""Text that stands side by side on a PDF's page: columns to be read in turn, or the cells of a table."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise, takewhile
from statistics import fmean

from implicata.text.blocks import CELL, ITEM
from implicata.text.markers import MARKER
from implicata.text.readers.header import is_label
from implicata.text.readers.inset_tables import NUMBER, STEPS, Cell, Row, classify
from implicata.text.readers.passages import UNSPOKEN, Passage
from implicata.text.readers.pdf_margins import Line
from implicata.text.readers.pdf_paragraphs import Style, breaks_off, cell_passages, is_marker, paragraphs

Span = tuple[float, float]
FARTHEST_ROW = 5  # in heights of the type, below the row before
SAME_CELL = 1.7  # likewise, from one line of a cell to the next
NARROWEST_PROSE, NARROWEST_GUTTER = 0.15, 0.02  # of the page's width
FEWEST_LINES = 3
FULL_ROWS = 0.7  # of a table's rows have several cells
OPENING = re.compile(r"[A-Z\d#(]|[a-z][.)]?$")


def arranged(lines: list[Line]) -> list[Passage]:
    """The running text in reading order, with the tables in their places."""
    passages: list[Passage] = []
    running: list[Line] = []
    style = Style.of(lines)
    for _, found in groupby(lines, key=lambda line: line.page):
        page = list(found)
        changes = {
            band[0]: (band, order) for band, spans in _bands(page) if (order := _read(band, spans, style))
        }
        moved = {line for band, _ in changes.values() for line in band}
        for line in page:
            order = changes[line][1] if line in changes else [line] * (line not in moved)
            if order and isinstance(order[0], Passage):
                passages += paragraphs(running, style) + order
                running = []
            else:
                running += order
    return passages + paragraphs(running, style)


def _pieces(lines: list[Line]) -> list[Line]:
    return [piece for line in lines for piece in line.pieces or [line]]


def _opens_item(lines: list[Line]) -> bool:
    """Whether a list's item begins here. A table's row has a third column beside its number and its words."""
    number = _pieces(lines[:1])[0]
    if not (is_marker(number) or NUMBER.fullmatch(number.text)):
        return False
    return len(_spans([], [lines[0], *takewhile(lambda line: line.left > number.right, lines[1:])])) < 3


def _spans(known: list[Span], lines: list[Line]) -> list[Span]:
    """The stretches across the page that have text, parted by gutters."""
    spans: list[Span] = []
    for left, right in sorted([*known, *((piece.left, piece.right) for piece in _pieces(lines))]):
        if spans and left <= spans[-1][1]:
            spans[-1] = spans[-1][0], max(right, spans[-1][1])
        else:
            spans.append((left, right))
    return spans


def _column(piece: Line, spans: list[Span]) -> int:
    return sum(left <= piece.left for left, _ in spans[1:])


def _bands(page: list[Line]) -> Iterator[tuple[list[Line], list[Span]]]:
    """Each run of lines, in the file's order, that a gutter runs through."""
    at = 0
    while at < len(page):
        first, at = at, at + 1
        beside = [line for line in page[at : at + 1] if line.left > page[first].right]
        spans = _spans([], [page[first], *beside])
        if len(spans) < 2 or _opens_item(page[first:]):
            continue
        while at < len(page) and (wider := _joined(page[first:at], spans, page[at])):
            spans, at = wider, at + 1
        yield page[first:at], spans


def _joined(band: list[Line], spans: list[Span], line: Line) -> list[Span]:
    """The band's columns with this line in it; none if it closes a gutter, but for a list's indent."""
    if line.y - max(each.y for each in band) > FARTHEST_ROW * line.size:
        return []
    is_own_table = line.pieces and not is_marker(line.pieces[0]) and line.right <= spans[0][1]
    if is_own_table and band[-1].left > line.right:  # below two columns of text
        return []
    wider = _spans(spans, [line])
    closed = [
        a
        for a, b in pairwise(range(len(spans)))
        if any(x <= spans[a][0] and spans[b][0] <= y for x, y in wider)
    ]
    is_indent = not closed or all(
        is_marker(piece) for piece in _pieces(band) if _column(piece, spans) in closed
    )
    return wider if is_indent and len(wider) > 1 else []


def _read(band: list[Line], spans: list[Span], style: Style) -> list:
    """The band's lines in another order, or its cells, or nothing if it is right as it is."""
    pieces = _pieces(band)
    for column in reversed(range(len(spans) - 1)):  # a list's numbers are no column
        if all(is_marker(piece) for piece in pieces if _column(piece, spans) == column):
            spans = [*spans[:column], (spans[column][0], spans[column + 1][1]), *spans[column + 2 :]]
    runs = [(column, list(run)) for column, run in groupby(pieces, key=lambda piece: _column(piece, spans))]
    is_narrow = any(b[0] - a[1] < NARROWEST_GUTTER for a, b in pairwise(spans))
    if is_narrow and len(band) < FEWEST_LINES:  # the gaps of two loose lines may meet by chance
        return []
    if all(a < b for (a, _), (b, _) in pairwise(runs)):  # drawn one column after the other
        return []
    columns = [
        _rejoined([piece for at, run in runs if at == column for piece in run])
        for column in range(len(spans))
    ]
    if _is_prose(columns, spans):
        is_interleaved = all(b.y > a.y - a.size / 2 for a, b in pairwise(pieces))
        return [line for column in columns for line in column] if is_interleaved else []
    return _table(runs, style)


def _rejoined(pieces: list[Line]) -> list[Line]:
    lines = pieces[:1]
    for piece in pieces[1:]:
        if abs(piece.y - lines[-1].y) < piece.size / 2 and piece.left > lines[-1].left:
            lines[-1] = piece._replace(text=f"{lines[-1].text} {piece.text}", left=lines[-1].left)
        else:
            lines.append(piece)
    return lines


def _is_prose(columns: list[list[Line]], spans: list[Span]) -> bool:
    if not all(columns) or any(right - left < NARROWEST_PROSE for left, right in spans):
        return False
    if all(any(MARKER.match(line.text) for line in column) for column in columns):
        return True
    has_header = all(is_label(column[0].text) and len(column[0].text.split()) < 4 for column in columns)
    is_wordy = all(fmean(len(line.text.split()) for line in column) > 3 for column in columns)
    if has_header and any(STEPS.search(column[0].text) for column in columns):
        return False
    wraps = any(breaks_off(*pair) for pair in pairwise(columns[0]))
    return is_wordy and (
        wraps or (not has_header and all(column[-1].text.endswith(".") for column in columns))
    )


def _is_regular(grid: list[dict[int, list[Line]]]) -> bool:
    """Gaps also fall under each other in code, drawings and loose lines. "Name:  Voss" is right as it is."""
    rows = [[row[column][0] for column in sorted(row)] for row in grid if len(row) > 1]
    if len(rows) < max(2, FULL_ROWS * len(grid)) or all(row[0].text.endswith(":") for row in rows):
        return False
    is_plain = all(OPENING.match(row[0].text) and not row[-1].is_monospaced for row in rows)
    return is_plain and any(len(cell.text) > 2 for cell in rows[0])


def _table(runs: list[tuple[int, list[Line]]], style: Style) -> list[Passage]:
    grid: list[dict[int, list[Line]]] = []
    for (before, _), (column, run) in pairwise([(len(runs), []), *runs]):
        for at, line in enumerate(_rejoined(run)):
            above = grid[-1].get(column) if grid else None
            goes_on = above and line.y - above[-1].y < SAME_CELL * line.size
            if at == 0 and column < before:  # back to the left: a new row, or the second line of this one
                goes_on = goes_on and (column > 0 or (above and breaks_off(above[-1], line)))
            if not grid or (not goes_on and (column < before if at == 0 else column == 0)):
                grid.append({})
            grid[-1].setdefault(column, []).append(line)
    rows: list[Row] = [
        {column: Cell(cell_passages(row[column], style)) for column in sorted(row)} for row in grid
    ]
    if not _is_regular(grid):
        return []
    classify(rows)
    passages = [passage for row in rows for cell in row.values() for passage in cell.passages]
    if not any(passage.header or passage.kind in (ITEM, UNSPOKEN) for passage in passages):
        return []
    if not any(passage.joint for passage in passages):  # a table of data stays one line a row
        for number, row in enumerate(rows):
            for at, cell in enumerate(row.values()):
                if cell.passages[0].kind == CELL and (at or number):
                    cell.passages[0].joint = " " if at else "\n"
    return passages
