"""Dates and ranges of them. A part that the text leaves out is never taken from today's date."""

import re
from collections.abc import Iterable
from datetime import date, timedelta
from typing import NamedTuple

from text_to_num import alpha2digit

from implicata.schema.values.figures import DASH, JOIN, TENS, pattern, read_number, words_of
from implicata.schema.values.lexicon import DAYS_AGO, MONTHS, WEEKDAYS
from implicata.schema.values.ranges import Link, lead_at, link_at
from implicata.schema.values.syntax import WORDS, Reading

MONTH_NUMBERS = {name: number for number, full in enumerate(MONTHS, start=1) for name in (full, full[:3])}
MONTH_NUMBERS["sept"] = 9
CENTURY_PIVOT = 50  # reports tell of the past: '49 is 2049, but '50 is 1950
DAYS_AHEAD = 31  # a date without a year may lie this far after the publication date
LIFETIME = 15  # years: whole dates so far apart are two facts, such as a birth and a death
MONTH = "month alone"  # as a shape
ORDINAL = r"(?:first|second|third|(?:four|fif|six|seven|eigh|nin|ten|eleven|twelf|\w+teen|\w+tie)th)\b"

_WEEKDAY = "|".join(WEEKDAYS)
_MONTH = rf"(?P<month>{'|'.join(MONTH_NUMBERS)})"
_NTH = r"(?:st|nd|rd|th)?\b(?!:\d|[.,]\d{1,3}\b|%)"
_DAY = rf"(?P<day>[0-3]?\d){_NTH}"
_SPOKEN = rf"(?P<day>(?:(?:twenty|thirty){JOIN})?{ORDINAL})"
_YEAR = r"(?P<year>(?:1\d|2[01])\d\d|['’]\d\d)\b"
_OF_YEAR = rf"(?: ?, ?| (?:of )?){_YEAR}"
_ON = rf"(?:(?:{_WEEKDAY}),? |(?:mon|tues?|wed|thu(?:rs?)?|fri|sat|sun)(?:\.,?|,) )?(?:the )?"
_NUMERIC = (
    r"(?P<month>\d\d?)(?P<mark>[/.-])(?P<day>\d\d?)(?P=mark)(?P<year>(?:19|20)?\d\d)"
    r"(?![\w/]|\.\d|-(?!\d\d?/))"
)
NUMERIC_DATE = re.compile(_NUMERIC)
DATES = [
    pattern(expression)
    for expression in (
        rf"{_YEAR}([/.-])(?P<month>\d\d?)\2(?P<day>\d\d?)(?![\d-]|\.\d)",
        _ON + _NUMERIC,
        rf"{_MONTH}([/-]){_DAY}\2(?P<year>(?:19|20)?\d\d)\b",
        rf"{_ON}{_MONTH}\b\.? ?(?:the )?{_DAY}(?:{_OF_YEAR})?",
        rf"{_ON}{_MONTH}\b\.? (?:the )?{_SPOKEN}(?:{_OF_YEAR}|(?! ?\w))",
        rf"(?P<day>\d\d?)[/-]?{_MONTH}[/-]?(?P<year>(?:19|20)?\d\d)\b",
        rf"{_ON}{_DAY}\.? (?:(?:day )?of )?{_MONTH}\b(?:\.?{_OF_YEAR})",
        rf"{_ON}{_DAY} (?:of )?{_MONTH}\b(?:(?:(?<=\b\w{{3}})\.)? (?P<year>\d\d)(?![\w%-]|[:.,]\d))?",
        rf"{_ON}{_SPOKEN} (?:day )?of {_MONTH}\b(?:\.?{_OF_YEAR})?",
        rf"{_YEAR}{JOIN}{_MONTH}{JOIN}{_DAY}(?!,? \d)",
        rf"{_MONTH}\b\.?{_OF_YEAR}",
    )
]
# Most numbers begin no date, and this tells so sooner than all the patterns above.
_MON = "|".join(month[:3] for month in MONTHS)
MAY_BE_DATE = pattern(
    rf"between|{_ON}(?:{_MON}|{ORDINAL}|(?:twenty|thirty){JOIN}{ORDINAL}|\d+(?:st|nd|rd|th)?"
    rf"(?:[.,/] ?\d|[./]? ?(?:{DASH}|&|{_MON}|(?:day|of|to|and|or|through|thru|until|till)\b)))"
)
# One end of a range may leave the rest to the other.
ENDS = [
    pattern(expression)
    for expression in (
        rf"{_ON}{_DAY}(?![/-]\d+[/-])(?:{_OF_YEAR})?",
        rf"{_MONTH}\b(?:\.(?=[-\u2013]| to))?",
        r"(?P<year>(?:1[89]|20)\d\d)\b(?![.,]\d)",
    )
]
SHORT_YEAR = re.compile(r"\d\d\b(?![-/.,:]\d)")
_LISTED = rf"[0-3]?\d{_NTH}(?:, ?[0-3]?\d{_NTH})*,? (?:and|or|&) [0-3]?\d{_NTH}"
SEVERAL_DAYS = pattern(
    rf"(?:{_MONTH}\b\.? {_LISTED}|{_LISTED} (?:of )?(?:{'|'.join(MONTH_NUMBERS)})\b)(?:{_OF_YEAR})?"
)
_BEFORE_MONTH = "|".join(rf"(?<=\b{word}\s)" for word in ("in", "for", "since", "during", "from", "until"))
MONTH_ALONE = re.compile(rf"(?i:{_BEFORE_MONTH})(?=[A-Z])(?i:{'|'.join(MONTHS)})\b(?!\s[A-Z][a-z]|\s\d)")
RELATIVE = pattern(rf"(?:{_WEEKDAY}|{'|'.join(DAYS_AGO)}|(?P<days>\d{{1,3}}|a|{TENS}) days? ago)\b")


