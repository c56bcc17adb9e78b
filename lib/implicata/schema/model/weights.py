"""Turn one cluster of contexts into an attribute: how far each context, word and shape can be trusted.

There are no labels to tell. A context is trusted as far as the values that it gives are backed by the
other mentions of the same incident.
"""

import numpy as np
import pandas as pd

from implicata.schema.attributes import Attribute
from implicata.schema.filling.votes import LEAST_WEIGHT, Ballot, Votes, largest
from implicata.schema.model.sampler import Floats
from implicata.schema.values.lexicon import DIMENSIONS, NAME_TYPES

TRUST = 0.7  # in a context of the cluster, before its values are compared with the others'
PRIOR_SIGHTINGS = 4.0  # how many comparisons it takes to move that trust halfway
UNOPPOSED = 0.3  # what a sighting counts for if no other mention speaks
WORD_SIGHTINGS = 1.0  # holds back a word that few contexts have
DOUBT_PRIOR = 2.0  # holds back a doubt that rests on few comparisons
FOREIGN = 0.4  # a context that is backed less often than this belongs to another attribute
LEAST_DOUBT = 0.3
SHAPE_POWER = 0.5
LEAST_FIT = 0.3  # of a name: the tagger may have mistaken its type
RIVAL = 0.8  # the doubt in a name that its report gives another part in a transfer
UNJUDGED = 0.1  # what a sighting counts against its context if nothing tells the name's part
PEOPLE = 0.4  # the share of a column's counted nouns that are people, for it to count nothing else
DIGITS = 3


def plain_attribute(ballot: Ballot, contexts: list[str]) -> Attribute:
    """The paper's attribute: a set of contexts, all equal."""
    weights = dict.fromkeys(contexts, 1.0)
    return Attribute("", usual_type(ballot, ballot.votes(Attribute("", "", weights))), weights)


def usual_type(ballot: Ballot, votes: Votes) -> str:
    return ballot.types[np.bincount(ballot.type_of_mention, votes.mentions).argmax()]


