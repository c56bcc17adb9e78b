"""Read a value that a user typed, and find the value in the reports that they mean by it."""

from difflib import SequenceMatcher
from typing import Any

from implicata.schema.attributes import NUMERIC
from implicata.schema.values.dates import read_date, time_at
from implicata.schema.values.quantities import quantity_at

Row = dict[str, Any]
WITH_UNIT = ("money", "measure")
RESPELT = 0.9  # how alike two spellings of one name are: "Jon Hale" and "John Hale", not "Ann" and "Dan Hale"


def read_typed(text: str, kind: str, *, replacing: str = "") -> Row:
    """Normalise it as a report's would be: "forty-nine" is 49. A bare number keeps the unit it replaces."""
    value, number = text, float("nan")
    if text and kind in NUMERIC:
        if (read := quantity_at(text, 0)) and read.end == len(text):
            value, number = read.value, read.number
            if read.type == "count" and kind in WITH_UNIT and replacing.lstrip("-")[:1].isdigit():
                value = " ".join([value, *replacing.split()[1:]])
    elif text and kind == "date":
        value = read_date(text) or text
    elif kind == "time" and (read := time_at(text, 0)) and read.end == len(text):
        value = read.value
    return {"value": value, "number": number, "type": kind}


def find_value(typed: Row, text: str, rows: list[Row]) -> Row | None:
    wanted = {typed["value"].casefold(), text.casefold()}
    return next((row for row in rows if row["value"].casefold() in wanted), None)


def find_respelt(name: str, rows: list[Row]) -> Row | None:
    """The one person whose name this shortens, completes or spells a little differently."""
    alike = [row for row in rows if _same_person(name.casefold(), row["value"].casefold())]
    return alike[0] if len(alike) == 1 else None


def _same_person(first: str, second: str) -> bool:
    shorter, longer = sorted((set(first.split()), set(second.split())), key=len)
    return shorter <= longer or SequenceMatcher(None, first, second).ratio() >= RESPELT