class _Parts(NamedTuple):
    """A date as it is stated, with 0 for what is not."""

    year: int
    month: int
    day: int
    end: int


def writes_day_first(words: Iterable[str]) -> bool:
    """Whether a corpus means the third of April by 03/04/2020, going by its dates that leave no doubt."""
    pairs = [(int(match["month"]), int(match["day"])) for match in map(NUMERIC_DATE.match, words) if match]
    return sum(first > 12 for first, _ in pairs) > sum(second > 12 for _, second in pairs)


def date_at(
    text: str, at: int, *, published: date | None = None, day_first: bool = False, ranges: bool = True
) -> Reading | None:
    """The date or range at `at`: ISO if it is complete or `published` completes it, else as stated.

    Without `ranges`, "May 3 to May 5, 2019" gives its first date alone, which is still in 2019.
    """
    if not MAY_BE_DATE.match(text, at):
        return _relative(text, at, published)
    lead, start = lead_at(text, at)
    whole = _parts_at(text, start, DATES, day_first)
    first = whole or _parts_at(text, start, ENDS)
    link = first and link_at(text, first.end, lead)
    if first and link and (ends := _range(text, first, link, day_first)):
        low, high = (_normalised(end, published) for end in ends)
        is_one_word = not first.month and link.end == first.end + 1  # "1920-1995"
        is_life = ends[1].year - ends[0].year >= LIFETIME and not (lead or is_one_word)
        if low and high and ranges and not is_life:
            return Reading(at, ends[1].end, "date", low[0] + link.word + high[0], low[1])
        whole = ends[0]
    if lead == "between":
        return None
    if first and (several := SEVERAL_DAYS.match(text, at)):
        return Reading(at, several.end(), "date", words_of(text, at, several.end()), "day")
    if whole:
        # If there is no such day, as on February 30, it stays as it is written.
        value, shape = _normalised(whole, published) or (words_of(text, at, whole.end), WORDS)
        return Reading(at, whole.end, "date", value, shape)
    if match := MONTH_ALONE.match(text, at):
        return Reading(at, match.end(), "date", match[0].capitalize(), MONTH)
    return _relative(text, at, published)


