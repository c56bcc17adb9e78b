import warnings

import numpy as np
import pandas as pd
import pytest
from statsmodels.stats.multitest import multipletests
from statsmodels.tsa.stattools import adfuller

from implicata.causal import granger_tests
from implicata.causal.paper import families
from implicata.causal.paper.detection import adjust, detected, granger_links, supporting_pairs
from implicata.causal.paper.families import family_tests
from implicata.causal.paper.series import word_series
from implicata.causal.paper.stationarity import adf_tests, with_unit_root


def corpus(**documents):
    """Series and steps of texts given as lists of steps. Words are `lemma[:object]`, states capitalised."""
    steps = [(doc_id, step) for doc_id, text in documents.items() for step in range(len(text))]
    rows = [
        (
            doc_id,
            step,
            "state" if word[0].isupper() else "event",
            *f"{word.lower()}:".split(":")[:2],
            start,
            start + 1,
        )
        for doc_id, step in steps
        for start, word in enumerate(documents[doc_id][step].split(), 10 * step)
    ]
    mentions = pd.DataFrame(rows, columns=["doc_id", "step", "kind", "lemma", "object", "start", "end"])
    return word_series(mentions), pd.DataFrame(steps, columns=["doc_id", "step"])


def text(length, **places):
    return [" ".join(word for word, steps in places.items() if step in steps) for step in range(length)]


def dense(series, steps, number):
    own = series[series["series"] == number]
    return np.bincount(own["step"], minlength=(steps["doc_id"] == own["doc_id"].iloc[0]).sum())


@pytest.fixture(scope="module")
def random_corpus():
    generator = np.random.default_rng(0)
    words = ["cut:onion", "fry:onion", "fry:egg", "stir", "Soft:onion", "Hot", "add:onion"]
    lengths = {"a": 12, "b": 3, "c": 40, "d": 17}
    return corpus(
        **{
            doc_id: [" ".join(generator.choice(words, generator.poisson(1))) for _ in range(length)]
            for doc_id, length in lengths.items()
        }
    )


def test_a_corpus_gives_the_tests_of_each_pair_alone(random_corpus):
    for test in family_tests(*random_corpus).itertuples():
        pair = {
            role: dense(*random_corpus, getattr(test, role)) for role in ("cause_series", "effect_series")
        }
        alone = granger_tests(pd.DataFrame(pair), lags=[test.lag]).iloc[0]
        assert (test.status, test.sign) == (alone["status"], alone["sign"])
        assert test.p == pytest.approx(alone["p"], abs=1e-10, nan_ok=True)


def test_each_family_has_the_papers_pairs_and_the_lags_that_fit(random_corpus):
    tests = family_tests(*random_corpus)
    longest = tests.groupby(["doc_id", "family"])["lag"].max().unstack()
    assert longest["events given object"].to_dict() == {"a": 3, "c": 5, "d": 5}
    assert (longest.drop(columns="events given object") == 1).all(axis=None)
    first = tests[(tests["doc_id"] == "c") & (tests["lag"] == 1)]
    assert first.groupby(["family", "kind", "object"]).size().to_dict() == {
        ("events", "event-event", ""): 4 * 3,
        ("events given object", "event-event", "onion"): 3 * 2,
        ("states given object", "event-state", "onion"): 3,
        ("states given object", "state-event", "onion"): 3,
        ("free states", "event-state", ""): 4,
        ("free states", "state-event", ""): 4,
    }


