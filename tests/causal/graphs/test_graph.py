import networkx as nx
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from implicata.base.errors import InputError
from implicata.causal.graphs.graph import needs_table, ranges, step_graphs
from implicata.causal.relations import RELATION_COLUMNS

PAIRS = st.lists(st.tuples(st.integers(1, 9), st.integers(1, 9)), max_size=20)


def test_an_action_needs_all_that_leads_to_it(linked):
    graph = linked(5, [(1, 2), (3, 4), (2, 5), (4, 5)])
    assert graph.needs(5) == [1, 2, 3, 4]
    assert graph.needs(4) == [3]
    assert graph.no_dependency(4) == [1, 2]
    assert graph.no_dependency(5) == []


def test_a_state_passes_a_dependency_on(linked):
    graph = linked(3, [(1, "off"), ("off", 3), ("hot", 2)])
    assert [graph.needs(number) for number in (1, 2, 3)] == [[], [], [1]]


@given(PAIRS)
def test_needs_are_the_ancestors_also_round_cycles(linked, pairs):
    graph, oracle = linked(9, pairs), nx.DiGraph(pairs)
    oracle.add_nodes_from(range(1, 10))
    for number in oracle:
        before, after = nx.ancestors(oracle, number), nx.descendants(oracle, number)
        assert graph.needs(number) == sorted(before)
        assert graph.no_dependency(number) == sorted(set(oracle) - before - after - {number})


@pytest.mark.parametrize("number", [0, 3, -1])
def test_an_action_that_is_not_there_is_refused(linked, number):
    with pytest.raises(InputError, match="has no action"):
        linked(2, []).needs(number)


def test_ranges():
    bits = sum(1 << number for number in (1, 2, 3, 5, 8, 9))
    assert ranges(bits) == "1–3, 5, 8–9"
    assert ranges(bits, most=2) == "…, 5, 8–9"
    assert ranges(0) == ""


def test_the_table_of_needs(linked):
    table = needs_table({"doc": linked(4, [(1, 2), (2, 4)])})
    assert table[["needs", "needs_in_all", "no_dependency_found"]].to_numpy().tolist() == [
        ["", "", "3"],
        ["1", "1", "3"],
        ["", "", "1–2, 4"],
        ["2", "1–2", "3"],
    ]


def test_ends_that_are_not_events_become_nodes_and_pages_are_known(frozen):
    tokens = frozen("Unplug/VB/0/root it/PRP/1/obj", "It/PRP/2/nsubj dries/VBZ/0/root/dry unlit/JJ/2/xcomp")
    documents = pd.DataFrame({"doc_id": ["doc", "empty"], "text": ["Unplug it It dries unlit", ""]})
    events = pd.DataFrame(
        {"doc_id": ["doc"], "start": [0], "end": [6], "lemma": ["unplug"], "object": [None]}
    )
    rows = [
        ("doc", "event-event", "granger", "unplug", "dry", 0, 6, 13, 18, 1.0, "", "order", ""),
        ("doc", "event-state", "flow", "unplug", "unplugged", 0, 6, 0, 6, 1.0, "", "state", "lamp"),
        ("doc", "event-state", "patterns", "dry", "unlight", 13, 18, 19, 24, 1.0, "", "stated", ""),
    ]
    pages = pd.DataFrame({"doc_id": "doc", "page": [1, 4], "start": [0, 10]})
    graphs = step_graphs(documents, tokens, events, pd.DataFrame(rows, columns=RELATION_COLUMNS), pages)
    graph = graphs["doc"]
    assert [(action.label, graph.page_of(action)) for action in graph.actions] == [("unplug", 1), ("dry", 4)]
    assert [state.label for state in graph.states] == ["lamp unplugged", "unlit"]
    assert graphs["empty"].actions == []
