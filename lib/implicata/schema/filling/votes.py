"""How strongly each mention, and then each value, speaks for an attribute. Learning and filling share it."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from implicata.schema.attributes import Attribute
from implicata.schema.contexts.extended import FIRST, is_vague
from implicata.schema.model.sampler import Floats, Integers
from implicata.schema.values.lexicon import FAMILIES, TEXT
from implicata.schema.values.meanings import human, rarity, vectors

VALUE = ["incident_id", "value_id", "value", "shape", "number"]
MENTION = [*VALUE, "doc_id", "story", "sentence", "type", "bearer", "revised"]
UNKNOWN_SHAPE = 0.5  # the weight of a shape that the learning corpus did not have
REPEATS = 0.5  # the power that a report's total is raised to: saying a thing twice is not twice the proof
LEAST_WEIGHT = 0.2  # a mention that weighs less is no evidence
LEAST_SUPPORT = 0.45  # a value with less is in no cell
OWN_WORDING = 0.5  # a count of none is evidence only in a context that weighs this much
ANY_WORDING = "(any wording)"  # as a word, which every context has
LEAD = 0.5  # the extra weight of a report's first sentence, which fades over the next few
# The odds of a thing rise with its fit and rarity, and fall with its sentence and its report's other things.
THING_ODDS, FIT_ODDS, RARE_ODDS, LATE_POWER, CROWD_POWER = 55.0, 2.0, 0.5, 0.6, 0.85
NEWS_POWER = 2
SYNONYMS = 0.7  # the least cosine of two nouns for one thing


class Votes(NamedTuple):
    """One attribute's weight of each sighting and each mention, and its support for each value."""

    sightings: Floats
    mentions: Floats
    support: Floats


