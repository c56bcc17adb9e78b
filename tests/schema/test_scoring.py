"""Scores of records and of groupings."""

import pandas as pd
import pytest

from implicata.schema.scoring import is_right, judged_cells, overall, score_grouping, score_records

PAIRING, SCORED = ["d", "e", "f"], ["a", "b", "c", "h"]  # the halves that these ids hash to


@pytest.mark.parametrize(
    ("value", "answers", "right"),
    [
        ("Twelve", "12", True),
        ("1,200", "7|1200", True),
        ("Malmö", "malmo", True),
        ("XT-9", "XT9", True),
        ("250-300", "250", True),
        ("112", "12", False),
        ("3 12 40", "12", False),
        ("a long list of towns with Leeds", "Leeds", False),
        ("anything", "", False),
    ],
)
def test_what_counts_as_right(value, answers, right):
    assert is_right(value, answers) is right


def test_columns_are_paired_on_one_half_and_scored_on_the_other():
    gold = pd.DataFrame(
        {"incident_id": PAIRING + SCORED, "column": "hurt", "answers": "1", "stated": [1] * 6 + [0]}
    )
    found = [(i, "early", "1") for i in PAIRING] + [(i, "late", "1") for i in SCORED]
    found += [("a", "early", "1"), ("b", "early", "2"), ("h", "early", "1")]
    cells = pd.DataFrame(found, columns=["incident_id", "attribute", "value"]).assign(
        rank=1, text="", confidence=0.5
    )
    scores = score_records(cells, gold)
    assert scores.iloc[0, :5].tolist() == ["hurt", "early", 1, 2, 3]
    assert overall(scores) == pytest.approx({"precision": 1 / 2, "recall": 1 / 3, "f1": 2 / 5})
    assert judged_cells(cells, gold, scores)["right"].tolist() == [True, False]
    assert overall(score_records(cells[:0], gold))["f1"] == 0
    assert score_records(cells, gold[gold["incident_id"].isin(SCORED)]).empty, (
        "nothing to pair on is no score"
    )


def test_b_cubed():
    scores = score_grouping(pd.Series(list("aabb")), pd.Series(list("xxxy")))
    assert scores == pytest.approx({"precision": 2 / 3, "recall": 3 / 4, "f1": 12 / 17})
