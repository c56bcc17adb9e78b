"""A text's graph as HTML and CSS alone, so that its words wrap, can be searched, and need no script."""

from collections.abc import Collection, Iterator

from markupsafe import Markup, escape

from implicata.base.style import shorten
from implicata.causal.graphs import layout
from implicata.causal.graphs.graph import Link, Node, StepGraph, ranges

LANE, WIDEST_GUTTER = 10, 150  # pixels
LONGEST_ASIDE, LONGEST_LEAD_IN, LONGEST_TAIL = 160, 200, 400  # characters
MOST_RANGES = 6
ROWS_ABOVE_CHOSEN = 4
UNBROKEN_DASH = "–\N{WORD JOINER}"
HEAD = (
    '<div class="r head"><span></span><div>The text, action by action</div>'
    "<div>What it needs, or in grey only follows: reason and confidence</div>"
    "<div>No dependency found with</div></div>"
)


def graph_html(
    graph: StepGraph,
    *,
    first: int = 1,
    count: int | None = None,
    chosen: Link | None = None,
    dropped: Collection[int] = (),
) -> Markup:
    """Draw `count` actions from number `first` on.

    The `chosen` link stands out, and the actions whose numbers are in `dropped` are struck through.
    """
    rows = layout.rows(graph)[first - 1 :][:count]
    if not rows:
        return Markup('<p class="note">No action was found in this text, so there is nothing to link.</p>')
    asides = [_asides(graph, row, previous) for previous, row in zip([None, *rows], rows, strict=False)]
    lines, line = {}, 1  # the grid line above each action's row
    for row, above in zip(rows, asides, strict=True):
        lines[row.action.number] = line = line + 1 + len(above)
    lanes = max((arc.lane for row in rows for arc in row.arcs if arc.cause in lines), default=0)
    lane = min(LANE, WIDEST_GUTTER / max(lanes, 1))
    parts = [f'<div class="step-graph"><div class="grid" style="--lanes:{lanes};--lane:{lane:.3g}px">{HEAD}']
    names = layout.state_names(graph)
    explained: set[tuple[Node, str]] = set()
    for row, above in zip(rows, asides, strict=True):
        number = row.action.number
        role = " dropped" if number in dropped else ""
        if chosen and row.action in (chosen.cause, chosen.effect):
            role += " cause" if row.action == chosen.cause else " effect"
        if chosen and number == chosen.action.number - ROWS_ABOVE_CHOSEN:
            role += " scrolled-to"
        arcs = "".join(_arc(arc, lines, chosen) for arc in row.arcs if arc.cause in lines)
        needed = ranges(graph.needed_bits(number), MOST_RANGES)
        unrelated = ranges(graph.unrelated_bits(number), MOST_RANGES).replace("–", UNBROKEN_DASH)
        tip = f' title="In all, it needs {needed}"' if needed else ""
        parts.append(
            f'{"".join(above)}<div class="r{role}"><b>{number}</b><div>{_words(graph, row)}</div>'
            f"<div{tip}>{''.join(_needs(row, names, explained))}</div>"
            f"<div>{unrelated}</div>{arcs}</div>"
        )
    if rows[-1].action == graph.actions[-1]:
        parts += _aside(layout.text_between(graph, rows[-1].end, len(graph.text)))
    return Markup("".join(parts) + "</div></div>")


def place(graph: StepGraph, node: Node) -> str:
    """Where a reader finds a word in the original: "step 4, page 12", as far as the text has either."""
    parts = {"step": node.author_step, "page": graph.page_of(node)}
    return ", ".join(f"{name} {number}" for name, number in parts.items() if number)


def _asides(graph: StepGraph, row: layout.Row, previous: layout.Row | None) -> list[str]:
    """What stands above a row: its heading, and the sentences without an action, such as warnings."""
    heading = [f'<div class="h">{escape(shorten(row.heading, LONGEST_ASIDE))}</div>'] if row.heading else []
    if previous is None and row.action.number > 1:
        return heading
    skipped = layout.text_between(graph, previous.end if previous else 0, row.start)
    before, _, after = skipped.partition(row.heading) if row.heading else (skipped, "", "")
    return _aside(before) + heading + _aside(after)


def _aside(text: str) -> list[str]:
    return (
        [f'<div class="x">{escape(shorten(text.strip(" ·#"), LONGEST_ASIDE))}</div>']
        if any(map(str.isalpha, text))
        else []
    )


def _words(graph: StepGraph, row: layout.Row) -> str:
    action, text = row.action, graph.text
    start, end = max(row.start, action.start - LONGEST_LEAD_IN), min(row.end, action.end + LONGEST_TAIL)
    before = ("…" if start > row.start else "") + text[start : action.start].lstrip()
    after = text[action.end : end] + ("…" if end < row.end else "")
    where = place(graph, action)
    if action.number > 1 and where == place(graph, graph.actions[action.number - 2]):
        where = ""
    gives = "".join(f" <q{_tip(link)}>→ {escape(link.effect.label)}</q>" for link in row.gives_states)
    return (
        f"{escape(before)}<b>{escape(text[action.start : action.end])}</b>{escape(after)}{gives}"
        f"{f' <small>{escape(where)}</small>' if where else ''}"
    )


def _needs(row: layout.Row, names: dict[Node, str], explained: set[tuple[Node, str]]) -> Iterator[str]:
    direct = [arc.link for arc in row.arcs if arc.link.kind == "event-event"]
    for link in direct:
        faint = ' class="o"' if link.basis == "order" else ""
        yield f"<p{faint}><b>{link.cause.number} {escape(link.cause.label)}</b>: {_why(link)}</p>"
    repeated = []
    for link in row.needs_states:
        if any(link.reason == other.reason for other in direct):
            explained.add((link.cause, link.reason))
        # A state that lasts for twenty steps is explained at the first.
        if (link.cause, link.reason) in explained:
            repeated.append(f"<q{_tip(link)}>{escape(names[link.cause])}</q> ")
        else:
            explained.add((link.cause, link.reason))
            yield f"<p><q>{escape(names[link.cause])}</q> {_why(link)}</p>"
    yield from repeated


def _why(link: Link) -> str:
    return f"{escape(link.reason)} <small>{link.confidence:.2f}</small>"


def _tip(link: Link) -> str:
    return f' title="{escape(link.reason)} ({link.confidence:.2f})"'


def _arc(arc: layout.Arc, lines: dict[int, int], chosen: Link | None) -> str:
    top, bottom = sorted((lines[arc.cause], lines[arc.effect]))
    kinds = {"d": not arc.lane, "up": arc.effect < arc.cause, "s": arc.link.kind != "event-event"}
    kinds |= {"o": arc.link.basis == "order", "on": arc.link == chosen}
    classes = " ".join(name for name, holds in kinds.items() if holds)
    lane = f";--l:{arc.lane}" if arc.lane else ""
    return f'<i class="{classes}" style="grid-row:{top}/{bottom}{lane}"></i>'
