"""Find the dates, times, codes and quantities of a corpus, each from the token that it begins with."""

import re
from collections.abc import Iterator, Sequence
from datetime import date

import numpy as np

from implicata.schema.values import lexicon
from implicata.schema.values.dates import MONTH_NUMBERS, NAMED_TIMES, date_at, time_at, writes_day_first
from implicata.schema.values.quantities import LETTER_CODE, OLDEST, code, code_at, numeric, quantity_at
from implicata.schema.values.syntax import Reading, Span, Syntax

DATE_WORDS = frozenset([*MONTH_NUMBERS, *lexicon.WEEKDAYS, *lexicon.DAYS_AGO])
OPENERS = (
    DATE_WORDS
    | {"last", *NAMED_TIMES}
    | lexicon.SMALL_NUMBERS
    | set(lexicon.SCALES)
    | set(lexicon.CURRENCIES)
)
DIGIT = re.compile(r"\d")
RANGE = re.compile(r"([1-9]\d?)-([1-9]\d{0,2})")
YEARS = range(1800, 2100)
AGED = ("age", "aged", "ages")
LONG_NUMBER = 5  # digits
ADDRESS_WORDS = 4
LONGEST_CODE = 12  # tokens


def numeral_spans(syntax: Syntax, texts: Sequence[str], published: Sequence[date | None]) -> Iterator[Span]:
    """Read every numeral. `texts` and `published` are in the order of the token table's documents."""
    forms = syntax.columns["form"]
    opens = forms.where(lambda form: DIGIT.search(form) or _stem(form) in OPENERS or LETTER_CODE.match(form))
    opens[:-1] |= (
        forms.where(lambda form: len(form) <= 2 and form.isupper())[:-1] & forms.where("-".__eq__)[1:]
    )
    opens[:-2] |= forms.where(("a", "A").__contains__)[:-2] & forms.where("ago".__eq__)[2:]
    rows = np.flatnonzero(opens)
    day_first = writes_day_first(forms.distinct)
    last, last_age = -1, None
    for row, document in zip(rows.tolist(), syntax.columns["doc_id"].codes[rows].tolist(), strict=True):
        if row <= last:
            continue
        text, first = texts[document], _opening(syntax, row, last)
        reading = _read(text, syntax.start[first], published[document], day_first)
        if reading is None or reading.end <= syntax.start[row]:
            first, reading = row, _read(text, syntax.start[row], published[document], day_first)
        if reading is not None:
            last = first
            while syntax.end[last] <= syntax.start[last + 1] < reading.end:
                last += 1
            span = Span(first, last, reading)
            if reading.type == "measure" and syntax.lower[last + 1] == "ago":
                continue  # a point in time that could not be dated, and no duration
            if reading.type == "count":
                written = text[reading.start : reading.end]
                if not (bare := _bare_number(syntax, span, written, after_age=last_age == first - 2)):
                    continue
                span, last = bare, bare.last
            elif reading.type == "code" and syntax.xpos[last + 1] == "NNS":
                span = _range(span) or span
            last_age = last if span.reading.type == "age" else last_age
            yield span


def _range(span: Span) -> Span | None:
    """ "5-10 houses" is a count, whose number is the lower end."""
    reading = span.reading
    ends = RANGE.fullmatch(reading.value)
    if not ends or int(ends[1]) >= int(ends[2]):
        return None
    return span._replace(reading=reading._replace(type="count", shape="range", number=float(ends[1])))


def _stem(form: str) -> str:
    return form.casefold().partition("-")[0].rstrip(".")


def _opening(syntax: Syntax, row: int, taken: int) -> int:
    """Where the value that holds `row` begins: tokenisers split "AB-12", and "a dozen" begins with "a"."""
    lower, first = syntax.lower, row
    if lower[row] in lexicon.SCALES and lower[row - 1] == "a":
        first = row - 2 if lower[row - 2] == "half" else row - 1
    elif syntax.form[row - 1] in lexicon.CURRENCY_CODES or lower[row - 1 : row + 2 : 2] == ["(", ")"]:
        first = row - 1
    else:
        while (
            row - first < LONGEST_CODE
            and lower[first - 1] in ("-", "/")
            and syntax.glued(first)
            and syntax.glued(first - 1)
            and lower[first - 2].isalnum()
            and (len(lower[first - 2]) <= 3 or syntax.form[first - 2].isupper())
        ):
            first -= 2
    return first if first > taken and syntax.block[first] == syntax.block[row] else row


