"""A text's graph as a figure: its actions from top to bottom, links on the left, states on the right."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from implicata.base.style import COLOURS, GREY, figure, shorten
from implicata.causal import layout
from implicata.causal.graph import Link, StepGraph

if TYPE_CHECKING:
    from matplotlib.figure import Figure

ACTION_COLOUR, STATE_COLOUR = COLOURS[0], COLOURS[3]
MOST_ROWS = 120
# All lengths are in points.
ROW, LANE, WIDEST_GUTTER, RADIUS, BEND = 23, 9, 170, 8, 4
HEADER, FOOTER, LABEL_X, WORDS_X, STATES_X, RIGHT = 52, 34, 15, 140, 470, 650


def draw_graph(graph: StepGraph, *, first: int = 1, count: int = MOST_ROWS) -> Figure:
    """Draw `count` actions from number `first` on. Links that leave that stretch run off the edge."""
    from matplotlib.lines import Line2D

    rows = layout.rows(graph)
    shown = rows[first - 1 : first - 1 + count]
    last = first + len(shown) - 1
    arcs = [arc for row in rows for arc in row.arcs if min(arc[:2]) <= last and max(arc[:2]) >= first]
    lanes = max((arc.lane for arc in arcs), default=0)
    lane = min(LANE, WIDEST_GUTTER / max(lanes, 1))
    left, body = -(RADIUS + 2 * LANE + lanes * lane), max(len(shown), 1) * ROW
    width, height = RIGHT - left, HEADER + body + FOOTER
    made, axes = figure(width / 72, height / 72)
    made.set_layout_engine("none")
    axes.set_position((0, FOOTER / height, 1, body / height))
    top = (first - 0.5) * ROW
    axes.set(xlim=(left, RIGHT), ylim=(top + body, top))
    axes.set_axis_off()

    part = f", actions {first}–{last} of {len(rows)}" if len(shown) < len(rows) else ""
    title = f"What each action needs: {shorten(graph.doc_id, 60)}{part}"
    axes.text(left + LANE, top - 32, title, size=12, weight="bold")
    for x, heading in ((LABEL_X, "Action"), (WORDS_X, "Words"), (STATES_X, "States")):
        axes.text(x, top - 8, heading, color=GREY, weight="bold")
    if not shown:
        axes.text(LABEL_X, top + ROW / 2, "No action was found.", va="center")
    for row in shown:
        _draw_row(axes, graph, row)
    axes.scatter([0] * len(shown), [row.action.number * ROW for row in shown], **_NODE_STYLE)
    _draw_arcs(axes, arcs, lane)
    keys = [
        Line2D([], [], color=ACTION_COLOUR, label="leads to an action that needs it"),
        Line2D(
            [], [], color=STATE_COLOUR, linestyle="--", label="brings about a state that the action needs"
        ),
    ]
    made.legend(handles=keys, loc="lower left", ncols=2)
    return made


_NODE_STYLE = {"s": (2 * RADIUS) ** 2, "facecolor": "white", "edgecolor": ACTION_COLOUR, "zorder": 3}


def _draw_row(axes: Any, graph: StepGraph, row: layout.Row) -> None:
    action, y = row.action, row.action.number * ROW
    if action.number % 2:
        axes.axhspan(y - ROW / 2, y + ROW / 2, color="#F5F6F8", linewidth=0, zorder=0)
    axes.text(0, y, action.number, ha="center", va="center_baseline", size=7 if action.number < 1000 else 5)
    axes.text(LABEL_X, y, shorten(action.label, 21), va="center_baseline", weight="bold", size=9)
    start = max(
        row.start, graph.text.rfind(" ", row.start, max(action.start - 30, 0))
    )  # keep the verb in view
    words = ("…" if start > row.start else "") + graph.text[start : row.end]
    # Capitals are a fifth wider.
    axes.text(WORDS_X, y, shorten(words, 54 if words.isupper() else 66), va="center_baseline", size=9)
    states = _listed("needs", row.needs_states, "cause") + _listed("gives", row.gives_states, "effect")
    if states:
        axes.text(
            STATES_X, y, shorten("; ".join(states), 37), va="center_baseline", color=STATE_COLOUR, size=9
        )


def _listed(verb: str, links: list[Link], end: str) -> list[str]:
    states = dict.fromkeys(getattr(link, end).label for link in links)
    return [f"{verb} {', '.join(states)}"] if states else []


def _draw_arcs(axes: Any, arcs: list[layout.Arc], lane: float) -> None:
    from matplotlib.collections import PathCollection, PolyCollection
    from matplotlib.path import Path

    codes = [Path.MOVETO, *[Path.LINETO, Path.CURVE3, Path.CURVE3] * 2, Path.LINETO]
    paths, heads = [], []
    for arc in arcs:
        source, target = arc.cause * ROW, arc.effect * ROW
        if arc.lane == 0:
            tip = target - RADIUS
            paths.append(Path([(0, source + RADIUS), (0, tip - 2)]))
            heads.append([(0, tip), (-2.5, tip - 4.5), (2.5, tip - 4.5)])
            continue
        # Links leave below the middle of a row and arrive above it, so that the two never merge.
        out, into, x = source + 3, target - 3, -(RADIUS + LANE / 2 + arc.lane * lane)
        turn = BEND if into > out else -BEND
        bends = [(x + BEND, out), (x, out), (x, out + turn), (x, into - turn), (x, into), (x + BEND, into)]
        paths.append(Path([(-RADIUS, out), *bends, (-RADIUS - 2, into)], codes))
        heads.append([(-RADIUS, into), (-RADIUS - 5, into - 2.5), (-RADIUS - 5, into + 2.5)])
    direct = [arc.link.kind == "event-event" for arc in arcs]
    colours = [ACTION_COLOUR if solid else STATE_COLOUR for solid in direct]
    dashes = ["-" if solid else "--" for solid in direct] or "-"
    lines = PathCollection(paths, facecolors="none", edgecolors=colours, linestyles=dashes, linewidths=1.1)
    axes.add_collection(lines, autolim=False)
    axes.add_collection(PolyCollection(heads, facecolors=colours, linewidths=0), autolim=False)
