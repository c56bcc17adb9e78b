"""What each model lets the sampler see of a context.

The paper's model sees a context's values. The extended model sees them incident by incident, and also
how they are written, what they mean and which words the context has.
"""

import numpy as np
import pandas as pd

from implicata.schema.contexts.extended import is_vague
from implicata.schema.model.roles import transfer_roles
from implicata.schema.model.sampler import Integers, Observations, View, observe
from implicata.schema.values.counts import IMPLIED
from implicata.schema.values.lexicon import FAMILIES, TEXT, TYPES
from implicata.schema.values.meanings import word_classes

# The share of incidents that a context must be seen in to be sampled, unless that is under two. The paper's
# model has no words to weigh rarer contexts by, so it samples more of them.
SUPPORT = {"extended": 0.005, "paper": 0.002}
VALUES_PER_INCIDENT = 5  # of one family: turns the prior on each value into one on an incident
UNSTATED = 10.0  # an incident's values that no report happens to state
SHAPE_WEIGHT, SHAPE_MASS = 0.3, 3.0
SHAPES_SEEN = 30
CLASSES, CLASS_WEIGHT, CLASS_MASS = (8, 16, 32), 0.2, 6.0  # of the meanings of things, from coarse to fine
STRING_WEIGHT, STRING_MASS = 0.3, 100.0  # of a name or a noun, whatever its incident
ROLE_WEIGHT = 10.0
THING_CONTEXTS = 600  # the commonest are sampled
THING_INCIDENTS = 200  # in which their values are compared: more take long, and add nothing to their meanings
ANY_THING = r"\[THING\]( \w+ _)?"  # these contexts take every kind, and would tie all kinds together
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
    table["of_places"] = table["context"].map((seen["type"] == "place").groupby(seen["context"]).mean() > 0.5)
    roles = transfer_roles(seen) if model == "extended" else {}
    table["role"] = table["context"].map(roles).astype("str").fillna("")
    least = min_incidents or max(2, round(SUPPORT[model] * seen["incident_id"].nunique()))
    table = table[(table["incidents"] >= least) | (table["role"] != "")]
    table = table[~table["context"].str.fullmatch(ANY_THING)]
    table = table.sort_values(["incidents", "context"], ascending=[False, True])
    things = THING_CONTEXTS if model == "extended" else 0  # the paper's values are numbers and names
    return table[(table["family"] != TEXT) | (table.groupby("family").cumcount() < things)].reset_index(
        drop=True
    )


def paper_observations(seen: pd.DataFrame, common: pd.DataFrame, *, gamma_v: float) -> Observations:
    """Each attribute has one multinomial over all (value, incident) pairs (Equations 10 and 11)."""
    seen, contexts = _sampled(seen, common)
    values, distinct = pd.factorize(seen["value_id"])
    priors = np.full(len(distinct), gamma_v)
    return observe([View(contexts, values, np.zeros_like(values), priors, priors.sum())], len(common))


def extended_observations(seen: pd.DataFrame, common: pd.DataFrame, *, gamma_v: float) -> Observations:
    """Each attribute has a multinomial over the values of each incident, one over shapes and one over words.

    With a multinomial for each incident, two contexts that give an incident the same value attract each
    other, two that give it different values repel, and two that never meet leave it to their words and to the
    likeness of their values across incidents.
    """
    seen = seen["context mention incident_id value_id value type shape number at_least revised".split()]
    seen, contexts = _sampled(seen.drop_duplicates(["context", "value_id"]), common)
    # One numeral may count two things ("selling all 12 in stock"), so its own contexts prove no agreement.
    telling = ~((seen["type"] == "count") & seen.duplicated("mention")).to_numpy()
    # Nor do "a man" and "a woman" agree on anything, although both are 1, or "no deaths" and "no injuries".
    telling &= ~((seen["shape"] == IMPLIED) & (seen["number"] <= 1)).to_numpy()
    # Neither "at least 40" nor "rose to 53" contradicts 49.
    loose = seen["at_least"] | seen["revised"]
    telling &= (~loose | seen["value_id"].isin(seen.loc[~loose, "value_id"])).to_numpy()
    # The first code of a report agrees with every kind of code in turn, and would tie them all together.
    alone = common["context"].map(is_vague).to_numpy(bool)
    # A revision has no values to tell its column by, and is joined to one by its size afterwards.
    alone = alone | (
        2 * np.bincount(contexts, seen["revised"], len(common)) > np.bincount(contexts, minlength=len(common))
    )
    kinds = common["context"].where(alone, common["family"].mask(common["of_places"], "place"))
    families = pd.factorize(seen["type"].map(FAMILIES))[0]
    values = pd.factorize(seen["value_id"])[0]
    incidents = pd.factorize(seen["incident_id"])[0]
    groups = pd.factorize(incidents * len(TYPES) + families)[0]
    chance = np.zeros(values.max(initial=-1) + 1)
    chance[values] = np.bincount(values)[values] / (np.bincount(groups)[groups] + UNSTATED)
    words = common["words"].str.split().explode().dropna()
    worded, kin = words.index.to_numpy(np.int64), pd.factorize(common["family"])[0]
    # A common context's shapes would outweigh all else, although ten say as much as a thousand.
    sizes = np.bincount(contexts)[contexts]
    order = pd.Series(contexts).groupby(contexts).cumcount().to_numpy()
    few = order * SHAPES_SEEN // sizes != (order - 1) * SHAPES_SEEN // sizes
    cast = np.flatnonzero(common["role"] != "")
    is_thing, is_name = ((seen["type"].map(FAMILIES) == family).to_numpy() for family in (TEXT, "name"))
    telling &= ~is_thing | (incidents < THING_INCIDENTS)
    mass = gamma_v * VALUES_PER_INCIDENT

    def view(rows: np.ndarray, outcomes: pd.Series, mass: float, weight: float) -> View:
        return _view(contexts[rows], kin[contexts[rows]], outcomes[rows], mass, weight)

    views = [
        View(contexts[telling], values[telling], groups[telling], mass * chance, mass),
        view(few & ~is_thing, seen["shape"], SHAPE_MASS, SHAPE_WEIGHT),
        view(
            few & (is_thing | is_name),
            seen["value"].mask(is_thing, seen["shape"]),
            STRING_MASS,
            STRING_WEIGHT,
        ),
        *(
            view(few & is_thing, seen["shape"].map(classes), CLASS_MASS, CLASS_WEIGHT)
            for classes in word_classes(seen["shape"][few & is_thing].unique(), CLASSES)
        ),
        _view(worded, kin[worded], words, WORD_MASS, WORD_WEIGHT),
        _view(np.arange(len(kin)), np.zeros_like(kin), kinds, ONE_FAMILY, 1.0),
        _view(cast, np.zeros_like(cast), common["role"].iloc[cast], ONE_FAMILY, ROLE_WEIGHT),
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
