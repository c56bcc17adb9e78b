"""A conditional logit: each incident chooses one of its options, or the blank."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.optimize import minimize

from implicata.schema.model.sampler import Floats, Integers


class Choices(NamedTuple):
    """One row an option, the blanks among them."""

    features: sparse.csr_array
    group: Integers

    def rows(self, kept: NDArray[np.bool_]) -> Choices:
        return Choices(self.features[np.flatnonzero(kept)], self.group[kept])

    def chances(self, weights: Floats) -> Floats:
        scores = self.features @ weights
        top = np.full(self.group.max(initial=0) + 1, -np.inf)
        np.maximum.at(top, self.group, scores)
        odds = np.exp(np.maximum(scores - top[self.group], -200))
        return np.asarray(odds / np.bincount(self.group, odds)[self.group])

    def fit(
        self, right: NDArray[np.bool_], start: Floats, stiffness: Floats, say: Floats | float = 1.0
    ) -> Floats:
        """The weights that make some `right` option of each group likeliest, held to `start` by a Gaussian.

        `say` weighs each row's group.
        """
        used = np.unique(self.features.indices)
        small = Choices(self.features[:, used], np.unique(self.group, return_inverse=True)[1])
        share, turned = say / np.bincount(small.group)[small.group], small.features.T.tocsr()

        def loss(moved: Floats) -> tuple[float, Floats]:
            chances = small.chances(start[used] + moved)
            hit = np.bincount(small.group, chances * right)[small.group]
            slope = turned @ (say * chances * (1 - right / hit)) + stiffness[used] * moved
            return float(stiffness[used] @ moved**2 / 2 - np.log(hit) @ share), slope

        weights = start.copy()
        weights[used] += minimize(loss, np.zeros(len(used)), jac=True, method="L-BFGS-B", tol=1e-6).x
        return weights
