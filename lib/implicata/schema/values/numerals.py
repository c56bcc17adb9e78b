"""Find the dates, times, codes and quantities of a corpus, each from the token that it begins with."""

import re
from collections.abc import Callable, Iterator, Sequence
from datetime import date
from functools import partial

import numpy as np
from numpy.typing import NDArray

from implicata.schema.values import lexicon
from implicata.schema.values.bare_numbers import DATE_WORDS, bare_number, counts_plural, is_labelled, stem
from implicata.schema.values.codes import LETTER_CODE, code_at
from implicata.schema.values.dates import MONTH_NUMBERS, ORDINAL, date_at
from implicata.schema.values.figures import DASH, VULGAR
from implicata.schema.values.quantities import quantity_at
from implicata.schema.values.ranges import is_range
from implicata.schema.values.syntax import WORDS, Reading, Span, Syntax
from implicata.schema.values.times import NAMED_TIMES, time_at

PORTIONS = frozenset([*lexicon.SCALES, *lexicon.PARTS])
OPENERS = DATE_WORDS | PORTIONS | lexicon.SMALL_NUMBERS | {"last", "tens", *NAMED_TIMES, *lexicon.CURRENCIES}
OPENERS |= {f"{scale}s" for scale in lexicon.SCALES}
# These begin a value only if one of the others follows.
LEADS = frozenset(["between", "minus", "negative", *lexicon.VAGUE, *map(str.lower, lexicon.CURRENCY_CODES)])
NUMERAL = re.compile(rf"\d|{VULGAR}|⁄|^(?i:{ORDINAL})")
SIGN = re.compile(DASH)
RANGING = ("range", "vary", "anywhere", "age", "aged")
LONGEST_MOVE = 8  # tokens between "rose" and "from"
EARLY_YEAR = 1600
LONGEST_CODE = 12  # tokens


def numeral_spans(
    syntax: Syntax, texts: Sequence[str], published: Sequence[date | None], *, day_first: bool
) -> Iterator[Span]:
    """Read every numeral. `texts` and `published` are in the order of the token table's documents."""
    rows = np.flatnonzero(_may_open(syntax))
    readers = [partial(_read, published=day, day_first=day_first) for day in published]
    last, last_age = -1, None
    for row, document in zip(rows.tolist(), syntax.columns["doc_id"].codes[rows].tolist(), strict=True):
        if row <= last:
            continue
        text, read, first = texts[document], readers[document], _opening(syntax, row, last)
        span = _span_at(syntax, text, first, read)
        if first < row and (span is None or span.last < row):
            span = _span_at(syntax, text, row, read)
        if span is None:
            continue
        first, last, reading = span
        if reading.type == "measure" and syntax.lower[last + 1] == "ago":
            continue  # a point in time that could not be dated, and no duration
        if reading.type == "count":
            written = text[reading.start : reading.end]
            if not (span := bare_number(syntax, span, written, after_age=last_age == first - 2)):
                continue
            last = span.last
        last_age = last if span.reading.type == "age" else last_age
        yield span


def _may_open(syntax: Syntax) -> NDArray[np.bool_]:
    """Whether a value may begin at each token."""
    forms = syntax.columns["form"]
    opens = forms.where(lambda form: NUMERAL.search(form) or stem(form) in OPENERS or LETTER_CODE.match(form))
    opens[:-1] |= (
        forms.where(lambda form: len(form) <= 2 and form.isupper())[:-1] & forms.where("-".__eq__)[1:]
    )
    leads = forms.where(lambda form: form.lower() in LEADS or SIGN.fullmatch(form))
    for row in np.flatnonzero(leads)[::-1].tolist():
        between = syntax.lower[row + 1 : row + 4]
        value = row + (4 if between == ["the", "ages", "of"] else 2 if between[0] == "of" else 1)
        opens[row] = opens[value : value + 1].any()
    # "A dozen", "a few hundred", "a day ago", "an hour and a half".
    for row in np.flatnonzero(forms.where(lambda form: form.lower() in ("a", "an"))[:-1]).tolist():
        after = syntax.lower[row + 1 : row + 5]
        opens[row] = after[0] in PORTIONS or after[0] in LEADS or after[1] == "ago" or after[-1] == "half"
    return opens


def _span_at(syntax: Syntax, text: str, first: int, read: Callable[..., Reading | None]) -> Span | None:
    """Read as much as looks like one value, and then less where the words around it show that it is two."""
    at = syntax.start[first]
    span = _covering(syntax, first, read(text, at))
    if span and is_range(span.reading.value):
        if _is_move(syntax, span):
            span = _covering(syntax, first, read(text, at, ranges=False))
        elif syntax.form[first].isdigit() and span.reading.type != "date" and _follows_label(syntax, first):
            coded = code_at(text, at)  # "Route 66 to 70 mph", "Boeing 737-800"
            span = _covering(syntax, first, read(text[: coded.end], at) if coded else None)
    if span and span.reading.shape == "year" and counts_plural(syntax, span.last):
        return _covering(syntax, first, quantity_at(text, at))
    if span and span.reading.type == "date" and span.last > first and _ends_in_count(syntax, text, span):
        span = _covering(syntax, first, read(text[: syntax.start[span.last]], at))
    return span


