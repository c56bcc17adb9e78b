"""Granger tests between all columns of a table of time series."""

from collections.abc import Iterable
from numbers import Integral

import numpy as np
import pandas as pd

from implicata.base.errors import InputError
from implicata.causal.paper.ftest import STATUSES, UNTESTABLE, Fits, f_tests, fit_pairs, fits_lag

LARGEST_COUNT = 20  # the inner products of whole numbers this small lose nothing that matters
ILL_CONDITIONED = 1e-5
SVD_ROWS = 100_000  # per batch, which bounds memory
EPSILON = np.finfo(float).eps


def granger_tests(series: pd.DataFrame, lags: Iterable[int] | int = (1,)) -> pd.DataFrame:
    """Test whether each column helps to forecast each other one: cause, effect, lag, status, sign, f, p.

    `series` has one row a step. As in statsmodels, a single number L stands for the lags 1 to L, and
    `p` is that of its `ssr_ftest`. Where statsmodels gives no answer, `status` says why:

    - `perfect_fit`: the cause explains all that the effect's own past does not; f = inf and p = 0.
    - `untestable`: a lagged column is constant, the effect's own past leaves nothing to explain, or
      the series are too short for the lag; f and p are missing.

    `sign` is that of the cause's summed coefficients, which the F-test itself ignores.
    """
    values, lags = _values(series), _lags(lags)
    causes, effects = np.nonzero(~np.eye(values.shape[1], dtype=bool))
    results = [_test_lag(values, causes, effects, lag) for lag in lags]
    columns = {name: np.concatenate([result[name] for result in results]) for name in results[0]}
    names = series.columns.to_flat_index()
    return pd.DataFrame(
        {
            "cause": names.take(np.tile(causes, len(lags))),
            "effect": names.take(np.tile(effects, len(lags))),
            "lag": np.repeat(lags, len(causes)),
            **columns,
            "status": pd.array(STATUSES, dtype="str").take(columns["status"]),
        },
        copy=False,
    )


def _values(series: pd.DataFrame) -> np.ndarray:
    try:
        values = series.to_numpy(dtype=float)
    except (TypeError, ValueError) as error:
        raise InputError(f"Every series must be numeric: drop the other columns ({error}).") from None
    if not np.isfinite(values).all():
        name = series.columns[~np.isfinite(values).all(axis=0)][0]
        raise InputError(f"The series {name!r} has missing or infinite values: fill or drop them.")
    return values


def _lags(lags: Iterable[int] | int) -> list[int]:
    chosen = list(dict.fromkeys(lags if isinstance(lags, Iterable) else range(1, lags + 1)))
    if not chosen or not all(isinstance(lag, Integral) and lag >= 1 for lag in chosen):
        raise InputError(f"lags must be whole numbers from 1 up, such as [1, 2], not {lags!r}.")
    return chosen


def _test_lag(values: np.ndarray, causes: np.ndarray, effects: np.ndarray, lag: int) -> dict[str, np.ndarray]:
    steps, count = values.shape
    if not fits_lag(steps, lag):
        missing = np.full(len(causes), np.nan)
        status, sign = np.full(len(causes), UNTESTABLE), np.zeros(len(causes), dtype=np.int8)
        return {"status": status, "sign": sign, "f": missing, "p": missing}
    are_counts = np.abs(values).max(initial=0) <= LARGEST_COUNT and (values == values.round()).all()
    if are_counts and steps * LARGEST_COUNT**2 < 2**24:
        values = values.astype(np.float32)  # still exact, and twice as fast
    elif not are_counts:
        # The test is blind to level and scale, but rounding is not.
        values = values - values.mean(axis=0)
        values = values / np.maximum(np.abs(values).max(axis=0), np.finfo(float).tiny)
    lagged = np.hstack([values[lag - delay : steps - delay] for delay in range(lag + 1)])
    fits = fit_pairs(lagged, causes, effects, np.full(count, steps - lag), lag)
    if not are_counts:
        doubtful = np.flatnonzero(fits.weakest < ILL_CONDITIONED)
        windows = lagged.reshape(steps - lag, lag + 1, count).transpose(2, 0, 1)
        size = max(SVD_ROWS // steps, 1)
        for first in range(0, len(doubtful), size):
            pairs = doubtful[first : first + size]
            refitted = _fit_by_svd(windows[causes[pairs]], windows[effects[pairs]])
            for column, better in zip(fits, refitted, strict=True):
                column[pairs] = better
    return f_tests(fits, steps - lag, lag)


def _fit_by_svd(cause: np.ndarray, effect: np.ndarray) -> Fits:
    """Fit nearly collinear pairs, whose inner products have lost too many digits, from the data.

    Both arguments are indexed by pair, step and delay.
    """
    target = effect[:, :, :1]
    design = np.concatenate([np.ones_like(target), effect[:, :, 1:], cause[:, :, 1:]], axis=2)
    floor = EPSILON * target.var(axis=(1, 2)) * target.shape[1]

    def regress(columns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        coefficients = np.linalg.pinv(columns, rtol=EPSILON * columns.shape[1]) @ target
        squares = np.square(target - columns @ coefficients).sum(axis=(1, 2))
        return np.where(squares > floor, squares, 0), coefficients

    restricted, _ = regress(design[:, :, : effect.shape[2]])
    full, coefficients = regress(design)
    varies = np.ptp(effect, axis=1).all(axis=1) & np.ptp(cause[:, :, 1:], axis=1).all(axis=1)
    slope = coefficients[:, effect.shape[2] :].sum(axis=(1, 2))
    return Fits(restricted * varies, full, np.linalg.matrix_rank(design), slope, np.ones(len(full)))
