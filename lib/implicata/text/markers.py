"""The numbers, letters and bullets that open the items of a list."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from implicata.text.verbs import can_command

# Arrows, shapes, ticks and emoji, and the private characters of Word's symbol fonts.
BULLET = r"[•◦‣⁃∙·»\u2190-\u21ff\u25a0-\u27bf\u2b00-\u2bff\uf000-\uf0ff\U0001f300-\U0001faff]\ufe0f?"
CHECKBOX = r"\[[ xX]?\]"
MARKER = re.compile(
    rf"""(?: (?i:step) \s* (?P<step>\d{{1,3}}) (?: \s*[-–—:.)] (?!\d) \s* | \s+(?=[A-Z]) | \s*$ )
           | \(? (?P<number>\d{{1,3}}(?:\.\d{{1,2}})*) (?: \s?[.)] -? (?:\s+|$|(?=[A-Z][A-Za-z])) )
           | \(? (?P<letter>[a-h]) \) \s+
           | (?: [-–—*+] | -{{0,2}}> | => | o(?=\t|\s+[A-Z]) | {CHECKBOX} ) \s+
           | [-–] (?=[A-Za-z]{{2}}) | \* (?=[A-Za-z][^*]*$) | {BULLET} \s*
         ) (?: {CHECKBOX} \s+ )?""",
    re.VERBOSE,
)
# "2 Eggs" and "A. Voss" look the same, so these are markers only in a list that counts up from its start.
DOUBTFUL = re.compile(
    r"""(?P<open>[(\[\#]?)
        (?: (?P<section>(?:\d{1,2}\.)*) (?P<count>\d{1,3})
            (?: (?P<mark>\]|\s?[-–—:]) \s* (?=\D) | \s+ ) (?=\S)
          | (?P<letters>[A-Za-z]|[ivx]{2,5}|[IVX]{2,5}) (?P<close>[.)]) \s+ (?=\S)
        )""",
    re.VERBOSE,
)
ROMAN = [tens + ones for tens in ("", "x", "xx") for ones in ",i,ii,iii,iv,v,vi,vii,viii,ix".split(",")]


class Marker(NamedTuple):
    label: str  # "3" for "3." or "Step 3:", "c" for "c)", "-" for a bullet, "" for none
    length: int  # with the space after it
    bare: bool = False  # a number and a full stop or bracket, as may also end a wrapped sentence


def certain_marker(line: str) -> Marker:
    """The marker that a line has whatever stands around it."""
    match = MARKER.match(line)
    if not match:
        return Marker("", 0)
    label = match["step"] or match["number"] or match["letter"] or "-"
    return Marker(label, match.end(), bool(match["number"]))


def line_markers(lines: Sequence[str]) -> list[Marker]:
    """The marker of each line. Lines come without their indent."""
    markers = [certain_marker(line) for line in lines]
    for run in _runs(lines):
        if len(run) > 1 and 2 * sum(_is_sentence(match) for _, match in run) >= len(run):
            for at, match in run:
                if not markers[at].label:
                    markers[at] = Marker(match["letters"] or match["section"] + match["count"], match.end())
    return markers


def _runs(lines: Sequence[str]) -> Iterator[list[tuple[int, re.Match[str]]]]:
    """The doubtful markers that are written alike and count 1, 2, 3 and so on, with their lines."""
    runs: dict[tuple, list[tuple[int, re.Match[str]]]] = defaultdict(list)
    for at, line in enumerate(lines):
        if match := DOUBTFUL.match(line):
            for series, position in _positions(match):
                style = series, match["open"], match["mark"], match["close"]
                if position == 1 and _is_sentence(match):  # "1 egg" may open a wrapped line
                    yield runs.pop(style, [])
                if position == len(runs[style]) + 1:
                    runs[style].append((at, match))
    yield from runs.values()


def _positions(match: re.Match[str]) -> Iterator[tuple[str, int]]:
    """Each series that a marker may belong to, and its place there: "i" is the ninth letter or a one."""
    letters = match["letters"]
    if not letters:
        yield match["section"], int(match["count"])
        return
    if len(letters) == 1:
        yield "a" if letters.islower() else "A", ord(letters.lower()) - ord("a") + 1
    if letters.lower() in ROMAN:
        yield "i" if letters.islower() else "I", ROMAN.index(letters.lower())


def _is_sentence(match: re.Match[str]) -> bool:
    """Whether an item reads as a step, and not as an amount of something."""
    words = match.string[match.end() :]
    if match["letters"] or match["open"] or (match["mark"] and words[0].isalpha()):
        return True
    return words[0].isupper() and (words.endswith(".") or can_command(words.split()[0].lower()))