def test_support_is_the_number_of_supporting_pairs(random_corpus):
    tests = family_tests(*random_corpus).reset_index(names="test")
    pairs = supporting_pairs(tests, random_corpus[0])
    assert np.bincount(pairs["test"], minlength=len(tests)).tolist() == tests["support"].tolist()
    assert (pairs["effect_start"] // 10 - pairs["cause_start"] // 10).between(1, pairs["lag"]).all()


@pytest.mark.parametrize(("ours", "theirs"), [("bonferroni",) * 2, ("holm",) * 2, ("bh", "fdr_bh")])
def test_corrections_are_those_of_statsmodels_over_the_testable_pairs_of_a_family(
    random_corpus, ours, theirs
):
    tests = adjust(family_tests(*random_corpus), correction=ours)
    untestable = tests["status"] == "untestable"
    assert untestable.any()
    assert tests["p_adjusted"][untestable].isna().all()
    for _, family in tests[~untestable & (tests["doc_id"] == "d")].groupby("family"):
        np.testing.assert_allclose(family["p_adjusted"], multipletests(family["p"], method=theirs)[1])


def test_a_planted_relation_gives_a_link_for_each_occurrence():
    series, steps = corpus(doc=text(30, cut=[2, 9, 20], fry=[3, 10, 21], stir=[5, 6, 15, 26]))
    links = granger_links(adjust(family_tests(series, steps)), series)
    assert links[["cause", "effect", "cause_start", "effect_start"]].to_numpy().tolist() == [
        ["cut", "fry", 20, 30],
        ["cut", "fry", 90, 100],
        ["cut", "fry", 200, 210],
    ]


def test_a_word_that_makes_another_less_likely_is_not_its_cause():
    waits = np.flatnonzero(np.random.default_rng(0).random(40) < 0.4)
    stirs = [step for step in range(40) if step - 1 not in waits[1:]]
    tests = adjust(family_tests(*corpus(doc=text(40, wait=waits, stir=stirs))))
    test = tests[tests["cause"] == "wait"]
    assert test["p_adjusted"].item() < 1e-6
    assert test["support"].item() == 1
    assert detected(test).empty


def test_a_document_that_needs_too_many_tests_is_named_and_the_rest_are_tested(monkeypatch):
    series, steps = corpus(
        long=text(30, **{f"w{n}": [n] for n in range(12)}), short=text(9, chop=[1], fry=[2])
    )
    everything = family_tests(series, steps)
    assert families.untested_documents(series, steps) == []
    monkeypatch.setattr(families, "MAX_TESTS", 100)
    tests = family_tests(series, steps)
    assert tests.equals(everything[everything["doc_id"] == "short"].reset_index(drop=True))
    assert len(tests) == 2
    (note,) = families.untested_documents(series, steps)
    assert note.startswith("No Granger tests for 'long': it would need about 144")


@pytest.mark.parametrize(("length", "density"), [(20, 0.5), (45, 0.3), (111, 0.1), (600, 0.02)])
def test_adf_is_that_of_statsmodels(length, density):
    generator = np.random.default_rng(length)
    places = {f"w{i}": np.flatnonzero(generator.random(length) < density) for i in range(12)}
    series, steps = corpus(doc=text(length, **places))
    tested = adf_tests(series, steps).dropna()
    assert len(tested) >= 10
    for row in tested.itertuples():
        with warnings.catch_warnings(action="ignore"):
            statistic, p, *_ = adfuller(dense(series, steps, row.series))
        assert (row.adf, row.p) == pytest.approx((statistic, p), abs=1e-8)


def test_sparse_and_constant_series_get_no_adf_statistic():
    tests = adf_tests(*corpus(a=text(19, cut=[2, 8, 11]), b=text(20, cut=[2, 8], stir=range(20))))
    assert tests["verdict"].tolist() == ["too sparse", "too sparse", "untestable"]
    assert tests["p"].isna().all()


def test_only_series_with_a_unit_root_are_differenced():
    series, steps = corpus(
        a=text(9, cut=[8]), b=text(40, cut=[7], stir=[0, 1, 2, 3, 4, 5, 6, 8, *range(24, 40)])
    )
    assert with_unit_root(series, steps) == [2]
    stir = dense(series, steps, 2)
    expected = granger_tests(
        pd.DataFrame({"cut": dense(series, steps, 1), "stir": np.diff(stir, prepend=stir[0])})
    )
    np.testing.assert_allclose(family_tests(series, steps, differenced=[2])["p"], expected["p"])
