"""Take running headers, footers and page numbers off the pages of a PDF."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from implicata.text.layout import FINISHED
from implicata.text.markers import MARKER
from implicata.text.readers.inset_tables import STEPS

MARGIN = 0.2  # of the page's height, at its top and at its bottom; a booklet's pages are small
FOOT = 0.1
SMALL_PRINT = 0.95
LONGEST_TITLE = 70  # characters
DEEPEST = 4  # lines of a header or footer
APART = 1.9  # times the type's size, from one line to the next
MOST_PAGES = 0.4  # left and right pages may have different headers
PAGE_NUMBER = re.compile(r"[-–—\s]*(?:\d{1,4}(?:\s*(?:/|of)\s*\d{1,4})?|[ivx]{1,5})[-–—\s]*")
PAGE_LABEL = re.compile(r"(?:^|[-–—|·,]\s*)page \d{1,4}(?:\s*(?:/|of)\s*\d{1,4})?$", re.IGNORECASE)
NUMBER = re.compile(r"\d{1,6}")
# What a browser prints around a page: its address, the time, and the count of pages.
PRINTED = [
    re.compile(r"\b(?:https?|file)://|\babout:\w"),
    re.compile(r"\d+[/.-]\d+[/.-]\d+,? (?:at )?\d\d?:\d\d"),
    re.compile(r"(?:^| )\d+(?:/| of )\d+(?: |$)"),
]
RIM = 0.04  # of the page's height


class Line(NamedTuple):
    """Lengths are shares of the page's width or height, from its top left corner."""

    text: str
    page: int
    left: float
    right: float
    y: float
    size: float
    points: int  # its size again, whatever the page's
    is_monospaced: bool
    pieces: tuple[Line, ...]  # its parts, if wide gaps part it


def without_margins(pages: list[list[Line]]) -> list[Line]:
    """The lines of the body, in reading order."""
    pages = list(map(_without_browser_lines, pages))
    lines = [line for page in pages for line in page]
    edges = [edge for page in pages for edge in _edges(page)]
    outer = {line for edge in edges for line, _ in edge}
    in_body = Counter(line.text for line in lines if line not in outer)
    pages_with: dict[tuple, set[int]] = defaultdict(set)
    for line in outer:
        for pattern in _patterns(line):
            pages_with[pattern].add(line.page)
    body_size = median(line.size for line in lines)

    def is_running(line: Line, apart: bool) -> bool:
        if PAGE_LABEL.search(line.text) or (apart and PAGE_NUMBER.fullmatch(line.text)):
            return True
        if any(STEPS.fullmatch(piece.text) for piece in line.pieces):  # a table's header on each of its pages
            return False
        repeats = max(len(pages_with[pattern]) for pattern in _patterns(line))
        if repeats < 2 or in_body[line.text] >= repeats or _is_item(line):
            return False
        on_most = repeats >= MOST_PAGES * len(pages)
        if FINISHED.search(line.text) or len(line.text) > LONGEST_TITLE:
            # "All rights reserved." is small or at the foot. A step that opens each page is neither.
            return apart and on_most and (line.size < SMALL_PRINT * body_size or line.y > 1 - FOOT)
        return on_most or (apart and line.size <= body_size)  # the latter heads the pages of one chapter

    running = set()
    for edge in edges:
        for line, apart in edge:
            if not is_running(line, apart):
                break
            running.add(line)
    return [line for line in lines if line not in running] or lines


def _without_browser_lines(page: list[Line]) -> list[Line]:
    """These are known on a single page too."""
    ends = [pick(line.y for line in page) for pick in (min, max)] if page else []
    rows = [[line for line in page if abs(line.y - y) < line.size / 2] for y in ends]
    outer = [line for row in rows for line in row if not FINISHED.search(line.text)]
    if sum(any(sign.search(line.text) for line in outer) for sign in PRINTED) < 2:
        return page
    printed = {line.y for line in outer if any(sign.search(line.text) for sign in PRINTED)}
    printed |= {line.y for line in outer if not RIM < line.y < 1 - RIM}
    return [line for line in page if line.y not in printed] or page


def _edges(page: list[Line]) -> Iterator[list[tuple[Line, bool]]]:
    """The top and the bottom lines from the outside in, each with whether a gap parts it from the body."""
    down = sorted(page, key=lambda line: line.y)
    for inwards in (down, down[::-1]):
        outermost = inwards[: DEEPEST + 1]
        gaps = [abs(a.y - b.y) > APART * min(a.size, b.size) for a, b in pairwise(outermost)]
        gaps.append(len(inwards) <= DEEPEST)
        depths = [line.y if inwards is down else 1 - line.y for line in outermost[:DEEPEST]]
        count = sum(depth < MARGIN for depth in depths)
        yield [(inwards[at], any(gaps[at:count])) for at in range(count)]


def _patterns(line: Line) -> list[tuple]:
    """What stays the same from page to page: the place, and the text but for a number that counts pages."""
    place = round(line.y * 100)
    counting = [
        (place, line.text[: match.start()], int(match[0]) - line.page, line.text[match.end() :])
        for match in NUMBER.finditer(line.text)
    ]
    return [(place, line.text), *counting]


def _is_item(line: Line) -> bool:
    return bool(MARKER.match(line.text)) and not PAGE_NUMBER.fullmatch(line.text)
