"""Find a text's blocks (paragraphs, headings, list items), however its lines were wrapped or marked."""

import re
from itertools import pairwise
from typing import NamedTuple

LINE = re.compile(r"([^\n\r\v\f\x85\u2028\u2029]*)(?:\r\n|.|\Z)", re.DOTALL)
MARKER = re.compile(
    r"""(?: (?i:step) \s* (?P<step>\d{1,3}) (?: \s*[-–—:.)] (?!\d) \s* | \s+(?=[A-Z]) | \s*$ )
          | \(? (?P<number>\d{1,3}(?:\.\d{1,2})*) (?: \s?[.)] (?:\s+|$|(?=[A-Z][a-z])) )
          | \(? (?P<letter>[a-h]) \) \s+
          | [-–—*+] \s+ | [•◦▪‣●○■□☐·\uf0b7\uf0a7] \s*
        )""",
    re.VERBOSE,
)
INLINE_NUMBER = re.compile(r"(?<=[.!?:])\s+(?=(\d{1,3})[.)]\s+[A-Z])")
FINISHED = re.compile(r"""[.!?:]["'’”)\]]*$""")
DANGLING = re.compile(
    r"(?:\b(?:the|an|and|or|of|to|with|for|from|into|until|at|by|your|that|is|are|was|were)|\sa)$"
)
NARROWEST_WRAP, WIDEST_WRAP = 30, 160
SLACK = 0.9  # in a proportional font, full lines differ in their number of characters


class Block(NamedTuple):
    start: int
    end: int
    marker: str  # "3" for "3." or "Step 3:", "-" for a bullet; it lies outside start and end


class _Line(NamedTuple):
    start: int
    text: str
    indent: int


def blocks(text: str) -> list[Block]:
    """Each line is a block, unless it only continues the line above."""
    lines = [_line(match) for match in LINE.finditer(text)]
    width = _wrap_width(lines)
    found: list[Block] = []
    for above, line in pairwise([_Line(0, "", 0), *lines]):
        end = line.start + len(line.text)
        if not line.text:
            continue
        if found and found[-1].start == found[-1].end and not MARKER.match(line.text):
            found[-1] = Block(line.start, end, found[-1].marker)  # "Step 3" on a line of its own
        elif above.text and _continues(above, line, width, found[-1].marker):
            found[-1] = found[-1]._replace(end=end)
        else:
            found.append(_marked(text, line.start, end))
    return [item for block in found for item in _inline_items(text, block) if item.start < item.end]


def _line(match: re.Match[str]) -> _Line:
    indent = len(match[1]) - len(match[1].lstrip().lstrip("\ufeff"))
    return _Line(match.start() + indent, match[1][indent:].rstrip(), indent)


def _marked(text: str, start: int, end: int) -> Block:
    match = MARKER.match(text, start, end)
    if not match:
        return Block(start, end, "")
    return Block(match.end(), end, match["step"] or match["number"] or match["letter"] or "-")


def _is_full(above: _Line, line: _Line, width: float) -> bool:
    """Whether the next line's first word would not have fitted."""
    return above.indent + len(above.text) + 1 + len(line.text.split(maxsplit=1)[0]) > width * SLACK


def _wrap_width(lines: list[_Line]) -> int | None:
    """The width that the text was wrapped at: full lines break off in the middle of sentences."""
    lengths = sorted(line.indent + len(line.text) for line in lines if line.text)
    width = lengths[int(len(lengths) * 0.98)] if lengths else 0  # a long link or table row is no measure
    if not NARROWEST_WRAP <= width <= WIDEST_WRAP:
        return None
    full = [(a.text, b.text) for a, b in pairwise(lines) if a.text and b.text and _is_full(a, b, width)]
    has_stops = any(FINISHED.search(line.text) for line in lines)
    broken = sum(
        not FINISHED.search(above)
        and not MARKER.match(below)
        and bool(DANGLING.search(above.lower()) or (has_stops and (below[0].islower() or below.isupper())))
        for above, below in full
    )
    return width if broken and broken >= len(full) / 4 else None


def _continues(above: _Line, line: _Line, width: int | None, marker: str) -> bool:
    finished, full = FINISHED.search(above.text), width is not None and _is_full(above, line, width)
    if match := MARKER.match(line.text):
        # "... set the oven to\n180. Then" is a wrapped number, not a list item.
        number = match["number"] or ""
        in_turn = not number.isdigit() or number == "1" or marker == str(int(number) - 1)
        return full and not finished and not in_turn
    if full:
        return True
    if finished or not line.text[0].islower():
        return False
    return bool(DANGLING.search(above.text)) or above.text.endswith(",") or line.indent > above.indent


def _inline_items(text: str, block: Block) -> list[Block]:
    """Split "1. Mix. 2. Bake." where the numbers follow in turn."""
    items = [block]
    for match in INLINE_NUMBER.finditer(text, block.start, block.end):
        last = items[-1]
        expected = int(last.marker) + 1 if last.marker.isdecimal() else 1
        if int(match[1]) == expected and match.start() > last.start:
            items[-1:] = [last._replace(end=match.start()), _marked(text, match.end(), block.end)]
    return items
