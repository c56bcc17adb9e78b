"""The Granger F-test for many pairs of series at once.

A regression needs only the inner products of its columns. One matrix product gives those of all
series at all lags, and Gaussian elimination on them fits every pair's two regressions together.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import fdtrc

STATUSES = ("ok", "perfect_fit", "untestable")
OK, PERFECT_FIT, UNTESTABLE = range(3)
NEGLIGIBLE = 1e-11  # share of a column's sum of squares that is only rounding error
BATCH = 2**17  # inner products per batch, so that the elimination stays in the processor's cache

Matrix = np.ndarray | sparse.csc_array


class Fits(NamedTuple):
    """The two regressions of each pair: on the effect's own lags, and on the cause's lags too."""

    restricted: np.ndarray  # sum of squared residuals without the cause; 0 if there is nothing to explain
    full: np.ndarray  # the same with the cause; 0 for a perfect fit
    rank: np.ndarray  # of the full regression, intercept included
    slope: np.ndarray  # sum of the coefficients of the cause's lags
    weakest: np.ndarray  # least share of any column that the columns before it left unexplained


def fits_lag(steps: np.ndarray | int, lag: int) -> np.ndarray | bool:
    """Does a series of this length leave the regression a degree of freedom?"""
    return steps > 3 * lag + 1


def fit_pairs(lagged: Matrix, causes: np.ndarray, effects: np.ndarray, rows: np.ndarray, lag: int) -> Fits:
    """Regress each effect on its own lags and on those of its cause.

    Column `d * k + i` of `lagged` is series i of k, delayed by d steps, for d from 0 to `lag`.
    `rows[i]` is the number of observations of series i; in any other rows it must be zero.
    """
    count = len(rows)
    gram = lagged.T @ lagged
    if sparse.issparse(gram):
        gram.sort_indices()
    columns = np.arange(lagged.shape[1]).reshape(lag + 1, count)[::-1]  # the undelayed series last
    sums = np.asarray(lagged.sum(axis=0))[columns]
    own = entries(gram, columns[:, None], columns[None])
    squares = np.einsum("iik->ik", own).copy()
    # Centring stands for the intercept. Scaled by `rows`, it is exact for counts.
    own = own * rows - sums[:, None] * sums[None]
    squares *= rows
    varies = np.einsum("iik->ik", own) > NEGLIGIBLE * squares

    batches = []
    size = max(BATCH // (2 * lag + 1) ** 2, 2048)
    for first in range(0, max(len(causes), 1), size):
        x, y = causes[first : first + size], effects[first : first + size]
        cross = entries(gram, columns[:, None, y], columns[None, :lag, x])
        cross = cross * rows[y] - sums[:, None, y] * sums[None, :lag, x]
        products = _arrange(own[:, :, y], own[:lag, :lag, x], cross)
        fits = _fit(products, np.concatenate([squares[:lag, y], squares[:lag, x], squares[lag:, y]]))
        fits.restricted[~(varies[:, y].all(axis=0) & varies[:lag, x].all(axis=0))] = 0
        batches.append(fits)
    return Fits(*map(np.concatenate, zip(*batches, strict=True)))


def f_tests(fits: Fits, rows: np.ndarray | int, lag: int) -> dict[str, np.ndarray]:
    """The status, sign, F and p of each pair, with statsmodels' degrees of freedom."""
    status = np.where(fits.restricted == 0, UNTESTABLE, np.where(fits.full == 0, PERFECT_FIT, OK))
    freedom = rows - fits.rank
    with np.errstate(divide="ignore", invalid="ignore"):
        f = np.maximum(fits.restricted - fits.full, 0) / fits.full * freedom / lag
    f[status == UNTESTABLE] = np.nan
    sign = np.sign(fits.slope) * ((np.abs(fits.slope) > NEGLIGIBLE) & (status != UNTESTABLE))
    return {
        "status": status.astype(np.int8),
        "sign": sign.astype(np.int8),
        "f": f,
        "p": fdtrc(lag, freedom, f),
    }


def entries(gram: Matrix, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """The elements of a dense or sparse matrix at these rows and columns."""
    if isinstance(gram, np.ndarray):
        return gram.take(rows * len(gram) + columns)
    rows, columns = np.broadcast_arrays(rows, columns)
    return gram[rows.ravel(), columns.ravel()].reshape(rows.shape) if rows.size else np.zeros(rows.shape)


def _arrange(effect: np.ndarray, cause: np.ndarray, cross: np.ndarray) -> np.ndarray:
    """The upper triangle of each pair's inner products: the effect's lags, the cause's lags, the effect."""
    lag = len(cause)
    products = np.empty((2 * lag + 1, 2 * lag + 1, cross.shape[-1]))
    products[:lag, :lag] = effect[:lag, :lag]
    products[:lag, lag:-1] = cross[:lag]
    products[:lag, -1] = effect[:lag, lag]
    products[lag:-1, lag:-1] = cause
    products[lag:-1, -1] = cross[lag]
    products[-1, -1] = effect[lag, lag]
    return products


def eliminate(products: np.ndarray, floors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Regress the last column on more and more of the others, in place, from their inner products.

    `products` is indexed by column, column and regression; only its upper triangle is read. Returns
    the sums of squared residuals after 0, 1, ... regressors, and each regressor's inverse pivot. That
    is 0 for one that merely repeats earlier ones: no more than its `floors` was left of it.
    """
    last = len(products) - 1
    residuals, inverses = np.empty_like(floors), np.zeros_like(floors[:last])
    residuals[0] = products[last, last]
    for k in range(last):
        np.divide(1, products[k, k], out=inverses[k], where=products[k, k] > floors[k])
        for i in range(k + 1, last + 1):
            products[i, i:] -= products[k, i] * inverses[k] * products[k, i:]
        residuals[k + 1] = products[last, last]
    return np.where(residuals > floors[last], residuals, 0), inverses


def _fit(products: np.ndarray, squares: np.ndarray) -> Fits:
    residuals, inverses = eliminate(products, NEGLIGIBLE * squares)
    last = len(inverses)
    lag = last // 2
    slopes = np.zeros_like(inverses)
    for k in reversed(range(lag, last)):
        known = (products[k, k + 1 : last] * slopes[k + 1 :]).sum(axis=0)
        slopes[k] = (products[k, last] - known) * inverses[k]
    return Fits(
        restricted=residuals[lag],
        full=residuals[last],
        rank=1 + np.count_nonzero(inverses, axis=0),
        slope=slopes.sum(axis=0),
        weakest=(np.einsum("iik->ik", products) / np.maximum(squares, np.finfo(float).tiny)).min(axis=0),
    )
