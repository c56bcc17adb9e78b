"""The collapsed Gibbs sampler: one attribute label for each context.

Both models are mixtures of Dirichlet-multinomials. Once the multinomials are integrated out, the
likelihood of an attribute is a product of gamma functions: one for the count of each outcome, over one
for each total. The sampler calls both *features* and tells them apart by the sign of their power, so a
model may add any number of views of a context without the sampler knowing what they mean.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.int64]
Floats = NDArray[np.float64]


class Observations(NamedTuple):
    """A sparse table of counts: context j has the entries from `offsets[j]` to `offsets[j + 1]`."""

    offsets: Integers
    features: Integers
    counts: Integers
    priors: Floats  # one a feature
    powers: Floats  # one a feature: positive for an outcome, negative for a total


class View(NamedTuple):
    """One kind of thing that contexts are seen with, one array entry per sighting.

    An attribute has a multinomial for each `group`, and each outcome belongs to one group. The Dirichlet
    prior of a group sums to `mass`, of which an outcome has `priors[outcome]`. `weight` tempers the view.
    """

    contexts: Integers
    outcomes: Integers
    groups: Integers
    priors: Floats
    mass: float
    weight: float = 1.0


class Chain(NamedTuple):
    """The kept samples (one row a sample, one column a context), and two figures for every sweep."""

    samples: Integers
    log_probability: Floats
    attributes: Integers


def observe(views: Sequence[View], contexts: int) -> Observations:
    """Count the outcomes and the totals of every view for each of `contexts` contexts."""
    rows, columns, priors, powers = [], [], [], []
    width = 0
    for view in views:
        totals = np.full(view.groups.max(initial=-1) + 1, float(view.mass))
        for codes, prior, sign in ((view.outcomes, view.priors, 1.0), (view.groups, totals, -1.0)):
            rows.append(view.contexts)
            columns.append(codes + width)
            priors.append(prior)
            powers.append(np.full(len(prior), sign * view.weight))
            width += len(prior)
    keys, counts = np.unique(np.concatenate(rows) * width + np.concatenate(columns), return_counts=True)
    owners, features = np.divmod(keys, max(width, 1))
    offsets = np.searchsorted(owners, np.arange(contexts + 1))
    return Observations(offsets, features, counts, np.concatenate(priors), np.concatenate(powers))


def conditional(
    observations: Observations, labels: Sequence[int], context: int, *, attributes: int, gamma_a: float
) -> Floats:
    """P(label of `context` = a | all other labels) for each of `attributes` labels (Equations 15-19).

    This is one draw in plain NumPy, to read and to check by; `run_chain` makes the same draws compiled.
    """
    from scipy.special import gammaln

    offsets, features, counts, priors, powers = observations
    owners = np.repeat(np.arange(len(labels)), np.diff(offsets))
    own, others = owners == context, owners != context
    held = np.zeros((attributes, len(priors)))
    np.add.at(held, (np.asarray(labels)[owners[others]], features[others]), counts[others])
    before = held[:, features[own]] + priors[features[own]]
    sizes = np.bincount(np.delete(labels, context), minlength=attributes)
    logs = np.log(sizes + gamma_a) + (gammaln(before + counts[own]) - gammaln(before)) @ powers[features[own]]
    weights = np.exp(logs - logs.max())
    return np.asarray(weights / weights.sum())


def run_chain(
    observations: Observations,
    seed: int | Sequence[int],
    *,
    attributes: int,
    gamma_a: float,
    sweeps: int,
    burn_in: int,
    thin: int,
) -> Chain:
    """Sample for `burn_in` sweeps and then `sweeps` more, of which every `thin`-th is kept.

    With `attributes` = 0 their number is learned: the Dirichlet prior over labels becomes a Dirichlet
    process of concentration `gamma_a`. Contexts start unlabelled, and the first sweep seats them.
    """
    from implicata.schema.model import sweep  # importing Numba is slow, and a saved schema needs none of it

    generator = np.random.default_rng(seed)
    contexts = len(observations.offsets) - 1
    state = sweep.empty_state(observations, gamma_a if attributes else 0.0)
    samples, log_probability, used = [], [], []
    total = 0.0
    for number in range(-burn_in, sweeps):
        order, draws = generator.permutation(contexts), generator.random(contexts)
        total += sweep.sweep(*observations[:3], state, order, draws, attributes, float(gamma_a))
        log_probability.append(total)
        used.append(np.count_nonzero(state.sizes))
        if number >= 0 and number % thin == 0:
            samples.append(state.labels.copy())
    kept = np.array(samples, dtype=np.int64).reshape(len(samples), contexts)
    return Chain(kept, np.array(log_probability), np.array(used, dtype=np.int64))
