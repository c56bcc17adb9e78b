import networkx as nx
import pytest

import implicata
from implicata.causal.evaluation.scoring import total_scores


@pytest.fixture(scope="module")
def samples():
    return implicata.discover_relations()


def test_on_texts_it_has_not_seen_the_model_beats_linking_each_action_to_the_next(samples):
    assert not any(samples.weights.fitted_on(samples.documents["text"]))
    f1 = {
        method: total_scores(samples.gold.link_counts(samples.links(method), kinds=["event-event"]))["f1"]
        for method in ("combined", "next")
    }
    assert f1["combined"] > f1["next"] + 0.02
    assert total_scores(samples.gold.event_counts(samples.events))["f1"] > 0.95


def test_surer_candidates_are_more_often_right(samples):
    judged = samples.gold.judge(samples.candidates)
    right = judged.groupby((judged["confidence"] * 3).astype(int).clip(upper=2))["right"].mean()
    assert right[0] < 0.15 < right[1] < 0.7 < right[2]


@pytest.mark.parametrize("parameters", [{"confidence": 0.0}, {}, {"method": "flow"}])
def test_the_graph_has_no_cycles_even_through_states(samples, parameters):
    links = samples.replace(**parameters).relations
    graph = nx.DiGraph()
    for link in links.itertuples():
        cause, effect = link.kind.split("-")
        graph.add_edge((link.doc_id, cause, link.cause_start), (link.doc_id, effect, link.effect_start))
    assert len(graph) > 500
    assert nx.is_directed_acyclic_graph(graph)


def test_links_join_the_actions_of_the_events_table_and_each_has_a_reason(samples):
    events = set(samples.events[["doc_id", "lemma", "start", "end"]].itertuples(index=False, name=None))
    links = samples.relations
    for role, kinds in (("cause", "event-"), ("effect", "-event")):
        ends = links[links["kind"].str.contains(kinds)][["doc_id", role, f"{role}_start", f"{role}_end"]]
        assert set(ends.itertuples(index=False, name=None)) <= events
    assert links["reason"].str.contains(" ").all()
    assert not samples.events.duplicated(["doc_id", "step"]).any()


def test_a_score_does_not_depend_on_the_other_documents(samples):
    for row in range(5, 9):
        alone = implicata.discover_relations(samples.documents.iloc[[row]][["doc_id", "text"]])
        assert alone.scored == [samples.scored[row]]


def test_the_users_granger_settings_do_not_reach_the_model(samples):
    other = implicata.discover_relations(alpha=0.9, lag=3, separators="and")
    assert other.candidates.equals(samples.candidates)
