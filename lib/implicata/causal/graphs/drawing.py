"""A text's graph as a figure: its actions from top to bottom, links on the left, states on the right."""

from __future__ import annotations

from itertools import accumulate
from typing import TYPE_CHECKING, Any

from implicata.base.errors import InputError
from implicata.base.style import COLOURS, GREY, figure, shorten
from implicata.causal.graphs import layout
from implicata.causal.graphs.graph import Node, StepGraph

if TYPE_CHECKING:
    from matplotlib.figure import Figure

ACTION_COLOUR, STATE_COLOUR, STRIPE = COLOURS[0], COLOURS[3], "#F5F6F8"
FAINT = "#C3CBD3"
MOST_ROWS = 150
# Lengths in points; x = 0 is the line of numbered circles, and y runs down from the first row.
ROW, LANE, WIDEST_GUTTER, RADIUS, BEND, ARROW = 24, 9, 170, 8, 4, 5
HEADER, FOOTER, LABEL_X, WORDS_X, STATES_X, RIGHT = 52, 34, 15, 140, 480, 715
LABEL_LENGTH, WORDS_LENGTH, STATES_LENGTH, LEAD_IN = 20, 66, 43, 36  # characters


def draw_graph(graph: StepGraph, *, first: int = 1, count: int = MOST_ROWS) -> Figure:
    """Draw `count` actions from number `first` on. Links that leave that stretch run off the edge."""
    from matplotlib.lines import Line2D

    rows = layout.rows(graph)
    if not 1 <= first <= max(len(rows), 1) or count < 1:
        raise InputError(f"Cannot draw {count} actions from number {first}: {graph.doc_id!r} has {len(rows)}")
    shown = rows[first - 1 : first - 1 + count]
    last = first + len(shown) - 1
    arcs = [arc for row in rows for arc in row.arcs if min(arc[:2]) <= last and max(arc[:2]) >= first]
    bottoms = [0, *accumulate(ROW * (2 if row.heading else 1) for row in rows)]
    middles = [bottom - ROW / 2 for bottom in bottoms]  # by action number
    lanes = max((arc.lane for arc in arcs), default=0)
    lane = min(LANE, WIDEST_GUTTER / max(lanes, 1))
    left, top = -(RADIUS + 2 * LANE + lanes * lane), bottoms[first - 1]
    body = max(bottoms[last] - top, ROW)
    height = HEADER + body + FOOTER

    made, axes = figure((RIGHT - left) / 72, height / 72)
    made.set_layout_engine("none")
    axes.set(position=(0, FOOTER / height, 1, body / height), xlim=(left, RIGHT), ylim=(top + body, top))
    axes.set_axis_off()
    part = f", actions {first}–{last} of {len(rows)}" if len(shown) < len(rows) else ""
    title = f"What each action needs: {shorten(graph.doc_id, 50)}{part}"
    axes.text(left + LANE, top - 32, title, size=12, weight="bold")
    for x, heading in ((LABEL_X, "Action"), (WORDS_X, "Words"), (STATES_X, "States (from action)")):
        axes.text(x, top - 8, heading, color=GREY, weight="bold")
    if not shown:
        axes.text(LABEL_X, top + ROW / 2, "No action was found.", va="center")
    names = layout.state_names(graph)
    for row in shown:
        _draw_row(axes, graph, row, middles[row.action.number], names)
    circles = middles[first : last + 1]
    axes.scatter([0] * len(shown), circles, (2 * RADIUS) ** 2, "white", edgecolor=ACTION_COLOUR, zorder=2)
    _draw_arcs(axes, arcs, middles, lane)
    keys = [
        Line2D([], [], color=ACTION_COLOUR, label="leads to an action that needs it"),
        Line2D([], [], color=STATE_COLOUR, linestyle="--", label="only through a state"),
        Line2D([], [], color=FAINT, label="only comes next"),
    ]
    made.legend(handles=keys, loc="lower left", ncols=3)
    return made


def _draw_row(axes: Any, graph: StepGraph, row: layout.Row, y: float, names: dict[Node, str]) -> None:
    def write(x: float, text: str, length: int, above: float = 0, **style: Any) -> None:
        fitted = shorten(text, int(length * 0.8) if text.isupper() else length)  # capitals are wider
        axes.text(x, y - above, fitted, va="center_baseline", size=9, **style)

    action = row.action
    if action.number % 2:
        axes.axhspan(y - ROW / 2, y + ROW / 2, color=STRIPE, linewidth=0, zorder=0)
    if row.heading:
        write(LABEL_X, row.heading, WORDS_LENGTH, above=ROW - BEND, color=GREY, style="italic", weight="bold")
    axes.text(0, y, action.number, ha="center", va="center_baseline", size=7 if action.number < 1000 else 5)
    write(LABEL_X, action.label, LABEL_LENGTH, weight="bold")
    start = max(row.start, graph.text.rfind(" ", row.start, max(action.start - LEAD_IN, 0)))
    write(WORDS_X, ("…" if start > row.start else "") + graph.text[start : row.end], WORDS_LENGTH)
    gives = ", ".join(dict.fromkeys(link.effect.label for link in row.gives_states))
    needs = ", ".join(dict.fromkeys(names[link.cause] for link in reversed(row.needs_states)))
    if gives or needs:
        states = "; ".join(f"{verb} {said}" for verb, said in (("gives", gives), ("needs", needs)) if said)
        write(STATES_X, states, STATES_LENGTH, color=STATE_COLOUR)


def _draw_arcs(axes: Any, arcs: list[layout.Arc], middles: list[float], lane: float) -> None:
    from matplotlib.collections import PathCollection, PolyCollection
    from matplotlib.path import Path

    codes = [Path.MOVETO, *[Path.LINETO, Path.CURVE3, Path.CURVE3] * 2, Path.LINETO]
    paths, heads = [], []
    for arc in arcs:
        source, target = middles[arc.cause], middles[arc.effect]
        if arc.lane == 0:
            tip = target - RADIUS
            paths.append(Path([(0, source + RADIUS), (0, tip - ARROW / 2)]))
            heads.append([(0, tip), (-ARROW / 2, tip - ARROW), (ARROW / 2, tip - ARROW)])
            continue
        # Links leave below the middle of a row and arrive above it, so that the two never merge.
        out, into, x = source + 3, target - 3, -(RADIUS + LANE / 2 + arc.lane * lane)
        turn, back = BEND if into > out else -BEND, -RADIUS - ARROW
        bends = [(x + BEND, out), (x, out), (x, out + turn), (x, into - turn), (x, into), (x + BEND, into)]
        paths.append(Path([(-RADIUS, out), *bends, (back, into)], codes))
        heads.append([(-RADIUS, into), (back, into - ARROW / 2), (back, into + ARROW / 2)])
    direct = [arc.link.kind == "event-event" for arc in arcs]
    colours = [
        FAINT if arc.link.basis == "order" else ACTION_COLOUR if solid else STATE_COLOUR
        for arc, solid in zip(arcs, direct, strict=True)
    ]
    dashes: Any = ["-" if solid else "--" for solid in direct] or "-"
    lines = PathCollection(paths, facecolors="none", edgecolors=colours, linestyles=dashes, linewidths=1.1)
    axes.add_collection(lines, autolim=False)
    axes.add_collection(PolyCollection(heads, facecolors=colours, linewidths=0), autolim=False)
