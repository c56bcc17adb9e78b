"""Find a text's blocks (paragraphs, headings, list items), however its lines were wrapped or marked."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from implicata.text.blocks import CELL, CODE, HEADING, ITEM, PARAGRAPH, Block
from implicata.text.embedded import NOTHING, masked
from implicata.text.markers import Marker, certain_marker, line_markers
from implicata.text.plain_marks import marked_parts

PLAIN = str.maketrans(
    dict.fromkeys("‘’‚‛", "'")
    | dict.fromkeys("“”„‟", '"')
    | dict.fromkeys("‐‑", "-")
    | {"⁄": "/"}
    | dict.fromkeys([*range(0, 9), *range(14, 32), 127], " ")
)
LINE = re.compile(r"([^\n\r\v\f\x85\u2028\u2029]*)(?:\r\n|.|\Z)", re.DOTALL)
WHOLE = re.compile(r"(.+)", re.DOTALL)
INLINE_NUMBER = re.compile(r"(?<=[.!?:])\s+(?=(\d{1,3})[.)]\s+[A-Z])")
FINISHED = re.compile(r"""[.!?:]["'’”)\]]*$""")
DANGLING = re.compile(
    r"(?:\b(?:the|an|and|or|of|to|with|for|from|into|until|at|by|your|that|is|are|was|were)|\sa)$"
)
RULE = re.compile(r"([-=_*~])\1{2,}")  # a heading's underline, or a line across the page
NARROWEST_WRAP, WIDEST_WRAP = 20, 160
SLACK = 0.9  # in a proportional font, full lines differ in their number of characters


class _Line(NamedTuple):
    start: int
    text: str
    indent: int
    part: Block
    marker: Marker = Marker("", 0)


def plain(text: str) -> str:
    """The text at the same length, without typographic signs, and without any markup that it still has."""
    return masked(text).translate(PLAIN)


def blocks(text: str, parts: Sequence[Block] = ()) -> list[Block]:
    """Each line is a block, unless it only continues the line above.

    `parts` are what a file's markup says of its text. They stand, and only what was typed within them is
    looked for: authors break lines and number steps by hand in any format.
    """
    text = plain(text)
    lines = [line for part in parts or marked_parts(text) for line in _lines(text, part)]
    markers = line_markers([line.text if _may_be_item(line) else "" for line in lines])
    lines = [line._replace(marker=marker) for line, marker in zip(lines, markers, strict=True)]
    width = _wrap_width([line for line in lines if line.part.kind != CODE])
    found: list[Block] = []
    indents: list[tuple[int, int]] = []
    for above, line in pairwise([_Line(0, "", 0, Block(0, 0)), *lines]):
        end = line.start + len(line.text)
        if not line.text:
            continue
        if found and found[-1].start == found[-1].end and not line.marker.label and _may_be_item(line):
            kind = HEADING if line.part.kind == HEADING else ITEM  # "Step 3" stood on a line of its own
            level = found[-1].level if found[-1].kind == ITEM else 1
            found[-1] = Block(line.start, end, kind, found[-1].marker, line.part.level or level)
        elif above.text and above.part is line.part and _continues(above, line, width, found[-1].marker):
            found[-1] = found[-1]._replace(end=end)
        else:
            found.append(_opened(line, indents, is_first=above.part is not line.part))
    return [item for block in found for item in _inline_items(text, block) if item.start < item.end]


def _lines(text: str, part: Block) -> Iterator[_Line]:
    pattern = WHOLE if part.kind == CODE else LINE
    for match in pattern.finditer(text, part.start, part.end):
        indent = len(match[1]) - len(match[1].lstrip().lstrip(NOTHING + " "))
        words = match[1][indent:].rstrip().rstrip(NOTHING + " ")
        yield _Line(match.start() + indent, "" if RULE.fullmatch(words) else words, indent, part)


def _may_be_item(line: _Line) -> bool:
    return line.part.kind not in (CELL, CODE)


def _opened(line: _Line, indents: list[tuple[int, int]], *, is_first: bool) -> Block:
    """The block that a line begins. `indents` holds the indent and rank of each list that is open."""
    part, label = line.part, line.marker.label
    start, end = line.start + line.marker.length, line.start + len(line.text)
    if part.kind not in (PARAGRAPH, ITEM) or (part.kind == ITEM and is_first):
        if part.kind == HEADING:
            indents.clear()
        return part._replace(start=start, end=end, marker=part.marker or label)
    if not label:
        indents[:] = [each for each in indents if each[0] < line.indent]
        return Block(start, end)
    # At one indent, "2.1" lies within "2", letters within numbers, and bullets within either.
    indent = line.indent, label.count(".") if label[0].isdigit() else 10 if label.isalpha() else 20
    indents[:] = [*(each for each in indents if each < indent), indent]
    return Block(start, end, ITEM, label, part.level + len(indents))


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
    if block.kind not in (PARAGRAPH, ITEM):
        return items
    for match in INLINE_NUMBER.finditer(text, block.start, block.end):
        last = items[-1]
        expected = int(last.marker) + 1 if last.marker.isdecimal() else 1
        if int(match[1]) == expected and match.start() > last.start:
            marker = certain_marker(text[match.end() : block.end])
            item = Block(match.end() + marker.length, block.end, ITEM, marker.label, block.level or 1)
            items[-1:] = [last._replace(end=match.start()), item]
    return items
