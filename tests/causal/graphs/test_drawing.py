from itertools import combinations

import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg

from implicata.base.errors import InputError
from implicata.causal.graphs.drawing import draw_graph


def written(figure):
    return [text.get_text() for text in figure.axes[0].texts]


@pytest.mark.parametrize("size", [5, 111])
def test_no_label_overlaps_another_or_leaves_the_figure(linked, size):
    pairs = [(n, min(n + n % 7 + 1, size)) for n in range(1, size)] + [(1, "off"), ("off", size), (4, 2)]
    figure = draw_graph(linked(size, pairs, word="turn the big round cap anticlockwise and draw out " * 3))
    renderer = FigureCanvasAgg(figure).get_renderer()
    boxes = [text.get_window_extent(renderer) for text in figure.axes[0].texts]
    assert {str(number) for number in range(1, size + 1)} <= set(written(figure))
    assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))
    assert all(figure.bbox.contains(*box.p0) and figure.bbox.contains(*box.p1) for box in boxes)


def test_a_long_text_is_drawn_in_stretches(linked):
    graph = linked(30, [(1, 30), (12, 13)])
    labels = written(draw_graph(graph, first=11, count=5))
    assert "What each step needs: doc, actions 11–15 of 30" in labels
    assert [label for label in labels if label.isdigit()] == ["11", "12", "13", "14", "15"]
    with pytest.raises(InputError, match="has 30"):
        draw_graph(graph, first=31)


def test_a_text_without_actions_says_so(linked):
    assert "No action was found." in written(draw_graph(linked(0, [])))


def test_dollars_are_not_maths(linked, tmp_path):
    draw_graph(linked(1, [], word=r"$5 \to $10")).savefig(tmp_path / "graph.svg")
    assert r"$5 \to $10 it." in (tmp_path / "graph.svg").read_text(encoding="utf-8")
