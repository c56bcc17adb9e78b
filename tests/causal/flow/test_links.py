import networkx as nx
from hypothesis import given
from hypothesis import strategies as st

from implicata.causal.flow.links import Precedence


@given(st.lists(st.tuples(st.integers(0, 12), st.integers(0, 12)), max_size=40))
def test_a_link_is_refused_exactly_when_it_repeats_one_or_closes_a_cycle(links):
    graph, oracle = Precedence(), nx.empty_graph(13, nx.DiGraph)
    for cause, effect in links:
        allowed = not oracle.has_edge(cause, effect) and not nx.has_path(oracle, effect, cause)
        assert graph.add(cause, effect) == allowed
        if allowed:
            oracle.add_edge(cause, effect)
