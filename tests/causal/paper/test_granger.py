import warnings

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from statsmodels.tools.sm_exceptions import InfeasibleTestError
from statsmodels.tsa.stattools import grangercausalitytests

from implicata.base.errors import InputError
from implicata.causal import granger_tests


def spikes(length, *places):
    return np.bincount(places, minlength=length)


def one_test(cause, effect, lag=1):
    return granger_tests(pd.DataFrame({"cause": cause, "effect": effect}), lags=[lag]).iloc[0]


def assert_agrees_with_statsmodels(cause, effect, lag):
    ours = one_test(cause, effect, lag)
    try:
        with warnings.catch_warnings(action="ignore"):
            results, (_, full, _) = grangercausalitytests(np.column_stack([effect, cause]), [lag])[lag]
    except InfeasibleTestError, ValueError:
        assert ours["status"] != "ok"
        return
    f, p, _, _ = results["ssr_ftest"]
    if abs(f) < 1e-10:
        # At lag 1, p falls like the root of F, so statsmodels' rounding of F = 0 alone moves it by 1e-7.
        assert ours["f"] == pytest.approx(0, abs=1e-10)
    else:
        assert ours["p"] == pytest.approx(p, abs=1e-8)
    if full.model.rank == 2 * lag + 1 and abs(slope := full.params[lag:-1].sum()) > 1e-6:
        assert ours["sign"] == np.sign(slope)


@pytest.mark.parametrize(
    ("mean", "spread"), [(1e4, 1), (1e7, 1), (1e12, 1), (1e12, 1e9), (0, 1e15), (0, 1e-13)]
)
def test_p_is_that_of_the_standardised_series_at_any_level_and_scale(mean, spread):
    series = np.random.default_rng(0).normal(mean, spread, size=(60, 2))
    results, _ = grangercausalitytests((series - mean) / spread, [2])[2]
    assert one_test(series[:, 1], series[:, 0], 2)["p"] == pytest.approx(results["ssr_ftest"][1], abs=1e-8)


@st.composite
def sparse_pairs(draw):
    length = draw(st.integers(4, 60))
    places = st.lists(st.integers(0, length - 1), min_size=1, max_size=8)
    cause, effect = spikes(length, *draw(places)), spikes(length, *draw(places))
    # A delayed copy makes some lags of the cause repeat those of the effect.
    return cause, effect * draw(st.booleans()) + np.roll(cause, draw(st.integers(-2, 3))) * draw(
        st.booleans()
    )


@settings(max_examples=400)
@given(sparse_pairs(), st.integers(1, 5))
def test_p_is_that_of_statsmodels_on_sparse_counts(pair, lag):
    assert_agrees_with_statsmodels(*pair, lag)


@pytest.mark.parametrize("lag", [1, 2, 5])
@pytest.mark.parametrize("shape", ["noise", "walk", "offset", "tiny", "smooth", "near copy", "copy", "trend"])
def test_p_is_that_of_statsmodels_on_real_numbers(shape, lag):
    x, y = np.random.default_rng(lag).normal(size=(2, 80))
    time = np.arange(80)
    pair = {
        "noise": (x, y),
        "walk": (x.cumsum(), y.cumsum()),
        "offset": (x + 1e4, y + 1e4),
        "tiny": (x * 1e-6, y),
        "smooth": (np.sin(time / 9) + x * 1e-5, np.cos(time / 7) + y * 1e-5),
        "near copy": (y + x * 1e-6, y),
        "copy": (np.roll(y, 1), y),
        "trend": (time * 1000 + (x > 0), time * 500 + (y > 0)),
    }[shape]
    assert_agrees_with_statsmodels(*pair, lag)


@pytest.mark.parametrize("scale", [1, 0.3])
def test_one_word_straight_after_another_is_a_perfect_fit(scale):
    test = one_test(spikes(12, 3) * scale, spikes(12, 4) * scale)
    assert (test["status"], test["f"], test["p"], test["sign"]) == ("perfect_fit", np.inf, 0, 1)


@pytest.mark.parametrize("scale", [1, 0.3])
@pytest.mark.parametrize(
    ("cause", "effect", "lag"),
    [
        (spikes(12, 5), spikes(12, 0), 1),
        (spikes(12, 11), spikes(12, 4), 1),
        (spikes(16, 7), spikes(16, 8), 5),
        (spikes(12, 5), np.arange(12) % 2, 1),
        (spikes(1, 0), spikes(1, 0), 1),
    ],
    ids=["effect only at first", "cause only at last", "too short", "effect explains itself", "one step"],
)
def test_untestable_pairs_have_no_p(cause, effect, lag, scale):
    test = one_test(cause * scale, effect * scale, lag)
    assert test["status"] == "untestable"
    assert np.isnan(test["p"])


def test_a_word_that_makes_another_less_likely_keeps_its_p_and_has_a_negative_sign():
    cause = np.random.default_rng(0).integers(0, 2, 40)
    effect = np.roll(1 - cause, 1) + spikes(40, 9)
    test = one_test(cause, effect)
    assert test["sign"] == -1
    assert test["p"] < 1e-6


def test_every_ordered_pair_is_tested_at_every_lag_as_it_would_be_alone():
    series = pd.DataFrame(np.random.default_rng(0).poisson(0.3, (30, 50)))
    tests = granger_tests(series, lags=[1, 5]).set_index(["cause", "effect", "lag"])
    assert len(tests) == tests.index.nunique() == 50 * 49 * 2
    for cause, effect, lag in [(0, 1, 1), (49, 3, 5), (20, 48, 5)]:
        assert tests.loc[(cause, effect, lag), "p"] == one_test(series[cause], series[effect], lag)["p"]


@pytest.mark.parametrize("series", [pd.DataFrame(), pd.DataFrame({"mix": spikes(9, 2)})])
def test_fewer_than_two_series_give_an_empty_table(series):
    tests = granger_tests(series, lags=2)
    assert tests.empty
    assert list(tests) == ["cause", "effect", "lag", "status", "sign", "f", "p"]


@pytest.mark.parametrize(
    ("column", "lags", "message"),
    [([1, None], [1], "'b' has missing"), (["x", "y"], [1], "numeric"), ([1, 2], [0], "lags must")],
)
def test_bad_arguments_are_named(column, lags, message):
    with pytest.raises(InputError, match=message):
        granger_tests(pd.DataFrame({"a": [0, 1], "b": column}), lags=lags)
