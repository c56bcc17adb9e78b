from itertools import combinations

import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

import implicata
from implicata.causal.graphs import layout


@given(st.lists(st.tuples(st.integers(1, 12), st.integers(1, 12)), max_size=25))
def test_every_link_is_drawn_and_no_two_causes_share_a_stretch_of_lane(linked, pairs):
    arcs = layout.arcs(linked(12, pairs))
    assert {arc[:2] for arc in arcs} == {(cause, effect) for cause, effect in pairs if cause != effect}
    for one, other in combinations([arc for arc in arcs if arc.lane], 2):
        if one.lane == other.lane and one.cause != other.cause:
            assert max(one[:2]) < min(other[:2]) or max(other[:2]) < min(one[:2])


def test_a_state_is_drawn_as_an_arc_only_where_no_other_path_implies_it(linked):
    graph = linked(4, [(1, 2), (2, 3), (1, "off"), ("off", 2), ("off", 3), ("off", 4)])
    assert [(arc.cause, arc.effect, arc.link.kind) for arc in layout.arcs(graph)] == [
        (1, 2, "event-event"),
        (1, 4, "state-event"),
        (2, 3, "event-event"),
    ]
    assert list(layout.state_names(graph).values()) == ["off (1)"]


def test_rows_share_a_sentence_out_at_its_clauses():
    text = "1. Chop the onions, gently fry them and then add the rice.\n2. Do not let it burn.\n3. Serve it."
    graph = implicata.discover_relations(
        pd.DataFrame({"doc_id": ["a"], "text": [text]}), method="next"
    ).graphs["a"]
    rows = layout.rows(graph)
    words = [text[row.start : row.end].strip() for row in rows]
    assert words == ["Chop the onions,", "gently fry them", "and then add the rice.", "Serve it."]
    assert layout.text_between(graph, rows[2].end, rows[3].start) == "Do not let it burn."