class Ballot:
    """The sightings of one family of values, coded as integers.

    A sighting is one context of one mention. The arrays that are named `x_of_y` give y's x.
    """

    repeats = REPEATS

    def __init__(self, table: pd.DataFrame, rows: Integers) -> None:
        self.table, self.rows = table, rows  # all the corpus's sightings, and those of this family
        seen = table[["context", "words", "mention"]].iloc[rows]
        self.context_of_sighting, contexts = pd.factorize(seen["context"])
        self.contexts: dict[str, int] = {context: at for at, context in enumerate(contexts.tolist())}
        self.mention_of_sighting = pd.factorize(seen["mention"])[0]
        self.mentions = table[MENTION].iloc[rows[_firsts(self.mention_of_sighting)]]
        self.value_of_mention = pd.factorize(self.mentions["value_id"])[0]
        self.value_of_sighting = self.value_of_mention[self.mention_of_sighting]
        self.values = self.mentions[VALUE].iloc[_firsts(self.value_of_mention)]
        self.string_of_value = pd.factorize(self.values["value"])[0]
        self.incident_of_value = pd.factorize(self.values["incident_id"])[0]
        self.incidents = int(self.incident_of_value.max(initial=-1)) + 1
        self.shape_of_mention, shapes = pd.factorize(self.mentions["shape"])
        self.shapes: list[str] = shapes.tolist()
        self.type_of_mention, types = pd.factorize(self.mentions["type"])
        self.types: list[str] = types.tolist()

        # A telling is one report's statement of one value. Of the copies of a story, the fullest counts.
        self.telling_of_mention = (
            self.mentions.groupby(["value_id", "doc_id"], sort=False).ngroup().to_numpy()
        )
        tellings = self.mentions[["value_id", "story"]].iloc[_firsts(self.telling_of_mention)]
        self.claim_of_telling = tellings.groupby(["value_id", "story"], sort=False).ngroup().to_numpy()
        self.value_of_claim = self.value_of_mention[_firsts(self.telling_of_mention)][
            _firsts(self.claim_of_telling)
        ]
        self.sentence = self.mentions["sentence"].to_numpy()
        self.revised = self.mentions["revised"].to_numpy()
        self.denies = ((self.mentions["type"] == "count") & (self.mentions["number"] == 0)).to_numpy()
        self.lead = 1 + LEAD / (1 + self.sentence / 2)
        self.is_vague = np.array([is_vague(context) for context in self.contexts])
        self.is_first = np.array([context.startswith(FIRST) for context in self.contexts])
        stories = self.mentions.groupby("incident_id", sort=False)["story"].nunique()
        self.stories_of_incident = stories.to_numpy()

        # A wording is a context with its words: the "shot" of "[N] shot" is a noun or a verb. Learning goes
        # by a context's first wording, and votes by each sighting's own, so that no report sways another.
        lines, spelt = pd.factorize(seen["words"])
        self.wording_of_sighting = pd.factorize(self.context_of_sighting * len(spelt) + lines)[0]
        firsts = _firsts(self.wording_of_sighting)
        self.context_of_wording, self._lines = self.context_of_sighting[firsts], spelt[lines[firsts]].tolist()
        self._usual = _firsts(self.context_of_wording)
        self.words_of: list[str] = [self._lines[at] for at in self._usual.tolist()]
        self.words, self._wordings = _having(self.words_of), _having(self._lines)
        self.word_of_pair = np.repeat(np.arange(len(self.words)), [len(c) for c in self.words.values()])
        self.context_of_pair = np.array([at for c in self.words.values() for at in c], dtype=np.int64)

    @cached_property
    def counted(self) -> NDArray[np.object_]:
        """The noun that each context counts, or ""."""
        return self._counted[self._usual]

    @cached_property
    def _counted(self) -> NDArray[np.object_]:
        names = list(self.contexts)
        pairs = zip(self.context_of_wording.tolist(), self._lines, strict=True)
        return np.array([counted_noun(names[at], words.split()) for at, words in pairs], dtype=object)

    @cached_property
    def _counts_no_people(self) -> NDArray[np.bool_]:
        return human(self._counted) == 0

    def among(self, contexts: Iterable[str]) -> NDArray[np.bool_]:
        return self._listed(dict.fromkeys(contexts, 1.0), np.zeros(len(self.contexts))) > 0

    def _wording_weights(self, attribute: Attribute) -> Floats:
        """A context's own weight if the attribute lists it, and else that of its strongest word."""
        weights = np.full(len(self._lines), attribute.words.get(ANY_WORDING, 0.0))
        for word, weight in sorted(attribute.words.items(), key=lambda item: item[1]):
            weights[self._wordings.get(word, [])] = weight
        own = self._listed(attribute.contexts, np.full(len(self.contexts), np.nan))[self.context_of_wording]
        return np.where(np.isnan(own), weights, own)

    def _listed(self, listed: dict[str, float], weights: Floats) -> Floats:
        for context, weight in listed.items():
            if context in self.contexts:
                weights[self.contexts[context]] = weight
        return weights

    def votes(self, attribute: Attribute) -> Votes:
        sightings = self._wording_weights(attribute)[self.wording_of_sighting]
        sightings[self.denies[self.mention_of_sighting] & (sightings < OWN_WORDING)] = 0.0
        if self.is_first[self.context_of_sighting[sightings > 0]].any():
            # Coming first says nothing of a value that has a context which is listed as not belonging.
            foreign = self._listed(attribute.contexts, np.ones(len(self.contexts))) == 0
            values = self.value_of_sighting
            explained = np.bincount(values, foreign[self.context_of_sighting])[values] > 0
            sightings[explained & self.is_first[self.context_of_sighting]] = 0.0
        doubts = self._listed(attribute.doubts, np.zeros(len(self.contexts)))[self.context_of_wording]
        if attribute.nouns:
            doubts[self._counts_no_people & ~np.isin(self._counted, attribute.nouns)] = 1.0
        mentions = self._suited(attribute, largest(self.mention_of_sighting, sightings))
        mentions *= 1 - largest(self.mention_of_sighting, doubts[self.wording_of_sighting])
        if attribute.rivals:
            rivals = self._listed(attribute.rivals, np.zeros(len(self.contexts)))[self.context_of_sighting]
            tellings = self.telling_of_mention
            mentions *= 1 - largest(tellings[self.mention_of_sighting], rivals)[tellings]
        mentions[mentions < LEAST_WEIGHT] = 0.0
        return Votes(sightings, mentions, self.support(mentions))

    def _suited(self, attribute: Attribute, worded: Floats) -> Floats:
        """Each mention's weight, from that of its wording and from the value itself."""
        unknown = UNKNOWN_SHAPE if attribute.shapes else 1.0
        fit = np.array([attribute.shapes.get(shape, unknown) for shape in self.shapes])
        return np.asarray(worded * fit[self.shape_of_mention])

    def support(self, weights: Floats) -> Floats:
        """Add up the mentions of each value, each story once."""
        tellings = np.bincount(self.telling_of_mention, (weights * self.lead) ** (1 / self.repeats))
        return np.bincount(self.value_of_claim, largest(self.claim_of_telling, tellings**self.repeats))

    def stories(self, weights: Floats) -> Floats:
        """How many stories have a mention of each value with any weight."""
        tellings = np.bincount(self.telling_of_mention, weights)
        return np.bincount(self.value_of_claim, np.bincount(self.claim_of_telling, tellings) > 0)

    def commonest(self, values: Integers) -> int:
        """How many of these values are one and the same."""
        return int(np.bincount(self.string_of_value[values], minlength=1).max())

    def winners(self, support: Floats) -> Integers:
        """Each incident's best value, the first stated of equals, or -1 where none has enough support."""
        held = np.flatnonzero(support >= LEAST_SUPPORT)
        held = held[np.argsort(-support[held], kind="stable")][::-1]
        best = np.full(self.incidents, -1)
        best[self.incident_of_value[held]] = held
        return best


