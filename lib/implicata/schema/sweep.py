"""One Gibbs sweep, compiled.

A feature is held by few attributes, so each feature keeps a short list of (attribute, count). A draw
visits those lists alone: every other attribute explains the feature exactly as an empty one does.
"""

import math
from typing import NamedTuple

import numpy as np
from numba import njit

from implicata.schema.sampler import Floats, Integers, Observations

NEGLIGIBLE = -30.0  # a label whose log-odds are lower has under one chance in 10^13


class State(NamedTuple):
    """The labels and their counts. Feature f's list begins at `starts[f]` and has `lengths[f]` entries."""

    labels: Integers
    sizes: Integers
    starts: Integers
    lengths: Integers
    holders: Integers
    held: Floats
    scores: Floats  # room to work in


def empty_state(observations: Observations) -> State:
    """No context has a label yet."""
    contexts, entries = len(observations.offsets) - 1, len(observations.features)
    room = np.bincount(observations.features, minlength=len(observations.priors))
    return State(
        labels=np.full(contexts, -1, dtype=np.int64),
        sizes=np.zeros(contexts, dtype=np.int64),
        starts=np.cumsum(room) - room,
        lengths=np.zeros_like(room),
        holders=np.zeros(entries, dtype=np.int64),
        held=np.zeros(entries),
        scores=np.zeros(contexts),
    )


@njit(cache=True, nogil=True)
def _log_rising(base: float, count: float) -> float:
    """log(base (base + 1) ... (base + count - 1)); most counts are 1."""
    return math.log(base) if count == 1.0 else math.lgamma(base + count) - math.lgamma(base)


@njit(cache=True, nogil=True)
def _tally(
    feature: int,
    label: int,
    count: float,
    starts: Integers,
    lengths: Integers,
    holders: Integers,
    held: Floats,
) -> None:
    at, end = starts[feature], starts[feature] + lengths[feature]
    while at < end and holders[at] != label:
        at += 1
    if at == end:
        holders[at], held[at] = label, count
        lengths[feature] += 1
    elif held[at] + count == 0.0:
        holders[at], held[at] = holders[end - 1], held[end - 1]
        lengths[feature] -= 1
    else:
        held[at] += count


@njit(cache=True, nogil=True)
def sweep(
    offsets: Integers,
    features: Integers,
    counts: Floats,
    priors: Floats,
    powers: Floats,
    labels: Integers,
    sizes: Integers,
    starts: Integers,
    lengths: Integers,
    holders: Integers,
    held: Floats,
    scores: Floats,
    order: Integers,
    draws: Floats,
    attributes: int,
    gamma_a: float,
) -> float:
    """Draw a new label for each context in `order`; return the change in the joint log-probability."""
    change, used, top = 0.0, 0, 0
    for label in range(len(sizes)):
        if sizes[label]:
            used, top = used + 1, label + 1
    smoothing = gamma_a if attributes else 0.0
    for context in order:
        old = labels[context]
        first, last = offsets[context], offsets[context + 1]
        if old >= 0:
            sizes[old] -= 1
            used -= sizes[old] == 0
            for entry in range(first, last):
                _tally(features[entry], old, -counts[entry], starts, lengths, holders, held)

        # One empty label stands for them all; a context that was alone keeps its own.
        fresh = old if old >= 0 and sizes[old] == 0 else 0
        while sizes[fresh]:
            fresh += 1
        top = max(top, fresh + 1)
        for label in range(top):
            scores[label] = math.log(sizes[label] + smoothing) if sizes[label] else -math.inf
        if not attributes or used < attributes:
            scores[fresh] = math.log(gamma_a * (attributes - used if attributes else 1))
        for entry in range(first, last):
            feature, count = features[entry], counts[entry]
            if lengths[feature]:
                prior, power = priors[feature], powers[feature]
                alone = _log_rising(prior, count)
                for at in range(starts[feature], starts[feature] + lengths[feature]):
                    scores[holders[at]] += power * (_log_rising(prior + held[at], count) - alone)

        best, total = -math.inf, 0.0
        for label in range(top):
            best = max(best, scores[label])
        for label in range(top):
            if scores[label] - best > NEGLIGIBLE:
                total += math.exp(scores[label] - best)
        left, new = draws[context] * total, 0
        for label in range(top):
            if scores[label] - best > NEGLIGIBLE and left >= 0.0:
                left, new = left - math.exp(scores[label] - best), label

        change += scores[new] - (scores[old] if old >= 0 else 0.0)
        labels[context] = new
        used += sizes[new] == 0
        sizes[new] += 1
        for entry in range(first, last):
            _tally(features[entry], new, counts[entry], starts, lengths, holders, held)
    return change
