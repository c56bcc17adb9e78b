"""Counts, ages, money, percentages and measures, and ranges of them, in their normal form."""

import math
import re

from implicata.schema.values.amounts import Amount, amount_at
from implicata.schema.values.figures import JOIN, pattern, words_of
from implicata.schema.values.lexicon import DIMENSIONS
from implicata.schema.values.ranges import OR, TO, Link, lead_at, link_at
from implicata.schema.values.syntax import WORDS, Reading

YEARS = range(1800, 2100)
WIDEST = 30  # the ratio of a range's ends
UNSIGNED = ("duration", "area", "weight", "volume")
COUNTS_NEXT = pattern(rf"{JOIN}\w")
TAKES_SIGN = pattern(r"\b(?:to|of|at|was|is|between|from|and)\s+$")
_NUMBER = r"-?\d+(?:\.\d+)?(?:e[-+]\d+)?"
# A value in its normal form. One that is kept as its words does not match.
QUANTITY = re.compile(
    rf"^(?P<figure>(?P<low>{_NUMBER})(?:(?:{TO}|{OR})(?P<high>{_NUMBER}))?)"
    r"(?: (?P<unit>[^\d\s]\S*(?: [^\d\s]\S*)?))?$"
)


def numeric(start: int, end: int, kind: str, number: float, unit: str = "") -> Reading:
    """A reading of a number. Its shape is its unit, or else its order of magnitude."""
    value = f"{number:.15g} {unit}".strip()
    size = "fraction" if number % 1 else "9" * min(len(str(abs(int(number)))), 5)
    return Reading(start, end, kind, value, unit or size, number)


def quantity_at(text: str, at: int, *, ranges: bool = True) -> Reading | None:
    """The quantity or range that begins at `at`. A range's `number` is its lower end.

    Without `ranges`, "2 to 3 million" gives its first figure alone, which is still two million.
    """
    lead, start = lead_at(text, at)
    if not (low := amount_at(text, start)):
        return None
    link = link_at(text, low.end, lead)
    high = link and amount_at(text, link.end)
    if link and high and high.is_bare and not lead and _is_apart(text, low, high, link):
        high = None
    if link and high and (ends := _completed(low, high, is_led=bool(lead))):
        if ranges and _is_range(*ends, link, is_between=lead == "between"):
            return _range(text, at, *ends, link)
        if lead or not ranges:
            low = ends[0]
    if lead == "between":
        return None
    if _is_no_sign(text, at, low):
        return quantity_at(text, at + len(low.minus), ranges=ranges)
    return _reading(text, at, low)


def _reading(text: str, at: int, amount: Amount) -> Reading:
    if math.isnan(amount.number):
        words = words_of(text, at, amount.end)
        value = words.lower() if words[0].isalpha() and amount.is_bare else words
        return Reading(at, amount.end, amount.kind, value, amount.unit or WORDS)
    return numeric(at, amount.end, amount.kind, amount.number, amount.unit)


def _range(text: str, at: int, low: Amount, high: Amount, link: Link) -> Reading | None:
    if _is_no_sign(text, at, low._replace(end=high.end)):
        return quantity_at(text, at + len(low.minus))
    if low.unit != high.unit or math.isnan(low.number + high.number):
        return _reading(text, at, high._replace(number=math.nan))
    least, most = sorted((low.number, high.number))
    reading = numeric(at, high.end, high.kind, least, high.unit)
    return reading._replace(value=f"{least:.15g}{link.word}{most:.15g} {high.unit}".strip())


def _is_apart(text: str, low: Amount, high: Amount, link: Link) -> bool:
    """Whether a bare second number only looks like the end of a range: "7-Eleven", "gave $5 to 10 people"."""
    if link.is_dash:
        return text[low.end - 1].isdigit() and text[link.end].isalpha()
    return not low.is_bare and high.scale == 1 and bool(COUNTS_NEXT.match(text, high.end))


def _completed(low: Amount, high: Amount, *, is_led: bool) -> tuple[Amount, Amount] | None:
    """Each end with what it leaves to the other: "$2-3 million" runs from $2 million to $3 million."""
    if low.scale == 1 and 0 < low.number * high.scale < high.number * (10 if is_led else 1):
        low = low._replace(number=round(low.number * high.scale, 6))
    # "Shares gained 1/4 to 52" and "from 8 in 1987 to 14 million" join two facts.
    is_far = not is_led and high.number > WIDEST * max(abs(low.number), 1)
    if low.is_bare and is_far and (high.is_bare or YEARS.start <= low.number < YEARS.stop):
        return None
    if low.is_bare:
        return low._replace(kind=high.kind, unit=high.unit), high
    if high.is_bare and low.kind == "money":
        return low, high._replace(kind=low.kind, unit=low.unit)
    measured = {(end.kind, DIMENSIONS.get(end.unit, end.unit)) for end in (low, high)}
    return (low, high) if len(measured) == 1 else None


def _is_range(low: Amount, high: Amount, link: Link, *, is_between: bool) -> bool:
    if link.word == OR:
        return low.unit == high.unit and low.number < high.number <= 2 * low.number + 1
    if low.unit != high.unit:
        return not link.is_dash or is_between
    # "-5 to -10 °C" falls, but "from 12 to 9" and "won 21-3" are no ranges.
    return is_between or math.isnan(low.number + high.number) or low.number < high.number or high.number < 0


def _is_no_sign(text: str, at: int, amount: Amount) -> bool:
    """A dash may as well be a bullet or a pause, and "minus" may mean without."""
    dimension = DIMENSIONS.get(amount.unit)
    if amount.minus in ("", "\u2212") or dimension == "degrees" or not text.startswith(amount.minus, at):
        return False
    before = text[max(at - 12, 0) : at]
    if amount.minus == "\u2014" or amount.kind == "age" or dimension in UNSIGNED:
        return True
    if len(amount.minus) == 1 and before.rstrip(" \t")[-1:] in ("", "\n"):
        return bool(COUNTS_NEXT.match(text, amount.end))
    return amount.is_bare and bool(COUNTS_NEXT.match(text, amount.end)) and not TAKES_SIGN.search(before)
