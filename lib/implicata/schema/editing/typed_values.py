"""Read a value that a user typed, and find the value in the reports that they mean by it."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import date
from difflib import SequenceMatcher
from typing import Any, NamedTuple

from implicata.schema.attributes import NUMERIC
from implicata.schema.editing.corrections import Refusal
from implicata.schema.values.dates import NUMERIC_DATE, read_date
from implicata.schema.values.figures import DASH
from implicata.schema.values.lexicon import DIMENSIONS, SCALES, WEEKDAYS
from implicata.schema.values.pairing import ISO_DAY
from implicata.schema.values.quantities import QUANTITY, UNSIGNED, quantity_at
from implicata.schema.values.ranges import OR, TO
from implicata.schema.values.times import time_at

Row = dict[str, Any]
WITH_UNIT = ("money", "measure")
RESPELT = 0.9  # how alike two spellings of one name are: "Jon Hale" and "John Hale", not "Ann" and "Dan Hale"
LONGEST = 32_767  # characters in a cell of Excel, which counts an emoji as two
OLDEST = 150
GROUPED_BY_DOTS = re.compile(r"\b[1-9]\d{0,2}\.\d{3}\b")
SPREADSHEET_ERROR = re.compile(r"#(?:N/A|[A-Z]+[!?]|DIV/0!)|Err:\d{3}")
COUNTED = rf"(?i: (?!{'|'.join(SCALES)})[a-z]{{2,}}s| people)?"  # a count may say what it counts
FROM = re.compile("^from ", re.IGNORECASE)
DOTTED = re.compile(r"^(\d\d?)\.(\d\d?)\.")
YEAR_FIRST = re.compile(r"(\d{4})(?:[-/](0?[1-9]|1[0-2])(?:[-/](\d\d?))?)?")
EXAMPLES = {
    "date": "2019-03-04",
    "time": "15:21",
    "money": "$7.5 million",
    "measure": "3 km",
    "percent": "12%",
}


class Expected(NamedTuple):
    """What a column and its corpus tell of a value that is typed into it."""

    kind: str
    units: frozenset[str] = frozenset()
    fractions: bool = False  # whether it has any: a "count" may be a magnitude
    day_first: bool | None = None  # None where the corpus does not settle it

    @classmethod
    def of(cls, kind: str, found: Iterable[str], dates: Iterable[str]) -> Expected:
        """From the values that were found for the column, and the corpus's dates as they are written."""
        parts = list(filter(None, map(QUANTITY.match, found))) if kind in NUMERIC else []
        numeric = [m for text in dates if (m := NUMERIC_DATE.search(text))]
        first, second = (any(int(match[part]) > 12 for match in numeric) for part in ("month", "day"))
        units = frozenset(part["unit"] for part in parts if part["unit"])
        fractions = any("." in part["figure"] for part in parts)
        return cls(kind, units, fractions, first if first != second else None)


def read_typed(text: str, expected: Expected, *, replacing: str = "") -> Row:
    """Normalise it as a report's would be: "forty-nine" is 49. A bare number keeps the unit it replaces."""
    if len(text.encode("utf-16-le", "replace")) > 2 * LONGEST:
        raise Refusal(f"the value has more than {LONGEST:,} characters, which no workbook can hold")
    if any(unicodedata.category(c) in ("Cc", "Cs") and not c.isspace() for c in text):
        raise Refusal(f"{text!r} has a control character")
    if SPREADSHEET_ERROR.fullmatch(text):
        raise Refusal(f"{text} is the error of a formula; type an apostrophe before the value")
    kind, plain, number = expected.kind, FROM.sub("", " ".join(text.split())), float("nan")
    value: str | None = text
    if kind in NUMERIC:
        value, number = _quantity(plain, expected, replacing)
    elif kind == "date":
        value = _date(plain, expected.day_first)
    elif kind == "time":
        value = read.value if (read := time_at(plain, 0)) and read.end == len(plain) else None
    if value is None:
        noun, example = ("amount" if kind == "money" else kind), EXAMPLES.get(kind, "12")
        raise Refusal(f"{text!r} is no {noun}; write one like {example}, or clear the cell")
    return {"value": value, "number": number, "type": kind}


