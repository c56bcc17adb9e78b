"""The grammar sampler against an exact posterior and a planted grammar."""

import itertools
from collections import Counter

import numpy as np

from implicata.schema.contexts.tsg import Treebank, sample_sites


def treebank(trees):
    """Trees are (label, word) or (label, left, right). Nodes are numbered in pre-order."""
    nodes, labels, rules = [], {}, {}

    def add(tree, parent):
        at, (label, *below) = len(nodes), tree
        rule = (label, *(b if isinstance(b, str) else b[0] for b in below))
        nodes.append(
            [labels.setdefault(label, len(labels)), rules.setdefault(rule, len(rules)), -1, -1, parent]
        )
        if len(below) == 2:
            nodes[at][2:4] = [add(child, at) for child in below]
        return at

    for tree in trees:
        add(tree, -1)
    return Treebank(*np.array(nodes, dtype=np.int64).reshape(-1, 5).T.copy())


def joint_probability(bank, site, concentration, stop):
    def grow(node):
        shape, base = (
            [bank.rule[node]],
            (bank.rule == bank.rule[node]).sum() / (bank.label == bank.label[node]).sum(),
        )
        for child in (bank.left[node], bank.right[node]):
            if child >= 0:
                below, p = ("site", stop / (1 - stop)) if site[child] else grow(child)
                shape.append(below)
                base *= (1 - stop) * p
        return tuple(shape), base

    seen, by_label, joint = Counter(), Counter(), 1.0
    for node in np.flatnonzero(site):
        shape, base = grow(node)
        joint *= (seen[shape] + concentration * base) / (by_label[bank.label[node]] + concentration)
        seen[shape] += 1
        by_label[bank.label[node]] += 1
    return joint


def test_samples_follow_the_exact_posterior():
    # X nests in X, so a cut can give two equal elementary trees: the case that is easy to get wrong.
    bank = treebank([("X", ("A", "a"), ("X", ("A", "a"), ("X", "x"))), ("X", ("A", "b"), ("X", "x"))])
    free = np.flatnonzero(bank.parent >= 0)
    exact = {}
    for choice in itertools.product([False, True], repeat=len(free)):
        site = bank.parent < 0
        site[free] = choice
        exact[choice] = joint_probability(bank, site, 0.7, 0.4)
    runs = 6000
    drawn = Counter(
        tuple(sample_sites(bank, sweeps=25, seed=seed, concentration=0.7, stop=0.4)[free].tolist())
        for seed in range(runs)
    )
    total = sum(exact.values())
    assert sum(abs(drawn[state] / runs - p / total) for state, p in exact.items()) / 2 < 0.045


def test_a_planted_grammar_is_recovered():
    generator = np.random.default_rng(0)
    frames = [("killing", "people"), ("carrying", "tons"), ("lasting", "hours")]
    trees = [
        ("VP", ("V", verb), ("NP", ("NUM", str(generator.integers(40))), ("N", noun)))
        for verb, noun in frames * 100
    ]
    site = sample_sites(treebank(trees), sweeps=200, seed=1, concentration=5).reshape(-1, 5)
    _, verb, phrase, number, noun = site.mean(axis=0)
    assert number > 0.9
    assert max(verb, phrase, noun) < 0.1


def test_the_seed_fixes_the_result():
    bank = treebank([("S", ("A", str(i % 3)), ("B", str(i % 5))) for i in range(50)])
    first, again, other = (sample_sites(bank, sweeps=3, seed=seed) for seed in (1, 1, 2))
    assert (first == again).all()
    assert (first != other).any()


def test_no_trees():
    assert len(sample_sites(treebank([]), sweeps=3, seed=0)) == 0
