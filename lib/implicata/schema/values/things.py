"""Things and categories: noun phrases such as "stair lift" or "water damage", and words such as "Danish"."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from implicata.schema.values.fields import find_fields
from implicata.schema.values.lexicon import NAME_TYPES, NUMBER_SIGNS, TEXT
from implicata.schema.values.syntax import Reading, Span, Syntax

INSIDE = ("compound", "amod", "flat")
NOUNS = ("NOUN", "PROPN")
# Taggers take a rare noun for another kind of word, but parsers still give it a noun's place.
MISTAKEN, PLACES = ("ADJ", "VERB", "ADV", "X"), ("nsubj", "nsubj:pass", "obj", "obl", "obl:agent", "nmod")
LONGEST_THING = 6  # tokens before the noun


def thing_spans(syntax: Syntax, texts: Sequence[str], others: list[Span]) -> Iterator[Span]:
    """Read every noun with the words that narrow it, unless `others` have. Its shape is its lemma."""
    columns, rows = syntax.columns, np.arange(len(syntax.heads))
    documents = columns["doc_id"].codes.data
    figures, named = np.zeros((2, len(rows)), dtype=bool)
    long = (span for span in others if span.first < span.last and span.reading.type in NAME_TYPES)
    short_forms = {(documents[row], syntax.lower[row]) for span in long for row in span[:2]}
    for first, last, reading in others:
        if reading.type in NAME_TYPES:  # one capitalised word may as well be a thing, such as a drug
            is_short = (documents[first], syntax.lower[first]) in short_forms
            named[first : last + 1] = first < last or is_short or reading.type == "place"
        elif reading.type == "code":
            named[first - 1] |= syntax.block[first - 1] == syntax.block[first]  # its label
        else:
            figures[first : last + 1] = True
    named[:-1] |= columns["form"].where(lambda form: form.lower() in NUMBER_SIGNS - {"no"})[1:]
    for field in find_fields(syntax):
        named[field.first : field.colon] = True
    is_noun = columns["upos"].where(NOUNS.__contains__) | (
        columns["upos"].where(MISTAKEN.__contains__)
        & columns["deprel"].where((*PLACES, "compound").__contains__)
    )
    is_noun &= ~(named | figures | columns["entity"].where(("DATE", "TIME").__contains__))
    is_noun &= columns["form"].where(lambda form: form[0].isalpha())
    inside = columns["deprel"].where(INSIDE.__contains__) & (syntax.heads > rows)
    # The "insulin" of "insulin therapy" is a thing too, but not the "heart" of "heart valve surgery".
    narrows = inside & (syntax.heads == rows + 1) & ~np.append(inside[1:], True)
    is_group = groups(syntax)
    for last in np.flatnonzero((is_noun & (~inside | narrows)) | is_group).tolist():
        first = last if is_group[last] else _opening(syntax, last, figures)
        start, end = syntax.start[first], syntax.end[last]
        if end - start > 1:
            value = " ".join(texts[documents[last]][start:end].split())
            yield Span(first, last, Reading(start, end, TEXT, value, syntax.lemma[last]))


def groups(syntax: Syntax) -> NDArray[np.bool_]:
    """Whether each word is the adjective of a nation, a faith or a party."""
    return syntax.columns["entity"].where("NORP".__eq__) & syntax.columns["upos"].where("ADJ".__eq__)


def _opening(syntax: Syntax, last: int, figures: NDArray[np.bool_]) -> int:
    """The first word that narrows a noun. "Rust-induced" tells of another thing, and is left out."""
    first = last
    for row in range(last - 1, max(last - LONGEST_THING, 0) - 1, -1):
        if figures[row] or syntax.sentence[row] != syntax.sentence[last]:
            break
        if syntax.form[row] == "-" and syntax.glued(row):
            if syntax.upos[row + 1] == "VERB" and syntax.upos[row - 1] in NOUNS and row + 1 < last:
                return row + 2
        elif (row < syntax.head[row] <= last and syntax.deprel[row] in INSIDE) or syntax.form[row + 1] == "-":
            first = row
        else:
            break
    return first
