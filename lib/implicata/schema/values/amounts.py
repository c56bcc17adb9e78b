"""A number with its sign, and with its unit or currency."""

import math
import re
from typing import NamedTuple

from implicata.schema.values.figures import DASH, HYPHEN, JOIN, figure_at, pattern
from implicata.schema.values.lexicon import CURRENCIES, CURRENCY_CODES, DOLLARS, UNITS

# Only of money and of people: otherwise "5m" is a length.
SHORT_SCALES = {"k": 1e3, "m": 1e6, "mm": 1e6, "mil": 1e6, "mill": 1e6, "b": 1e9, "bil": 1e9, "tn": 1e12}
PER = {"seconds": "s", "minutes": "min", "hours": "h", "days": "day", "weeks": "week", "years": "year"}
# "5 feet 10 inches" is one value, which has no one unit.
SMALLER = {
    "ft": "inches",
    "m": "cm",
    "lb": "oz",
    "kg": "g",
    "years": "months",
    "days": "hours",
    "hours": "minutes",
    "minutes": "seconds",
}

_UNIT = "|".join(re.escape(unit).replace(r"\ ", JOIN) for unit in sorted(UNITS, key=len, reverse=True))
_SYMBOL = "|".join(re.escape(sign) for sign in CURRENCIES if not sign.isalpha())
_CODE = "|".join(sorted(CURRENCY_CODES))
_NAME = "|".join(filter(str.isalpha, CURRENCIES))
_CURRENCY = (
    rf"(?:(?P<nation>{'|'.join(map(re.escape, DOLLARS))}) (?=dollar|dlr)|pounds? (?=sterling))?"
    rf"(?P<currency>(?:{_NAME}|{_CODE})(?=s?\b)|[€£$](?!\s?\d))s?"
)
_MINUS = rf"(?:minus|negative){JOIN}|(?<!\w)(?<!{DASH}){DASH}"
BEFORE_NUMBER = pattern(rf"(?P<minus>{_MINUS})?(?:(?P<currency>{_SYMBOL}|{_CODE}) ?(?P<inner>{DASH})?)?")
SHORT_SCALE = pattern(rf"(?:(?-i: (?=[MB]\b))| (?=mill?\b|bil\b|tn\b))?(?P<scale>{'|'.join(SHORT_SCALES)})\b")
COUNTS_MILLIONS = pattern(rf" (?:people|{_NAME}|{_CODE})s?\b")
AFTER_NUMBER = pattern(
    rf"{HYPHEN}? ?(?:(?P<age>(?:years?|yrs?)(?:{JOIN}{{1,2}}olds?| of age)\b|y/?o\b)"
    rf"|(?P<percent>%|per{JOIN}?cent\b|pct\b)|{_CURRENCY}"
    rf"|(?P<unit>{_UNIT})(?:s|es)?(?!\w)"
    rf"(?:(?:/| per | an(?= hour))\x20?(?P<per>(?:{_UNIT})(?=s?\b)|(?<=/)[^\W\d]\w*)s?"
    rf"(?P<more>(?:/[^\W\d]\w*)*))?(?P<below> below (?:zero|0)\b)?)"
)
FROST = pattern(r" ?(?-i:(?P<scale>[CF]))\b| below zero\b")
AND_A_HALF = pattern(r" and a half\b(?!-)")
AND = pattern(r"(?: and)? ")
# These have no one unit either: 5'10", and "five dollars and ten cents" after its dollars.
FEET = pattern(r"\d['’′]\x20?(?:0?\d|1[01])(?![\w'’′])[\"”″]?|\d['’′]\d\d?(?:''|’’)")
CENTS = pattern(r" (?:cents?|pence)\b")
ARTICLE = pattern(r"an?\b")
OF_A = pattern(rf"(?: of)?{JOIN}an?$")


class Amount(NamedTuple):
    """One end of a range, or a quantity that stands alone."""

    end: int
    kind: str
    number: float
    unit: str = ""
    scale: float = 1
    minus: str = ""  # as it is written

    @property
    def is_bare(self) -> bool:
        return self.kind == "count"


