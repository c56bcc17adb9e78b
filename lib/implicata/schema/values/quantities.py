"""Numbers in digits or words, and what they make: ages, money, percentages, measures and codes."""

import re
from functools import lru_cache

from text_to_num import text2num

from implicata.schema.values.lexicon import CURRENCIES, CURRENCY_CODES, SCALES, SMALL_NUMBERS, UNITS
from implicata.schema.values.syntax import Reading

OLDEST = 115
SHORT_SCALES = {"k": 10**3, "m": 10**6, "bn": 10**9, "b": 10**9}  # only after a currency sign

_DASH = "-\u2010\u2011"
_SMALL = rf"(?:{'|'.join(sorted(SMALL_NUMBERS))})\b"
_SCALE = rf"(?:{'|'.join(SCALES)})\b"
_DIGITS = r"(?:\d{1,3}(?:,\d{3}){1,4}(?!\d)|\d{1,15}(?!\d))(?:\.\d{1,9})?|\.\d{1,9}"
_TENS = rf"(?:(?:twen|thir|for|fif|six|seven|eigh|nine)ty[{_DASH}\s](?!ten|\w+teen|\w+ty))?{_SMALL}"
_WORDS = rf"(?:{_TENS}|(?:half\s)?a(?=\s{_SCALE}))(?:\s{_SCALE}(?:(?:\sand)?\s{_TENS})?){{0,4}}"
_NUMBER = rf"(?:{_DIGITS})(?:\s{_SCALE})?|{_WORDS}"
_UNIT = "|".join(re.escape(unit).replace(r"\ ", r"\s") for unit in sorted(UNITS, key=len, reverse=True))
_SIGN = "|".join(
    map(re.escape, [*(sign for sign in CURRENCIES if not sign.isalpha()), *sorted(CURRENCY_CODES)])
)
_CURRENCY = "|".join([*filter(str.isalpha, CURRENCIES), *sorted(CURRENCY_CODES)])

NUMBER = re.compile(_NUMBER, re.IGNORECASE)
MONEY = re.compile(rf"(?P<sign>{_SIGN})\s?(?P<number>{_NUMBER})(?P<scale>(?:k|m|bn|b)\b)?", re.IGNORECASE)
AFTER_NUMBER = re.compile(
    rf"[{_DASH}\s]{{0,2}}(?:(?P<age>(?:years?|yrs?)(?:[{_DASH}\s]{{1,2}}olds?|\sof\sage)\b|y/?o\b)"
    rf"|(?P<percent>%|per\s?cent\b|pct\b)|(?P<currency>{_CURRENCY})s?\b|(?P<unit>{_UNIT})(?:s|es)?(?![\w/]))",
    re.IGNORECASE,
)
CODE = re.compile(
    rf"\(\d{{3}}\)\s?\d{{3}}-\d{{4}}\b|[^\W_]+(?:(?:[{_DASH}/]|(?<=[\dA-Z])[.:](?=\d|cv))[^\W_]+)*"
)
# Ordinals, decades, fractions and "4-door" hold digits and name nothing.
NO_CODE = re.compile(r"(?i:\d+(?:st|nd|rd|th)\b.*)|\d*0s|\d\d?/\d\d?|\d+(?:-[a-z]{3,})+|[a-z]{3,}-\d+s?")
LETTER_CODE = re.compile(r"[A-Z]{1,2}-[A-Z]{3,4}")
RUNS = re.compile(r"(?P<digits>\d+)|[^\W\d]+")


@lru_cache(maxsize=1 << 14)
def read_number(text: str) -> float | None:
    """The number that a string is: "1,000", "1.5 million", "forty-nine", "a dozen"."""
    words = re.split(rf"[{_DASH}\s]+", text.strip().casefold())
    if not NUMBER.fullmatch(text.strip()):
        return None
    if len(words) > 1 and words[-1] in SCALES and not (set(words[:-1]) & set(SCALES)):
        times = {"a": 1.0, "half": 0.5}.get(words[0]) or read_number(" ".join(words[:-1]))
        return None if times is None else round(times * SCALES[words[-1]], 6)
    try:
        if words[0].isalpha():
            return float(text2num(" ".join("one" if word == "a" else word for word in words), "en"))
        return float(words[0].replace(",", ""))
    except ValueError:
        return None


def numeric(start: int, end: int, kind: str, number: float, unit: str = "") -> Reading:
    """A reading of a number. Its shape is its unit, or else its order of magnitude."""
    value = f"{number:.15g} {unit}".strip()
    size = "fraction" if number % 1 else "9" * min(len(str(int(number))), 5)
    return Reading(start, end, kind, value, unit or size, number)


def quantity_at(text: str, at: int) -> Reading | None:
    """The sum of money, age, percentage, measure or bare count that begins at `at`."""
    if (money := MONEY.match(text, at)) and (number := read_number(money["number"])) is not None:
        number = round(number * SHORT_SCALES.get((money["scale"] or "").casefold(), 1), 6)
        return numeric(at, money.end(), "money", number, _currency(money["sign"]))
    if text[at] in "-\u2212" and (
        size := quantity_at(text, at + 1) if text[at + 1 : at + 2].isdigit() else None
    ):
        return numeric(at, size.end, size.type, -size.number, size.shape) if size.type == "measure" else None
    match = NUMBER.match(text, at)
    if not match or (number := read_number(match[0])) is None:
        return None
    after = AFTER_NUMBER.match(text, match.end())
    # The capital of "737 M" or "12G" is part of a code, not metres or grams.
    if not after or (after["unit"] and after["unit"] in "MG"):
        return numeric(at, match.end(), "count", number)
    if after["age"]:
        return numeric(at, after.end(), "age", number)
    if after["percent"]:
        return numeric(at, after.end(), "percent", number)
    if after["currency"]:
        return numeric(at, after.end(), "money", number, _currency(after["currency"]))
    unit = " ".join(after["unit"].casefold().split())
    return numeric(at, after.end(), "measure", number, UNITS.get(unit, unit))


def _currency(written: str) -> str:
    return CURRENCIES.get(written.casefold(), written.upper())


def code_at(text: str, at: int) -> Reading | None:
    """The run of letters, digits and hyphens that begins at `at`, unless it is a plain word."""
    match = CODE.match(text, at)
    if not match or NO_CODE.fullmatch(match[0]):
        return None
    if not any(map(str.isdigit, match[0])) and not LETTER_CODE.fullmatch(match[0]):
        return None
    return code(at, match.end(), match[0])


def code(start: int, end: int, written: str) -> Reading:
    """A reading of a code. Its shape has an A for each run of letters and a 9 for every two digits."""
    value = re.sub(f"[{_DASH}]", "-", " ".join(written.split()))
    shape = RUNS.sub(lambda run: "9" * min((len(run[0]) + 1) // 2, 3) if run["digits"] else "A", value)
    return Reading(start, end, "code", value, shape)
