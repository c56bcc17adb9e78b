import numpy as np
import pandas as pd
import pytest

from implicata.causal.evaluation.comparison import bootstrap_scores, precision_recall_curve, reliability
from implicata.causal.evaluation.scoring import Gold, total_scores

COLUMNS = ["kind", "cause", "effect", "cause_start", "cause_end", "effect_start", "effect_end"]


def links(*rows, doc_id="doc", confidence=1.0):
    return pd.DataFrame(rows, columns=COLUMNS).assign(doc_id=doc_id, confidence=confidence)


CUT_FRY = ("event-event", "cut", "fry", 0, 3, 12, 18)
FRY_CUT = ("event-event", "fry", "cut", 12, 18, 19, 22)
CUT_FRY_AGAIN = ("event-event", "cut", "fry", 19, 22, 12, 18)


@pytest.fixture
def tokens(frozen):
    return frozen("Cut/VB/0/root up/RP/1/compound:prt eggs/NNS/1/obj frying/VBG/1/advcl/fry cut/VB/1/conj")


@pytest.fixture
def gold(tokens):
    events = pd.DataFrame({"doc_id": "doc", "start": [0, 12, 19], "end": [6, 18, 22]})
    return Gold(events, links(("event-event", "Cut up", "frying", 0, 6, 12, 18), FRY_CUT), tokens)


def counts(table):
    return table.loc["doc"].tolist()


def test_a_word_stands_for_the_labelled_span_that_it_starts_in(gold):
    particle = ("event-event", "up", "fry", 4, 6, 12, 18)
    assert counts(gold.link_counts(links(CUT_FRY, particle, CUT_FRY_AGAIN))) == [1, 2, 2]
    found = pd.DataFrame({"doc_id": "doc", "start": [0, 4, 7], "end": [3, 6, 11]})
    assert counts(gold.event_counts(found)) == [1, 2, 3]


def test_word_pairs_ignore_place_and_inflection(gold):
    assert counts(gold.link_counts(links(CUT_FRY_AGAIN))) == [0, 1, 2]
    assert counts(gold.link_counts(links(CUT_FRY_AGAIN, CUT_FRY), words=True)) == [1, 1, 2]


def test_labels_without_offsets_are_scored_as_word_pairs(tokens):
    labels = pd.DataFrame({"doc_id": ["doc"], "kind": "event-event", "cause": "Cut up", "effect": "frying"})
    gold = Gold(None, labels, tokens)
    assert not gold.has_offsets
    assert counts(gold.link_counts(links(CUT_FRY, CUT_FRY_AGAIN, FRY_CUT))) == [1, 2, 1]


@pytest.mark.parametrize(("cause", "effect"), [("cutting", "fried"), ("Cuts", "fries"), ("cut", "fry")])
def test_word_pairs_may_be_inflected_otherwise_than_in_the_text(tokens, cause, effect):
    labels = pd.DataFrame({"doc_id": ["doc"], "kind": "event-event", "cause": cause, "effect": effect})
    assert counts(Gold(None, labels, tokens).link_counts(links(CUT_FRY, FRY_CUT))) == [1, 2, 1]


def test_unlabelled_documents_and_kinds_cost_nothing(gold):
    found = pd.concat([links(CUT_FRY, ("event-state", *CUT_FRY[1:])), links(CUT_FRY, doc_id="other")])
    assert total_scores(gold.link_counts(found)) == pytest.approx(
        {"right": 1, "predicted": 1, "gold": 2, "precision": 1, "recall": 0.5, "f1": 2 / 3}
    )


def test_in_a_partly_labelled_text_only_decisions_count(tokens):
    events = pd.DataFrame({"doc_id": ["doc"], "start": 0, "end": 3, "complete": "0"})
    accepted, found = links(CUT_FRY).assign(complete="0"), links(CUT_FRY, FRY_CUT, CUT_FRY_AGAIN)
    actions = pd.DataFrame({"doc_id": "doc", "start": [0, 12, 19], "end": [3, 18, 22]})
    for rejected, of_links, of_actions in (
        (None, [1, 1, 1], [1, 1, 1]),
        (links(FRY_CUT), [1, 2, 1], [1, 1, 1]),
        (links(("event", "cut", "cut", 19, 22, 19, 22)), [1, 3, 1], [1, 2, 1]),
    ):
        gold = Gold(events, accepted, tokens, rejected)
        assert (counts(gold.link_counts(found)), counts(gold.event_counts(actions))) == (of_links, of_actions)
        assert gold.partly_labelled == ["doc"]


@pytest.mark.parametrize(("dense", "partly"), [(2, ["sparse"]), (19, [])])
def test_an_unmarked_text_with_few_links_is_complete_only_in_a_corpus(tokens, dense, partly):
    names = [*map(str, range(dense)), "sparse"]
    events = pd.DataFrame([(name, at, at + 3) for name in names for at in (0, 12, 19)])
    relations = [links(CUT_FRY, doc_id="sparse"), *(links(CUT_FRY, FRY_CUT, doc_id=n) for n in names[:-1])]
    gold = Gold(events.set_axis(["doc_id", "start", "end"], axis=1), pd.concat(relations), tokens)
    assert gold.partly_labelled == partly


def test_curve_and_reliability(gold):
    found = links(CUT_FRY, CUT_FRY_AGAIN, FRY_CUT, confidence=[1.0, 0.92, 0.3])
    curve = precision_recall_curve(gold, found)
    np.testing.assert_allclose(curve[["precision", "recall"]], [[1, 0.5], [0.5, 0.5], [2 / 3, 1]])
    np.testing.assert_allclose(reliability(gold, found), [[1, 0.3, 1], [2, 0.96, 0.5]])


def test_the_bootstrap_interval_has_the_width_that_theory_gives_and_pairs_its_resamples():
    halves = pd.DataFrame({"right": [0, 1] * 200, "predicted": 1, "gold": 1})
    scores = bootstrap_scores({"first": halves, "same": halves}).iloc[1]
    assert scores[["f1_low", "f1", "f1_high"]].tolist() == pytest.approx([0.451, 0.5, 0.549], abs=0.006)
    assert scores[["gain_low", "gain", "gain_high"]].tolist() == [0, 0, 0]
    assert bootstrap_scores({"one text": halves[:1]})["f1_low"].isna().all()