class Weigher:
    """Weighs the clusters of one family. `sampled` is the table of the sampled contexts, by context."""

    def __init__(self, ballot: Ballot, sampled: pd.DataFrame) -> None:
        self.ballot, self.names = ballot, np.array(list(ballot.contexts), dtype=object)
        self.say = np.sqrt(sampled["incidents"].reindex(self.names).fillna(0).to_numpy())
        self.roles = sampled["role"].reindex(self.names).fillna("").to_numpy(object)
        self.words = np.array(list(ballot.words), dtype=object)
        self.shape_share = np.bincount(ballot.shape_of_mention) / len(ballot.shape_of_mention)

    def attribute(self, contexts: list[str]) -> Attribute:
        ballot, inside = self.ballot, self.ballot.among(contexts)
        if role := max(self.roles[inside]):
            return self._party(inside, self.roles == role)
        votes = ballot.votes(Attribute("", "", dict.fromkeys(contexts, TRUST)))
        backed, compared = self._backing(votes)
        trust = self._trust(inside, backed, compared)
        words = self._word_weights(trust)

        # Outside the cluster a context has the weight of its words, unless its values speak against it.
        by_word = largest(ballot.context_of_pair, words[ballot.word_of_pair], len(self.names))
        outside = (self._sums(backed) + by_word * PRIOR_SIGHTINGS) / (self._sums(compared) + PRIOR_SIGHTINGS)
        listed = inside | ((self.say > 0) & (outside < by_word))
        if (inside & ballot.is_vague).any():
            foreign = self._foreign(inside, backed, compared)
            listed, outside = listed | foreign, outside * ~foreign
        doubts = self._doubts(votes, backed, compared) * ~inside

        return Attribute(
            name="",
            type=usual_type(ballot, votes),
            contexts=weighted(self.names, np.where(inside, trust, outside), listed, trust * self.say**2),
            words=weighted(self.words, words, words > 0),
            doubts=weighted(self.names, doubts, doubts >= LEAST_DOUBT),
            shapes=self._shapes(votes),
            nouns=self._nouns(inside, trust),
        )

    def _nouns(self, inside: np.ndarray, trust: Floats) -> tuple[str, ...]:
        """If the cluster counts people, the nouns that it does so with: "people", "death"."""
        nouns = pd.Series((self.say**2 * trust)[inside]).groupby(self.ballot.counted[inside]).sum()
        nouns = nouns.drop("", errors="ignore")
        return tuple(nouns.index) if nouns.get("people", 0) > PEOPLE * nouns.sum() else ()

    def _party(self, inside: np.ndarray, own: np.ndarray) -> Attribute:
        """A party to a transfer. A context is trusted as far as its values have this role and no other."""
        ballot, other = self.ballot, (self.roles != "") & ~own
        values = ballot.value_of_sighting
        has, lacks = (np.bincount(values, role[ballot.context_of_sighting]) > 0 for role in (own, other))
        is_taken = (np.bincount(ballot.incident_of_value, has) > 0)[ballot.incident_of_value]
        backed, judged = self._sums((has & ~lacks)[values]), self._sums((lacks | is_taken)[values] + UNJUDGED)
        usual = backed[inside & ~own].sum() / (judged[inside & ~own].sum() + 1)
        trust = np.maximum(own, (backed + inside * usual * PRIOR_SIGHTINGS) / (judged + PRIOR_SIGHTINGS))
        foreign = (trust < LEAST_WEIGHT / 2) & (judged > PRIOR_SIGHTINGS) & ~other
        contexts = weighted(
            self.names, trust * ~foreign, (trust >= LEAST_WEIGHT) | foreign, trust**4 * self.say
        )
        votes = ballot.votes(Attribute("", "", contexts))
        rivals = dict.fromkeys(self.names[other], RIVAL)
        return Attribute("", usual_type(ballot, votes), contexts, shapes=self._shapes(votes), rivals=rivals)

    def _shapes(self, votes: Votes) -> dict[str, float]:
        """A shape that is rarer in the attribute than in its family weighs less."""
        ballot = self.ballot
        found = np.bincount(ballot.shape_of_mention, votes.mentions)
        lift = (found + 1) / (found.sum() * self.shape_share + 1)
        shapes = weighted(
            np.array(ballot.shapes),
            np.clip(lift**SHAPE_POWER, LEAST_FIT * (ballot.types[0] in NAME_TYPES), 1.0),
            lift > 0,
        )
        if dimension := ballot.types == ["measure"] and DIMENSIONS.get(ballot.shapes[found.argmax()]):
            # A column of lengths takes any length and no duration.
            return {unit: float(other == dimension) for unit, other in DIMENSIONS.items()}
        return shapes

    def _sums(self, by_sighting: Floats) -> Floats:
        return np.bincount(self.ballot.context_of_sighting, by_sighting, len(self.names))

    def _backing(self, votes: Votes) -> tuple[Floats, Floats]:
        """For each sighting: how far the incident's other mentions back its value, and whether any speaks."""
        ballot, incidents = self.ballot, self.ballot.incident_of_value
        totals = np.bincount(ballot.value_of_mention, votes.mentions)
        top = largest(incidents, totals)[incidents]
        leads = totals == top
        alone = leads & (np.bincount(incidents, leads)[incidents] == 1)
        rival = np.where(alone, largest(incidents, totals * ~leads)[incidents], top)[ballot.value_of_mention]
        backing = totals[ballot.value_of_mention] - votes.mentions
        strongest = np.maximum(backing, rival)
        compared = (strongest > LEAST_WEIGHT / 2) & ~ballot.revised  # a revision differs by design
        backed = np.divide(backing, strongest, out=np.zeros_like(backing), where=compared)
        return backed[ballot.mention_of_sighting], compared[ballot.mention_of_sighting].astype(float)

    def _trust(self, inside: np.ndarray, backed: Floats, compared: Floats) -> Floats:
        contexts, mentions = self.ballot.context_of_sighting, self.ballot.mention_of_sighting
        # Coming first only decides where no wording does, so it is judged there alone.
        worded = np.bincount(mentions, (inside & ~self.ballot.is_first)[contexts])[mentions] > 0
        judged = inside[contexts] & ~(self.ballot.is_first[contexts] & worded)
        prior = PRIOR_SIGHTINGS + UNOPPOSED * self._sums(judged * (1 - compared))
        trust = (self._sums(judged * backed) + TRUST * prior) / (self._sums(judged * compared) + prior)
        # Where incidents have several true values, all the contexts disagree, and none is the worse for it.
        usual = trust[contexts[judged]].mean()
        return np.asarray(np.minimum(trust * TRUST / usual, 1.0) * inside)

    def _word_weights(self, trust: Floats) -> Floats:
        """A word's weight is the mean trust in the sampled contexts that have it."""
        say, size = self.say[self.ballot.context_of_pair], len(self.words)
        trusted = np.bincount(self.ballot.word_of_pair, say * trust[self.ballot.context_of_pair], size)
        weights = trusted / (np.bincount(self.ballot.word_of_pair, say, size) + WORD_SIGHTINGS)
        return np.where(weights < LEAST_WEIGHT, 0.0, weights)

    def _foreign(self, inside: np.ndarray, backed: Floats, compared: Floats) -> np.ndarray:
        """The contexts that show a value to be something else, although it comes first in its report."""
        ballot = self.ballot
        values = ballot.value_of_sighting
        comes_first = np.bincount(values, (inside & ballot.is_vague)[ballot.context_of_sighting])[values] > 0
        disagrees = self._sums(backed) + 1 < FOREIGN * self._sums(compared)
        return np.asarray(~inside & (self._sums(comes_first) > 0) & disagrees)

    def _doubts(self, votes: Votes, backed: Floats, compared: Floats) -> Floats:
        """How much less often a voting mention is backed if it also has this context."""
        voting = votes.mentions[self.ballot.mention_of_sighting] > 0
        usual = (backed[voting].sum() + TRUST * PRIOR_SIGHTINGS) / (compared[voting].sum() + PRIOR_SIGHTINGS)
        expected = self._sums(voting * compared) * usual
        return np.asarray(1 - (self._sums(voting * backed) + DOUBT_PRIOR) / (expected + DOUBT_PRIOR))


def weighted(
    keys: np.ndarray, weights: Floats, kept: np.ndarray, by: Floats | None = None
) -> dict[str, float]:
    """The kept keys with their weights, those with the largest `by` (or weight) first."""
    order = np.flatnonzero(kept)[np.argsort(-(weights if by is None else by)[kept], kind="stable")]
    return dict(zip(keys[order].tolist(), weights[order].round(DIGITS).tolist(), strict=True))
