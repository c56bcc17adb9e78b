"""Numbers, in digits, words or fractions."""

import math
import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from text_to_num import text2num

from implicata.schema.values.lexicon import PARTS, SCALES, SMALL_NUMBERS, VAGUE

HYPHEN, DASH = "[-\u2010\u2011]", "[-\u2010-\u2015\u2212]"
JOIN = rf"(?:{HYPHEN}| )"
VULGAR = "[¼-¾⅐-⅞]"
NUMBER_WORDS = {"a": "one", "an": "one", "oh": "zero"}
DENOMINATORS = (2, 3, 4, 5, 6, 8, 10, 16, 32, 64)  # "9/11" is no fraction


def pattern(expression: str) -> re.Pattern[str]:
    """In any case, and with each space standing for any white space short of a blank line."""
    return re.compile(expression.replace(" ", r"(?:[^\S\n]*+\n[^\S\n]*+|[^\S\n]++)"), re.IGNORECASE)


_ONES = r"(?:one|two|three|four|five|six|seven|eight|nine)\b"
_PART = rf"(?:{'|'.join(PARTS)})"
_SCALE = rf"(?:{'|'.join(SCALES)})\b"
_SLASHED = r"(?:\d\d?|[⁰¹²³⁴-⁹]{1,2})[/⁄][\d₀-₉]{1,2}(?![\w/⁄]|[.,]\d)"
_SHARE = rf"(?:(?:an?|one){JOIN}{_PART}|(?!one){_ONES}(?:{JOIN}{_PART}s|{HYPHEN}{_PART}))\b"
TENS = (
    rf"(?>(?:twen|thir|for|fif|six|seven|eigh|nine)ty{JOIN}{_ONES}(?!{JOIN}{_PART}s\b)"
    rf"|(?:{'|'.join(sorted(SMALL_NUMBERS))})\b)"
)
_DIGITS = (
    r"(?:\d{1,3}(?:[,\u00a0\u2009\u202f]\d{3}){1,4}"
    r"|\d\d?(?:,\d\d){1,3},\d{3}"  # as in India
    r"|[1-9]\d{0,2}(?:\x20\d00)?\x200\d\d(?:\x20\d{3}){0,2}"  # no second number begins like that of "12 000"
    r"|\d{1,15})(?!\d)(?:\.\d{1,12})?|\.\d{1,12}"
)
# "Two hundred and three hundred" and "five million two years ago" are two numbers each.
_STEP = (
    rf"{JOIN}(?P<step>(?P<small>hundred|thousand)\b|{_SCALE})"
    rf"(?:(?:,(?= {TENS} hundred))?(?:{JOIN}and)?{JOIN}{TENS}(?! (?P=step))(?(small)|(?= {_SCALE})))?"
)
_POINT = rf"(?:(?<!\bat\sone)|(?= point \w+ {_SCALE})) point"  # not that of "at one point two men came"
FIGURE = pattern(
    rf"(?:(?P<share>{_SLASHED}|{VULGAR}|{_SHARE}|half\b|quarter\b)(?:(?: of)?{JOIN}an?(?={JOIN}))?"
    rf"|(?P<whole>{_DIGITS}|(?:{TENS}|a(?= {_SCALE}))(?:{_STEP}){{0,6}})"
    rf"(?:{_POINT}(?P<decimals>(?: (?:{_ONES}|zero\b|oh\b))+| {TENS}))?"
    rf"(?:(?:{JOIN}and)?{JOIN}?(?P<part>{VULGAR}|{_SLASHED})|{JOIN}and{JOIN}(?P<spoken>{_SHARE}))?)"
    rf"(?P<scales>(?:{JOIN}?{_SCALE}){{0,2}})"
)
POWER = pattern(
    r"(?:(?P<times>\d+(?:\.\d+)?) ?[x×] ?|(?!10\())10"
    r"(?P<power>\^[-\u2212]?\d\d?(?!\d)|\(\d\d?\)|⁻?[⁰¹²³⁴-⁹]{1,2})"
    r"|\d(?:\.\d+e[-+]?|e[-+])\d\d?\b"
)
# These have no one reading: "12,5", "1 200", "3 x 4", "5 ± 2", "several hundred", "tens of thousands".
_MANY = rf"(?:{'|'.join(SCALES)})s"
UNCLEAR = pattern(
    r"(?:[1-9]\d{0,2}(?:\x20\d{3})+(?![\w-]|[.,:/]\d)|\d+(?:(?:[.,:/⁄^]|\x20?(?:[x×±]|\+/-)\x20?)\d+)+"
    rf"|(?:a )?(?:{'|'.join(VAGUE)})(?: of)?(?= {_SCALE})|(?:tens of |{_MANY} of )?{_MANY}\b)(?: {_SCALE})*"
)
# Most numbers are this simple, and are read without the patterns above.
PLAIN = pattern(
    rf"(?:\d{{1,15}}|{TENS})(?=[,.;:)]?\s[a-z\n]|-year|\.?$)(?! (?:point|and|x|{_PART}s?|{_SCALE})\b)"
)
SCALE = re.compile(f"({_SCALE})")


