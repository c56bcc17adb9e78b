"""Join the printed lines of a PDF into paragraphs, and their broken words into whole ones."""

import re
from collections import Counter
from itertools import pairwise
from statistics import median
from typing import NamedTuple, Self

from implicata.text.blocks import HEADING, NOTE, Place
from implicata.text.layout import DANGLING, FINISHED
from implicata.text.markers import MARKER, line_markers
from implicata.text.readers.passages import Passage
from implicata.text.readers.pdf_margins import Line

USUAL_PITCH = 1.5  # from one line to the next, in sizes of the type
PARAGRAPH_GAP = 1.2  # times the pitch
SAME_SIZE = 0.12
SHORTEST_WRAPPED = 25  # characters
RIGHT_MARGIN = 0.85  # of the page's width
LARGER = 1.15  # a heading's type, against the body's
LONGEST_HEADING = 120  # characters
FOOTNOTE = re.compile(r"[⁰¹²³⁴-⁹]+ ?[A-Z]")
BROKEN = re.compile(r"(\w+)[-\u00ad]$")
WORD = re.compile(r"\w+(?:-\w+)*")
# These keep their hyphen even where the document does not show the word again.
HYPHENATED = frozenset("non self well half twenty thirty forty fifty sixty seventy eighty ninety".split())


