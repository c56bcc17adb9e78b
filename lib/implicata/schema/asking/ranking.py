"""The chance of each option, in two rounds: by its own evidence, then also by what the table holds elsewhere.

Both rounds begin from weights that were fitted on other domains. Reviewed cells move them, and add weights
for the traits of this column's values.
"""

import json
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from implicata.schema.asking.choice import Choices
from implicata.schema.asking.options import FEW, Options
from implicata.schema.asking.spans import TRAITS
from implicata.schema.model.sampler import Floats

WEIGHTS = Path(__file__).with_name("weights.json")
FEATURE_STIFFNESS, TRAIT_STIFFNESS = 1.5, 3.0
FOLDS = 5
USUAL_CLARITY = 0.7
Weights = Sequence[Mapping[str, float]]  # by round and feature


class Lesson(NamedTuple):
    """What is known of a column. `right` is for each option and then each blank, `say` for each incident.

    An incident with a say of 1 was reviewed, and one with less is only presumed to be right.
    """

    right: NDArray[np.bool_]
    say: Floats


@cache
def shipped_weights() -> dict[str, Weights]:
    """For columns that are "asked" and "unasked". benchmarks/asking.py fits them."""
    weights: dict[str, Weights] = json.loads(WEIGHTS.read_bytes())
    return weights


def rank(
    columns: Mapping[str, Options], weights: Mapping[str, Weights], lessons: Mapping[str, Lesson]
) -> dict[str, Floats]:
    """For columns that compete for the same words, the chance of each option and then of each blank."""
    first = {name: chances(options, weights[name][0], lessons.get(name)) for name, options in columns.items()}
    more = surroundings(columns, first)
    return {name: chances(columns[name], weights[name][1], lessons.get(name), more[name]) for name in columns}


def choices(options: Options, more: pd.DataFrame | None = None) -> tuple[Choices, list[str]]:
    """The options and then the blanks. The named features come first, then one for each trait."""
    dense = pd.concat([options.features.join([] if more is None else [more]), options.blank]).fillna(0)
    sizes = options.traits.max(axis=0, initial=-1) + 1
    columns = (options.traits + np.cumsum(sizes) - sizes).ravel()
    bounds = np.minimum(np.arange(len(dense) + 1), len(options.traits)) * len(sizes)
    traits = sparse.csr_array((np.ones(len(columns)), columns, bounds), shape=(len(dense), sizes.sum()))
    features = sparse.hstack([sparse.csr_array(dense.to_numpy(float)), traits], format="csr")
    return Choices(features, np.append(options.incident, np.arange(len(options.blank)))), list(dense)


def chances(
    options: Options,
    weights: Mapping[str, float],
    lesson: Lesson | None = None,
    more: pd.DataFrame | None = None,
) -> Floats:
    """One round. A reviewed incident's chances come from the other reviews alone, so they can be scored."""
    table, names = choices(options, more)
    start, stiffness = np.zeros(table.features.shape[1]), np.full(table.features.shape[1], TRAIT_STIFFNESS)
    start[: len(names)] = [weights.get(name, 0.0) for name in names]
    stiffness[: len(names)] = FEATURE_STIFFNESS
    if lesson is None:
        return table.chances(start)
    fold = np.where(lesson.say == 1, np.cumsum(lesson.say == 1) % FOLDS, -1)[table.group]
    say, result = lesson.say[table.group], np.zeros(len(fold))
    teaches = (say > 0) & np.isin(table.group, table.group[lesson.right])
    for left_out in np.unique(fold):
        known = teaches & ((fold != left_out) | (fold < 0))
        fitted = (
            table.rows(known).fit(lesson.right[known], start, stiffness, say[known]) if known.any() else start
        )
        result[fold == left_out] = table.rows(fold == left_out).chances(fitted)
    return result


def surroundings(
    columns: Mapping[str, Options], first_round: Mapping[str, Floats]
) -> dict[str, pd.DataFrame]:
    """How far each option is claimed by other columns, stands out, and is like the column's other values."""
    size = 1 + max(options.table["last"].to_numpy().max(initial=0) for options in columns.values())
    claims, found = {name: np.zeros(size) for name in columns}, {}
    for name, options in columns.items():
        (first, last), by_value = options.places, options.by_value(first_round[name])
        for offset in range(int((last - first).max(initial=0)) + 1):
            np.maximum.at(claims[name], np.minimum(first + offset, last), by_value)
    for name, options in columns.items():
        (first, last), own = options.places, first_round[name][: len(options.table)]
        others = np.max(
            [np.zeros(size), *(claim for other, claim in claims.items() if other != name)], axis=0
        )
        filled = np.bincount(options.incident, own, len(options.blank))
        # A question whose answers stand out from their rivals is understood, however unsure the model is.
        clarity = (options.best(first_round[name])[1].sum() + FEW * USUAL_CLARITY / 3) / (
            filled.sum() + FEW / 3
        )
        features = {
            "claimed": np.maximum(others[first], others[last]),
            "share": options.by_value(own) / filled[options.incident].clip(1e-30),
            "clarity": np.full(len(own), 4 * (clarity - USUAL_CLARITY)),
        }
        for trait, codes in zip(TRAITS, options.traits.T, strict=True):
            here = pd.factorize(codes * len(options.blank) + options.incident)[0]
            held = np.bincount(codes, own)[codes] - np.bincount(here, own)[here]
            offered = (np.bincount(codes)[codes] - np.bincount(here)[here]) * own.sum() / max(len(own), 1)
            features[f"usual_{trait}"] = np.log1p(held.clip(0)) - np.log1p(offered)
        found[name] = pd.DataFrame(features)
    return found
