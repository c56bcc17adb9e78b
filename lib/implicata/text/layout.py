"""Find a text's blocks (paragraphs, headings, list items), however its lines were wrapped or marked."""

import re
from itertools import pairwise
from typing import NamedTuple

from implicata.text.markers import Marker, certain_marker, line_markers

LINE = re.compile(r"([^\n\r\v\f\x85\u2028\u2029]*)(?:\r\n|.|\Z)", re.DOTALL)
INLINE_NUMBER = re.compile(r"(?<=[.!?:])\s+(?=(\d{1,3})[.)]\s+[A-Z])")
FINISHED = re.compile(r"""[.!?:]["'’”)\]]*$""")
DANGLING = re.compile(
    r"(?:\b(?:the|an|and|or|of|to|with|for|from|into|until|at|by|your|that|is|are|was|were)|\sa)$"
)
RULE = re.compile(r"([-=_*~])\1{2,}")  # a heading's underline, or a line across the page
NARROWEST_WRAP, WIDEST_WRAP = 20, 160
SLACK = 0.9  # in a proportional font, full lines differ in their number of characters


class Block(NamedTuple):
    start: int
    end: int
    marker: str  # "3" for "3." or "Step 3:", "-" for a bullet; it lies outside start and end


class _Line(NamedTuple):
    start: int
    text: str
    indent: int
    marker: Marker = Marker("", 0)


def blocks(text: str) -> list[Block]:
    """Each line is a block, unless it only continues the line above."""
    lines = [_line(match) for match in LINE.finditer(text)]
    markers = line_markers([line.text for line in lines])
    lines = [line._replace(marker=marker) for line, marker in zip(lines, markers, strict=True)]
    width = _wrap_width(lines)
    found: list[Block] = []
    for above, line in pairwise([_Line(0, "", 0), *lines]):
        end = line.start + len(line.text)
        if not line.text:
            continue
        if found and found[-1].start == found[-1].end and not line.marker.label:
            found[-1] = Block(line.start, end, found[-1].marker)  # "Step 3" on a line of its own
        elif above.text and _continues(above, line, width, found[-1].marker):
            found[-1] = found[-1]._replace(end=end)
        else:
            found.append(Block(line.start + line.marker.length, end, line.marker.label))
    return [item for block in found for item in _inline_items(text, block) if item.start < item.end]


def _line(match: re.Match[str]) -> _Line:
    indent = len(match[1]) - len(match[1].lstrip().lstrip("\ufeff"))
    text = match[1][indent:].rstrip()
    return _Line(match.start() + indent, "" if RULE.fullmatch(text) else text, indent)


def _is_full(above: _Line, line: _Line, width: float) -> bool:
    """Whether the next line's first word would not have fitted."""
    return above.indent + len(above.text) + 1 + len(line.text.split(maxsplit=1)[0]) > width * SLACK


def _wrap_width(lines: list[_Line]) -> int | None:
    """The width that the text was wrapped at: full lines break off in the middle of sentences."""
    lengths = sorted(line.indent + len(line.text) for line in lines if line.text)
    width = lengths[int(len(lengths) * 0.98)] if lengths else 0  # a long link or table row is no measure
    if not NARROWEST_WRAP <= width <= WIDEST_WRAP:
        return None
    pairs = ((a, b) for a, b in pairwise(lines) if a.text and b.text and not FINISHED.search(a.text))
    full = [(a.text, b) for a, b in pairs if _is_full(a, b, width)]
    has_stops = any(FINISHED.search(line.text) for line in lines)
    has_markers = any(line.marker.label for line in lines)
    broken = sum(
        not below.marker.label
        and bool(
            DANGLING.search(above.lower())
            or (below.text[0].islower() and (has_stops or has_markers))
            or (below.text.isupper() and has_stops)
        )
        for above, below in full
    )
    return width if broken and broken >= len(full) / 4 else None


def _continues(above: _Line, line: _Line, width: int | None, marker: str) -> bool:
    finished, full = FINISHED.search(above.text), width is not None and _is_full(above, line, width)
    if line.marker.label:
        # "... set the oven to\n180. Then" is a wrapped number, not a list item.
        number = line.marker.label if line.marker.bare else ""
        in_turn = not number.isdigit() or number == "1" or marker == str(int(number) - 1)
        return full and not finished and not in_turn
    if full:
        return True
    if finished:
        return False
    breaks_off = bool(DANGLING.search(above.text)) or above.text.endswith(",")
    if line.text[0].islower():
        return breaks_off or line.indent > above.indent
    return breaks_off and bool(marker) and line.indent > 0


def _inline_items(text: str, block: Block) -> list[Block]:
    """Split "1. Mix. 2. Bake." where the numbers follow in turn."""
    items = [block]
    for match in INLINE_NUMBER.finditer(text, block.start, block.end):
        last = items[-1]
        expected = int(last.marker) + 1 if last.marker.isdecimal() else 1
        if int(match[1]) == expected and match.start() > last.start:
            marker = certain_marker(text[match.end() : block.end])
            item = Block(match.end() + marker.length, block.end, marker.label)
            items[-1:] = [last._replace(end=match.start()), item]
    return items