def _parts_at(text: str, at: int, forms: list[re.Pattern[str]], day_first: bool = False) -> _Parts | None:
    for form in forms:
        if match := form.match(text, at):
            break
    else:
        return None
    stated = match.groupdict()
    year, month, day, mark = (stated.get(part) or "" for part in ("year", "month", "day", "mark"))
    if month in ("may", "march", "mar") and len(year) < 4:
        return None  # "the 2 may differ"
    if day[:1].isalpha():
        day = alpha2digit(" ".join(day.casefold().split()), "en", threshold=0)[:-2]
    months, days = _number(month), _number(day)
    if mark and (months > 12 or (days <= 12 and (day_first or mark == "."))):
        months, days = days, months
    is_short = mark in (".", "-") and len(match[0]) < len("1.1.2000")
    if is_short or (month and not 1 <= months <= 12) or (day and not 1 <= days <= 31):
        return None  # a version, a section or a code
    full = int(year.lstrip("'’") or 0)
    full += 0 if len(year) in (0, 4) else 1900 if full >= CENTURY_PIVOT else 2000
    return _Parts(full, months, days, match.end())


def _number(part: str) -> int:
    return int(part) if part.isdecimal() else MONTH_NUMBERS.get(part.casefold(), 0)


def _range(text: str, low: _Parts, link: Link, day_first: bool) -> tuple[_Parts, _Parts] | None:
    """Both ends of a range, each with the month or year that it leaves to the other."""
    if not low.month and not low.day and link.is_dash and (short := SHORT_YEAR.match(text, link.end)):
        high: _Parts | None = _Parts(low.year // 100 * 100 + int(short[0]), 0, 0, short.end())  # 2012-13
        high = high if high and high.year - low.year < LIFETIME else None
    else:
        high = _parts_at(text, link.end, DATES + ENDS, day_first)
    if not high or bool(low.day) != bool(high.day) or (low.day and not (low.month or high.month)):
        return None
    if low.day and not high.month and low.year:
        return None  # "May 3, 2019 - 12 died"
    if not low.day and bool(low.month) != bool(high.month):
        return None
    low, high = low._replace(month=low.month or high.month), high._replace(month=high.month or low.month)
    turn = low.month > high.month  # of the year
    if high.year and not low.year:
        low = low._replace(year=high.year - turn)
    elif low.year and not high.year:
        high = high._replace(year=low.year + turn)
    ascends = low[:3] < high[:3] or (turn and not low.year)
    return (low, high) if ascends else None


def _normalised(parts: _Parts, published: date | None) -> tuple[str, str] | None:
    """A date's value and its shape."""
    year, month, day, _ = parts
    if not month:
        return str(year), "year"
    name = MONTHS[month - 1].capitalize()
    if not day:
        return (f"{year}-{month:02}", "month") if year else (name, MONTH)
    try:
        if year:
            return date(year, month, day).isoformat(), "full"
        if published is None:
            return f"{name} {date(2000, month, day).day}", "day"
        latest = published + timedelta(DAYS_AHEAD)
        return date(latest.year - ((month, day) > (latest.month, latest.day)), month, day).isoformat(), "day"
    except ValueError:
        return None


def _relative(text: str, at: int, published: date | None) -> Reading | None:
    if not (match := RELATIVE.match(text, at)):
        return None
    word = " ".join(match[0].casefold().split())
    if published is None:
        # A weekday says something by itself; "yesterday" does not.
        return Reading(at, match.end(), "date", word.capitalize(), "weekday") if word in WEEKDAYS else None
    if word in WEEKDAYS:
        ago = (published.weekday() - WEEKDAYS.index(word)) % 7
    else:
        ago = DAYS_AGO[word] if word in DAYS_AGO else int(read_number(match["days"] or "") or word[0] == "a")
    return Reading(at, match.end(), "date", (published - timedelta(ago)).isoformat(), "weekday")


def read_date(text: str, *, day_first: bool = False) -> str | None:
    """The normal form of a string that is a date, or a range of dates, and nothing else."""
    text = text.strip()
    reading = date_at(text, 0, day_first=day_first)
    return reading.value if reading and reading.end == len(text) and reading.shape != WORDS else None
