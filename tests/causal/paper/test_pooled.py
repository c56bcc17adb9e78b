from itertools import permutations

import numpy as np
import pandas as pd
import pytest

from implicata.causal.paper.pooled import pooled_tests, shuffle_steps


def corpus(texts):
    steps = [(f"{number:03}", step) for number, text in enumerate(texts) for step in range(len(text))]
    rows = [(doc_id, step, word) for doc_id, step in steps for word in texts[int(doc_id)][step].split()]
    mentions = pd.DataFrame(rows, columns=["doc_id", "step", "lemma"]).assign(kind="event")
    return mentions, pd.DataFrame(steps, columns=["doc_id", "step"])


@pytest.fixture(scope="module")
def planted():
    generator = np.random.default_rng(0)
    texts = [[f"w{word}" for word in generator.zipf(1.5, 12) % 25] for _ in range(60)]
    for text in texts[:20]:
        at = generator.integers(9)
        text[at], text[at + 2] = "bake", "cool"
    return corpus(texts)


def test_the_planted_pair_is_found_at_its_lag_and_nothing_else(planted):
    tests = pooled_tests(*planted, shuffles=99)
    found = tests[tests["p_adjusted"] <= 0.05]
    assert found[["cause", "effect", "lag", "support"]].to_numpy().tolist() == [["bake", "cool", 2, 20]]


def test_shuffled_texts_seldom_give_any_pair(planted):
    mentions, steps = planted
    generator = np.random.default_rng(1)
    copies = (shuffle_steps(mentions, steps, generator) for _ in range(100))
    alarms = sum(
        pooled_tests(copy, steps, shuffles=19, seed=n)["p_adjusted"].min() <= 0.05
        for n, copy in enumerate(copies)
    )
    assert 1 <= alarms <= 9


def test_no_lag_crosses_from_one_document_into_the_next():
    tests = pooled_tests(*corpus([["wash", "serve"]] * 10), shuffles=19)
    assert tests[["cause", "effect", "support"]].to_numpy().tolist() == [["wash", "serve", 10]]


def test_expected_support_is_the_mean_over_all_orders():
    text = ["cut", "", "fry", "cut fry", ""]
    test = pooled_tests(*corpus([text] * 3), lag=2, shuffles=19).set_index("cause").loc["cut"]
    supports = [
        sum(
            "cut" in order[i] and "fry" in later
            for i in range(5)
            for later in order[i + 1 : i + 1 + test["lag"]]
        )
        for order in permutations(text)
    ]
    assert test["expected"] == pytest.approx(3 * np.mean(supports))


def test_the_seed_fixes_the_result(planted):
    first, again, other = (pooled_tests(*planted, shuffles=49, seed=seed) for seed in (0, 0, 1))
    assert first.equals(again)
    assert not first.equals(other)