def _quantity(text: str, expected: Expected, replacing: str) -> tuple[str | None, float]:
    kind, text = expected.kind, re.sub(f"^{DASH}", "\u2212", text)  # here a dash can only be a sign
    read = quantity_at(text, 0) if text else None
    parts = QUANTITY.match(read.value) if read and OR not in read.value else None
    if kind == "age" and read and read.shape == "years":
        read = read._replace(type="count")
    rest = COUNTED if kind == "count" else ""
    if not read or not parts or read.type not in (kind, "count") or not re.fullmatch(rest, text[read.end :]):
        return None, 0.0
    low, high = read.number, float(parts["high"] or read.number)
    whole = kind in ("count", "age") and not expected.fractions
    if GROUPED_BY_DOTS.search(text) and (whole or kind == "money") and text[: read.end][-1].isdigit():
        raise Refusal(f"{text!r} may be thousands or a fraction; write it without a separator of thousands")
    if (
        (kind in ("count", "age") and low < 0)
        or (whole and (low % 1 or high % 1))
        or (kind == "age" and high > OLDEST)
    ):
        raise Refusal(f"no {kind} in this column can be {text!r}")
    if low < 0 and DIMENSIONS.get(read.shape) in UNSIGNED:
        raise Refusal(f"no {DIMENSIONS[read.shape]} can be {text!r}")
    unit = parts["unit"] if kind in WITH_UNIT else ""
    if kind in WITH_UNIT and not unit:
        units = Expected.of(kind, [replacing], []).units or expected.units
        if len(units) > 1:
            raise Refusal(f"{text!r} needs its unit, since the column has {', '.join(sorted(units))}")
        unit = min(units, default="")
    if (
        kind == "measure"
        and expected.units
        and DIMENSIONS.get(unit) not in map(DIMENSIONS.get, expected.units)
    ):
        raise Refusal(f"{text!r} measures something else than {', '.join(sorted(expected.units))}")
    return f"{parts['figure']} {unit or ''}".strip(), low


def _date(text: str, day_first: bool | None) -> str | None:
    text = DOTTED.sub(r"\1/\2/", text.removesuffix(" 00:00:00"))
    if match := YEAR_FIRST.fullmatch(text):
        text = "-".join(part.zfill(2) for part in match.groups() if part)
        if not match[3]:
            return text
    orders = (False, True) if day_first is None else (day_first,)
    readings = sorted({value for order in orders if (value := read_date(text, day_first=order))})
    if not readings and TO in text:  # such as "2019-05 to 2019-06"
        first, last = (_date(end, day_first) for end in text.split(TO, 1))
        return first + TO + last if first and last and first < last and TO not in last else None
    if len(readings) > 1:
        raise Refusal(
            f"{text!r} may be {' or '.join(readings)}, and the reports do not tell; write one of those"
        )
    weekday = text.partition(" ")[0].strip(",").casefold()
    for day in (day for day in readings if weekday in WEEKDAYS and ISO_DAY.match(day)):
        if WEEKDAYS[date.fromisoformat(day[:10]).weekday()] != weekday:
            raise Refusal(f"{day} is no {weekday.capitalize()}")
    return min(readings, default=None)


def find_value(value: str, rows: Iterable[Row]) -> Row | None:
    return next((row for row in rows if row["value"].casefold() == value.casefold()), None)


def find_words(value: str, reports: Iterable[Row], kind: str) -> list[Row]:
    """Where each report first has these words, in any case. They are no mention, so have no `value_id`."""
    words = re.compile(r"(?<!\w)" + r"\s+".join(map(re.escape, value.split())) + r"(?!\w)", re.IGNORECASE)
    read = {"value": value, "number": float("nan"), "type": kind, "value_id": float("nan")}
    return [
        read | {"doc_id": report["doc_id"], "start": match.start(), "end": match.end(), "text": match[0]}
        for report in reports
        if value and (match := words.search(report["text"]))
    ]


def find_respelt(name: str, rows: list[Row]) -> Row | None:
    """The one person whose name this shortens, completes or spells a little differently."""
    alike = [row for row in rows if _same_person(name.casefold(), row["value"].casefold())]
    return alike[0] if len(alike) == 1 else None


def _same_person(first: str, second: str) -> bool:
    shorter, longer = sorted((set(first.split()), set(second.split())), key=len)
    return shorter <= longer or SequenceMatcher(None, first, second).ratio() >= RESPELT
