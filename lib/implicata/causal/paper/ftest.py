"""The Granger F-test for many pairs of series at once.

A regression needs only the inner products of its columns. One matrix product gives those of all
series at all lags, and Gaussian elimination on them fits every pair's two regressions together.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import fdtrc

STATUSES = ("ok", "perfect_fit", "untestable")
OK, PERFECT_FIT, UNTESTABLE = range(3)
FLAT = 1e-11  # a smaller slope is rounding error, and has no sign

type Matrix = np.ndarray | sparse.csc_array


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
    from implicata.causal.paper.elimination import NEGLIGIBLE, fit_granger

    gram = lagged.T @ lagged
    columns = np.arange(lagged.shape[1]).reshape(lag + 1, len(rows))[::-1].T  # the undelayed series last
    rows = rows.astype(float)
    sums = np.ascontiguousarray(lagged.sum(axis=0)[columns], dtype=np.float64)
    own = entries(gram, columns[:, :, None], columns[:, None]) * rows[:, None, None]
    squares = own.diagonal(axis1=1, axis2=2).copy()
    # Centring stands for the intercept. Since all is scaled by `rows`, it is exact for counts.
    own = np.ascontiguousarray(own - sums[:, :, None] * sums[:, None])
    varies = own.diagonal(axis1=1, axis2=2) > NEGLIGIBLE * squares

    delays = np.arange(lag, -1, -1) * len(rows)
    if isinstance(gram, np.ndarray):
        cross, bases, offsets = gram, causes * len(gram) + effects, delays[:, None] + delays[:lag] * len(gram)
    else:
        cross = np.array([entries(gram, effects + i, causes + j) for i in delays for j in delays[:lag]])
        bases, offsets = np.arange(len(causes)), np.arange(len(cross)).reshape(-1, lag) * len(causes)
    # Unsigned positions spare the compiled loops a check for negative ones.
    positions = (numbers.astype(np.uint64) for numbers in (bases, offsets, causes, effects))
    fits = Fits(*fit_granger(own, squares, sums, rows, cross.ravel(), *positions))
    fits.restricted[~(varies.all(axis=1)[effects] & varies[:, :lag].all(axis=1)[causes])] = 0
    return fits


def f_tests(fits: Fits, rows: np.ndarray | int, lag: int) -> dict[str, np.ndarray]:
    """The status, sign, F and p of each pair, with statsmodels' degrees of freedom."""
    status = np.where(fits.restricted == 0, UNTESTABLE, np.where(fits.full == 0, PERFECT_FIT, OK))
    freedom = rows - fits.rank
    with np.errstate(divide="ignore", invalid="ignore"):
        f = np.maximum(fits.restricted - fits.full, 0) / fits.full * freedom / lag
    f[status == UNTESTABLE] = np.nan
    sign = np.sign(fits.slope) * ((np.abs(fits.slope) > FLAT) & (status != UNTESTABLE))
    # Sparse counts give the same F again and again, and its tail costs as much as the regression.
    repeats, distinct = pd.factorize(np.column_stack([f, freedom]).view(complex)[:, 0], use_na_sentinel=False)
    p = fdtrc(lag, distinct.imag, distinct.real)[repeats]
    return {"status": status.astype(np.int8), "sign": sign.astype(np.int8), "f": f, "p": p}


def entries(gram: Matrix, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """The elements of a dense or sparse matrix at these rows and columns."""
    if isinstance(gram, np.ndarray):
        return gram.take(rows * len(gram) + columns)
    gram.sort_indices()  # so that elements are found by bisection
    rows, columns = np.broadcast_arrays(rows, columns)
    return gram[rows.ravel(), columns.ravel()].reshape(rows.shape) if rows.size else np.zeros(rows.shape)