def _read(text: str, at: int, published: date | None, day_first: bool) -> Reading | None:
    reading = date_at(text, at, published=published, day_first=day_first) or time_at(text, at)
    coded = code_at(text, at)
    if reading:
        # "1:20-cv-123" only begins like a time.
        return coded if coded and text[reading.end : coded.end].count("-") > 1 else reading
    quantity = quantity_at(text, at)
    if quantity and coded and quantity.type == "count":
        return coded if coded.end > quantity.end else quantity
    if quantity and text[quantity.end : quantity.end + 1].isalpha():
        return coded  # "21st" is not 21
    return quantity or coded


def _bare_number(syntax: Syntax, span: Span, written: str, *, after_age: bool) -> Span | None:
    """Tell from its neighbours whether a number is a count, an age, a code, a year or an address."""
    first, last, reading = span
    lower, upos, xpos = syntax.lower, syntax.upos, syntax.xpos
    start, end, number = reading.start, reading.end, reading.number
    before, after = (
        lower[at] if syntax.block[at] == syntax.block[first] else "" for at in (first - 1, last + 1)
    )
    if before.endswith("[") or (end < syntax.end[last] and lower[last][end - syntax.start[last]].isalpha()):
        return None  # a footnote's mark, or an ordinal
    if not written.isdigit():
        if lower[first] == "one" and before == "no":
            return Span(first - 1, last, numeric(syntax.start[first - 1], end, "count", 0))
        if (
            syntax.entity[first] in lexicon.ENTITY_TYPES
            and written.istitle()
            and syntax.form[last + 1].istitle()
        ):
            return None  # "Three Rivers"
        if lower[first] == "one" and (before in ("the", "this", "that", "which") or xpos[first] != "CD"):
            return None
        return span
    initial = syntax.form[first - 2][:1]  # which has no case in some scripts
    named = (initial.isalpha() and not initial.islower()) or syntax.lemma[first - 2] in syntax.person_nouns
    named |= xpos[first - 2] == "NN" and before == after == ","
    set_off = before in (",", "(") and after in (",", ")", ".", ";", "of", "and", "") and named
    aged = before in AGED or (before == "and" and after_age)
    aged |= lower[first - 2] in ("he", "she") and before in ("is", "was") and after in (".", ",", "")
    if number <= OLDEST and (aged or (set_off and upos[first - 2] != "NUM")):
        return Span(first, last, numeric(start, end, "age", number))
    if address := _address(syntax, span):
        return address
    counts_things = xpos[last + 1] == "NNS" and syntax.head[last] == last + 1
    if _is_labelled(syntax, first, counts_things) or written[0] == "0" != written:
        return Span(first, last, code(start, end, written))
    is_year = int(number) in YEARS or (number < YEARS.start and before in ("in", "since", "until"))
    if is_year and len(written) == 4 and not counts_things:
        return Span(first, last, Reading(start, end, "date", written, "year"))
    if (
        len(written) > 1
        and upos[first - 1] == "NOUN"
        and before
        and not counts_things
        and syntax.head[last] < first
    ):
        return Span(first, last, code(start, end, written))  # "room 214"
    if len(written) >= LONG_NUMBER and not counts_things:
        return Span(first, last, code(start, end, written))  # a count so large has commas
    return span


def _is_labelled(syntax: Syntax, row: int, counts_things: bool) -> bool:
    """Whether a number follows a number sign or a capitalised noun, as in "No. 12" and "Route 66"."""
    lower, label = syntax.lower, row - 1
    while lower[label] in (":", ".", "is", "was") and row - label < 3:
        label -= 1
    if lower[label] in lexicon.NUMBER_SIGNS and syntax.block[label] == syntax.block[row]:
        return lower[label] in ("#", "no.") or not counts_things
    label = row - 1 - (lower[row - 1] == "." and syntax.form[row - 2].isupper() and len(lower[row - 2]) <= 3)
    noun = syntax.form[label][:1].isupper() and syntax.upos[label] in ("PROPN", "NOUN")
    if not noun or syntax.block[label] != syntax.block[row] or _stem(lower[label]) in DATE_WORDS:
        return False
    # Taggers take the verb of "Route 66 closes" for a plural.
    return not counts_things or (
        syntax.entity[label] != "GPE" and syntax.lemma[row + 1] not in syntax.person_nouns
    )


def _address(syntax: Syntax, span: Span) -> Span | None:
    for last in range(span.last + 1, span.last + 1 + ADDRESS_WORDS):
        form = syntax.form[last]
        if not (form[:1].isupper() or form[:1].isdigit()) or syntax.block[last] != syntax.block[span.first]:
            break
        if last > span.last + 1 and form.lower().rstrip(".") in lexicon.STREETS:
            value = " ".join(syntax.form[span.first : last + 1])
            return Span(
                span.first, last, Reading(span.reading.start, syntax.end[last], "place", value, "address")
            )
    return None
