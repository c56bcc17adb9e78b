"""Dates and times of day. A part that the text leaves out is never taken from today's date."""

import re
from collections.abc import Iterable
from datetime import date, timedelta

from implicata.schema.values.lexicon import DAYS_AGO, MONTHS, SMALL_NUMBERS, WEEKDAYS
from implicata.schema.values.quantities import read_number
from implicata.schema.values.syntax import Reading

MONTH_NUMBERS = {name: number for number, full in enumerate(MONTHS, start=1) for name in (full, full[:3])}
MONTH_NUMBERS["sept"] = 9
NAMED_TIMES = {"noon": "12:00", "midday": "12:00", "midnight": "00:00"}
CENTURY_PIVOT = 50  # reports tell of the past: '49 is 2049, but '50 is 1950
DAYS_AHEAD = 31  # a date without a year may lie this far after the publication date

_WEEKDAY = "|".join(WEEKDAYS)
_MONTH = rf"(?P<month>{'|'.join(MONTH_NUMBERS)})\b"
_DAY = r"(?P<day>[0-3]?\d)(?:st|nd|rd|th)?\b"
# An early year must not be the count of "In March 1200 people left".
_YEAR = r"(?P<year>(?:1[6-9]|2[01])\d\d|1[0-5]\d\d(?!\s(?!(?:in|at|and|to)\b)[a-z]))\b"
_ON = rf"(?:(?:{_WEEKDAY}),?\s(?:the\s)?)?"
_NUMERIC = r"(?P<month>\d\d?)(?P<mark>[/.-])(?P<day>\d\d?)(?P=mark)(?P<year>(?:19|20)?\d\d)(?![\w/-]|\.\d)"
NUMERIC_DATE = re.compile(_NUMERIC)
DATES = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"{_YEAR}[/-](?P<month>\d\d)[/-](?P<day>\d\d)(?![\d-])",
        _ON + _NUMERIC,
        rf"{_ON}{_MONTH}\.?\s{{1,2}}{_DAY}(?!:\d|,\d{{3}}\b)(?:(?:,\s?|\s){_YEAR})?",
        rf"(?P<day>\d\d?)[/-]?(?P<month>{'|'.join(MONTH_NUMBERS)})[/-]?(?P<year>(?:19|20)?\d\d)\b",
        rf"{_DAY}\s(?=[a-z]{{3}}\s){_MONTH}\s(?P<year>\d\d)(?![\w%]|[:.,]\d|\s[a-z])",
        rf"{_ON}{_DAY}\s(?:of\s)?{_MONTH}(?:\.?,?\s{_YEAR})?",
        rf"{_MONTH}\.?,?\s(?:of\s)?{_YEAR}",
    )
]
MONTH = "month alone"  # as a shape
_BEFORE_MONTH = "|".join(rf"(?<=\b{word}\s)" for word in ("in", "for", "since", "during", "from", "until"))
MONTH_ALONE = re.compile(rf"(?i:{_BEFORE_MONTH})(?=[A-Z])(?i:{'|'.join(MONTHS)})\b(?!\s[A-Z][a-z]|\s\d)")
_FEW = "|".join(sorted(SMALL_NUMBERS))
_NAMED_DAY = "|".join(DAYS_AGO).replace(" ", r"\s+")
_DAYS = rf"(?P<days>\d{{1,3}}|a|(?:\w+ty[-\s])?(?:{_FEW}))\s+days?\s+ago"
RELATIVE = re.compile(rf"(?:{_WEEKDAY}|{_NAMED_DAY}|{_DAYS})\b", re.IGNORECASE)
_HALF = r"\s?(?P<half>[ap])(?:\.\s?m\b\.?|m\b)"
_ZONE = r"(?:Z\b|\s?(?:hours|hrs|UTC|GMT|[ECMP][DS]T|local|(?:\w+\s)?(?:daylight|standard)\stime)\b)"
_MILITARY = r"(?P<hour>2[0-3]|[01]\d)(?P<minute>[0-5]\d)"
TIMES = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"(?P<hour>1[0-2]|0?\d)(?:[:.](?P<minute>[0-5]\d))?{_HALF}",
        rf"(?P<hour>2[0-3]|[01]?\d):(?P<minute>[0-5]\d)(?::[0-5]\d)?(?:{_ZONE}|\b)",
        # Four digits are a time before a zone, or after "at" or "about" if they count nothing.
        rf"{_MILITARY}(?!\s?h){_ZONE}",
        rf"(?<=time:\s){_MILITARY}\b",
        rf"(?:(?<=\bat\s)|(?<=about\s)|(?<=ately\s)|(?<=round\s))(?<!\bin\sabout\s){_MILITARY}"
        rf"(?:{_ZONE}|(?=[,.;)](?!\d)|\s(?:on|and|the|when|without|after)\b))",
    )
]


