from itertools import combinations

import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

import implicata
from implicata.causal.graphs.layout import BOTTOM, Layout

PAIRS = st.lists(st.tuples(st.integers(1, 12), st.integers(1, 12)), max_size=25)


def laid_out(text):
    texts = pd.DataFrame({"doc_id": ["a"], "text": [text]})
    layout = Layout(implicata.discover_relations(texts, method="next").graphs["a"])
    return layout, [(layout.number(at), text[row.start : row.end]) for at, row in enumerate(layout.rows)]


@given(PAIRS)
def test_every_link_is_drawn_and_no_two_causes_share_a_stretch_of_lane(linked, pairs):
    arcs = Layout(linked(12, pairs)).arcs
    assert {arc[:2] for arc in arcs} == {(a - 1, b - 1) for a, b in pairs if a != b}
    for one, other in combinations([arc for arc in arcs if arc.lane], 2):
        if one.lane == other.lane and one.cause != other.cause:
            assert max(one[:2]) < min(other[:2]) or max(other[:2]) < min(one[:2])


@given(PAIRS)
def test_a_line_that_leaves_a_row_enters_the_next_and_each_effect_has_an_arrow(linked, pairs):
    strokes = Layout(linked(12, pairs)).strokes(range(12))[1]
    for row in range(11):
        below, above = (
            {x for stroke in strokes[at] for x, y in stroke.points if y == edge}
            for at, edge in ((row, BOTTOM), (row + 1, 0))
        )
        assert below == above
    tipped = {row + 1 for row in strokes if any(stroke.is_arrow for stroke in strokes[row])}
    assert tipped == {effect for cause, effect in pairs if cause != effect}


def test_a_state_is_drawn_as_an_arc_only_where_no_other_path_implies_it(linked):
    layout = Layout(linked(4, [(1, 2), (2, 3), (1, "off"), ("off", 2), ("off", 3), ("off", 4)]))
    assert [arc[:3] for arc in layout.arcs] == [(0, 1, "need"), (0, 3, "state"), (1, 2, "need")]
    assert layout.name(layout.graph.states[0]) == "off (1)"


def test_a_sentence_is_whole_on_its_row_under_its_authors_number():
    text = "4. Spread in a greased, floured tin. Bake it.\n5. Do not let it burn.\n6. Cool and serve it."
    layout, rows = laid_out(text)
    assert rows == [
        ("4", "Spread in a greased, floured tin."),
        ("", "Bake it."),
        ("5", "Do not let it burn."),
        ("6", "Cool and serve it."),
    ]
    everything = (2 << len(layout.graph.actions)) - 2
    assert (layout.all_of(everything), layout.all_of(everything - 2), layout.some_of(2)) == ("4–6", "6", "4")


def test_no_two_steps_have_one_name():
    text = "Wash your hands.\n\n# Dough\n\n1. Mix it.\n2. Knead it.\n\n# Sauce\n\n1. Boil it.\n2. Stir it."
    assert [number for number, _ in laid_out(text)[1] if number] == ["(1)", "A·1", "A·2", "B·1", "B·2"]
    assert [number for number, _ in laid_out("Mix it. It is soft. Bake it.")[1]] == ["1", "", "2"]
