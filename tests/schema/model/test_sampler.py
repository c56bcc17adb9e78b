import math
from collections import Counter
from itertools import product

import numpy as np
import pytest
from scipy.special import gammaln

from implicata.schema.model.clustering import adjusted_rand, modal_labels
from implicata.schema.model.sampler import View, conditional, observe, run_chain

# Four contexts and how often each is seen with three values.
COUNTS = np.array([[2, 0, 0], [1, 1, 0], [0, 1, 2], [0, 0, 1]])
WORDS = np.array([[1, 0], [0, 1], [1, 0], [0, 1]])
GAMMA_A, GAMMA_V, WORD_WEIGHT = 0.8, 0.5, 0.4


def view(counts, weight=1.0):
    contexts, outcomes = np.divmod(np.repeat(np.arange(counts.size), counts.ravel()), counts.shape[1])
    priors = np.full(counts.shape[1], GAMMA_V)
    return View(contexts, outcomes, np.zeros_like(outcomes), priors, priors.sum(), weight)


def log_likelihood(counts, labels):
    """The Dirichlet-multinomial of each attribute, written out from its definition."""
    held = np.array([counts[np.array(labels) == label].sum(0) for label in set(labels)])
    mass = GAMMA_V * counts.shape[1]
    outcomes = (gammaln(held + GAMMA_V) - gammaln(GAMMA_V)).sum()
    return outcomes + (gammaln(mass) - gammaln(held.sum(1) + mass)).sum()


def log_joint(labels, *, attributes, words):
    sizes = np.array(list(Counter(labels).values()))
    prior = gammaln(sizes + GAMMA_A) - gammaln(GAMMA_A) if attributes else gammaln(sizes) + np.log(GAMMA_A)
    return prior.sum() + log_likelihood(COUNTS, labels) + words * WORD_WEIGHT * log_likelihood(WORDS, labels)


def partition(labels):
    names = {}
    return tuple(names.setdefault(label, len(names)) for label in labels)


@pytest.mark.parametrize(("attributes", "words"), [(2, False), (3, False), (6, False), (0, False), (0, True)])
def test_samples_follow_the_exact_posterior(attributes, words):
    labellings = list(product(range(attributes or 4), repeat=4))
    exact = Counter()
    # A Dirichlet process weighs partitions; a finite mixture weighs each of their labellings.
    for labels in labellings if attributes else set(map(partition, labellings)):
        exact[partition(labels)] += np.exp(log_joint(labels, attributes=attributes, words=words))
    observations = observe([view(COUNTS), *[view(WORDS, WORD_WEIGHT)] * words], 4)
    chain = run_chain(
        observations, 0, attributes=attributes, gamma_a=GAMMA_A, sweeps=15_000, burn_in=9, thin=1
    )
    sampled = Counter(map(partition, chain.samples.tolist()))
    assert set(sampled) <= set(exact)
    assert sum(abs(sampled[p] / sampled.total() - exact[p] / exact.total()) for p in exact) / 2 < 0.02


@pytest.mark.parametrize("attributes", [0, 3])
def test_the_trace_is_the_joint_up_to_a_constant(attributes):
    observations = observe([view(COUNTS)], 4)
    chain = run_chain(observations, 1, attributes=attributes, gamma_a=GAMMA_A, sweeps=50, burn_in=0, thin=1)
    joint = np.array([log_joint(labels, attributes=attributes, words=False) for labels in chain.samples])
    if attributes:  # the trace is that of the partition, whichever labels it has
        joint += np.log([math.perm(attributes, len(set(labels))) for labels in chain.samples])
    assert np.ptp(joint) > 1
    assert np.ptp(chain.log_probability - joint) < 1e-9
    assert chain.attributes.tolist() == [len(set(labels)) for labels in chain.samples]


def test_one_draw_is_the_ratio_of_joints():
    joints = np.exp([log_joint((0, label, 1, 1), attributes=3, words=False) for label in range(3)])
    drawn = conditional(observe([view(COUNTS)], 4), [0, 0, 1, 1], 1, attributes=3, gamma_a=GAMMA_A)
    assert drawn == pytest.approx(joints / joints.sum())


def planted(attributes=5, wordings=8, incidents=60):
    """Each wording states its attribute's value in some incidents, and now and then another's."""
    generator = np.random.default_rng(0)
    truth = np.repeat(np.arange(attributes), wordings)
    counts = np.zeros((len(truth), attributes * incidents), dtype=int)
    for context, incident in zip(*np.nonzero(generator.random((len(truth), incidents)) < 0.5), strict=True):
        stated = truth[context] if generator.random() < 0.9 else generator.integers(attributes)
        counts[context, stated * incidents + incident] += 1
    return observe([view(counts)], len(truth)), truth


@pytest.mark.parametrize("attributes", [0, 12])
def test_a_planted_schema_is_recovered(attributes):
    observations, truth = planted()
    options = {"attributes": attributes, "gamma_a": 1.0, "sweeps": 20, "burn_in": 20, "thin": 2}
    samples = np.concatenate([run_chain(observations, seed, **options).samples for seed in range(4)])
    assert adjusted_rand(modal_labels(samples)[0], truth) == 1


def test_seed_burn_in_and_thinning():
    observations = observe([view(COUNTS)], 4)
    options = {"attributes": 0, "gamma_a": 1.0}
    whole = run_chain(observations, 7, sweeps=30, burn_in=0, thin=1, **options)
    thinned = run_chain(observations, 7, sweeps=20, burn_in=10, thin=5, **options)
    other = run_chain(observations, 8, sweeps=30, burn_in=0, thin=1, **options)
    assert thinned.samples.tolist() == whole.samples[10::5].tolist()
    assert other.samples.tolist() != whole.samples.tolist()


def test_large_counts_do_not_underflow():
    observations = observe([view(np.array([[4000, 0], [3000, 1], [0, 5000]]))], 3)
    chain = run_chain(observations, 0, attributes=2, gamma_a=1.0, sweeps=1, burn_in=5, thin=1)
    assert partition(chain.samples[0]) == (0, 0, 1)
