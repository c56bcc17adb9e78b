"""Write a value in many ways, and read it back."""

from datetime import date, timedelta

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from implicata.schema.editing.typed_values import Expected, read_typed
from implicata.schema.values.dates import date_at
from implicata.schema.values.quantities import quantity_at
from implicata.schema.values.times import time_at

SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen"
).split()
TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
SCALES = {10**9: "billion", 10**6: "million", 1000: "thousand", 100: "hundred"}
UNITS = [
    ("${}", "USD"),
    ("{} dollars", "USD"),
    ("EUR {}", "EUR"),
    ("{} miles", "mi"),
    ("{} per cent", ""),
    ("{}", ""),
]
RANGES = ["{}-{}", "{}\u2013{}", "{} \u2013 {}", "{} to {}", "between {} and {}", "{} through {}"]
days = st.dates(date(1950, 1, 1), date(2049, 12, 1))
gaps = st.sampled_from([" ", "  ", "\n", "\u00a0", " \n  ", "\t"])
cases = st.sampled_from([str, str.upper])


def spelt(number, joint=" "):
    for size, name in SCALES.items():
        if number >= size:
            rest = number % size
            after = (joint if rest < 100 else " ") + spelt(rest, joint) if rest else ""
            return f"{spelt(number // size, joint)} {name}{after}"
    return (
        SMALL[number]
        if number < 20
        else TENS[number // 10 - 2] + f"-{SMALL[number % 10]}" * bool(number % 10)
    )


def read_back(read, written):
    """The value, which must cover all that was written, and be the same when a user types it."""
    reading = read(f"was {written}; then", len("was "))
    assert reading.end == len(f"was {written}")
    assert read_typed(reading.value, Expected(reading.type, fractions=True))["value"] == reading.value
    return reading.value


@given(st.integers(0, 999) | st.integers(0, 10**11), st.sampled_from(UNITS), gaps, cases)
def test_whole_numbers(number, unit, gap, case):
    assume(number < 10**6 or not 0 < number % 10**6 < 100)  # "a million and five" is more often two numbers
    for written in (str(number), f"{number:,}", spelt(number), spelt(number, " and ")):
        assert (
            read_back(quantity_at, case(unit[0].format(written)).replace(" ", gap))
            == f"{number} {unit[1]}".strip()
        )


@given(st.integers(0, 999), st.integers(1, 9))
def test_decimal_millions(whole, tenths):
    figure, spoken = f"{whole}.{tenths}", f"{spelt(whole)} point {SMALL[tenths]} million dollars"
    forms = "${} million|${}m|${} mln|{} mln dlrs|US${}M|USD {}mn|{}m dollars|${}-million".split("|")
    for written in (spoken, *(form.format(figure) for form in forms)):
        assert read_back(quantity_at, written) == f"{whole * 10**6 + tenths * 10**5} USD"


@given(
    st.integers(1, 99), st.sampled_from([(0.5, "1/2", "½", "a half"), (0.75, "3/4", "¾", "three quarters")])
)
def test_fractions(whole, fraction):
    share, slashed, vulgar, spoken = fraction
    forms = (
        f" {slashed}",
        f"-{slashed}",
        f" {slashed}".replace("/", "⁄"),
        vulgar,
        f" {vulgar}",
        f" and {spoken}",
    )
    for written in (*(f"{whole}{form}" for form in forms), f"{spelt(whole)} and {spoken}"):
        assert read_back(quantity_at, f"{written} miles") == f"{whole + share} mi"
    for written in (slashed, vulgar, f"{spoken} of a"):
        assert read_back(quantity_at, f"{written} mile") == f"{share} mi"


@given(st.integers(1, 90), st.sampled_from([" °C", "°C", " ℃", " degrees Celsius", " degrees C"]))
def test_negatives(number, unit):
    signed = [f"{sign}{number}" for sign in ("-", "\u2013", "\u2212", "minus ", "negative ")]
    for written in (
        *(each + unit for each in (*signed, f"minus {spelt(number)}")),
        f"{number}{unit} below zero",
    ):
        assert read_back(quantity_at, written.replace("°C", " °C").replace("  ", " ")) == f"-{number} °C"


@given(st.integers(1, 400), st.integers(1, 20), st.sampled_from(RANGES), st.sampled_from(UNITS))
def test_ranges_of_quantities(low, more, joined, unit):
    high, (form, name) = low + more, unit
    for written in (
        form.format(joined.format(low, high)),
        joined.format(form.format(low), form.format(high)),
    ):
        if "between" not in written[1:]:
            assert read_back(quantity_at, written) == f"{low} to {high} {name}".strip()
    for ends in ((f"${low}", f"{high} million"), (f"${low}m", f"${high}m"), (low, f"{high} million dollars")):
        assert read_back(quantity_at, joined.format(*ends)) == f"{low}000000 to {high}000000 USD"


@given(days, gaps, cases)
def test_dates(day, gap, case):
    forms = "%B {}, %Y|%b. {} %Y|%A, %B {}th, %Y|{} %B %Y|{}th of %B, %Y"
    forms += "|{} %b %y|%d-%b-%y|%b {}, '%y|%Y-%m-%d|%m/%d/%Y"
    for form in forms.split("|"):
        assert read_back(date_at, case(day.strftime(form).format(day.day)).replace(" ", gap)) == str(day)


@given(days, st.integers(1, 25), st.sampled_from(RANGES))
def test_ranges_of_dates(first, length, joined):
    last = first + timedelta(length)
    forms = [("%B {}", "%B {}, %Y"), ("{} %b", "{} %b %Y"), ("%B {}, %Y", "%B {}, %Y")]
    forms += [("%b. {}", "{}, %Y"), ("{}", "{} %B %Y")] * (first.month == last.month)
    for pair in forms:
        ends = (day.strftime(form).format(day.day) for day, form in zip((first, last), pair, strict=True))
        assert read_back(date_at, joined.format(*ends)) == f"{first} to {last}"


@given(st.times(), st.sampled_from([" {}.m.", " {}m", "{}m", "  {}. m."]), cases)
def test_times(time, half, case):
    hour, half = time.hour % 12 or 12, half.format("ap"[time.hour >= 12])
    exact = f"{time:%H:%M:%S}".removesuffix(":00")
    for written in (f"{hour}:{time:%M:%S}{half}", f"{time:%H:%M:%S}"):
        assert read_back(time_at, case(written)) == exact
    spoken = [f"{spelt(hour)} {spelt(time.minute)}"] * (time.minute >= 10 and half[0] == " ")
    for written in (f"{hour}:{time:%M}", f"{hour}.{time:%M}", *spoken):
        assert read_back(time_at, case(written + half)) == f"{time:%H:%M}"


@pytest.mark.parametrize("filler", ["1 ", "one hundred ", "1,", "1-", " ", "twenty-", "1/", "May 1, "])
def test_a_long_run_of_figures_is_read_promptly(filler):
    for read in (quantity_at, date_at, time_at):
        read("1 " + filler * 20_000, 0)
