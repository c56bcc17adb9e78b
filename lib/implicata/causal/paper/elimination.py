"""Many small regressions at once, by Gaussian elimination on the inner products of their columns.

The regressions lie along the last axis of every array, so the compiled loops over them are vectorised.
"""

import numpy as np
from numba import njit

NEGLIGIBLE = 1e-11  # share of a column's sum of squares that is only rounding error
LANES = 64  # regressions that are solved together, few enough to stay in the processor's cache

compiled = njit(cache=True, nogil=True, error_model="numpy")


@compiled
def eliminate(products: np.ndarray, squares: np.ndarray, residuals: np.ndarray, inverses: np.ndarray) -> None:
    """Regress the last column on more and more of the others, overwriting `products`.

    Only the upper triangle of `products` is read. `squares` is each column's sum of squares. Row k of
    `residuals` becomes the sum of squared residuals after k regressors, or 0 for a perfect fit. Row k
    of `inverses` becomes the inverse pivot, or 0 for a regressor that only repeats earlier ones.
    """
    last, lanes = len(products) - 1, products.shape[2]
    factors = np.empty(lanes)
    for k in range(last + 1):
        for n in range(lanes):
            left, pivot = products[last, last, n], products[k, k, n]
            residuals[k, n] = left if left > NEGLIGIBLE * squares[last, n] else 0.0
            inverses[k, n] = 1 / pivot if pivot > NEGLIGIBLE * squares[k, n] else 0.0
        for i in range(k + 1, last + 1):
            for n in range(lanes):
                factors[n] = products[k, i, n] * inverses[k, n]
            for j in range(i, last + 1):
                source, target = products[k, j], products[i, j]
                for n in range(lanes):
                    target[n] -= factors[n] * source[n]


@compiled
def fit_granger(
    own: np.ndarray,
    own_squares: np.ndarray,
    sums: np.ndarray,
    rows: np.ndarray,
    cross: np.ndarray,
    bases: np.ndarray,
    offsets: np.ndarray,
    causes: np.ndarray,
    effects: np.ndarray,
) -> np.ndarray:
    """The fields of `ftest.Fits`, one row each. The columns are the effect's lags, the cause's, the effect.

    `own[s]` holds the centred inner products of series s with itself, `own_squares[s]` and `sums[s]`
    the sums of its columns' squares and values; in each the lags come first and the series itself last.
    `cross[bases[pair] + offsets[i, j]]` is the raw product of the effect's column i and the cause's j.
    """
    lag = offsets.shape[1]
    last = 2 * lag
    fits = np.empty((5, len(causes)))
    products = np.zeros((last + 1, last + 1, LANES))
    squares, residuals = np.zeros((last + 1, LANES)), np.zeros((last + 1, LANES))
    inverses, slopes = np.zeros((last + 1, LANES)), np.zeros(last)
    for first in range(0, len(causes), LANES):
        lanes = min(LANES, len(causes) - first)
        x, y, base = causes[first:], effects[first:], bases[first:]
        for i in range(lag + 1):
            at = i if i < lag else last  # where the effect's column i goes
            for n in range(lanes):
                squares[at, n] = own_squares[y[n], i]
            for j in range(i, lag + 1):
                target = products[at, j if j < lag else last]
                for n in range(lanes):
                    target[n] = own[y[n], i, j]
            for j in range(lag):
                target, offset = products[min(at, lag + j), max(at, lag + j)], offsets[i, j]
                for n in range(lanes):
                    target[n] = rows[y[n]] * cross[base[n] + offset] - sums[y[n], i] * sums[x[n], j]
        for i in range(lag):
            for n in range(lanes):
                squares[lag + i, n] = own_squares[x[n], i]
            for j in range(i, lag):
                target = products[lag + i, lag + j]
                for n in range(lanes):
                    target[n] = own[x[n], i, j]

        eliminate(products, squares, residuals, inverses)

        for n in range(lanes):
            rank, slope, weakest = 1, 0.0, 1.0
            for k in range(last - 1, -1, -1):
                rank += inverses[k, n] > 0
                if k >= lag:  # back-substitution gives the cause's coefficients
                    unexplained = products[k, last, n]
                    for j in range(k + 1, last):
                        unexplained -= products[k, j, n] * slopes[j]
                    slopes[k] = unexplained * inverses[k, n]
                    slope += slopes[k]
            for k in range(last + 1):
                if products[k, k, n] <= weakest * squares[k, n]:
                    weakest = products[k, k, n] / squares[k, n] if squares[k, n] else 0.0
            pair = first + n
            fits[0, pair], fits[1, pair] = residuals[lag, n], residuals[last, n]
            fits[2, pair], fits[3, pair], fits[4, pair] = rank, slope, weakest
    return fits
