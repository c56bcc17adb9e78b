"""What each model lets the sampler see of a context.

The paper's model sees a context's values. The extended model sees them incident by incident, and also
how they are written and which words the context has.
"""

import numpy as np
import pandas as pd

from implicata.schema.contexts.extended import is_vague
from implicata.schema.model.sampler import Integers, Observations, View, observe
from implicata.schema.values.counts import IMPLIED
from implicata.schema.values.lexicon import FAMILIES, TYPES

# The share of incidents that a context must be seen in to be sampled, unless that is under two. The paper's
# model has no words to weigh rarer contexts by, so it samples more of them.
SUPPORT = {"extended": 0.005, "paper": 0.002}
VALUES_PER_INCIDENT = 5  # of one family: turns the prior on each value into one on an incident
UNSTATED = 10.0  # an incident's values that no report happens to state
SHAPE_WEIGHT, SHAPE_MASS = 0.3, 3.0
SHAPES_SEEN = 30
WORD_WEIGHT, WORD_MASS = 1.0, 3.0
ONE_FAMILY = 1e-100  # a prior so sparse that no other evidence puts dates and names in one column


def sightings(values: pd.DataFrame, contexts: pd.DataFrame) -> pd.DataFrame:
    """One row for each context of each mention, with what is known of the mention."""
    seen = (
        values.drop(columns=["first", "last", "head", "host"])
        .iloc[contexts["mention"].to_numpy()]
        .reset_index(drop=True)
    )
    return seen.assign(context=contexts["context"].array, words=contexts["words"].array)


def common_contexts(seen: pd.DataFrame, *, model: str = "extended", min_incidents: int = 0) -> pd.DataFrame:
    """The contexts that are sampled, commonest first, with their words, counts and family."""
    table = seen.groupby("context", as_index=False).agg(
        words=("words", "first"),
        mentions=("mention", "size"),
        incidents=("incident_id", "nunique"),
        example=("value", "first"),
        family=("type", "first"),
    )
    table["family"] = table["family"].map(FAMILIES).astype("str")
    least = min_incidents or max(2, round(SUPPORT[model] * seen["incident_id"].nunique()))
    table = table[table["incidents"] >= least]
    return table.sort_values(["incidents", "context"], ascending=[False, True], ignore_index=True)


def paper_observations(seen: pd.DataFrame, common: pd.DataFrame, *, gamma_v: float) -> Observations:
    """Each attribute has one multinomial over all (value, incident) pairs (Equations 10 and 11)."""
    seen, contexts = _sampled(seen, common)
    values, distinct = pd.factorize(seen["value_id"])
    priors = np.full(len(distinct), gamma_v)
    return observe([View(contexts, values, np.zeros_like(values), priors, priors.sum())], len(common))


def extended_observations(seen: pd.DataFrame, common: pd.DataFrame, *, gamma_v: float) -> Observations:
    """Each attribute has a multinomial over the values of each incident, one over shapes and one over words.

    With a multinomial for each incident, two contexts that give an incident the same value attract each
    other, two that give it different values repel, and two that never meet leave it to their words.
    """
    seen = seen["context mention incident_id value_id type shape number at_least revised".split()]
    seen, contexts = _sampled(seen.drop_duplicates(["context", "value_id"]), common)
    # One numeral may count two things ("selling all 12 in stock"), so its own contexts prove no agreement.
    telling = ~((seen["type"] == "count") & seen.duplicated("mention")).to_numpy()
    # Nor do "a man" and "a woman" agree on anything, although both are 1.
    telling &= ~((seen["shape"] == IMPLIED) & (seen["number"] == 1)).to_numpy()
    # Neither "at least 40" nor "rose to 53" contradicts 49.
    loose = seen["at_least"] | seen["revised"]
    telling &= (~loose | seen["value_id"].isin(seen.loc[~loose, "value_id"])).to_numpy()
    # The first code of a report agrees with every kind of code in turn, and would tie them all together.
    alone = common["context"].map(is_vague).to_numpy(bool)
    # A revision has no values to tell its column by, and is joined to one by its size afterwards.
    alone = alone | (
        2 * np.bincount(contexts, seen["revised"], len(common)) > np.bincount(contexts, minlength=len(common))
    )
    kinds = common["context"].where(alone, common["family"])
    families = pd.factorize(seen["type"].map(FAMILIES))[0]
    values = pd.factorize(seen["value_id"])[0]
    groups = pd.factorize(pd.factorize(seen["incident_id"])[0] * len(TYPES) + families)[0]
    chance = np.zeros(values.max(initial=-1) + 1)
    chance[values] = np.bincount(values)[values] / (np.bincount(groups)[groups] + UNSTATED)
    words = common["words"].str.split().explode().dropna()
    worded, kin = words.index.to_numpy(np.int64), pd.factorize(common["family"])[0]
    # A common context's shapes would outweigh all else, although ten say as much as a thousand.
    sizes = np.bincount(contexts)[contexts]
    order = pd.Series(contexts).groupby(contexts).cumcount().to_numpy()
    few = order * SHAPES_SEEN // sizes != (order - 1) * SHAPES_SEEN // sizes
    mass = gamma_v * VALUES_PER_INCIDENT
    views = [
        View(contexts[telling], values[telling], groups[telling], mass * chance, mass),
        _view(contexts[few], kin[contexts[few]], seen["shape"][few], SHAPE_MASS, SHAPE_WEIGHT),
        _view(worded, kin[worded], words, WORD_MASS, WORD_WEIGHT),
        _view(np.arange(len(kin)), np.zeros_like(kin), kinds, ONE_FAMILY, 1.0),
    ]
    return observe(views, len(common))


def _sampled(seen: pd.DataFrame, common: pd.DataFrame) -> tuple[pd.DataFrame, Integers]:
    contexts = pd.Index(common["context"]).get_indexer(pd.Index(seen["context"]))
    return seen[contexts >= 0], contexts[contexts >= 0]


def _view(contexts: Integers, groups: Integers, outcomes: pd.Series, mass: float, weight: float) -> View:
    """A view whose prior follows the outcomes' frequencies in their group, over the whole corpus."""
    codes = pd.factorize(pd.factorize(outcomes)[0] * len(TYPES) + groups)[0]
    priors = np.zeros(codes.max(initial=-1) + 1)
    priors[codes] = mass * np.bincount(codes)[codes] / np.bincount(groups)[groups]
    return View(contexts, codes, groups, priors, mass, weight)
