"""The rows and lines of `layout` as a figure, for a paper or a slide."""

from itertools import accumulate
from textwrap import wrap
from typing import TYPE_CHECKING, Any

from implicata.base.errors import InputError
from implicata.base.style import GREY, figure, shorten
from implicata.causal.graphs.graph import StepGraph
from implicata.causal.graphs.layout import COLOURS, DASHED, DOT, DOT_Y, Layout, Row

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_ACTIONS, MOST_LINES = 150, 12
# Lengths in points, and then in characters.
LINE, HEADER, FOOTER, STEP_X, WORDS_X, NEEDS_X, RIGHT = 12, 44, 30, 10, 48, 430, 700
WORDS_LENGTH, NEEDS_LENGTH = 72, 50
KEYS = {"need": "is needed by", "state": "through a state", "order": "only comes before", "doubt": "a doubt"}


def draw_graph(graph: StepGraph, *, first: int = 1, count: int = MOST_ACTIONS) -> Figure:
    """Draw `count` actions from number `first` on. Links that leave that stretch run off the edge."""
    from matplotlib.collections import LineCollection, PolyCollection

    size, layout = len(graph.actions), Layout(graph)
    if not 1 <= first <= max(size, 1) or count < 1:
        raise InputError(f"Cannot draw {count} actions from number {first}: {graph.doc_id!r} has {size}")
    shown = layout.stretch(first, count) if size else range(0)
    gutter, strokes = layout.strokes(shown)
    texts = [_lines(layout, layout.rows[at]) for at in shown]
    tops = [0, *accumulate(LINE * (1 + max(map(len, each))) for each in texts)]
    body = max(tops[-1], 2 * LINE) + LINE
    made, axes = figure((RIGHT + gutter) / 72, (height := HEADER + body + FOOTER) / 72)
    made.set_layout_engine("none")
    axes.set(position=(0, FOOTER / height, 1, body / height), xlim=(-gutter - DOT, RIGHT), ylim=(body, 0))
    axes.set_axis_off()
    part = f", actions {first}–{min(first + count - 1, size)} of {size}" if count < size or first > 1 else ""
    axes.text(STEP_X, -24, f"What each step needs: {shorten(graph.doc_id, 50)}{part}", size=12, weight="bold")
    for x, heading in ((STEP_X, "Step"), (WORDS_X, "The text"), (NEEDS_X, "What its actions need")):
        axes.text(x, -2, heading, color=GREY, weight="bold")
    if not size:
        axes.text(WORDS_X, DOT_Y, "No action was found.")
    pieces: dict[tuple[str, bool], list[Any]] = {(style, tip): [] for style in KEYS for tip in (False, True)}
    for at, (words, needs), top, bottom in zip(shown, texts, tops, tops[1:], strict=False):
        row, look = layout.rows[at], {"va": "top", "size": 9, "linespacing": 1.25}
        y, weight = top + DOT_Y - DOT, "bold" if row.is_heading else "normal"
        axes.text(STEP_X, y, layout.number(at), weight="bold", **look)
        axes.text(WORDS_X, y, "\n".join(words), color="black" if row.actions else GREY, weight=weight, **look)
        axes.text(NEEDS_X, y, "\n".join(needs), color=GREY, **look)
        for style, points, is_arrow in strokes[at]:
            pieces[style, is_arrow].append([(x, min(top + y, bottom)) for x, y in points])
    for style, key in KEYS.items():
        colour, dashes = COLOURS[style], "--" if style in DASHED else "-"
        axes.add_collection(LineCollection(pieces[style, False], color=colour, linestyle=dashes, label=key))
        axes.add_collection(PolyCollection(pieces[style, True], color=colour))
    dots = [top + DOT_Y for at, top in zip(shown, tops, strict=False) if at in layout.dots]
    axes.scatter([0] * len(dots), dots, (2 * DOT) ** 2, "white", edgecolor=COLOURS["need"], zorder=3)
    made.legend(loc="lower left", ncols=len(KEYS))
    return made


def _lines(layout: Layout, row: Row) -> tuple[list[str], list[str]]:
    words, needs = layout.graph.text[row.start : row.end], []
    for action in row.actions:
        links = [link for link in layout.links[action] if link.effect == action and layout.is_need(link)]
        needs += [f"{action.lemma} ← {', '.join(layout.name(link.cause) for link in links)}"] * bool(links)
    narrow = 0.8 if words.isupper() else 1  # capitals are wider
    return wrap(words, int(WORDS_LENGTH * narrow), max_lines=MOST_LINES), [
        line for need in needs for line in wrap(need, NEEDS_LENGTH, subsequent_indent="  ", max_lines=3)
    ]