class Figure(NamedTuple):
    end: int
    number: float  # NaN if the words have no one reading
    scale: float = 1  # the million of "3 million"
    is_share: bool = False  # "half" and "a third" are numbers only of something


def figure_at(text: str, at: int) -> Figure | None:
    """The whole of the number that begins at `at`."""
    if plain := PLAIN.match(text, at):
        return Figure(plain.end(), *_read(plain[0].casefold()))
    if power := POWER.match(text, at):
        exponent = _plain(power["power"] or "").strip("^()")
        return Figure(power.end(), float(f"{power['times'] or 1}e{exponent}" if exponent else power[0]))
    match, unclear = FIGURE.match(text, at), UNCLEAR.match(text, at)
    if unclear and (not match or unclear.end() > match.end()):
        return Figure(unclear.end(), math.nan)
    return match and Figure(match.end(), *_read(match[0].casefold()))


@lru_cache(maxsize=1 << 14)
def _read(written: str) -> tuple[float, float, bool]:
    match = FIGURE.match(written)
    if match is None:  # case folding has changed its letters
        return math.nan, 1, False
    scales = [SCALES[word] for word in SCALE.findall(written)] or [1]
    times = math.prod(SCALES[word] for word in SCALE.findall(match["scales"]))
    try:
        number = _whole(match["whole"]) if match["whole"] else _share(match["share"])
        if match["decimals"]:
            number += float("0." + "".join(f"{_whole(word):.0f}" for word in match["decimals"].split()))
        if part := match["part"] or match["spoken"]:
            number += _share(part) * (1 if match["scales"] else scales[-1])  # "a million and a half"
    except ValueError:
        return math.nan, 1, False
    number = round(number * times, 6 if match["share"] or part or times > 1 else 12)
    is_share = (match["share"] or "")[:1].isalpha() and not match["scales"]
    return number, scales[-1] if written.endswith(tuple(SCALES)) else 1, is_share


def _whole(words: str) -> float:
    terms: list[float] = []
    for piece in SCALE.split(re.sub(rf"{HYPHEN}|\band\b", " ", words)):
        piece = piece.strip(", \t\r\n\u00a0")
        if piece in SCALES:  # it multiplies the term before it, and the smaller ones before that
            times = terms.pop() if terms else 1
            while terms and terms[-1] < SCALES[piece]:
                times += terms.pop()
            terms.append(times * SCALES[piece])
        elif piece[:1].isalpha():
            terms.append(text2num(NUMBER_WORDS.get(piece) or " ".join(piece.split()), "en"))
        elif piece:
            terms.append(float(re.sub(r"[,\s]", "", piece)))
    return sum(terms)


def _share(written: str) -> float:
    if written[0].isalpha():
        *times, part = re.split(rf"{HYPHEN}|\s+", written)
        return _whole("".join(times) or "a") / PARTS[part.removesuffix("s")]
    above, below = map(int, _plain(written).split("/"))
    if not 0 < above < below or (len(written) > 1 and below not in DENOMINATORS):
        raise ValueError(written)
    return above / below


def _plain(written: str) -> str:
    """With raised digits and fractions as ordinary characters."""
    return unicodedata.normalize("NFKC", written).replace("⁄", "/").replace("\u2212", "-")


def read_number(text: str) -> float | None:
    """The number that a string is: "1,000", "1.5 million", "forty-nine", "a dozen", "1 1/2"."""
    figure = figure_at(text := text.strip(), 0)
    return figure.number if figure and figure.end == len(text) and not math.isnan(figure.number) else None


def words_of(text: str, start: int, end: int) -> str:
    """What cannot be normalised is kept as it is written."""
    return " ".join(text[start:end].split())
