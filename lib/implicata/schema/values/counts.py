"""Counts that a report states without a numeral: "a man", "both", "no one", "a man and two women"."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from implicata.schema.values.lexicon import NOBODY
from implicata.schema.values.meanings import human
from implicata.schema.values.quantities import numeric
from implicata.schema.values.syntax import Span, Syntax

ARGUMENTS = ("nsubj", "nsubj:pass", "obj", "root", "conj")
INDEFINITE = ("a", "an", "another", "his", "her", "their")  # each brings in someone new
IMPLIED, SUM = "implied", "sum"
LONGEST_GAP = 7  # tokens between two nouns that are still one list


def implied_counts(syntax: Syntax, numerals: list[Span]) -> Iterator[Span]:
    """Counts implied by a determiner or a pronoun, and the totals of lists of people."""
    lower, deprel = syntax.lower, syntax.deprel
    counted = {syntax.head[span.last]: span for span in numerals if _modifies_noun(syntax, span)}
    forms = syntax.columns["form"]
    for row in np.flatnonzero(forms.where(lambda form: form.lower() in ("no", "both", *NOBODY))).tolist():
        noun = syntax.head[row]
        if lower[row] in NOBODY or (lower[row] == "both" and deprel[row] in ARGUMENTS):
            yield _count(syntax, row, row, 2 * (lower[row] == "both"), IMPLIED)
        elif deprel[row] == "det" and noun > row and noun not in counted and _is_countable(syntax, noun):
            yield _count(syntax, row, noun, 2 * (lower[row] == "both"), IMPLIED)

    is_argument = syntax.columns["deprel"].where(ARGUMENTS.__contains__)
    listed: set[int] = set()
    for row in np.flatnonzero(
        syntax.columns["lemma"].where(partial(_is_person, syntax)) & is_argument
    ).tolist():
        if row in listed:
            continue
        people = _people_listed(syntax, row, counted)
        first = counted[row].first if row in counted else _determiner(syntax, row)
        if len(people) > 1:
            listed.update(people)
            counts = [counted[noun].reading.value if noun in counted else "1" for noun in people]
            if all(map(str.isdecimal, counts)):  # a range has no sum
                yield _count(syntax, first, people[-1], sum(map(int, counts)), SUM)
        elif (
            row not in counted and syntax.xpos[row] == "NN" and syntax.lemma[row] in syntax.person_nouns
        ) and (lower[first] in INDEFINITE or _opens_headline(syntax, first)):
            yield _count(syntax, first, row, 1, IMPLIED)


def _is_person(syntax: Syntax, lemma: str) -> bool:
    return lemma in syntax.person_nouns or human([lemma])[0] == 1


def _opens_headline(syntax: Syntax, row: int) -> bool:
    """A headline writes "Man hurt" for "a man"."""
    return (
        syntax.upos[row] != "DET" and syntax.block[row - 1] != syntax.block[row] and syntax.in_headline(row)
    )


def _is_countable(syntax: Syntax, noun: int) -> bool:
    return syntax.xpos[noun] == "NNS" or syntax.lemma[noun] in syntax.person_nouns


def _modifies_noun(syntax: Syntax, span: Span) -> bool:
    return span.reading.type == "count" and syntax.deprel[span.last] == "nummod"


def _determiner(syntax: Syntax, noun: int) -> int:
    found = max(syntax.child(noun, "det"), syntax.child(noun, "nmod:poss"))
    return found if 0 <= found < noun else noun


def _people_listed(syntax: Syntax, first: int, counted: dict[int, Span]) -> list[int]:
    """The nouns of "the owner and two guests", or none unless every one of them can be counted."""
    nouns = [first, *(row for row in syntax.children(first) if syntax.deprel[row] == "conj")]
    if len(nouns) == 1 or syntax.lower[syntax.child(nouns[-1], "cc")] != "and":
        return []
    for previous, noun in zip([first, *nouns], nouns, strict=False):
        lemma = syntax.lemma[noun]
        if noun in counted:  # "two people and 40 horses" are not 42
            countable = lemma in syntax.person_nouns or human([lemma])[0] != 0
        else:
            countable = syntax.xpos[noun] == "NN" and _is_person(syntax, lemma)
        if not countable or not 0 <= noun - previous <= LONGEST_GAP:
            return []
        # "one man hired and two women promoted" lists two facts.
        if noun != first and syntax.upos[noun + 1] in ("VERB", "ADJ") and syntax.deprel[first] != "nsubj":
            return []
    return nouns


def _count(syntax: Syntax, first: int, last: int, number: float, shape: str) -> Span:
    reading = numeric(syntax.start[first], syntax.end[last], "count", float(number))
    return Span(first, last, reading._replace(shape=shape))
