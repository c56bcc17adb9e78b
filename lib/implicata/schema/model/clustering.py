"""From the samples of several chains to one label for each context."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from implicata.schema.model.sampler import Chain, Floats, Integers


def aligned(sample: Integers, reference: Integers) -> Integers:
    """Rename a sample's labels after the reference's, one to one, largest overlap first."""
    width = int(reference.max(initial=0)) + 1
    pairs, overlaps = np.unique(sample * width + reference, return_counts=True)
    names = np.arange(sample.max(initial=0) + 1) + width  # a label with no counterpart matches nothing
    taken: set[int] = set()
    for pair in pairs[np.argsort(-overlaps, kind="stable")].tolist():
        own, other = divmod(pair, width)
        if names[own] >= width and other not in taken:
            names[own] = other
            taken.add(other)
    return names[sample]


def modal_labels(samples: Integers) -> tuple[Integers, Floats]:
    """Each context's commonest label (Section 3.6), and the share of samples that give it.

    Labels are arbitrary, so the samples are first aligned with the last one, and then with their own mode.
    """
    labels, share = samples[-1], np.ones(samples.shape[1])
    for _ in range(2 if samples.size else 0):
        renamed = np.array([aligned(sample, labels) for sample in samples])
        width = renamed.max() + 1
        votes, counts = np.unique(np.arange(len(labels)) * width + renamed, return_counts=True)
        contexts, voted = np.divmod(votes, width)
        order = np.lexsort((voted, -counts, voted > labels.max(), contexts))
        winners = order[np.flatnonzero(np.diff(contexts[order], prepend=-1))]
        labels, share = voted[winners], counts[winners] / len(samples)
    return labels, share


def cluster_table(common: pd.DataFrame, chains: Sequence[Chain]) -> pd.DataFrame:
    """Add each context's modal `cluster` over all chains, and its `stability`."""
    likeliest_last = sorted(chains, key=lambda chain: chain.log_probability[-1])
    labels, share = modal_labels(np.concatenate([chain.samples for chain in likeliest_last]))
    return common.assign(cluster=pd.factorize(labels)[0], stability=share)


def trace_table(chains: Sequence[Chain], *, burn_in: int) -> pd.DataFrame:
    """One row a sweep. `log_probability` is the joint's, up to a constant that all chains share."""
    parts = [
        pd.DataFrame({"log_probability": chain.log_probability, "attributes": chain.attributes})
        for chain in chains
    ]
    trace = pd.concat(parts, keys=range(len(parts)), names=["chain", "sweep"]).reset_index()
    return trace.assign(burn_in=trace["sweep"] < burn_in)


def agreement_table(chains: Sequence[Chain]) -> pd.DataFrame:
    """The adjusted Rand index of the modal labels of each pair of chains: 1 if equal, near 0 by chance."""
    modes = [modal_labels(chain.samples)[0] for chain in chains]
    rows = [(i, j, adjusted_rand(modes[i], modes[j])) for i, j in combinations(range(len(modes)), 2)]
    return pd.DataFrame(rows, columns=["chain", "other", "agreement"])


def adjusted_rand(first: Integers, second: Integers) -> float:
    def pairs(labels: Integers) -> float:
        sizes = np.unique(labels, return_counts=True)[1]
        return float(sizes @ (sizes - 1)) / 2

    both, left, right = pairs(first * (second.max(initial=0) + 1) + second), pairs(first), pairs(second)
    expected, most = left * right / max(pairs(np.zeros_like(first)), 1), (left + right) / 2
    return 1.0 if most == expected else (both - expected) / (most - expected)
