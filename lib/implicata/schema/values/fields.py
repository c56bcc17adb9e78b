"""Labelled fields, such as "Date of issue: 3 May", of which formal reports are largely made."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from implicata.schema.values.syntax import Syntax

LONGEST_LABEL = 5  # tokens
LONGEST_FIELD = 25
LONGEST_TERM = 6
SEPARATORS = (".", ";", "|", ",", "]", ":")
NO_TERM = ("VERB", "AUX", "ADP", "PRON", "PUNCT", "NUM")


class Field(NamedTuple):
    """The label runs from row `first` up to `colon`, and the content from there to `last`."""

    label: str
    first: int
    colon: int
    last: int


def find_fields(syntax: Syntax) -> list[Field]:
    """Each field's content ends with its line or sentence, or where the next label begins."""
    labels = list(_labels(syntax))
    fields = []
    for (first, colon), (following, _) in zip(labels, [*labels[1:], (len(syntax.heads), 0)], strict=False):
        # The content may stand on the next line, but not in the next document.
        if colon + 1 < following and syntax.start[colon + 1] > syntax.start[colon]:
            last, limit = colon + 1, min(following - 1, colon + LONGEST_FIELD)
            while last < limit and syntax.sentence[last + 1] == syntax.sentence[colon + 1]:
                last += 1
            label = " ".join(word.rstrip(".") for word in syntax.lower[first:colon] if word[0].isalpha())
            fields.append(Field(label, first, colon, last))
    return [field for field in fields if field.label]


def _labels(syntax: Syntax) -> Iterator[tuple[int, int]]:
    form, previous = syntax.form, -1
    for colon in np.flatnonzero(syntax.columns["form"].where(":".__eq__)).tolist():
        first = colon - (form[colon - 1] == ".")
        while colon - first <= LONGEST_LABEL and syntax.block[first - 1] == syntax.block[colon]:
            if form[first - 1] in SEPARATORS or form[first - 1][0].isdigit():
                break
            first -= 1
        if first == previous + 1 and syntax.block[previous] == syntax.block[colon]:
            first = colon - 1  # "Town: Hexham County: Durham" does not show where a label begins
        if 0 < colon - first <= LONGEST_LABEL and syntax.block[first] == syntax.block[colon]:
            previous = colon
            yield first, colon


def holds_term(syntax: Syntax, field: Field) -> bool:
    """Whether a field holds only a short term, as "Cause: metal fatigue" does. The term is then a name."""
    rows = range(field.colon + 1, field.last + 1)
    opens = syntax.block[field.first - 1] != syntax.block[field.first]
    closes = syntax.block[field.last + 1] != syntax.block[field.last]
    return (
        opens
        and closes
        and len(rows) <= LONGEST_TERM
        and not any(syntax.upos[row] in NO_TERM and syntax.form[row] != "-" for row in rows)
    )