class Style(NamedTuple):
    """What the whole document shows."""

    words: Counter[str]
    headings: list[int]  # their sizes, from the largest
    margin: float
    has_stops: bool

    @classmethod
    def of(cls, lines: list[Line]) -> Self:
        words = Counter(WORD.findall(" ".join(line.text for line in lines).lower()))
        body = median(line.points for line in lines for _ in range(len(line.text) // 10 + 1))
        sizes = sorted({line.points for line in lines if line.points > LARGER * body}, reverse=True)
        return cls(
            words, sizes, max(line.right for line in lines), any(line.text[-1] == "." for line in lines)
        )


def paragraphs(lines: list[Line], style: Style) -> list[Passage]:
    passages, first = [], 0
    joints = [*_joints(lines, style), "\n\n"] if lines else []
    for end, joint in enumerate(joints, 1):
        is_code = [line.is_monospaced for line in lines[end - 1 : end + 1]]
        if joint == "\n\n" or (joint == "\n" and is_code[0] != is_code[1]):
            passage = _joined(lines[first:end], joints[first : end - 1], style)
            passage.joint = joints[first - 1]
            passage.monospaced = all(line.is_monospaced for line in lines[first:end])
            is_short = len(passage.text) <= LONGEST_HEADING and not passage.text.endswith(".")
            if is_short and all(line.points in style.headings for line in lines[first:end]):
                passage.kind, passage.level = HEADING, min(style.headings.index(lines[first].points) + 1, 6)
            elif FOOTNOTE.match(passage.text):
                passage.kind = NOTE
            passages.append(passage)
            first = end
    return passages


def cell_passages(lines: list[Line], style: Style) -> list[Passage]:
    """A cell is too narrow to show by its lines' lengths where they were wrapped."""
    starts = [at for at, line in enumerate(lines) if at == 0 or MARKER.match(line.text)]
    return [_joined(lines[a:b], [" "] * (b - a - 1), style) for a, b in pairwise([*starts, len(lines)])]


def _joined(lines: list[Line], joints: list[str], style: Style) -> Passage:
    passage = Passage("")
    for at, (line, joint) in enumerate(zip(lines, [*joints, ""], strict=True)):
        text = line.text
        if joint == " " and (broken := BROKEN.search(text[-60:])):
            text, joint = text if _keeps_hyphen(broken, lines[at + 1].text, style.words) else text[:-1], ""
        if at == 0 or line.page != lines[at - 1].page:
            passage.places.append(Place(len(passage.text), page=line.page))
        passage.text += text + joint
    return passage


def _joints(lines: list[Line], style: Style) -> list[str]:
    """What follows each line but the last: a space, a line end, or an empty line."""
    pitches = [_pitch(a, b) for a, b in pairwise(lines) if breaks_off(a, b) and 0.5 < _pitch(a, b) < 3]
    widest = PARAGRAPH_GAP * (median(pitches) if pitches else USUAL_PITCH)
    runs = [[lines[0]]]  # of evenly spaced lines in one size of type
    for above, line in pairwise(lines):
        pitch = _pitch(above, line)
        # A last word in another typeface makes a line seem larger or smaller than it is.
        goes_on = breaks_off(above, line) and 0.5 < pitch <= PARAGRAPH_GAP * widest
        if goes_on or (_same_size(above, line) and 0.5 < pitch <= widest):
            runs[-1].append(line)
        else:
            runs.append([line])
    has_stops, margin = style.has_stops, style.margin
    joints: list[str] = []
    for run, following in zip(runs, [*runs[1:], []], strict=True):
        edge = max(line.right for line in run)
        # The longest line of a list is not full, so a run must show that it was wrapped.
        wrapped = edge > RIGHT_MARGIN or any(breaks_off(a, b) and _full(a, b, edge) for a, b in pairwise(run))
        if not wrapped and margin > RIGHT_MARGIN:  # a few lines may be too few to show it
            edge, wrapped = margin, True
        for above, line in pairwise(run):
            # Among steps without full stops, a capital opens a step even after a full line.
            full = wrapped and _full(above, line, edge) and (has_stops or breaks_off(above, line))
            joints.append(" " if _runs_on(above, line, full) else "\n")
        if following:
            last, first = run[-1], following[0]
            turns = _pitch(last, first) <= 0.5 and _same_size(last, first)  # to a new column or page
            full = wrapped and _full(last, first, edge) and not FINISHED.search(last.text)
            goes_on = _runs_on(last, first, full or breaks_off(last, first)) if turns else is_marker(last)
            joints.append(" " if goes_on else "\n\n")
    # "4 Close the lid" is known for an item only by the numbers before it.
    markers = line_markers([line.text for line in lines])
    for at, (line, marker) in enumerate(zip(lines[1:], markers[1:], strict=True)):
        if joints[at] == " " and marker.label and not MARKER.match(line.text):
            joints[at] = "\n"
    return joints


def _pitch(above: Line, line: Line) -> float:
    return (line.y - above.y) / line.size if line.page == above.page and line.size else 0


def _same_size(above: Line, line: Line) -> bool:
    return abs(above.size - line.size) <= SAME_SIZE * line.size


def breaks_off(above: Line, line: Line) -> bool:
    """Whether the words alone show that a sentence goes on in the next line."""
    if len(above.text) < SHORTEST_WRAPPED or FINISHED.search(above.text) or MARKER.match(line.text):
        return False
    return line.text[0].islower() or bool(DANGLING.search(above.text[-10:].lower()))


def _full(above: Line, line: Line, edge: float) -> bool:
    """Whether the next line's first word would not have fitted. Letters differ in width, hence the spare."""
    letter = (line.right - line.left) / len(line.text)
    return above.right + letter * (1.3 * len(line.text.split()[0]) + 2) > edge


def is_marker(line: Line) -> bool:
    return bool(MARKER.fullmatch(f"{line.text} ")) and len(line.text) <= 4


def _runs_on(above: Line, line: Line, full: bool) -> bool:
    if MARKER.match(line.text):  # "... set the oven to / 180. Then" is no list item
        return full and bool(DANGLING.search(above.text[-10:])) and line.text[0].isdigit()
    return full or is_marker(above) or bool(BROKEN.search(above.text[-2:]) and line.text[0].islower())


def _keeps_hyphen(broken: re.Match[str], below: str, words: Counter[str]) -> bool:
    head, tail = broken[1], match[0] if (match := WORD.match(below)) else ""
    if broken[0].endswith("\u00ad"):
        return False
    solid, hyphenated = words[f"{head}{tail}".lower()], words[f"{head}-{tail}".lower()]
    if solid or hyphenated:
        return hyphenated > solid
    compound = "-" in tail or broken.string[: broken.start()].endswith("-") or head.lower() in HYPHENATED
    return compound or not (head.isalpha() and tail.isalpha()) or tail.istitle()
