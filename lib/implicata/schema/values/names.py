"""Names: runs of proper nouns and entity words, without titles, articles or a number's label."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from implicata.schema.values.dates import MONTH_NUMBERS
from implicata.schema.values.fields import find_fields, holds_term
from implicata.schema.values.lexicon import (
    COMPANY_ENDINGS,
    ENTITY_TYPES,
    MONTHS,
    NUMBER_SIGNS,
    STREETS,
    TITLES,
)
from implicata.schema.values.meanings import human
from implicata.schema.values.syntax import Reading, Span, Syntax
from implicata.schema.values.usage import Naming

ABBREVIATED = re.compile(r"[A-Z][a-z]{1,3}\.")
NO_TITLES = frozenset(
    ["jr", "sr", "mt", "ft", "bros", *NUMBER_SIGNS, *COMPANY_ENDINGS, *STREETS, *MONTH_NUMBERS]
)
ORDINARY = 0.2  # a word that is this often written in lower case is a common noun
LONGEST_NAME = 10  # tokens
BEFORE_TOWNS = ("in", "near", "of", "from", "outside", "to", "at", "a", "(", ",", ":")
ORDINAL = re.compile(r"\d+(?:st|nd|rd|th)$")
POSTAL = re.compile("[A-Z]{2}")  # a region's abbreviation
DATELINE_ENDS = ("\u2014", "\u2013", "-", "--", "(", ",")
ARTICLES = frozenset(["a", "an", "the", "its", ":"])  # a field leaves out the article
COMPASS = ("North", "South", "East", "West")
ENDING_WORDS = {"and": 2, "'s": 1, "": 1}  # the most words of a firm's name after each gap
JOINERS = ("-", "&", "'s", "/")
Rows = NDArray[np.bool_]


def name_spans(
    syntax: Syntax, texts: Sequence[str], numerals: list[Span], known: Naming | None
) -> tuple[list[Span], Naming]:
    """Read every name outside the numerals, by what is `known` of names or else by what these texts show."""
    forms, documents = syntax.columns["form"], syntax.columns["doc_id"].codes.data
    codes = {span.first: span.reading.value for span in numerals if span.reading.type == "code"}
    counts = zip(forms.distinct, np.bincount(forms.codes).tolist(), strict=True)
    written = Counter(known.written if known else dict(counts))
    free = np.ones(len(forms.codes), dtype=bool)
    for first, last, _ in numerals:
        free[first : last + 1] = False
    terms = []
    for field in find_fields(syntax):
        if holds_term(syntax, field) and free[field.colon : field.last + 1].all():
            terms.append((field.colon + 1, field.last))
            free[field.colon : field.last + 1] = False
        # "Leeds council: ..." names a town, but "Case Number: ..." names nothing.
        free[field.first : field.colon] &= np.isin(
            syntax.entity[field.first : field.colon], ("GPE", "PERSON")
        )
    titles = _titles(syntax)
    whole = _whole_firms(syntax, _runs(syntax, _name_words(syntax) & free, titles))
    labels = set(known.labels) if known else _labels(syntax, whole, codes, written)
    coded = (" ".join(syntax.form[first : last + 1]) for first, last in whole if last + 1 in codes)
    makers = Counter(known.makers if known else coded)
    parts = (
        p for run in _split_makers(syntax, whole, codes, labels, makers) for p in _split_town(syntax, *run)
    )
    spans = []
    runs = (_trimmed(syntax, *part, codes, labels, written, titles) for part in parts)
    for first, last in (*filter(None, runs), *terms):
        start, end, kind = syntax.start[first], syntax.end[last], _type(syntax, first, last, titles)
        value = " ".join(texts[documents[first]][start:end].split()).replace("\u2019", "'")
        spans.append(Span(first, last, Reading(start, end, kind, value, kind)))
    types = known.types if known else _commonest((s.reading.value, s.reading.type) for s in spans)
    return _retyped(spans, types, documents), Naming(written, sorted(labels), makers, types)


def _labels(
    syntax: Syntax, runs: list[tuple[int, int]], codes: dict[int, str], written: Counter[str]
) -> set[str]:
    """The capitalised words before codes that name nothing: it is "Route 66", but "a Siemens 350"."""
    articles: dict[int, bool] = {}
    for first, last in runs:
        if last + 1 in codes:
            is_number = codes[last + 1].isdigit()
            articles[last] = not is_number or not ARTICLES.isdisjoint(syntax.lower[max(first - 4, 0) : first])
    seen = Counter(syntax.form[row] for row in articles)
    named = Counter(syntax.form[row] for row, has_article in articles.items() if has_article)
    ordinary = {word for word in seen if written[word.lower()] > ORDINARY * written[word]}
    return ordinary | {word for word, times in seen.items() if named[word] < times / 2}


def _split_makers(
    syntax: Syntax, runs: list[tuple[int, int]], codes: dict[int, str], labels: set[str], makers: Counter[str]
) -> Iterator[tuple[int, int]]:
    """ "Northern Rail Siemens 350" holds two names, if the corpus more often has "Siemens 350" alone."""
    for first, last in runs:
        if last + 1 in codes and syntax.form[last] not in labels:
            whole = makers[" ".join(syntax.form[first : last + 1])]
            cuts = (
                at
                for at in range(first + 1, last + 1)
                if makers[" ".join(syntax.form[at : last + 1])] > whole
            )
            if cut := next(cuts, 0):
                yield first, cut - 1
                first = cut
        yield first, last


def _split_town(syntax: Syntax, first: int, last: int) -> list[tuple[int, int]]:
    """Taggers take "Voss Tools of Hexham" for one name, although ", England" follows."""
    for row in range(last - 1, first + 1, -1):
        if syntax.lower[row] == "of" and _precedes_region(syntax, row + 1, last):
            return [(first, row - 1), (row + 1, last)]
    return [(first, last)]


def _trimmed(
    syntax: Syntax,
    first: int,
    last: int,
    codes: dict[int, str],
    labels: set[str],
    written: Counter[str],
    titles: Rows,
) -> tuple[int, int] | None:
    """The name in a run of name words, if there is one. `written` counts the corpus's spellings."""
    form, lower = syntax.form, syntax.lower
    while last >= first and not (form[last][0].isupper() or form[last][0].isdigit()):
        last -= 1
    if last >= first and lower[last] in NUMBER_SIGNS:
        last -= 1
    if last >= first and lower[last + 1] in NUMBER_SIGNS and form[last + 1] != "no":
        last -= first == last  # "Case No. 5"
    elif (
        last >= first
        and not _is_postal(syntax, last)
        and (code := codes.get(last + 1 + (form[last + 1] == ".")))
    ):
        # The last word of "Northern Rail Service 12" says what is numbered, and so does "ISBN" alone.
        initials = code[:4].isdigit() and len(form[last]) <= 4 and form[last].isupper()
        initials &= len(code) >= 4 or len(form[last]) <= 2
        if initials or form[last] in labels or (code[0].isdigit() and last > first):
            last -= 1 + (initials and last > first + 1)
    while first <= last and (
        lower[first] == "the" or not (form[first][0].isupper() or ORDINAL.match(form[first]))
    ):
        first += 1
    first = max([first, *(row + 1 for row in range(first, last) if titles[row] and form[row][-1] == ".")])
    if first < last and _type(syntax, first, last, titles) == "person":
        first = max([first, *(row + 1 for row in range(first, last) if titles[row])])
        first += last - first > 1 and written[lower[first]] > written[form[first]]  # "Driver Ann Voss"
    if first == last:
        ordinary = written[lower[first]] > (written[form[first]] if syntax.entity[first] else 0)
        if ordinary or len(form[first]) < 2 or lower[first] in MONTHS or titles[first]:
            return None
    return (first, last) if 0 <= last - first < LONGEST_NAME else None


