"""Tell from its neighbours what a number without a unit is: a count, an age, a code, a year or an address."""

import re

from implicata.schema.values import lexicon
from implicata.schema.values.codes import code
from implicata.schema.values.dates import MONTH_NUMBERS
from implicata.schema.values.quantities import YEARS, numeric
from implicata.schema.values.ranges import is_range
from implicata.schema.values.syntax import Reading, Span, Syntax

DATE_WORDS = frozenset([*MONTH_NUMBERS, *lexicon.WEEKDAYS, *lexicon.DAYS_AGO])
HYPHENATED = re.compile(r"(\d+)\s?-\s?(\d+)")
ROUGHLY = ("about", "around", "approximately", "roughly", "estimated", "some", "to", "of")
AGED = ("age", "aged", "ages")
OLDEST = 115
LONG_NUMBER = 5  # digits
ADDRESS_WORDS = 4


def bare_number(syntax: Syntax, span: Span, written: str, *, after_age: bool) -> Span | None:
    """What a span that was read as a count is, if it is a value."""
    first, last, reading = span
    lower, upos, xpos = syntax.lower, syntax.upos, syntax.xpos
    start, end, number = reading.start, reading.end, reading.number
    before, after = (
        lower[at] if syntax.block[at] == syntax.block[first] else "" for at in (first - 1, last + 1)
    )
    if before.endswith("[") or (end < syntax.end[last] and lower[last][end - syntax.start[last]].isalpha()):
        return None  # a footnote's mark, or an ordinal
    if is_range(reading.value):
        return _bare_range(syntax, span, written)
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
    if is_labelled(syntax, first, counts_things) or written[0] == "0" != written:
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


def _bare_range(syntax: Syntax, span: Span, written: str) -> Span:
    """A range without a unit is one of ages or of counts. With a hyphen it may be a code, as "737-800" is."""
    first, last, reading = span
    nearby = syntax.lower[max(first - 3, 0) : last]  # "in age from 5 to 9", "between the ages of 5 and 9"
    if reading.number <= OLDEST and any(word in AGED for word in nearby):
        return Span(first, last, reading._replace(type="age"))
    if ends := HYPHENATED.fullmatch(written):
        counts = syntax.xpos[last + 1] == "NNS" or counts_plural(syntax, last)
        counts |= syntax.lower[first - 1] in ROUGHLY or syntax.upos[last + 1] in ("VERB", "AUX", "ADJ")
        low, high = map(int, ends.groups())
        is_likely = high <= 10 * max(low, 1) and (low < 100 or low % 5 == 0 == high % 5)
        if not (counts and is_likely) or ends[1] != str(low):
            return Span(first, last, code(reading.start, reading.end, written))
    return span


def is_labelled(syntax: Syntax, row: int, counts_things: bool) -> bool:
    """Whether a number follows a number sign or a capitalised noun, as in "No. 12" and "Route 66"."""
    lower, label = syntax.lower, row - 1
    while lower[label] in (":", ".", "is", "was") and row - label < 3:
        label -= 1
    if lower[label] in lexicon.NUMBER_SIGNS and syntax.block[label] == syntax.block[row]:
        return lower[label] in ("#", "no.") or not counts_things
    label = row - 1 - (lower[row - 1] == "." and syntax.form[row - 2].isupper() and len(lower[row - 2]) <= 3)
    noun = syntax.form[label][:1].isupper() and syntax.upos[label] in ("PROPN", "NOUN")
    if not noun or syntax.block[label] != syntax.block[row] or stem(lower[label]) in DATE_WORDS:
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


def counts_plural(syntax: Syntax, row: int) -> bool:
    if syntax.deprel[row] == "nummod":
        return syntax.head[row] > row and syntax.xpos[syntax.head[row]] == "NNS"
    return syntax.xpos[row + 1] == "NNS" and syntax.lemma[row + 1] in syntax.person_nouns


def stem(form: str) -> str:
    return form.casefold().partition("-")[0].rstrip(".")
