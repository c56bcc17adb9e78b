"""The columns that a user asks for, and the options that a model's answers give them."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from implicata.base.errors import InputError
from implicata.base.pool import Pool
from implicata.base.pretrained import answer_scores
from implicata.schema.asking.options import Answers, Options, gather
from implicata.schema.asking.passages import passages
from implicata.schema.asking.spans import Spans
from implicata.schema.attributes import TYPES, Attribute, Schema, name_fault
from implicata.schema.values.lexicon import NAME_TYPES, TEXT
from implicata.schema.values.syntax import Syntax
from implicata.text.readers import read_table
from implicata.text.readers.header import unused

LONGEST_QUESTION = 300  # characters
TYPICAL = 0.8  # the share of a question's sure answers that must be of one type, for its column to be
FEWEST_ANSWERS = 5


def read_questions(path: Path | str) -> tuple[Attribute, ...]:
    """The attributes that a table of `name`, `question` and optionally `type` asks for."""
    asked: list[Attribute] = []
    table = read_table(path, ["name", "question"], ["type"]).reindex(
        columns=["name", "question", "type"], fill_value=""
    )
    for number, *cells in table.fillna("").itertuples(name=None):
        name, question, kind = (" ".join(cell.split()) for cell in cells)
        asked.append(Attribute(name, kind.lower(), {}, question=question))
        if fault := question_fault(asked[-1], [other.name for other in asked[:-1]]):
            raise InputError(f"Row {number} of the columns file {path}: {fault}")
    if not asked:
        raise InputError(f"The columns file {path} has no rows: give a name and a question for each column")
    return tuple(asked)


def question_fault(asked: Attribute, others: Iterable[str]) -> str:
    if not asked.question:
        return f"the column {asked.name!r} has no question"
    if len(asked.question) > LONGEST_QUESTION:
        return f"the question has more than {LONGEST_QUESTION} characters"
    if asked.type not in ("", *TYPES):
        return f"the type {asked.type!r} is none of {', '.join(TYPES)}"
    return name_fault(asked.name, others)


def with_asked(schema: Schema, asked: Iterable[Attribute]) -> Schema:
    """They come first. Each replaces an earlier one of its name or question, and a learned one makes way."""
    first = {attribute.name.casefold(): attribute for attribute in asked}
    taken = {*first, *(attribute.name.casefold() for attribute in schema.attributes)}
    questions = {attribute.question for attribute in first.values()}
    rest = (
        replace(other, name=unused(other.name.casefold(), taken)) if other.name.casefold() in first else other
        for other in schema.attributes
        if not (other.is_users and (other.name.casefold() in first or other.question in questions))
    )
    return replace(schema, attributes=(*first.values(), *rest)) if first else schema


class Asker:
    """Gives each column its options. The model reads each passage once for each question."""

    def __init__(
        self,
        reports: pd.DataFrame,
        values: pd.DataFrame,
        syntax: Callable[[], Syntax],
        model: str,
        pool: Pool,
    ) -> None:
        self._reports, self.values, self._syntax, self._model, self._pool = (
            reports,
            values,
            syntax,
            model,
            pool,
        )
        self._options: dict[tuple[str, str], Options] = {}

    @cached_property
    def spans(self) -> Spans:
        return Spans(self._reports, self._syntax(), self.values)

    @cached_property
    def _passages(self) -> pd.DataFrame:
        return passages(self._reports, self.spans.syntax.tokens)

    def _answers(self, question: str, kind: str) -> Answers:
        chosen = self._passages
        if kind != TEXT:  # a passage without a value of the type has no answer
            rows = np.sort(self.spans.mentions(kind)[:, 0])
            chosen = chosen[
                np.searchsorted(rows, chosen["last"], "right") > np.searchsorted(rows, chosen["first"])
            ]
        pairs = [(question, text) for text in chosen["text"].tolist()]
        return Answers(self.spans, chosen, answer_scores(self._model, pairs, label=question, pool=self._pool))

    def options(self, kind: str, question: str = "") -> Options:
        if (kind, question) not in self._options:
            answers = self._answers(question, kind) if question else None
            self._options[kind, question] = gather(self.spans, kind, question, answers)
        return self._options[kind, question]

    def typed(self, asked: Attribute) -> Attribute:
        """With its type: the given one, or else that of its answers if they are figures or dates."""
        if asked.type or asked.question.lower().startswith("how many"):
            return replace(asked, type=asked.type or "count")
        options = self.options(TEXT, asked.question)
        odds = options.features["odds"]
        best = options.table.loc[odds[odds > 0].groupby(options.table["incident"]).idxmax(), "type"]
        shares = best[~best.isin([*NAME_TYPES, "code"])].value_counts() / len(best)
        is_typical = len(best) >= min(FEWEST_ANSWERS, len(options.blank)) and shares.max() >= TYPICAL
        return replace(asked, type=str(shares.idxmax()) if is_typical else TEXT)