def _type(syntax: Syntax, first: int, last: int, titles: Rows) -> str:
    """The tagger's type, unless the name's ending or its neighbours say otherwise."""
    kind = ENTITY_TYPES.get(syntax.entity[last]) or ENTITY_TYPES.get(syntax.entity[first], "name")
    ending = syntax.lower[last].rstrip(".") if last > first else ""
    if ending in COMPANY_ENDINGS:
        return "organisation"
    if ending in STREETS and kind != "organisation":
        return "place"
    if titles[first - 1] and last - first < 3:
        return "person"
    opens = syntax.block[first - 1] != syntax.block[first]
    if (
        opens
        and syntax.form[last].isupper()
        and len(syntax.form[last]) > 4
        and syntax.form[last + 1] in DATELINE_ENDS
    ):
        return "place"
    if first == last and _is_postal(syntax, first):
        return "place"
    return "place" if _precedes_region(syntax, first, last) else kind


def _is_postal(syntax: Syntax, row: int) -> bool:
    form = syntax.form
    return bool(POSTAL.fullmatch(form[row])) and form[row - 1] == "," and form[row - 2].istitle()


def _precedes_region(syntax: Syntax, first: int, last: int) -> bool:
    """Whether a name stands as the town does in "near Hexham, England"."""
    opens = syntax.lower[first - 1] in BEFORE_TOWNS or syntax.block[first - 1] != syntax.block[first]
    return (
        opens
        and syntax.lower[last + 1] == ","
        and (syntax.entity[last + 2] == "GPE" or bool(POSTAL.fullmatch(syntax.form[last + 2])))
    )