def writes_day_first(words: Iterable[str]) -> bool:
    """Whether a corpus means the third of April by 03/04/2020, going by its dates that leave no doubt."""
    pairs = [(int(match["month"]), int(match["day"])) for match in map(NUMERIC_DATE.match, words) if match]
    return sum(first > 12 for first, _ in pairs) > sum(second > 12 for _, second in pairs)


def date_at(text: str, at: int, *, published: date | None = None, day_first: bool = False) -> Reading | None:
    """The date that begins at `at`: ISO if it is complete or `published` completes it, else as stated."""
    for pattern in DATES:
        if (match := pattern.match(text, at)) and (found := _calendar_date(match, published, day_first)):
            return Reading(at, match.end(), "date", *found)
    if match := MONTH_ALONE.match(text, at):
        return Reading(at, match.end(), "date", match[0].capitalize(), MONTH)
    if not (match := RELATIVE.match(text, at)):
        return None
    word = " ".join(match[0].casefold().split())
    if published is None:
        # A weekday says something by itself; "yesterday" does not.
        return Reading(at, match.end(), "date", word.capitalize(), "weekday") if word in WEEKDAYS else None
    if word in WEEKDAYS:
        ago = (published.weekday() - WEEKDAYS.index(word)) % 7
    elif word in DAYS_AGO:
        ago = DAYS_AGO[word]
    elif days := 1 if word.startswith("a ") else read_number(match["days"] or ""):
        ago = int(days)
    else:
        return None
    return Reading(at, match.end(), "date", (published - timedelta(ago)).isoformat(), "weekday")


def _calendar_date(match: re.Match[str], published: date | None, day_first: bool) -> tuple[str, str] | None:
    parts = match.groupdict()
    if parts["month"] in ("may", "march", "mar") and not parts["year"]:
        return None  # "the 2 may differ"
    month = (
        int(parts["month"]) if parts["month"].isdigit() else MONTH_NUMBERS.get(parts["month"].casefold(), 0)
    )
    if "day" not in parts:
        return f"{parts['year']}-{month:02}", "month"
    day = int(parts["day"])
    if "mark" in parts:
        if parts["mark"] != "/" and len(match[0]) < len("1.1.2000"):
            return None  # a version or a section
        if month > 12 or (day <= 12 and (day_first or parts["mark"] == ".")):
            month, day = day, month
    try:
        if parts["year"]:
            year = int(parts["year"])
            year += 0 if year > 99 else 1900 if year >= CENTURY_PIVOT else 2000
            return date(year, month, day).isoformat(), "full"
        if published is None:
            return f"{MONTHS[date(2000, month, day).month - 1].capitalize()} {day}", "day"
        latest = published + timedelta(DAYS_AHEAD)
        return date(latest.year - ((month, day) > (latest.month, latest.day)), month, day).isoformat(), "day"
    except ValueError:
        return None


def time_at(text: str, at: int) -> Reading | None:
    """The time of day that begins at `at`, on the 24-hour clock."""
    for word, clock in NAMED_TIMES.items():
        if text.startswith(word, at) and not text[at + len(word) : at + len(word) + 1].isalpha():
            return Reading(at, at + len(word), "time", clock, "clock")
    for pattern in TIMES:
        if match := pattern.match(text, at):
            hour, half = int(match["hour"]), match.groupdict().get("half")
            if half:
                hour = hour % 12 + (12 if half in "pP" else 0)
            return Reading(at, match.end(), "time", f"{hour:02}:{int(match['minute'] or 0):02}", "clock")
    return None


def read_date(text: str, *, day_first: bool = False) -> str | None:
    """The normal form of a string that is a date and nothing else."""
    text = text.strip()
    reading = date_at(text, 0, day_first=day_first)
    return reading.value if reading and reading.end == len(text) else None


def publication_dates(cells: Iterable[object]) -> list[date | None]:
    """The complete date that each cell of a column of dates or timestamps begins with, if any."""
    texts = [re.sub(r"^[A-Za-z]{3},\s", "", str(cell).strip()) for cell in cells]
    day_first = writes_day_first(texts)
    readings = (date_at(text, 0, day_first=day_first) for text in texts)
    return [date.fromisoformat(r.value) if r and r.shape == "full" else None for r in readings]
