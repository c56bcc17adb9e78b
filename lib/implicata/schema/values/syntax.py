"""The token table as plain lists, for rules that walk from a value to the words around it."""

from collections.abc import Callable, Iterable
from copy import copy
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from implicata.schema.values.lexicon import ENTITY_TYPES, PERSON_NOUNS
from implicata.text.tokens import head_rows

WORDS = "words"  # the shape of what cannot be normalised


class Reading(NamedTuple):
    """What a stretch of text says. `shape` is how it is written, such as "weekday" or "A9" for a code."""

    start: int
    end: int
    type: str
    value: str
    shape: str
    number: float = float("nan")


class Span(NamedTuple):
    """A reading and the first and last rows of its tokens."""

    first: int
    last: int
    reading: Reading


class Column:
    """A column of strings, coded so that each distinct string is looked at once."""

    def __init__(self, strings: pd.Series) -> None:
        codes, distinct = pd.factorize(strings)
        self.codes = codes.astype(np.min_scalar_type(-len(distinct) - 1))
        self.distinct: list[str] = distinct.tolist()

    def where(self, test: Callable[[str], object]) -> NDArray[np.bool_]:
        """For each token, whether its string passes the test."""
        return np.fromiter(map(bool, map(test, self.distinct)), bool, len(self.distinct))[self.codes]

    def strings(self, change: Callable[[str], str] = str) -> list[str]:
        """Each token's string, changed, and one blank."""
        changed = np.array([*map(change, self.distinct), ""], dtype=object)
        strings: list[str] = changed[np.append(self.codes, -1)].tolist()
        return strings


class Syntax:
    """Lists indexed by row of the token table. `head` is a row too, -1 for a root.

    Every list ends in one blank entry, so the row after the last and row -1 can be read without a check.
    """

    def __init__(self, tokens: pd.DataFrame) -> None:
        self.tokens = tokens
        self.person_nouns = PERSON_NOUNS
        names = ("doc_id", "form", "lemma", "upos", "xpos", "deprel", "entity")
        # Capitals mark a name for the rules, so one that is written without them gets them here.
        is_name = (
            (tokens["upos"] == "PROPN") & tokens["entity"].isin(ENTITY_TYPES) & tokens["form"].str.islower()
        )
        cased = tokens.assign(form=tokens["form"].mask(is_name, tokens["form"][is_name].str.title()))
        self.columns = {name: Column(cased[name]) for name in names}
        self.form, self.upos, self.xpos, self.deprel, self.entity = (
            self.columns[name].strings() for name in ("form", "upos", "xpos", "deprel", "entity")
        )
        self.lower, self.lemma = (self.columns[name].strings(str.lower) for name in ("form", "lemma"))
        self.head = _padded(head_rows(tokens))
        self.sentence, self.block = (_padded(self._numbered(name)) for name in ("sentence", "block"))
        self.start, self.end, self.entity_id = (
            _padded(tokens[name]) for name in ("start", "end", "entity_id")
        )
        # The same numbers as arrays, without the blank.
        self.heads, self.sentences, self.blocks = (
            np.asarray(view)[:-1] for view in (self.head, self.sentence, self.block)
        )

    def with_person_nouns(self, nouns: Iterable[str]) -> Self:
        """The same tokens, read with these further nouns for people."""
        extended = copy(self)
        extended.person_nouns = self.person_nouns.union(nouns)
        return extended

    @property
    def verbs(self) -> set[str]:
        lemmas = self.columns["lemma"]
        return {
            lemmas.distinct[code]
            for code in np.unique(lemmas.codes[self.columns["upos"].where("VERB".__eq__)])
        }

    def _numbered(self, name: str) -> NDArray[np.int64]:
        """Number sentences or blocks through the whole corpus."""
        own, documents = self.tokens[name].to_numpy(np.int64), self.columns["doc_id"].codes
        return np.cumsum((np.diff(own, prepend=-1) != 0) | (np.diff(documents, prepend=-1) != 0)) - 1

    @cached_property
    def _dependents(self) -> tuple[memoryview, memoryview]:
        order = np.argsort(self.heads, kind="stable")
        return _padded(order), _padded(np.cumsum(np.bincount(self.heads + 1, minlength=len(order) + 1)))

    def children(self, row: int) -> list[int]:
        """The rows that depend on `row`, in the order of the text."""
        order, bounds = self._dependents
        return order[bounds[row] : bounds[row + 1]].tolist()

    def child(self, row: int, relation: str) -> int:
        """The first dependent with this relation, or -1."""
        for child in self.children(row):
            if self.deprel[child] == relation:
                return child
        return -1

    def span_head(self, first: int, last: int) -> int:
        """The last word of a span that depends on something outside it."""
        for row in range(last, first, -1):
            if not first <= self.head[row] <= last and self.upos[row] != "PUNCT":
                return row
        return first

    def glued(self, row: int) -> bool:
        """Whether no space lies between `row` and the token before it."""
        return self.start[row] == self.end[row - 1]

    def in_headline(self, row: int) -> bool:
        """Whether the row's block ends in a word, as headlines do, and not in a full stop."""
        return self.form[self._block_ends[self.block[row]]][-1].isalnum()

    @cached_property
    def _block_ends(self) -> memoryview:
        return _padded(np.flatnonzero(np.diff(self.blocks, append=-1)))


def _padded(numbers: ArrayLike) -> memoryview:
    """A view gives plain integers nearly as quickly as a list does, in a tenth of the memory."""
    return np.append(np.asarray(numbers, dtype=np.int32), np.int32(-1)).data
