"""What a first guess at the whole graph says about each link: its rivals, and what each mixture now holds."""

import numpy as np

from implicata.causal.combined.pairs import Pairs, named_between
from implicata.causal.combined.steps import Steps, overlap
from implicata.causal.combined.trees import Features

LIKELY = 0.3  # a link at least this probable carries the cause's contents on to its effect


def best_rivals(groups: np.ndarray, chance: np.ndarray, size: int) -> tuple[np.ndarray, np.ndarray]:
    """For each example the highest chance of another in its group, and for each group its best example."""
    order = np.lexsort((chance, groups))
    best, second = np.full(size, -1), np.zeros(size)
    best[groups[order]] = order
    others = order[best[groups[order]] != order]
    second[groups[others]] = chance[others]
    is_best = best[groups] == np.arange(len(groups))
    return np.where(is_best, second[groups], chance[best[groups]]), best


def graph_features(steps: Steps, pairs: Pairs, chance: np.ndarray) -> Features:
    cause, effect, size = pairs.cause, pairs.effect, len(steps)
    outgoing, incoming = np.bincount(cause, chance, size), np.bincount(effect, chance, size)
    rival_effect, best_out = best_rivals(cause, chance, size)
    rival_cause, best_in = best_rivals(effect, chance, size)
    successor = np.where(best_out >= 0, effect[best_out], np.arange(size))
    predecessor = np.where(best_in >= 0, cause[best_in], np.arange(size))
    strength = np.where(best_out >= 0, chance[best_out], 0)
    forward = np.bincount(effect, chance * (cause < effect), size)
    rows = np.arange(size)
    onward = pairs.lookup(chance, rows, rows + 1)
    features = {
        "chance": chance,
        "share": chance / (outgoing[cause] + 1e-3),
        "rival_effect": rival_effect,
        "rival_cause": rival_cause,
        "other_effects": outgoing[cause] - chance,
        "other_causes": incoming[effect] - chance,
        "other_earlier_causes": forward[effect] - chance * (cause < effect),
        "cause_incoming": incoming[cause],
        "effect_outgoing": outgoing[effect],
        "reverse": pairs.lookup(chance, effect, cause),
        "cause_onward": onward[cause],
        "effect_from_previous": onward[steps.preceding[effect]],
        "following_incoming": forward[steps.following[cause]],
        "through_successor": strength[cause] * pairs.lookup(chance, successor[cause], effect),
        "same_successor": strength[effect] * pairs.lookup(chance, cause, successor[effect]),
        "same_predecessor": pairs.lookup(chance, predecessor[cause], effect),
    }
    # Whole numbers, so that the sum does not depend on which documents came before.
    starts = np.cumsum((100 * np.maximum(1 - forward, 0) * steps.counts["main"]).round())
    features["starts_between"] = starts[effect] - starts[cause]
    return features | content_features(steps, pairs, chance)


def content_features(steps: Steps, pairs: Pairs, chance: np.ndarray) -> Features:
    """Compare what has gone into the cause's result with what the effect names."""
    cause, effect = pairs.cause, pairs.effect
    likely = np.flatnonzero((chance >= LIKELY) & (pairs.features["order"] > 0))
    likely = likely[np.argsort(steps.places["order"][cause[likely]], kind="stable")]
    held = np.hstack([steps.sets["all"], steps.sets["specific"], steps.sets["verb"]])
    length, root = np.ones(len(steps)), np.arange(len(steps))
    for source, target in zip(cause[likely].tolist(), effect[likely].tolist(), strict=True):
        held[target] |= held[source]
        length[target] += length[source]
        root[target] = min(root[target], root[source])
    contents, specific, verbs = np.hsplit(held, 3)
    named, previous = steps.sets["all"][effect], steps.preceding[effect]
    unmentioned = ~named_between(steps, pairs)
    # What the effect names may already be in the lot that the step before it left.
    elsewhere = np.where((previous != cause)[:, None], contents[previous], np.uint64(0))
    features = {
        f"holds_{name}": overlap(contents[cause], steps.sets[name][effect])
        for name in ("all", "objects", "containers", "definite", "specific")
    }
    features |= {
        "holds_next": overlap(contents[cause] & unmentioned, named),
        "changes_subject": (overlap(contents[cause], named) == 0)
        & (steps.counts["old_objects"][effect] == steps.counts["things"][effect])
        & (steps.counts["things"][effect] > 0)
        & (steps.counts["adding"][effect] == 0)
        & (pairs.features["sentences"] > 0),
        "holds_alone": overlap(contents[cause] & ~elsewhere, named),
        "holds_participle": overlap(verbs[cause], steps.sets["participles"][effect]),
        "held_elsewhere": overlap(elsewhere & ~contents[cause], named),
        "unexplained": overlap(~(elsewhere | contents[cause]), steps.sets["definite"][effect]),
        "contents": overlap(specific[cause], specific[cause]),
        "other_contents": overlap(specific[previous], specific[previous]),
        "branch_length": np.minimum(length[cause], 30),
        "same_branch": root[previous] <= cause,
    }
    features["held_later"] = np.bincount(cause, features["holds_next"] * (effect > cause + 1))[cause]
    return features
