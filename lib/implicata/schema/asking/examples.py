"""Corrections as examples: what each reviewed cell should hold, and which of its options say so."""

from contextlib import suppress

import numpy as np
import pandas as pd

from implicata.schema.asking.options import Options
from implicata.schema.asking.ranking import Lesson
from implicata.schema.asking.spans import Spans
from implicata.schema.attributes import NUMERIC, Schema
from implicata.schema.editing.corrections import Correction, Corrections, Refusal
from implicata.schema.editing.typed_values import Expected, find_words, read_typed
from implicata.schema.model.sampler import Integers
from implicata.schema.scoring import is_right
from implicata.schema.values.lexicon import TEXT

PRESUMED = 100  # the most unreviewed incidents that a lesson takes in
MOSTLY_CLEARS = 0.7
UNCONFIRMED = 3  # right cells for each mended one, where a user confirms none
Reviews = dict[str, dict[str, str]]  # by attribute and incident, the right value; "" for rightly empty


def reviews_in(corrections: Corrections, schema: Schema) -> Reviews:
    """The last word on each cell. A value that cannot be of the column's type teaches nothing."""
    kinds, reviews = {attribute.name: attribute.type for attribute in schema.attributes}, Reviews()
    for row in corrections:
        is_whole = row.own_reports is None and row.others_values is None
        if row.subject != "cell" or row.reason:
            continue
        if row.action == "clear" and not row.value and is_whole:
            reviews.setdefault(row.attribute_now, {})[row.incident_now] = ""
        elif row.action != "clear" and row.value:
            with suppress(Refusal):
                typed = read_typed(row.value, Expected(kinds[row.attribute_now], fractions=True))
                reviews.setdefault(row.attribute_now, {})[row.incident_now] = typed["value"]
    return reviews


def example_type(name: str, corrections: Corrections, values: pd.DataFrame) -> str:
    """The type of a column that has only examples: the one that the reports give most of them, or text."""
    examples = [row for row in corrections if (row.action, row.attribute, row.reason) == ("set", name, "")]
    own = values[values["incident_id"].isin([row.incident_now for row in examples])]
    stated = set(own[["incident_id", "type", "value"]].itertuples(index=False, name=None))

    def is_stated(row: Correction, kind: str) -> bool:
        with suppress(Refusal):
            return (row.incident_now, kind, read_typed(row.value, Expected(kind))["value"]) in stated
        return False

    kinds = (*NUMERIC, "date", "time")
    return next((k for k in kinds if 2 * sum(is_stated(row, k) for row in examples) > len(examples)), TEXT)


def lesson_from(options: Options, reviewed: dict[str, str], incidents: pd.Index) -> Lesson:
    answers = pd.Series(reviewed, dtype=object).reindex(incidents)
    rows = np.flatnonzero(answers.notna().to_numpy()[options.incident])
    wanted = (answer.replace("|", " ") for answer in answers.to_numpy()[options.incident[rows]])
    forms = options.table[["value", "text"]].iloc[rows].to_numpy().tolist()
    right = np.append(np.zeros(len(options.table), bool), answers == "")
    right[rows] = [
        any(is_right(form, answer) for form in own) for own, answer in zip(forms, wanted, strict=True)
    ]
    return Lesson(right, answers.notna().to_numpy(float))


def out_of_reach(lesson: Lesson, options: Options, reviewed: dict[str, str], spans: Spans) -> Lesson:
    """Where the reports hold the right words but no option has them, the best that can be done is a blank."""
    size, right = len(options.table), lesson.right.copy()
    missed = spans.incidents[
        (lesson.say == 1) & (np.bincount(options.incident, right[:size], len(lesson.say)) == 0)
    ]
    reports = spans.reports[spans.reports["incident_id"].isin(missed)]
    for incident, text in reports[["incident_id", "text"]].to_numpy().tolist():
        if find_words(reviewed[incident], [{"doc_id": "", "text": text}], TEXT):
            right[size + spans.incidents.get_loc(incident)] = True
    return lesson._replace(right=right)


def presuming(lesson: Lesson, picks: Integers, *, mends_only: float, skips_blanks: float) -> Lesson:
    """Take some unreviewed cells for right as `picks` has them, to make up for those that a user passes over.

    Someone who only mends mistakes would teach that every cell is wrong, and someone who never says that a
    cell is rightly empty, that none is. Each share, from 0 to 1, says how far this user is such a one.
    """
    reviewed, others = np.flatnonzero(lesson.say), np.flatnonzero(lesson.say == 0)
    # Whoever mends every cell from the top of the table down has passed over none. But to clear the first
    # few is not to say that the whole column is wrong.
    only_clears = lesson.right[-len(picks) :][reviewed].mean() > MOSTLY_CLEARS
    passed = _some(others[only_clears | ((others > reviewed[0]) & (others < reviewed[-1]))])
    blank = _some(others[picks[others] >= len(lesson.right) - len(picks)])
    blanks_due = len(reviewed) * min(1.0, (picks >= len(lesson.right) - len(picks)).mean() * 2)
    right, say = lesson.right.copy(), np.zeros(len(picks))
    right[picks[np.union1d(passed, blank)]] = True
    say[passed] += mends_only * UNCONFIRMED * len(reviewed) / max(len(passed), 1)
    say[blank] += skips_blanks * blanks_due / max(len(blank), 1)
    return Lesson(right, lesson.say + np.minimum(say, 0.99))


def _some(incidents: Integers) -> Integers:
    return incidents[:: len(incidents) // PRESUMED + 1]