def _covering(syntax: Syntax, first: int, reading: Reading | None) -> Span | None:
    if reading is None:
        return None
    last = first
    while syntax.end[last] <= syntax.start[last + 1] < reading.end:
        last += 1
    while first < last and syntax.end[first] <= reading.start:  # a dash that was no sign
        first += 1
    return Span(first, last, reading)


def _is_move(syntax: Syntax, span: Span) -> bool:
    """Whether two figures are the old and the new one of "rose from 47 to 49", or of "rose by 2 to 49"."""
    lemma, before = syntax.lemma, span.first - 1
    words = syntax.lower[span.first : span.last]
    if "to" not in words or lemma[before - 1] in RANGING:
        return False
    # "Rose 2 to 3 feet" tells by how much, in a unit that both ends share.
    is_bare = syntax.upos[span.first + words.index("to") - 1] == "NUM"
    if is_bare and span.reading.type in ("percent", "measure") and lemma[before] != "from":
        return False
    if lemma[before] in lexicon.CHANGES:
        return True
    return lemma[before] in ("from", "by") and any(
        lemma[row] in lexicon.MOVES and syntax.sentence[row] == syntax.sentence[before]
        for row in range(max(before - LONGEST_MOVE, 0), before)
    )


def _follows_label(syntax: Syntax, row: int) -> bool:
    is_name = syntax.upos[row - 1] == "PROPN" and syntax.entity[row - 1] != "GPE"
    return (is_name or syntax.lower[row - 1] in lexicon.NUMBER_SIGNS) and is_labelled(syntax, row, False)


def _ends_in_count(syntax: Syntax, text: str, span: Span) -> bool:
    """Whether a short or early year, or a range's last day, is the count of "4 June 12 people left"."""
    first, last, reading = span
    figure, before, after = syntax.form[last], syntax.lower[last - 1].rstrip("."), last + 1
    if not figure.isdecimal() or int(figure) >= EARLY_YEAR or syntax.glued(last):
        return False
    has_day = any(form[:1].isdigit() for form in syntax.form[first:last])
    if len(figure) <= 2 and (not has_day or (before in MONTH_NUMBERS and is_range(reading.value))):
        return False  # the day of "June 4"
    quantity = quantity_at(text, syntax.start[last])
    if quantity and (quantity.type != "count" or quantity.end > reading.end):
        return not is_range(quantity.value)
    if (
        len(figure) == 2 and before in MONTH_NUMBERS and before not in lexicon.MONTHS
    ):  # a fixed form: "4 Jun 88"
        return syntax.lemma[after] in lexicon.PERSON_NOUNS and syntax.xpos[after] == "NNS"
    is_subject = len(figure) <= 2 and (syntax.deprel[last].startswith("nsubj") or syntax.lower[after] == "of")
    is_subject |= before == "and" and syntax.upos[after] == "VERB"  # "on June 4 and 12 fled"
    return is_subject or syntax.xpos[after] == "NNS" or counts_plural(syntax, last)


def _opening(syntax: Syntax, row: int, taken: int) -> int:
    """Where the code that holds `row` begins: tokenisers split "AB-12" and "(555)"."""
    lower, first = syntax.lower, row
    if lower[row - 1] == "(" and lower[row + 1] == ")":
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


def _read(
    text: str, at: int, *, published: date | None, day_first: bool, ranges: bool = True
) -> Reading | None:
    reading = date_at(text, at, published=published, day_first=day_first, ranges=ranges)
    coded = code_at(text, at)
    if not reading or reading.shape == "year":
        reading = time_at(text, at, ranges=ranges) or reading
    if reading and reading.shape != "year":
        # "1:20-cv-123" only begins like a time.
        return coded if coded and text[reading.end : coded.end].count("-") > 1 else reading
    quantity = quantity_at(text, at, ranges=ranges)
    # "1900 to 2000" are years, unless they have a unit or are part of a longer code.
    is_code = coded and coded.end - at > len("1900-2000")
    if reading and not is_code and (not quantity or quantity.type == "count"):
        return reading
    if quantity and coded and quantity.type == "count":
        is_odd = quantity.shape == WORDS and coded.end == quantity.end  # "24/7"
        return coded if coded.end > quantity.end or is_odd else quantity
    if quantity and text[quantity.end - 1].isalnum() and text[quantity.end : quantity.end + 1].isalpha():
        return coded  # "21st" is not 21
    return quantity or coded