def _titles(syntax: Syntax) -> Rows:
    """A short form or a noun for a person, with a capital, unless it is part of a name: "Hunter Voss"."""
    forms, labels = syntax.columns["form"], syntax.columns["entity"]
    stems = [form.lower().rstrip(".") for form in forms.distinct]
    is_short = forms.where(lambda form: ABBREVIATED.fullmatch(form) and form.lower()[:-1] not in NO_TITLES)
    is_short &= labels.where(lambda label: ENTITY_TYPES.get(label, "person") == "person")
    is_noun = (
        (human(stems) == 1)[forms.codes] & forms.where(str.istitle) & labels.where(("", "ORG").__contains__)
    )
    precedes_name = np.append(forms.where(lambda form: form[0].isupper())[1:], False)
    return np.append((np.isin(stems, list(TITLES))[forms.codes] | is_short | is_noun) & precedes_name, False)


def _name_words(syntax: Syntax) -> Rows:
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
    for opener in (forms.where(ORDINAL.match), forms.where(COMPASS.__contains__)):
        inside[:-1] |= opener[:-1] & inside[1:] & (capital | forms.where(ORDINAL.match))[1:]
    return inside


def _runs(syntax: Syntax, inside: Rows, titles: Rows) -> Iterator[tuple[int, int]]:
    """Stretches of name words, cut between sentences, after a title, and where a person's name begins."""
    entities = np.asarray(syntax.entity_id)[:-1]
    person = syntax.columns["entity"].where(lambda label: ENTITY_TYPES.get(label) == "person")
    ending = syntax.columns["form"].where(lambda form: form.lower().rstrip(".") in (*COMPANY_ENDINGS, ","))
    other = entities[1:] != entities[:-1]
    cut = (np.diff(syntax.sentences) != 0) | (person[1:] & (titles[:-2] | (other & (entities[:-1] >= 0))))
    cut |= syntax.columns["form"].where("'s".__eq__)[:-1] & other
    joined = inside[1:] & inside[:-1] & (~cut | (ending[1:] & (np.diff(syntax.blocks) == 0)))
    firsts, lasts = inside & ~np.append(False, joined), inside & ~np.append(joined, False)
    return zip(np.flatnonzero(firsts).tolist(), np.flatnonzero(lasts).tolist(), strict=True)


def _whole_firms(syntax: Syntax, runs: Iterable[tuple[int, int]]) -> list[tuple[int, int]]:
    """Taggers cut "Voss and Reel Ltd" and "Voss (Canada) Ltd" in two."""
    lower, whole = syntax.lower, list[tuple[int, int]]()
    for first, last in runs:
        goes_on = whole and syntax.sentence[whole[-1][1]] == syntax.sentence[first]
        if goes_on and lower[whole[-1][1]].rstrip(".") not in COMPANY_ENDINGS:
            gap = " ".join(lower[whole[-1][1] + 1 : first][:2])
            if gap == "(" and lower[last + 1] == ")" and lower[last + 2].rstrip(".") in COMPANY_ENDINGS:
                first, last = whole.pop()[0], last + 2
            elif lower[last].rstrip(".") in COMPANY_ENDINGS and last - first < ENDING_WORDS.get(gap, 0):
                first = whole.pop()[0]
        if not whole or last > whole[-1][1]:
            whole.append((first, last))
    return whole


def _commonest[Name](typed: Iterable[tuple[Name, str]]) -> dict[Name, str]:
    votes = Counter(vote for vote in typed if vote[1] != "name")
    return {name: kind for (name, kind), _ in sorted(votes.items(), key=lambda vote: (vote[1], vote[0][1]))}


def _retyped(spans: list[Span], types: dict[str, str], documents: Sequence[int]) -> list[Span]:
    """A tagger errs on single mentions, so a name has its commonest type in the corpus, or its report."""
    names = [(documents[span.first], span.reading.value) for span in spans]
    own = _commonest(
        (name, span.reading.type) for name, span in zip(names, spans, strict=True) if name[1] not in types
    )
    kinds = (types.get(name[1]) or own.get(name, "name") for name in names)
    return [
        span
        if kind == span.reading.type
        else span._replace(reading=span.reading._replace(type=kind, shape=kind))
        for span, kind in zip(spans, kinds, strict=True)
    ]
