from datetime import date

import pytest

from implicata.schema.values.dates import date_at, read_date, writes_day_first
from implicata.schema.values.times import time_at

TUESDAY = date(2021, 1, 5)


@pytest.mark.parametrize(
    "text",
    [
        "March 4, 2019",
        "Monday, Mar. 4th, 2019",
        "4 March 2019",
        "2019-03-04",
        "03/04/2019",
        "04-MAR-19",
        "4 MAR 19",
        "4.3.2019",
    ],
)
def test_complete_dates_become_iso(text):
    assert read_date(text) == "2019-03-04"


@pytest.mark.parametrize("text", ["24", "February 30, 2019", "2.14.10", "may 4"])
def test_what_is_no_date(text):
    assert read_date(text) is None


@pytest.mark.parametrize(
    ("text", "as_stated", "resolved"),
    [
        ("Friday", "Friday", "2021-01-01"),
        ("Tuesday", "Tuesday", "2021-01-05"),
        ("yesterday", None, "2021-01-04"),
        ("last night", None, "2021-01-04"),
        ("last\nnight", None, "2021-01-04"),
        ("two days ago", None, "2021-01-03"),
        ("Dec. 28", "December 28", "2020-12-28"),
        ("3rd January", "January 3", "2021-01-03"),
        ("May 2018", "2018-05", "2018-05"),
    ],
)
def test_only_a_publication_date_completes_a_date(text, as_stated, resolved):
    assert read_date(text) == as_stated
    assert date_at(text, 0, published=TUESDAY).value == resolved


def test_the_corpus_tells_the_order_of_day_and_month():
    assert writes_day_first(["03/04/2019", "25/04/2019"])
    assert not writes_day_first(["03/04/2019", "04/25/2019"])
    assert date_at("03/04/2019", 0, day_first=True).value == "2019-04-03"


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("at 4:30 p.m.", "16:30"),
        ("at 12 a.m.Officers came", "00:00"),
        ("at noon", "12:00"),
        ("at 14:35 hrs", "14:35"),
        ("at 1530 central daylight time", "15:30"),
        ("at 0915, the", "09:15"),
    ],
)
def test_times(text, value):
    assert time_at(text, len("at ")).value == value


def test_a_duration_and_a_height_are_no_times():
    assert time_at("logged 1200 hours", len("logged ")) is None
    assert time_at("at 1200 feet", len("at ")) is None


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("in January, prices rose", "January"),
        ("on 3 May 1452 in Vinci", "1452-05-03"),
        ("in May Voss's house", None),
    ],
)
def test_a_month_alone_and_an_early_year(text, value):
    found = date_at(text, 3)
    assert (found and found.value) == value
