"""Cut a text into sentences, and give each the plain form that parsers were trained on."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from implicata.text import layout
from implicata.text.blocks import CODE, Block
from implicata.text.casing import Recaser

INVISIBLE = "\u00ad\u200b\u200c\u200d\u2060\ufeff"
RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
UNTIDY = re.compile(
    rf"""(?: (?<=\w-) | \u00ad ) \ * \r?\n \s*  # a line that was wrapped at a hyphen
       | (?P<space> [\s{INVISIBLE}]{{2,}} | [^\S\ ] | [{INVISIBLE}] )
       | (?<![\w$€£.,]) (?: (?P<factor>\d+(?:\.\d+)?) \ ?[×x*]\ ? )?
         10 (?P<power> ⁻? [{RAISED}]{{1,2}} ) (?![{RAISED}])
       # a footnote's mark, which "m²" and "2⁸" do not have
       | (?: (?<=[a-z]{{4}}) | (?<=[\d,.$€£]\d) | (?<=[.,;:!?"'%]) )
         (?: [{RAISED}]+ (?:[,⁻][{RAISED}]+)* (?![{RAISED}/]) | [ᵃᵇᶜᵈᵉᶠ] | \[\^\w+\] )
       | (?P<accented> \w[\u0300-\u036f]+ )""",
    re.VERBOSE,
)
STOP = re.compile(r"""[.!?…]+["')\]]*(?: (?=\S)|(?<=[a-z]\.)(?=[A-Z][a-z]+ ))""")
LAST_WORD = re.compile(r"[\w.°/]*$")
NEXT_WORD = re.compile(r"""["'(\[]*(\w*)""")
DOTTED = re.compile(r"(?:[A-Za-z]\.)+[A-Za-z]")  # U.S, e.g
# A full stop after one of these ends a sentence only before a word that usually opens one.
ABBREVIATIONS = frozenset(
    """mr mrs ms dr prof st sgt lt col gen capt cpl det maj cmdr supt insp rev gov sen rep pres ofc dep
    jr sr mt ft vs no nos fig figs cat vol approx ca cf incl dept univ inc corp co ltd bros assn
    jan feb apr aug sep sept oct nov dec tsp tsps tbsp tbsps tbs tbl oz lb lbs fl pkg qt pt doz""".split()
)
# A full stop after one of these ends a sentence before any capital but a date's.
TRAILING = frozenset("a.m p.m min mins sec secs hr hrs etc temp deg max ave blvd rd hwy".split())
OPENERS = frozenset(
    """The A An He She It They We I You This That These Those There Then Next When While If After Before
    But And In On At As His Her Their Add Mix Stir Do""".split()
)
AFTER_A_TIME = re.compile(
    r"(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day|[ECMP][SD]?T|GMT|UTC|Eastern|Central|Pacific|"
    r"(?:Jan|Febr?)(?:uary)?|March|April|May|June|July|Aug(?:ust)?|Oct(?:ober)?|(?:Sept?|Nov|Dec)(?:ember)?"
)
LONGEST = 1500  # characters; a parser's time and memory grow faster than a sentence's length


class Sentence(NamedTuple):
    text: str
    starts: Sequence[int]  # where each character of `text` begins in the document
    ends: Sequence[int]
    block: int
    uncased: bool  # it was written in capitals, so its names are not marked


def sentences(text: str, blocks: Sequence[Block] | None = None) -> list[Sentence]:
    """The sentences of each block but code. Without `blocks`, the text is taken for plain text."""
    plain = layout.plain(text)
    recaser = Recaser(plain)
    found = []
    for number, block in enumerate(layout.blocks(text) if blocks is None else blocks):
        if block.kind == CODE:
            continue
        passage, starts, ends = _tidied(plain, block.start, block.end)
        for start, end in _spans(passage):
            written = passage[start:end]
            cased = recaser.sentence(written)
            place = starts[start:end], ends[start:end]
            found.append(Sentence(cased, *place, number, written.isupper()))
    return found


def _tidied(text: str, start: int, end: int) -> tuple[str, Sequence[int], Sequence[int]]:
    """A block with single spaces and composed accents, and where each of its characters begins and ends."""
    if not UNTIDY.search(text, start, end):
        return text[start:end], range(start, end), range(start + 1, end + 1)
    kept: list[tuple[str, int, int]] = []
    done = start
    for untidy in UNTIDY.finditer(text, start, end):
        kept += [(text[at], at, at + 1) for at in range(done, untidy.start())]
        done = untidy.end()
        if untidy["accented"]:
            kept += [(letter, *untidy.span()) for letter in unicodedata.normalize("NFC", untidy[0])]
        elif untidy["power"]:
            kept += [(digit, *untidy.span()) for digit in _written_out(untidy["factor"], untidy["power"])]
        elif untidy["space"] and untidy[0].strip(INVISIBLE) and kept and done < end:
            kept.append((" ", *untidy.span()))
    kept += [(text[at], at, at + 1) for at in range(done, end)]
    return "".join(item[0] for item in kept), [item[1] for item in kept], [item[2] for item in kept]


def _written_out(factor: str | None, power: str) -> str:
    exponent = unicodedata.normalize("NFKC", power).replace("−", "-")
    return f"{Decimal(f'{factor or 1}e{exponent}'):f}"


def _spans(passage: str) -> Iterator[tuple[int, int]]:
    start = 0
    for stop in STOP.finditer(passage):
        if _ends_sentence(passage, stop):
            yield from _bounded(passage, start, stop.start() + len(stop[0].rstrip()))
            start = stop.end()
    yield from _bounded(passage, start, len(passage))


def _bounded(passage: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    while end - start > LONGEST:
        space = passage.rfind(" ", start + 1, start + LONGEST)
        yield start, space if space > 0 else start + LONGEST
        start = space + 1 if space > 0 else start + LONGEST
    if start < end:
        yield start, end


def _ends_sentence(passage: str, stop: re.Match[str]) -> bool:
    before = passage[max(0, stop.start() - 24) : stop.start()]
    last = match[0] if (match := LAST_WORD.search(before)) else ""
    following = match[1] if (match := NEXT_WORD.match(passage, stop.end())) else ""
    word, capital = last.lower().lstrip("0123456789"), following[:1].isupper()
    if not following:
        return False
    if stop[0].rstrip() != ".":
        return capital
    if word in TRAILING:
        return capital and not AFTER_A_TIME.fullmatch(following)
    if re.search(r"(?:\d|°|degrees) ?[CFLgl]$", before):  # "180 C." ends a step; "John C." does not
        return not following[0].isdigit()
    if word in ABBREVIATIONS or DOTTED.fullmatch(last) or (len(last) == 1 and last.isalpha()):
        return capital and following.title() in OPENERS
    # "an Omaha, Neb. firm": a short capitalised word before a lower-case one is an abbreviation too.
    return not (following.islower() and last.istitle() and len(last) <= 5 and ", " in before[-8:])