class ThingBallot(Ballot):
    """The sightings of things. A thing's shape is its noun, which an attribute knows by its meaning."""

    repeats = REPEATS / 2

    def __init__(self, table: pd.DataFrame, rows: Integers) -> None:
        super().__init__(table, rows)
        self.shape_of_value = self.shape_of_mention[_firsts(self.value_of_mention)]
        self.meanings = np.column_stack([vectors(self.shapes), np.ones(len(self.shapes))])
        self.rarity, self.lead = rarity(self.shapes), np.ones(len(self.lead))
        reports = pd.factorize(self.mentions["doc_id"])[0]
        self.crowd = np.bincount(reports)[reports]  # the things of each mention's report
        rivalry = (1 + self.sentence) ** LATE_POWER * self.crowd**CROWD_POWER
        self.odds = THING_ODDS * np.exp(RARE_ODDS * self.rarity)[self.shape_of_mention] / rivalry

    @cached_property
    def news(self) -> Floats:
        """How much each noun says of an incident: nothing, if all incidents have it."""
        pairs = np.unique(self.shape_of_value * self.incidents + self.incident_of_value) // self.incidents
        return (1 - (np.bincount(pairs, minlength=len(self.shapes)) - 1) / self.incidents) ** NEWS_POWER

    def commonest(self, values: Integers) -> int:
        nouns = self.shape_of_value[values]
        usual = self.meanings[np.bincount(nouns, minlength=1).argmax(), :-1]
        return int((self.meanings[nouns, :-1] @ usual > SYNONYMS).sum())

    def fit(self, meanings: Sequence[Sequence[float]]) -> Floats:
        """How well each noun suits one of the meanings: 0 as any noun does, and 1 as a typical one does."""
        return np.asarray((self.meanings @ np.transpose(meanings)).max(axis=1).clip(-0.5, 1.5))

    def _suited(self, attribute: Attribute, worded: Floats) -> Floats:
        fit = self.fit(attribute.meanings)[self.shape_of_mention] if attribute.meanings else 1.0
        return np.asarray(1 - np.exp(-worded * self.odds * np.exp(FIT_ODDS * (fit - 1))))


def ballots(seen: pd.DataFrame) -> dict[str, Ballot]:
    """One ballot for each family of values in the corpus."""
    rows = seen.groupby(seen["type"].map(FAMILIES)).indices
    kinds = {str(name): ThingBallot if name == TEXT else Ballot for name in sorted(rows)}
    return {name: kind(seen, np.asarray(rows[name])) for name, kind in kinds.items()}


def counted_noun(context: str, words: Sequence[str]) -> str:
    """The noun that a context with these words counts, or ""."""
    noun = context.partition("[N] ")[2].partition(" ")[0]
    return noun if noun in words else ""


def largest(groups: Integers, amounts: Floats, size: int = 0) -> Floats:
    """The largest amount in each group, at least 0."""
    result = np.zeros(size or groups.max(initial=-1) + 1)
    np.maximum.at(result, groups, amounts)
    return result


def _having(lines: list[str]) -> dict[str, list[int]]:
    """The lines that have each word."""
    found: dict[str, list[int]] = {}
    for at, line in enumerate(lines):
        for word in line.split():
            found.setdefault(word, []).append(at)
    return found


def _firsts(codes: Integers) -> Integers:
    """Where each code first occurs, for codes that are numbered in that order."""
    return np.flatnonzero(np.diff(np.maximum.accumulate(codes), prepend=-1))
