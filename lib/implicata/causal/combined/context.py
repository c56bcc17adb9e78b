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
        "effect_from_previous": onward[effect - 1],
        "following_incoming": forward[np.minimum(cause + 1, size - 1)],
        "through_successor": strength[cause] * pairs.lookup(chance, successor[cause], effect),
        "same_successor": strength[effect] * pairs.lookup(chance, cause, successor[effect]),
        "same_predecessor": pairs.lookup(chance, predecessor[cause], effect),
        "effect_leap": successor[effect] - effect,
        "cause_leap": cause - predecessor[cause],
    }
    starts = np.cumsum(np.maximum(1 - forward, 0) * steps.counts["main"])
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
    named = steps.sets["all"][effect]
    unmentioned = ~named_between(steps, pairs)
    # What the effect names may already be in the lot that the step before it left.
    elsewhere = np.where((effect - 1 != cause)[:, None], contents[effect - 1], np.uint64(0))
    features = {
        f"holds_{name}": overlap(contents[cause], steps.sets[name][effect])
        for name in ("all", "objects", "places", "containers", "definite", "qualifiers", "specific", "names")
    }
    features |= {
        "holds_next": overlap(contents[cause] & unmentioned, named),
        "holds_next_specific": overlap(specific[cause] & unmentioned, steps.sets["specific"][effect]),
        "holds_alone": overlap(contents[cause] & ~elsewhere, named),
        "holds_participle": overlap(verbs[cause], steps.sets["participles"][effect]),
        "held_elsewhere": overlap(elsewhere & ~contents[cause], named),
        "unexplained": overlap(~(elsewhere | contents[cause]), steps.sets["definite"][effect]),
        "contents": overlap(specific[cause], specific[cause]),
        "other_contents": overlap(specific[effect - 1], specific[effect - 1]),
        "branch_length": np.minimum(length[cause], 30),
        "same_branch": root[effect - 1] <= cause,
    }
    for name in ("holds_all", "holds_next", "holds_next_specific"):
        earlier = np.cumsum((features[name] > 0) & (effect > cause))
        features[f"{name}_rank"] = earlier - np.append(0, earlier)[np.searchsorted(cause, cause)]
        features[f"{name}_anywhere"] = np.bincount(cause, features[name] * (effect > cause + 1))[cause]
    return features
