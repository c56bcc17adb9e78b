"""One Gibbs sweep, compiled.

A feature is held by few attributes, so each feature keeps a short list of (attribute, count). A draw
visits those lists alone: every other attribute explains the feature exactly as an empty one does.
Counts are whole numbers, so every log-gamma is looked up in a table.
"""

import math
from typing import NamedTuple

import numpy as np
from numba import njit, uint64

from implicata.schema.model.sampler import Floats, Integers, Observations

NEGLIGIBLE = -30.0  # a label whose log-odds are lower has under one chance in 10^13


class State(NamedTuple):
    """The labels and their counts, as flat arrays."""

    labels: Integers
    sizes: Integers
    starts: Integers  # feature f's list begins at starts[f] in `holders` and `held`, and ends at ends[f]
    ends: Integers
    holders: Integers
    held: Integers
    pages: Integers  # log_gamma[pages[f] + n] is power * log Gamma(prior + n), up to a constant
    log_gamma: Floats
    log_sizes: Floats  # the prior's weight for a label that n other contexts have
    scores: Floats  # room to work in


def empty_state(observations: Observations, smoothing: float) -> State:
    """No context has a label yet. `smoothing` is what the prior adds to the size of each label in use."""
    offsets, features, counts, priors, powers = observations
    contexts = len(offsets) - 1
    room = np.bincount(features, minlength=len(priors))
    lengths = np.bincount(features, counts, len(priors)).astype(np.int64) + 1
    pages = np.cumsum(lengths) - lengths
    owners = np.repeat(np.arange(len(priors)), lengths)
    steps = powers[owners] * np.log(priors[owners] + (np.arange(len(owners)) - pages[owners]))
    return State(
        labels=np.full(contexts, -1, dtype=np.int64),
        sizes=np.zeros(contexts, dtype=np.int64),
        starts=np.cumsum(room) - room,
        ends=np.cumsum(room) - room,
        holders=np.zeros_like(features, np.int32),
        held=np.zeros_like(features, np.int32),
        pages=pages,
        log_gamma=np.cumsum(steps) - steps,
        log_sizes=np.append(-np.inf, np.log(np.arange(1, contexts + 1) + smoothing)),
        scores=np.zeros(contexts),
    )


@njit(cache=True, nogil=True)
def sweep(
    offsets: Integers,
    features: Integers,
    counts: Integers,
    state: State,
    order: Integers,
    draws: Floats,
    attributes: int,
    gamma_a: float,
) -> float:
    """Draw a new label for each context in `order`; return the change in the joint log-probability."""
    labels, sizes, starts, ends, holders, held, pages, log_gamma, log_sizes, scores = state

    def tally(context: int, label: int, sign: int) -> None:
        sizes[label] += sign
        for entry in range(offsets[context], offsets[context + 1]):
            feature, count = features[entry], sign * counts[entry]
            at, end = starts[feature], ends[feature]
            while at < end and holders[uint64(at)] != label:
                at += 1
            if at == end:
                holders[at], held[at], ends[feature] = label, count, end + 1
            elif held[at] + count == 0:
                holders[at], held[at], ends[feature] = holders[end - 1], held[end - 1], end - 1
            else:
                held[at] += count

    change, top = 0.0, len(sizes)
    for context in order:
        old = labels[context]
        if old >= 0:
            tally(context, old, -1)

        # One empty label stands for them all; a context that was alone keeps its own.
        fresh = old if old >= 0 and sizes[old] == 0 else 0
        while sizes[fresh]:
            fresh += 1
        while top and not sizes[top - 1]:
            top -= 1
        top, used = max(top, fresh + 1), 0
        for label in range(top):
            scores[label] = log_sizes[sizes[label]]
            used += sizes[label] > 0
        if not attributes or used < attributes:
            scores[fresh] = math.log(gamma_a * (attributes - used if attributes else 1))
        for entry in range(offsets[context], offsets[context + 1]):
            feature = features[entry]
            # Unsigned positions spare the check for negative ones, which takes longer than the sum.
            before, after = uint64(pages[feature]), uint64(pages[feature] + counts[entry])
            alone = log_gamma[after] - log_gamma[before]
            for at in range(uint64(starts[feature]), uint64(ends[feature])):
                count = uint64(held[at])
                scores[uint64(holders[at])] += log_gamma[after + count] - log_gamma[before + count] - alone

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
        tally(context, new, 1)
    return change
