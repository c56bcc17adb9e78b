"""Fill the columns that are asked for, and let every column learn from its reviewed cells."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from implicata.schema.asking.chosen import FILLS, chosen_cells, doubtful_blanks, unjudged_blanks
from implicata.schema.asking.examples import Reviews, lesson_from, out_of_reach, presuming
from implicata.schema.asking.options import Options
from implicata.schema.asking.questions import Asker
from implicata.schema.asking.ranking import Lesson, Weights, rank, shipped_weights
from implicata.schema.asking.spans import Spans
from implicata.schema.attributes import Attribute, Schema
from implicata.schema.model.sampler import Floats, Integers

FEWEST_REVIEWS = 5  # from which a column learns, and its accuracy is told
FEWEST_EXAMPLES = 3  # that the reports hold, from which a column that has nothing else is filled
USUAL_AGREEMENT = 0.4  # a user who agrees with fewer of the cells is passing over right ones
UNFOUND = 0.003  # the first chance of a mention that a discovered column did not take
ACCURACY = ["attribute", "reviewed", "right_untaught", "right", "learns"]


class Taught(NamedTuple):
    evidence: pd.DataFrame
    cells: pd.DataFrame
    blanks: pd.DataFrame  # empty cells that may well have a value
    accuracy: pd.DataFrame  # on the reviewed cells, each judged by a model that had not seen it
    moved: dict[str, list[str]]  # by attribute that can learn; for a discovered one, the incidents changed


class _Pupil(NamedTuple):
    attribute: Attribute
    options: Options
    weights: Weights
    lesson: Lesson | None

    @property
    def has_only_examples(self) -> bool:
        return self.attribute.is_users and not self.attribute.question

    def picks(self, chances: Floats) -> Integers:
        """For each incident, the row of its best option, or else of its blank."""
        best, confidence = self.options.best(chances)
        return np.where(confidence >= FILLS, best, len(self.options.table) + np.arange(len(best)))

    def hits(self, chances: Floats) -> np.ndarray:
        """Whether each reviewed cell is right."""
        return self.lesson.right[self.picks(chances)][self.lesson.say == 1] if self.lesson else np.zeros(0)


def teach(
    schema: Schema,
    evidence: pd.DataFrame,
    cells: pd.DataFrame,
    asker: Asker,
    reviews: Reviews,
    learners: Collection[str] | None = None,
) -> Taught:
    """`evidence` and `cells` are those of the discovered columns. They stay unless learning helps.

    `learners` are the columns that it helps, if that has been decided on other reports.
    """
    pupils = [p for a in schema.attributes if (p := _pupil(a, cells, asker, reviews.get(a.name, {})))]
    untaught = _ranked(pupils, {})
    lessons = _lessons(pupils, untaught, reviews, asker.spans) if pupils else {}
    taught = _ranked(pupils, lessons) if lessons else untaught
    parts, blanks, accuracy, moved = [], [], [], {name: list[str]() for name in untaught}
    for pupil in pupils:
        name, options, spans = pupil.attribute.name, pupil.options, asker.spans
        before, after = pupil.hits(untaught[name]), pupil.hits(taught[name])
        # Within one standard error, an asked column has the benefit of the doubt, and no other.
        luck = np.sqrt((after != before).sum())
        bar = -luck - 0.5 if pupil.attribute.question else luck
        helps = after.sum() - before.sum() > bar if learners is None else name in learners
        learns = pupil.has_only_examples or (name in lessons and helps)
        if len(after) >= FEWEST_REVIEWS:
            accuracy.append((name, len(after), before.sum(), (after if learns else before).sum(), learns))
        if not (learns or pupil.attribute.is_users):
            continue
        chances = (taught if learns else untaught)[name]
        changes = np.ones(len(spans.incidents), bool)
        if not pupil.attribute.is_users:
            values = np.append(options.value, np.full(len(changes), -1))
            changes = values[pupil.picks(chances)] != values[pupil.picks(untaught[name])]
            changes &= lessons[name].say < 1
            moved[name] = spans.incidents[changes].tolist()
            evidence, cells = (_without(table, name, moved[name]) for table in (evidence, cells))
        parts.append(chosen_cells(pupil.attribute, options, chances, spans, among=changes))
        blanks.append(doubtful_blanks(name, options, chances, spans))
    evidence = pd.concat([evidence, *(part[0] for part in parts)], ignore_index=True)
    cells = pd.concat([cells, *(part[1] for part in parts)], ignore_index=True)
    plain = [a for a in schema.attributes if not (a.is_users or moved.get(a.name))]
    doubts = pd.concat([*blanks, unjudged_blanks(plain, cells, asker.values)])
    return Taught(evidence, cells, doubts, pd.DataFrame(accuracy, columns=ACCURACY), moved)


def _pupil(
    attribute: Attribute, cells: pd.DataFrame, asker: Asker, reviewed: dict[str, str]
) -> _Pupil | None:
    if not attribute.question and len(reviewed) < (FEWEST_EXAMPLES if attribute.is_users else FEWEST_REVIEWS):
        return None
    options, incidents = asker.options(attribute.type, attribute.question), asker.spans.incidents
    lesson = lesson_from(options, reviewed, incidents) if reviewed else None
    if attribute.question:
        return _Pupil(
            attribute,
            options,
            shipped_weights()["asked"],
            lesson if len(reviewed) >= FEWEST_REVIEWS else None,
        )
    if not attribute.is_users:
        found = _with_found(options, cells[cells["attribute"] == attribute.name], incidents)
        return _Pupil(attribute, found, [{"found": 1.0}] * 2, lesson)
    stated = set(options.incident[lesson.right[: len(options.table)]]) if lesson else ()
    return (
        _Pupil(attribute, options, shipped_weights()["unasked"], lesson)
        if len(stated) >= FEWEST_EXAMPLES
        else None
    )


def _ranked(pupils: Sequence[_Pupil], lessons: Mapping[str, Lesson]) -> dict[str, Floats]:
    """The user's columns compete for words. A discovered one may repeat any other, so it stands alone."""
    groups = [[p for p in pupils if p.attribute.is_users], *([p] for p in pupils if not p.attribute.is_users)]
    weights = {pupil.attribute.name: pupil.weights for pupil in pupils}
    ranks = (
        rank({p.attribute.name: p.options for p in group}, weights, lessons) for group in groups if group
    )
    return {name: chances for each in ranks for name, chances in each.items()}