def amount_at(text: str, at: int) -> Amount | None:
    """The amount that begins at `at`. Its number is NaN if it has no one number and unit."""
    if feet := FEET.match(text, at):
        return Amount(feet.end(), "measure", math.nan, "ft")
    before = BEFORE_NUMBER.match(text, at)
    assert before
    if not (figure := figure_at(text, before.end())):
        # Only its half makes a value of "an hour".
        article = ARTICLE.match(text, at)
        one = article and _with_unit(text, Amount(article.end(), "count", 1))
        return one if one and one.number % 1 else None
    end, number, scale, is_share = figure
    short = SHORT_SCALE.match(text, end)
    if short and (before["currency"] or COUNTS_MILLIONS.match(text, short.end())):
        scale = SHORT_SCALES.get(short["scale"].casefold(), 1)
        end, number = short.end(), round(number * scale, 6)
    minus = before["minus"] or before["inner"] or ""
    bare = Amount(end, "count", 0 - number if minus else number, "", scale, minus)
    amount = _with_unit(text, bare)
    if before["currency"]:
        unit = _currency(before["currency"])
        # "$5 million Canadian dollars", but not the other end of "EUR 1-EUR 2".
        named = amount.kind == "money" and unit in ("USD", amount.unit) and text[end].isspace()
        return amount if named else bare._replace(kind="money", unit=unit)
    if is_share:
        first, *others = re.split(rf"{HYPHEN}|\s+", text[before.end() : end].casefold())
        # "A third day" is no third of a day.
        if first in ("a", "an") and others[0] not in ("half", "quarter") and "of" not in others:
            return None
        if amount.is_bare:
            end = before.end() + len(OF_A.sub("", text[before.end() : end]))
            return None if first in ("a", "an", "half", "quarter") else Amount(end, "count", math.nan)
    return amount


def _with_unit(text: str, bare: Amount) -> Amount:
    after = AFTER_NUMBER.match(text, bare.end)
    # Only its sign shows that "-12C" is a temperature.
    if not after and (frost := FROST.match(text, bare.end)) and (bare.minus or not frost["scale"]):
        unit = f"°{frost['scale']}" if frost["scale"] else "degrees"
        return bare._replace(end=frost.end(), kind="measure", number=0 - abs(bare.number), unit=unit)
    # The capital of "737 M" or "12G" is part of a code, not metres or grams.
    if not after or (after["unit"] in ("M", "G") and not after["per"]):
        return bare
    amount = bare._replace(end=after.end())
    if after["age"] or after["percent"]:
        return amount._replace(kind="age" if after["age"] else "percent")
    if after["currency"]:
        unit = DOLLARS.get((after["nation"] or "").casefold()) or _currency(after["currency"])
        amount = amount._replace(kind="money", unit=unit)
    else:
        unit = _unit(after["unit"])
        if after["per"]:
            unit += f"/{PER.get(_unit(after['per']), _unit(after['per']))}{after['more']}"
        number = 0 - abs(amount.number) if after["below"] else amount.number
        amount = amount._replace(kind="measure", unit=UNITS.get(unit, unit), number=number)
    return _with_rest(text, amount)


def _with_rest(text: str, amount: Amount) -> Amount:
    """Take in what follows the unit: "two hours and a half", "two hours and ten minutes"."""
    if half := AND_A_HALF.match(text, amount.end):
        return amount._replace(end=half.end(), number=amount.number + math.copysign(0.5, amount.number))
    joined = AND.match(text, amount.end) if amount.unit in SMALLER or amount.kind == "money" else None
    if joined and (figure := figure_at(text, joined.end())):
        if cents := amount.kind == "money" and CENTS.match(text, figure.end):
            return amount._replace(end=cents.end(), number=math.nan)
        rest = _with_unit(text, Amount(figure.end, "count", figure.number))
        if rest.unit == SMALLER.get(amount.unit):
            return amount._replace(end=rest.end, number=math.nan)
    return amount


def _unit(written: str) -> str:
    spelling = " ".join(re.split(rf"{HYPHEN}|\s+", written.casefold()))
    return UNITS.get(spelling, spelling)


def _currency(written: str) -> str:
    return CURRENCIES.get(written.casefold(), written.upper())
