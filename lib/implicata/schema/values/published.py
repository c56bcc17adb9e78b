"""The dates in the input's own columns, and which of them say when a report was published."""

import re
from datetime import date, timedelta
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from implicata.base.errors import InputError
from implicata.schema.values.dates import date_at, writes_day_first
from implicata.text.readers.header import key

NOT_GIVEN = ("doc_id", "text", "file", "folder", "incident_id")
# Headers of publication dates, the likeliest first, without their case and punctuation.
PUBLISHED = [
    re.compile(r".*(?:publish|publication|pub(?:date|time|day)|datepub).*"),
    re.compile(r"(?:date|datetime|timestamp)(?:utc|gmt)?"),
    re.compile(
        r"(?:date)?(?:of)?(?:article|post(?:ed)?|report(?:ed)?|issued?|released?|created|sent)(?:at|on|date|time|utc)*"
    ),
]
DATED = re.compile(
    r"date|time|day|publish|(?:ed|sent)(?:at|on|utc)?$"
)  # a number is a date only under such a header
NUMBER = re.compile(r"(\d{5}|\d{8,13})(?:\.\d+)?")
EXCEL, UNIX = date(1899, 12, 30), date(1970, 1, 1)
LAST_SERIAL = 73_050  # the end of 2099
CTIME = re.compile(r"[A-Z][a-z]{2} ([A-Z][a-z]{2} +\d\d?) \d\d:\S+(?: \S+)? (\d{4})$")
SAMPLE = 50  # cells that tell whether a column holds dates
Days = NDArray[np.int64]  # of each report, as a day number, or 0


class InputDates(NamedTuple):
    columns: dict[str, Days]  # every column that holds dates
    publication: list[str]  # several, if files name theirs differently
    published: Days


def input_dates(documents: pd.DataFrame, named: str = "") -> InputDates:
    """`named` is the column of publication dates, or "" to find it by its header."""
    given = [name for name in documents if name not in NOT_GIVEN]
    chosen = [name for name in given if named and key(name) == key(named)]
    if named and not chosen:
        raise InputError(
            f"date_column is {named!r}, but the input's columns are {', '.join(documents)}: name one"
        )
    columns = {name: _days(documents[name], is_named=name in chosen) for name in given}
    columns = {name: days for name, days in columns.items() if days.any()}
    if named and len(documents) and columns.keys().isdisjoint(chosen):
        raise InputError(f"date_column is {named!r}, which holds no complete date: name another column")
    found = (name for header in PUBLISHED for name in columns if header.fullmatch(key(name)))
    used, published = [], np.zeros(len(documents), np.int64)
    for name in chosen or found:
        # A second column serves only reports that have nothing else, as those of another file do.
        if name in columns and not (published * columns[name]).any():
            used.append(name)
            published += columns[name]
    return InputDates(columns, used, published)


def _days(cells: pd.Series, *, is_named: bool) -> Days:
    codes, distinct = pd.factorize(cells.fillna("").astype("str").str.strip())
    texts = distinct.tolist()
    numbers, day_first = is_named or bool(DATED.search(key(str(cells.name)))), writes_day_first(texts)
    sample = [cell_date(text, day_first, numbers) for text in texts[:SAMPLE] if any(map(str.isdigit, text))]
    if not is_named and 2 * sum(map(bool, sample)) <= len(sample):
        return np.zeros(len(cells), np.int64)
    days = (cell_date(text, day_first, numbers) for text in texts)
    return np.array([day.toordinal() if day else 0 for day in days], np.int64)[codes]


def cell_date(text: str, day_first: bool = False, numbers: bool = True) -> date | None:
    """The complete date that a cell begins with. A number may be Excel's serial, Unix time or 20190604."""
    if number := NUMBER.fullmatch(text):
        digits = number[1]
        if not numbers:
            return None
        if len(digits) == len("43620"):
            return EXCEL + timedelta(int(digits)) if int(digits) <= LAST_SERIAL else None
        if len(digits) > len("20190604"):
            return UNIX + timedelta(seconds=int(digits) // (1000 if len(digits) > len("1559606400") else 1))
        text = f"{digits[:4]}-{digits[4:6]}-{digits[6:]}"
    reading = date_at(CTIME.sub(r"\1 \2", text), 0, day_first=day_first, ranges=False)
    return date.fromisoformat(reading.value) if reading and reading.shape == "full" else None
