import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from implicata.schema.values.codes import code_at
from implicata.schema.values.dates import date_at
from implicata.schema.values.figures import read_number
from implicata.schema.values.quantities import quantity_at
from implicata.schema.values.times import time_at


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("49", 49),
        ("forty-nine", 49),
        ("Twenty eight", 28),
        ("1,000", 1000),
        ("1.5 million", 1_500_000),
        ("a dozen", 12),
        ("half a dozen", 6),
        ("two dozen", 24),
        ("one hundred and five", 105),
        ("two hundred thousand", 200_000),
        ("several", None),
        ("12 cars", None),
    ],
)
def test_numbers(text, number):
    assert read_number(text) == number


@pytest.mark.parametrize(
    ("text", "kind", "value"),
    [
        ("22-year-old", "age", "22"),
        ("forty years old", "age", "40"),
        ("$6.1M", "money", "6100000 USD"),
        ("£250,000", "money", "250000 GBP"),
        ("3 million euros", "money", "3000000 EUR"),
        ("60 mln dlrs", "money", "60000000 USD"),
        ("$1.2 bln", "money", "1200000000 USD"),
        ("6 pct", "percent", "6"),
        ("12.5 per cent", "percent", "12.5"),
        ("5,500 feet", "measure", "5500 ft"),
        ("30 miles per hour", "measure", "30 mph"),
        ("-5 °C", "measure", "-5 °C"),
    ],
)
def test_quantities_are_typed_and_normalised(text, kind, value):
    reading = quantity_at(f"{text} in all", 0)
    assert (reading.type, reading.value, reading.end) == (kind, value, len(text))


@pytest.mark.parametrize("text", ["A320", "737-800", "N47BA", "G-ABCD", "1:20-cv-01234", "(555) 010-1234"])
def test_a_code_is_read_whole(text):
    assert code_at(f"{text}, which", 0).value == text


@pytest.mark.parametrize("text", ["43rd", "1990s", "4-door", "1/2", "co-owner"])
def test_words_with_digits_are_no_codes(text):
    assert code_at(text, 0) is None


PIECES = (
    "0|00|1|5|12|31|59|200|1999|2020|½|²|٣|İ|,|.|-|–|$|:|/|'|%|\n| | | |a|an|and|to|or|of|between|from|"
    "minus|point|half|third|quarter|one|twenty|hundred|million|m|x|e|10^|km|feet|per|am|past|noon|May|Feb|"
    "first|days ago|the"
).split("|")


@settings(max_examples=1000)
@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=9), st.sampled_from(["", " "]))
def test_any_text_gives_a_reading_or_none(pieces, gap):
    text = gap.join(pieces)
    for read in (quantity_at, code_at, date_at, time_at):
        reading = read(text, 0)
        assert reading is None or (0 <= reading.start < reading.end <= len(text) and reading.value)
