"""Names: runs of proper nouns and entity words, without titles, articles or a number's label."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from implicata.schema.lexicon import COMPANY_ENDINGS, ENTITY_TYPES, MONTHS, NUMBER_SIGNS, STREETS, TITLES
from implicata.schema.syntax import Reading, Span, Syntax

SHORT_TITLES = frozenset(f"{title}." for title in TITLES)
LONGEST_NAME = 10  # tokens
BEFORE_TOWNS = ("in", "near", "of", "from", "outside", "to", "at", "a", "(", ",", ":")
JOINERS = ("-", "&", "'s", "/")


def name_spans(syntax: Syntax, texts: Sequence[str], numerals: list[Span]) -> Iterator[Span]:
    """Read every name outside the numerals."""
    columns, form, lower = syntax.columns, syntax.form, syntax.lower
    numbered = {
        span.first for span in numerals if span.reading.type == "code" and span.reading.value[0].isdigit()
    }
    written = Counter(
        dict(zip(columns["form"].distinct, np.bincount(columns["form"].codes).tolist(), strict=True))
    )
    documents = columns["doc_id"].codes.data
    for first, last in _runs(syntax, _name_words(syntax, numerals)):
        while last >= first and not (form[last][0].isupper() or form[last][0].isdigit()):
            last -= 1
        if last >= first and lower[last] in NUMBER_SIGNS:
            last -= 1
        if last > first and last + 1 in numbered:
            # The last word of "Northern Rail Service 12" says what is numbered.
            last -= 1 + (last > first + 1 and len(form[last]) <= 3 and form[last].isupper())
        while first <= last and (lower[first] == "the" or not form[first][0].isupper()):
            first += 1
        first = max([first, *(row + 1 for row in range(first, last) if lower[row] in SHORT_TITLES)])
        if not 0 <= last - first < LONGEST_NAME:
            continue
        if first == last:
            unsure = not syntax.entity[first] or last + 1 in numbered
            ordinary = written[lower[first]] > (0 if unsure else written[form[first]])
            if ordinary or len(form[first]) < 2 or lower[first] in MONTHS or _is_title(lower[first]):
                continue
        kind = ENTITY_TYPES.get(syntax.entity[last]) or ENTITY_TYPES.get(syntax.entity[first], "name")
        if last > first and lower[last].rstrip(".") in COMPANY_ENDINGS:
            kind = "organisation"
        elif last > first and lower[last].rstrip(".") in STREETS and kind != "organisation":
            kind = "place"
        elif _is_title(lower[first - 1]) and last - first < 3:
            kind = "person"
        elif kind != "place" and _precedes_region(syntax, first, last):
            kind = "place"
        start, end = syntax.start[first], syntax.end[last]
        value = " ".join(texts[documents[first]][start:end].split()).replace("\u2019", "'")
        yield Span(first, last, Reading(start, end, kind, value, kind))


def _precedes_region(syntax: Syntax, first: int, last: int) -> bool:
    """Whether a name stands as the town does in "near Hexham, England"."""
    opens = syntax.lower[first - 1] in BEFORE_TOWNS or syntax.block[first - 1] != syntax.block[first]
    return opens and syntax.lower[last + 1] == "," and syntax.entity[last + 2] == "GPE"


def _is_title(word: str) -> bool:
    return word.rstrip(".") in TITLES


def _name_words(syntax: Syntax, numerals: list[Span]) -> NDArray[np.bool_]:
    forms = syntax.columns["form"]
    capital = forms.where(lambda form: form[0].isupper())
    inside = syntax.columns["entity"].where(ENTITY_TYPES.__contains__)
    inside |= syntax.columns["upos"].where("PROPN".__eq__) & capital
    inside &= ~forms.where(lambda form: form in ',:;()[]"|\u2013\u2014' or form == "--")
    ending = forms.where(lambda form: form[0].isupper() and form.lower().rstrip(".") in COMPANY_ENDINGS)
    comma, joiner = forms.where(",".__eq__), forms.where(JOINERS.__contains__)
    glued = np.append(False, np.asarray(syntax.start)[1:-1] == np.asarray(syntax.end)[:-2])
    bridge = (joiner & (glued | forms.where("&".__eq__))) & ~forms.where("'s".__eq__)
    inside &= ~forms.where("-".__eq__) | glued
    inside[1:-1] |= inside[:-2] & ((bridge[1:-1] & inside[2:]) | (comma[1:-1] & ending[2:]))
    inside[1:] |= inside[:-1] & ending[1:]
    for first, last, _ in numerals:
        inside[first : last + 1] = False
    return inside


def _runs(syntax: Syntax, inside: NDArray[np.bool_]) -> Iterator[tuple[int, int]]:
    """Stretches of name words, cut between sentences, after a title, and where a person's name begins."""
    entities = np.asarray(syntax.entity_id)[:-1]
    person = syntax.columns["entity"].where(lambda label: ENTITY_TYPES.get(label) == "person")
    title = syntax.columns["form"].where(_is_title)
    ending = syntax.columns["form"].where(lambda form: form.lower().rstrip(".") in (*COMPANY_ENDINGS, ","))
    other = entities[1:] != entities[:-1]
    cut = (np.diff(syntax.sentences) != 0) | (person[1:] & (title[:-1] | (other & (entities[:-1] >= 0))))
    cut |= syntax.columns["form"].where("'s".__eq__)[:-1] & other
    joined = inside[1:] & inside[:-1] & (~cut | (ending[1:] & (np.diff(syntax.blocks) == 0)))
    firsts, lasts = inside & ~np.append(False, joined), inside & ~np.append(joined, False)
    return zip(np.flatnonzero(firsts).tolist(), np.flatnonzero(lasts).tolist(), strict=True)


def usual_types(spans: list[Span]) -> list[Span]:
    """Give each name the type that it has most often in the corpus, since a tagger errs on single mentions."""
    votes = Counter((span.reading.value, span.reading.type) for span in spans if span.reading.type != "name")
    usual = {value: kind for (value, kind), _ in sorted(votes.items(), key=lambda vote: (vote[1], vote[0]))}
    return [
        span
        if (kind := usual.get(span.reading.value, "name")) == span.reading.type
        else Span(span.first, span.last, span.reading._replace(type=kind, shape=kind))
        for span in spans
    ]
