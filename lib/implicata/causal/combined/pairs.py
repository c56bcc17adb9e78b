"""Candidate links between actions, and the evidence for each."""

from dataclasses import dataclass

import numpy as np

from implicata.causal.combined.linear import slots
from implicata.causal.combined.steps import Steps, overlap
from implicata.causal.combined.trees import Features, rows_of

BEHIND, AHEAD = 4, 24  # actions; beyond these only the flow method proposes links
FLOW_RULES = ("", "thing", "renamed", "carried", "added", "clause", "named", "next")
COMPARED = (
    ("all", "all"), ("objects", "objects"), ("objects", "places"), ("places", "objects"), ("places", "places"),
    ("objects", "others"), ("containers", "containers"), ("all", "definite"), ("all", "qualifiers"),
    ("specific", "specific"), ("verb", "participles"), ("names", "names"), ("verb", "verb"),
)  # fmt: skip
Known = dict[str, dict[tuple[int, int], float]]  # for each other method, a value for pairs of rows


@dataclass
class Pairs:
    """Sorted by cause, then effect."""

    cause: np.ndarray
    effect: np.ndarray
    features: Features

    def __len__(self) -> int:
        return len(self.cause)

    def only(self, rows: np.ndarray) -> "Pairs":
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
    offsets = np.array([*range(-BEHIND, 0), *range(1, AHEAD + 1)])
    cause = np.repeat(np.arange(len(steps)), len(offsets))
    effect = cause + np.tile(offsets, len(steps))
    inside = (effect >= 0) & (effect < len(steps))
    inside[inside] = steps.procedure[cause[inside]] == steps.procedure[effect[inside]]
    given = {name: pair_keys(*np.array(list(pairs), int).reshape(-1, 2).T) for name, pairs in known.items()}
    keys = np.sort(np.concatenate([pair_keys(cause[inside], effect[inside]), given["flow"]]))
    keys = keys[np.diff(keys, prepend=-1) != 0]
    cause, effect = keys >> 32, keys & 0xFFFFFFFF

    features: Features = {"distance": effect - cause}
    for name, pairs in known.items():
        features[name] = np.zeros(len(keys))
        at = np.searchsorted(keys, given[name])
        found = np.append(keys, -1)[at] == given[name]
        features[name][at[found]] = np.array(list(pairs.values()))[found]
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


def coarse_slots(steps: Steps, pairs: Pairs) -> np.ndarray:
    """A few features, enough to tell which pairs deserve the rest."""
    f, cause, effect = pairs.features, pairs.cause, pairs.effect
    distance = bucket(f["distance"], -2, -1, 0, 2, 3, 4, 6, 9, 14)
    main = bucket(f["main_between"], 0, 1, 2, 3, 5)
    reach = bucket(f["distance"], 0, 2) + 3 * (f["main_between"] > 1)
    shared = np.minimum(f["next_all"], 2) + 3 * (f["all_all"] > 0)
    mood, lemma = steps.words["mood"], steps.words["lemma"]
    ends = steps.counts["ends_sentence"][cause] + 2 * steps.counts["ends_block"][cause]
    return slots(
        [
            (distance, main), (f["flow"], reach), (shared, main), (f["host"], mood[cause], reach), (mood[effect], reach), (lemma[cause], reach),
            (lemma[effect], reach), (ends, bucket(f["sentences"], 0, 1, 2, 3), reach), (steps.words["novelty"][effect], reach),
            (bucket(f["turns_aside_between"] + f["fresh_container_between"], 1, 2), reach, ends),
        ]
    )  # fmt: skip


def lexical_slots(steps: Steps, pairs: Pairs) -> np.ndarray:
    f = pairs.features
    a, b = (
        {name: column[rows] for name, column in steps.words.items()} for rows in (pairs.cause, pairs.effect)
    )
    n = {name: column[np.minimum(pairs.cause + 1, len(steps) - 1)] for name, column in steps.words.items()}
    reach = bucket(f["distance"], 0, 2) + 3 * (f["main_between"] > 1)
    near = reach + 8 * (f["sentences"] == 0)
    shared = (f["all_all"] > 0) + 1 * (f["next_all"] > 0)
    templates = [
        (a["lemma"], b["lemma"]), (a["lemma"], b["lemma"], reach), (a["object"], b["object"]), (a["object"], b["place"]),
        (a["place"], b["object"]), (a["place"], b["place"]), (a["lemma"], b["object"]), (a["lemma"], b["place"]), (a["object"], b["lemma"]), (a["last"], b["lemma"]),
        (a["mood"], b["mood"], near), (a["deprel"], b["deprel"], near, f["parent"]), (a["word"], f["host"], near), (b["word"], f["host"], near),
        (b["lemma"], shared, reach), (a["lemma"], shared, reach), (b["lemma"], b["frame"], reach), (b["lemma"], b["novelty"], reach),
        (b["lemma"], b["object"], reach), (a["lemma"], a["object"], reach), (b["before"], b["mood"], near), (a["before"], a["mood"], near),
        (n["lemma"], n["frame"], reach), (n["opener"], reach), (n["novelty"], reach), (b["lemma"], b["after"], reach), (b["object"], shared), (b["place"], shared),
        (f["granger"] > 0, reach), (f["patterns"], near), (f["alternative"], near), (f["flow"], b["mood"], a["mood"]),
    ]  # fmt: skip
    for side in (a, b):
        templates += [
            (side[name], near) for name in ("verb", "object", "place", "frame", "opener", "novelty")
        ]
    templates += [(np.minimum(f[f"{first}_{second}"], 2), reach) for first, second in COMPARED]
    return np.hstack([coarse_slots(steps, pairs), slots(templates)])


def pair_features(steps: Steps, pairs: Pairs) -> Features:
    """The pair's own evidence, with that of its two actions and of the action after the cause."""
    features = dict(pairs.features)
    following = np.minimum(pairs.cause + 1, len(steps) - 1)
    for name, column in steps.counts.items():
        features |= {f"cause_{name}": column[pairs.cause], f"effect_{name}": column[pairs.effect]}
    for name in (
        "probability",
        "main",
        "turns_aside",
        "all_new",
        "fresh_container",
        "objects",
        "adding",
        "modifier",
        "has_alternative",
    ):
        features[f"following_{name}"] = steps.counts[name][following]
    features["preceding_probability"] = steps.counts["probability"][pairs.effect - 1]
    features["preceding_main"] = steps.counts["main"][pairs.effect - 1]
    return features
