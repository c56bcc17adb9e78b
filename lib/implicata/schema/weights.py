"""Turn one cluster of contexts into an attribute: how far each context, word and shape can be trusted."""

import numpy as np
import pandas as pd

from implicata.schema.attributes import Attribute
from implicata.schema.sampler import Floats
from implicata.schema.votes import LEAST_WEIGHT, Ballot, Votes, largest

TRUST = 0.7  # in a context of the cluster, before its values are compared with the others'
TRUST_SIGHTINGS = 4.0
WORD_TRUST = 0.7
WORD_SIGHTINGS = 1.0
SHAPE_POWER = 0.5
DIGITS = 3


def plain_attribute(ballot: Ballot, contexts: list[str]) -> Attribute:
    """The paper's attribute: a set of contexts, all equal."""
    attribute = Attribute("", "", dict.fromkeys(contexts, 1.0))
    return Attribute("", usual_type(ballot, ballot.votes(attribute)), attribute.contexts)


def usual_type(ballot: Ballot, votes: Votes) -> str:
    types = ballot.mentions["type"].iloc[np.flatnonzero(votes.mentions)].value_counts()
    return str(types.index[0] if len(types) else ballot.mentions["type"].iloc[0])


class Weigher:
    """Weighs the clusters of one family. `sampled` is the number of incidents of each sampled context."""

    def __init__(self, ballot: Ballot, sampled: pd.Series) -> None:
        self.ballot, self.names = ballot, np.array(list(ballot.contexts), dtype=object)
        self.say = np.sqrt(sampled.reindex(self.names).fillna(0).to_numpy())
        self.words = np.array(list(ballot.words), dtype=object)
        self.word_of_pair = np.repeat(np.arange(len(self.words)), [len(c) for c in ballot.words.values()])
        self.context_of_pair = np.array([at for c in ballot.words.values() for at in c], dtype=np.int64)
        self.shape_share = np.bincount(ballot.shape_of_mention) / len(ballot.shape_of_mention)

    def attribute(self, contexts: list[str]) -> Attribute:
        ballot = self.ballot
        inside = np.zeros(len(self.names), dtype=bool)
        inside[[ballot.contexts[context] for context in contexts]] = True
        votes = ballot.votes(Attribute("", "", dict.fromkeys(contexts, TRUST)))
        agreed, compared = self._agreement(votes)
        trust = (agreed + TRUST * TRUST_SIGHTINGS) / (compared + TRUST_SIGHTINGS)

        say = self.say[self.context_of_pair]
        own = np.bincount(self.word_of_pair, say * (trust * inside)[self.context_of_pair], len(self.words))
        words = (
            WORD_TRUST / TRUST * own / (np.bincount(self.word_of_pair, say, len(self.words)) + WORD_SIGHTINGS)
        )
        words[words < LEAST_WEIGHT] = 0.0
        by_word = largest(self.context_of_pair, words[self.word_of_pair], len(self.names))
        outside = np.minimum(by_word, (agreed + by_word * TRUST_SIGHTINGS) / (compared + TRUST_SIGHTINGS))
        weights = np.where(inside, trust, outside)
        listed = inside | ((self.say > 0) & (outside < by_word))

        shapes = np.bincount(ballot.shape_of_mention, votes.mentions)
        lift = (shapes + self.shape_share) / (shapes.sum() + 1) / self.shape_share
        fit = np.minimum(lift, 1.0) ** SHAPE_POWER
        return Attribute(
            name="",
            type=usual_type(ballot, votes),
            contexts=_weighted(self.names[listed], weights[listed]),
            words=_weighted(self.words[words > 0], words[words > 0]),
            shapes=_weighted(np.array(ballot.shapes), fit),
        )

    def _agreement(self, votes: Votes) -> tuple[Floats, Floats]:
        """For each context, how often the incident's other mentions back its value, and how often they speak."""
        ballot = self.ballot
        totals = np.bincount(ballot.value_of_mention, votes.mentions)
        top = largest(ballot.incident_of_value, totals)[ballot.incident_of_value]
        leads = totals == top
        tied = np.bincount(ballot.incident_of_value, leads)[ballot.incident_of_value] > 1
        second = largest(ballot.incident_of_value, totals * ~leads)[ballot.incident_of_value]
        rival = np.where(leads & ~tied, second, top)[ballot.value_of_mention]
        backing = totals[ballot.value_of_mention] - votes.mentions
        strongest = np.maximum(backing, rival)
        speaks = strongest > 1e-9
        backed = np.divide(backing, strongest, out=np.zeros_like(backing), where=speaks)
        at, size = ballot.mention_of_sighting, len(self.names)
        return np.bincount(ballot.context_of_sighting, backed[at], size), np.bincount(
            ballot.context_of_sighting, speaks[at], size
        )


def _weighted(keys: np.ndarray, weights: Floats) -> dict[str, float]:
    order = np.argsort(-weights, kind="stable")
    return dict(zip(keys[order].tolist(), weights[order].round(DIGITS).tolist(), strict=True))
