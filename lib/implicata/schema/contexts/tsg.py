"""Induce a tree substitution grammar by Gibbs sampling (Cohn, Blunsom and Goldwater).

Every node of a treebank is either a substitution site or not, and the sites cut the trees into
elementary trees. Those with the same root label come from one Dirichlet process, whose base
distribution grows a tree by the treebank's own rules and stops at each node with a fixed probability.
So a large elementary tree is dear the first time and cheap once it is common.
"""

from typing import NamedTuple

import numpy as np
from numba import njit, types
from numba.typed import Dict
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]


class Treebank(NamedTuple):
    """Binary trees as arrays with one entry a node; -1 stands for no node."""

    label: Ints
    rule: Ints  # equal for nodes with the same label and the same child labels, or the same word
    left: Ints
    right: Ints
    parent: Ints


def sample_sites(
    trees: Treebank, *, sweeps: int, seed: int, concentration: float = 100.0, stop: float = 0.5
) -> Flags:
    """Say which nodes root an elementary tree after `sweeps` sweeps from a random start."""
    generator = np.random.default_rng(seed)
    site = (generator.random(len(trees.label)) < stop) | (trees.parent < 0)
    if len(site):
        rule_share = np.bincount(trees.rule)[trees.rule] / np.bincount(trees.label)[trees.label]
        _sweep(trees, _bottom_up(trees), rule_share, site, sweeps, concentration, stop, generator)
    return site


def _bottom_up(trees: Treebank) -> Ints:
    """Order the nodes tree by tree, each child before its parent."""
    top = np.arange(len(trees.parent))
    depth = np.zeros_like(top)
    climbing = np.flatnonzero(trees.parent >= 0)
    while len(climbing):
        top[climbing] = trees.parent[top[climbing]]
        depth[climbing] += 1
        climbing = climbing[trees.parent[top[climbing]] >= 0]
    return np.lexsort((-depth, top))


@njit(cache=True, inline="always")
def _mix(key: int, part: int) -> int:
    mixed = (key ^ part) * 0x2545F4914F6CDD1D
    return mixed ^ (mixed >> 29)


@njit(cache=True)
def _sweep(
    trees: Treebank,
    order: Ints,
    rule_share: Floats,
    site: Flags,
    sweeps: int,
    concentration: float,
    stop: float,
    generator: np.random.Generator,
) -> None:
    label, rule, left, right, parent = trees
    # For the part of an elementary tree below each node: a 64-bit hash and its base probability.
    key = np.zeros(len(label), np.int64)
    base = np.zeros(len(label))
    uses = Dict.empty(types.int64, types.int64)
    label_uses = np.zeros(label.max() + 1, np.int64)

    def describe(node: int) -> None:
        hashed, probability = _mix(0x1234567, rule[node]), rule_share[node]
        for child in (left[node], right[node]):
            if child >= 0:
                hashed = _mix(hashed, 1 if site[child] else key[child])
                probability *= stop if site[child] else (1 - stop) * base[child]
        key[node], base[node] = hashed, probability

    def describe_above(node: int) -> int:
        node = parent[node]
        describe(node)
        while not site[node]:
            node = parent[node]
            describe(node)
        return node

    def count(node: int, change: int) -> None:
        total = uses.get(key[node], 0) + change
        if total:
            uses[key[node]] = total
        else:
            del uses[key[node]]
        label_uses[label[node]] += change

    def predictive(node: int, same_tree: bool, same_label: bool) -> float:
        weight = uses.get(key[node], 0) + same_tree + concentration * base[node]
        return weight / (label_uses[label[node]] + same_label + concentration)

    for node in order:
        describe(node)
        if site[node]:
            count(node, 1)
    for _ in range(sweeps):
        for node in order:
            if parent[node] < 0:
                continue
            root = parent[node]
            while not site[root]:
                root = parent[root]
            count(root, -1)
            if site[node]:
                count(node, -1)
            site[node] = False
            describe_above(node)
            whole = predictive(root, False, False)
            site[node] = True
            describe_above(node)
            # The lower tree is drawn after the upper one, which may have the same label or be the same.
            lower = predictive(node, key[node] == key[root], label[node] == label[root])
            cut = predictive(root, False, False) * lower
            if generator.random() * (whole + cut) < whole:
                site[node] = False
                describe_above(node)
            else:
                count(node, 1)
            count(root, 1)
