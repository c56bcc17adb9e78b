"""Candidate links between actions, and the evidence for each."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from implicata.causal.combined.encoder import AHEAD, nearby_pairs
from implicata.causal.combined.linear import slots
from implicata.causal.combined.steps import Steps, overlap
from implicata.causal.combined.trees import Features, rows_of

UNENCODED = -6.0  # the log odds of a pair that the encoder has not scored
RETIRED = ("granger", "patterns")  # evidence that models of formats 1 and 2 ask for, and that is never there
FLOW_RULES = ("", "thing", "renamed", "carried", "added", "clause", "named", "next")
# Which of the cause's sets of things is compared with which of the effect's.
COMPARED = [
    tuple(pair.split("-"))
    for pair in """all-all objects-objects objects-places places-objects places-places objects-others
    containers-containers all-definite all-qualifiers specific-specific verb-participles names-names
    verb-verb""".split()
]
COARSE = """
    distance main, flow reach, next_shared main, host a.mood reach, b.mood reach, a.lemma reach,
    b.lemma reach, ends sentences reach, b.novelty reach, branches reach ends"""
LEXICAL = """
    a.lemma b.lemma, a.lemma b.lemma reach, a.object b.object, a.object b.place, a.place b.object,
    a.place b.place, a.lemma b.object, a.lemma b.place, a.object b.lemma, a.last b.lemma, a.mood b.mood near,
    a.deprel b.deprel near parent, a.word host near, b.word host near, a.lemma shared reach,
    b.lemma shared reach, b.lemma b.frame reach, b.lemma b.novelty reach, a.lemma a.object reach,
    b.lemma b.object reach, a.before a.mood near, b.before b.mood near, n.lemma n.frame reach, n.opener reach,
    n.novelty reach, b.lemma b.after reach, b.object shared, b.place shared, granger reach, patterns near,
    alternative near, flow a.mood b.mood, a.verb near, a.object near, a.place near, a.frame near,
    a.opener near, a.novelty near, b.verb near, b.object near, b.place near, b.frame near, b.opener near,
    b.novelty near"""
OF_NEIGHBOURS = ("probability", "main", "turns_aside", "all_new", "fresh_container", "adding", "modifier")
Known = dict[str, tuple[np.ndarray, np.ndarray]]  # for each kind of evidence, `pair_keys` and their values


@dataclass
class Pairs:
    """Sorted by cause, then effect."""

    cause: np.ndarray
    effect: np.ndarray
    features: Features

    def __len__(self) -> int:
        return len(self.cause)

    def only(self, rows: np.ndarray) -> Pairs:
        return Pairs(self.cause[rows], self.effect[rows], rows_of(self.features, rows))

    def lookup(self, values: np.ndarray, cause: np.ndarray, effect: np.ndarray) -> np.ndarray:
        """The value of each given pair, or 0 if it is no candidate."""
        keys, wanted = pair_keys(self.cause, self.effect), pair_keys(cause, effect)
        at = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
        return np.where(keys[at] == wanted, values[at], 0)


def pair_keys(cause: np.ndarray, effect: np.ndarray) -> np.ndarray:
    return (cause.astype(np.int64) << 32) + effect


def propose_pairs(steps: Steps, known: Known) -> Pairs:
    """Every pair of nearby actions in one procedure, and every link of the flow method."""
    cause, effect = nearby_pairs(len(steps))
    inside = steps.procedure[cause] == steps.procedure[effect]
    keys = np.union1d(pair_keys(cause[inside], effect[inside]), known["flow"][0])
    cause, effect = keys >> 32, keys & 0xFFFFFFFF

    features: Features = {"distance": effect - cause} | dict.fromkeys(RETIRED, np.zeros(len(keys)))
    for name, (given, values) in known.items():
        features[name] = np.full(len(keys), UNENCODED if name == "encoder" else 0.0)
        at = np.searchsorted(keys, given)
        found = np.append(keys, -1)[at] == given
        features[name][at[found]] = values[found]
    features |= {name: place[effect] - place[cause] for name, place in steps.places.items()}
    for name, relative in (
        ("host", steps.host),
        ("parent", steps.parent),
        ("alternative", steps.alternative),
    ):
        features[name] = (relative[cause] == effect) + 2 * (relative[effect] == cause)
    features["host_distance"] = np.where(steps.host[cause] < 0, 99, effect - steps.host[cause])
    features["guest_distance"] = np.where(steps.host[effect] < 0, 99, steps.host[effect] - cause)
    pairs = Pairs(cause, effect, features)
    features |= {f"{a}_{b}": overlap(steps.sets[a][cause], steps.sets[b][effect]) for a, b in COMPARED}
    for name in ("all", "specific"):
        unmentioned = steps.sets[name][cause] & ~named_between(steps, pairs)
        features[f"next_{name}"] = overlap(unmentioned, steps.sets["all"][effect])
    return pairs


def named_between(steps: Steps, pairs: Pairs) -> np.ndarray:
    """The things that the actions between each cause and its effect name."""
    named = np.concatenate(
        [steps.sets["all"], np.zeros_like(steps.sets["all"], shape=(AHEAD, steps.sets["all"].shape[1]))]
    )
    between = np.zeros((AHEAD + 1, len(steps), named.shape[1]), np.uint64)
    for distance in range(2, AHEAD + 1):
        between[distance] = between[distance - 1] | named[distance - 1 : distance - 1 + len(steps)]
    return between[np.clip(pairs.effect - pairs.cause, 0, AHEAD), pairs.cause]


def bucket(values: np.ndarray, *edges: float) -> np.ndarray:
    return np.searchsorted(edges, values, side="right")


def template_values(steps: Steps, pairs: Pairs, names: Iterable[str]) -> Features:
    """The columns that the templates name: `a` is the cause, `b` the effect, `n` the action after `a`."""
    f, counts = pairs.features, steps.counts
    reach = bucket(f["distance"], 0, 2) + 3 * (f["main_between"] > 1)
    values = {name: f[name] for name in ("flow", "host", "parent", "alternative", *RETIRED)}
    values |= {f"{a}_{b}": np.minimum(f[f"{a}_{b}"], 2) for a, b in COMPARED}
    for side, rows in (("a", pairs.cause), ("b", pairs.effect), ("n", steps.following[pairs.cause])):
        values |= {f"{side}.{name}": steps.words[name][rows] for name in names}
    return values | {
        "reach": reach,
        "near": reach + 8 * (f["sentences"] == 0),
        "distance": bucket(f["distance"], -2, -1, 0, 2, 3, 4, 6, 9, 14),
        "main": bucket(f["main_between"], 0, 1, 2, 3, 5),
        "sentences": bucket(f["sentences"], 0, 1, 2, 3),
        "shared": (f["all_all"] > 0) + 1 * (f["next_all"] > 0),
        "next_shared": np.minimum(f["next_all"], 2) + 3 * (f["all_all"] > 0),
        "ends": counts["ends_sentence"][pairs.cause],
        "branches": bucket(f["turns_aside_between"] + f["fresh_container_between"], 1, 2),
    }


def coarse_slots(steps: Steps, pairs: Pairs) -> np.ndarray:
    """A few features, enough to tell which pairs deserve the rest."""
    return slots(COARSE, template_values(steps, pairs, ("lemma", "mood", "novelty")))


def lexical_slots(steps: Steps, pairs: Pairs) -> np.ndarray:
    templates = [COARSE, LEXICAL, *(f"{a}_{b} reach" for a, b in COMPARED)]
    return slots(",".join(templates), template_values(steps, pairs, list(steps.words)))


def pair_features(steps: Steps, pairs: Pairs) -> Features:
    """The pair's own evidence, with that of its two actions and of their neighbours."""
    features = dict(pairs.features)
    for name, column in steps.counts.items():
        features |= {f"cause_{name}": column[pairs.cause], f"effect_{name}": column[pairs.effect]}
    for name in OF_NEIGHBOURS:
        features[f"following_{name}"] = steps.counts[name][steps.following[pairs.cause]]
    for name in OF_NEIGHBOURS[:2]:
        features[f"preceding_{name}"] = steps.counts[name][steps.preceding[pairs.effect]]
    return features
