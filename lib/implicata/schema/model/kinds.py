"""Turn one cluster of contexts of things into an attribute: the kind of thing that it holds, and where.

Things seldom repeat within an incident, so other mentions cannot back them. Instead the cluster's contexts
teach what its things mean, and that meaning teaches which further contexts take such things.
"""

import numpy as np
import pandas as pd
from scipy import sparse

from implicata.schema.attributes import Attribute
from implicata.schema.filling.votes import ANY_WORDING, ThingBallot
from implicata.schema.model.sampler import Floats
from implicata.schema.model.weights import DIGITS, weighted
from implicata.schema.values.lexicon import TEXT

RIDGE = 30.0
RARE_POWER, FIT_POWER = 0.7, 1.4
PRIOR_THINGS = 3.0  # holds back a context that is seen with few
# How typical a context's things are, where those of the cluster have 1: at most, to be listed, and unknown.
MOST, LEAST, UNKNOWN = 1.4, 0.35, 0.2
BY_WORD = 0.8  # what is left of that if only a word of the context is known
TYPICAL_ODDS, CLUSTER_ODDS = 2.1, 0.5  # the log-odds that it adds, and that being in the cluster does


class KindWeigher:
    """Weighs the clusters of things. `sampled` is the table of the sampled contexts, by context."""

    def __init__(self, ballot: ThingBallot, sampled: pd.DataFrame) -> None:
        self.ballot, self.names = ballot, np.array(list(ballot.contexts), dtype=object)
        self.incidents = sampled["incidents"].reindex(self.names).fillna(0).to_numpy()
        self.seen = _table(ballot.value_of_sighting, ballot.context_of_sighting)
        pairs = _table(ballot.context_of_pair, ballot.word_of_pair, (len(self.names), len(ballot.words)))
        self.worded, self.words = (self.seen @ pairs).sign(), np.array(list(ballot.words), dtype=object)
        self.telling = ballot.rarity[ballot.shape_of_value] ** RARE_POWER
        meanings, times = ballot.meanings, np.bincount(ballot.shape_of_value, minlength=len(ballot.shapes))
        spread = meanings.T * times @ meanings + RIDGE * np.eye(meanings.shape[1])
        self.regression = np.linalg.solve(spread, meanings.T)

    def attribute(self, contexts: list[str]) -> Attribute:
        ballot, inside = self.ballot, self.ballot.among(contexts)
        seeds = self.seen @ inside > 0
        meanings = (self._meaning(seeds * self.telling),)
        fit = ballot.fit(meanings).clip(0)[ballot.shape_of_value] ** FIT_POWER * self.telling
        fit /= fit[seeds].mean() or 1
        own, by_word = (fit @ each / (each.sum(0) + PRIOR_THINGS) for each in (self.seen, self.worded))
        weights, listed = _weight(own, inside), inside | ((self.incidents > 0) & (own > LEAST))
        words = weighted(self.words, _weight(BY_WORD * by_word.clip(0, MOST)), by_word > LEAST)
        return Attribute(
            name="",
            type=TEXT,
            contexts=weighted(self.names, weights, listed, weights * self.incidents),
            words=words | {ANY_WORDING: round(float(_weight(np.array(UNKNOWN))), DIGITS)},
            meanings=meanings,
        )

    def _meaning(self, belongs: Floats) -> tuple[float, ...]:
        """Regress belonging on the vectors, and scale it so that any thing has 0 and a typical one 1."""
        shapes, meanings = self.ballot.shape_of_value, self.ballot.meanings
        meaning = self.regression @ np.bincount(shapes, belongs, len(meanings))
        scores = (meanings @ meaning)[shapes]
        meaning[-1] -= scores.mean()
        typical = np.average(scores, weights=belongs**2 + 1e-9) - scores.mean()
        return tuple((meaning / max(typical, 1e-3)).round(DIGITS).tolist())


def _weight(typical: Floats, inside: np.ndarray | bool = False) -> Floats:
    return np.asarray(np.exp(TYPICAL_ODDS * (typical.clip(0, MOST) - MOST) - CLUSTER_ODDS * (1 - inside)))


def _table(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int] | None = None) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(rows)), (rows, columns)), shape).sign()
