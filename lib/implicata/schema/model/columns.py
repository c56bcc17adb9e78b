"""Candidate columns: how useful each is, and which of them make the best table together."""

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from implicata.schema.attributes import Attribute
from implicata.schema.filling.votes import LEAST_SUPPORT, Ballot, ThingBallot, Votes, largest
from implicata.schema.model.sampler import Integers
from implicata.schema.values.counts import IMPLIED
from implicata.schema.values.lexicon import FAMILIES, TEXT
from implicata.schema.values.meanings import rarity

# A useful column has sure and varied values that reports state early, in so many words, and more than once.
SURE_SUPPORT = 1.5
EARLY_SENTENCES = 10
UNWORDED = 0.4
PEOPLE = 1.5  # a count of people is of more use than most
VARIED = 0.3
# Any text is full of things. Their column also needs nouns that are news, in many and telling wordings.
THINGS, WORDINGS_POWER, TELLING_POWER = 1.1, 0.5, 1.5
MANY_WORDINGS = 3
USUAL_THINGS, LENGTH_POWER = 24, 1.3  # in a long report names are repeated, and things are not
SHORT = 0.7  # of that usual number: a still shorter report counts as this
UNLISTED = 0.4  # how telling a wording is that has no word of its own, such as "be [THING]"
# In a table, a column counts for less if others hold its values, or even values of its type.
NEW_POWER, CROWDED = 1.5, 0.85


@dataclass(frozen=True)
class Column:
    """A candidate attribute, the contexts that it was made from, and its best value for each incident."""

    attribute: Attribute
    contexts: list[str]
    winners: Integers  # values of the ballot, -1 for none
    sources: Integers  # the weightiest mention of each
    held: NDArray[np.bool_]  # for each value, whether it is in a cell at any rank
    usefulness: float
    profile: Counter[str]  # how often its values end in each word or, for codes, have each shape
    usual_shape: str  # "" unless most values have it
    facts: frozenset[object]  # its best values, in a form that other columns may share


def column_of(ballot: Ballot, attribute: Attribute, contexts: list[str]) -> Column:
    votes = ballot.votes(attribute)
    winners = ballot.winners(votes.support)
    voting = np.flatnonzero(votes.mentions)
    by_weight = voting[np.argsort(votes.mentions[voting], kind="stable")]
    sources = np.zeros(len(votes.support), dtype=np.int64)
    sources[ballot.value_of_mention[by_weight]] = by_weight
    shapes = np.bincount(ballot.shape_of_mention, votes.mentions)
    usual = ballot.shapes[shapes.argmax()] if shapes.max() > shapes.sum() / 2 else ""
    won = winners[winners >= 0]
    own = ballot.mention_of_sighting[ballot.among(contexts)[ballot.context_of_sighting]]
    usefulness = _usefulness(ballot, votes, won, np.isin(won, ballot.value_of_mention[own]))
    if isinstance(ballot, ThingBallot):
        usefulness *= _thing_usefulness(ballot, won, contexts)
    elif attribute.type == "count":
        usefulness *= _purity(ballot, contexts) * (PEOPLE if attribute.nouns else 1)
    traits = ballot.values["shape" if attribute.type == "code" else "value"].iloc[won].tolist()
    endings, family = [trait.rpartition(" ")[2] for trait in traits], FAMILIES[attribute.type]
    if family in ("name", TEXT):  # a word may be both
        facts = zip(ballot.values["incident_id"].iloc[won].tolist(), map(str.lower, endings), strict=True)
    else:
        facts = zip([family] * len(won), sources[won].tolist(), strict=True)
    held, profile = votes.support >= LEAST_SUPPORT, Counter(endings)
    return Column(
        attribute, contexts, winners, sources[winners], held, usefulness, profile, usual, frozenset(facts)
    )


def _usefulness(ballot: Ballot, votes: Votes, won: Integers, is_own: NDArray[np.bool_]) -> float:
    """The filled cells, of its own wordings, discounted if unsure, told by few reports or late."""
    sure = 1 - np.exp(-votes.support[won] / SURE_SUPPORT)
    repeated = ballot.stories(votes.mentions)[won] / ballot.stories_of_incident[ballot.incident_of_value[won]]
    wordings = votes.sightings * ~ballot.is_vague[ballot.context_of_sighting]
    worded = np.bincount(ballot.mention_of_sighting, wordings) > 0
    worded &= np.array([shape != IMPLIED for shape in ballot.shapes])[ballot.shape_of_mention]
    early = (votes.mentions > 0) / (1 + ballot.sentence / EARLY_SENTENCES)
    prominent = largest(ballot.value_of_mention, early * np.where(worded, 1, UNWORDED))[won]
    # A column that holds the same value throughout is boilerplate.
    others = len(won) - ballot.commonest(won)
    varied = min(1.0, (others / VARIED + 1) / max(len(won), 1))
    return float(sure * repeated * is_own @ prominent * varied)


def _purity(ballot: Ballot, contexts: list[str]) -> float:
    """The share of the commonest noun among those that these contexts count."""
    sightings = np.bincount(ballot.context_of_sighting) * ballot.among(contexts) * (ballot.counted != "")
    return float((pd.Series(sightings).groupby(ballot.counted).sum().max() + 1) / (sightings.sum() + 1))


def _thing_usefulness(ballot: ThingBallot, won: Integers, contexts: list[str]) -> float:
    news = ballot.news[ballot.shape_of_value[won]].sum() / max(len(won), 1)
    sightings = np.bincount(ballot.context_of_sighting)[[ballot.contexts[context] for context in contexts]]
    lemmas = ([word.strip("<>") for word in ballot.words_of[ballot.contexts[c]].split()] for c in contexts)
    telling = [max(rarity(filter(str.isalpha, each)), default=UNLISTED) for each in lemmas]
    worth = THINGS * news * min(sightings.sum() / sightings.max(), MANY_WORDINGS) ** WORDINGS_POWER
    worth *= max(np.median(ballot.crowd) / USUAL_THINGS, SHORT) ** LENGTH_POWER
    return float(worth * np.average(telling, weights=sightings) ** TELLING_POWER)


def best_table(columns: list[Column], most: int) -> list[Column]:
    """The most useful column, then the one that adds most to it, and so on. Each has what it adds."""
    types, chosen = np.array([column.attribute.type for column in columns]), list[Column]()
    new, worth = [column.facts for column in columns], np.array([column.usefulness for column in columns])
    sizes = np.array([len(facts) or 1 for facts in new])
    while len(chosen) < most and (gains := worth * ([*map(len, new)] / sizes) ** NEW_POWER).any():
        best = int(gains.argmax())
        chosen.append(replace(columns[best], usefulness=gains[best]))
        worth[types == types[best]] *= CROWDED
        # To say who sold is news, although another column has that name as the one who spoke.
        told = new[best]
        new = [
            facts if column.attribute.rivals and at != best else facts - told
            for at, (column, facts) in enumerate(zip(columns, new, strict=True))
        ]
    return chosen