def _lessons(
    pupils: Sequence[_Pupil], untaught: Mapping[str, Floats], reviews: Reviews, spans: Spans
) -> dict[str, Lesson]:
    seen = [p for p in pupils if p.lesson and not p.has_only_examples]
    agreed = np.concatenate([p.hits(untaught[p.attribute.name]) for p in seen]).mean() if seen else 1.0
    mends_only = max(0.0, 1 - agreed / USUAL_AGREEMENT)
    skips_blanks = 1 / (1 + sum(value == "" for column in reviews.values() for value in column.values()))
    lessons = {
        p.attribute.name: out_of_reach(p.lesson, p.options, reviews[p.attribute.name], spans)
        for p in pupils
        if p.lesson
    }
    for name, picks in ((p.attribute.name, p.picks(untaught[p.attribute.name])) for p in seen):
        lessons[name] = presuming(lessons[name], picks, mends_only=mends_only, skips_blanks=skips_blanks)
    return lessons


def _without(table: pd.DataFrame, name: str, incidents: list[str]) -> pd.DataFrame:
    return table[(table["attribute"] != name) | ~table["incident_id"].isin(incidents)]


def _with_found(options: Options, cells: pd.DataFrame, incidents: pd.Index) -> Options:
    """With one more feature, which by itself gives each incident the value that the column has found."""
    best = cells[cells["rank"] == 1].set_index("incident_id")["confidence"].reindex(incidents).to_numpy()
    sure = np.nan_to_num(best.clip(0.5, 0.95))
    share = cells["confidence"] * np.where(cells["rank"] == 1, 0, 0.1) + UNFOUND
    share = share.mask(cells["rank"] == 1, sure[incidents.get_indexer(cells["incident_id"])])
    chance = options.table["value_id"].map(dict(zip(cells["value_id"], share, strict=True))).fillna(UNFOUND)
    features = options.features.assign(found=np.log(chance / np.bincount(options.value)[options.value]))
    return replace(options, features=features, blank=options.blank.assign(found=np.log(1 - sure)))
