"""The rows and lines of a graph's layout as HTML, so that its words wrap, print and can be searched."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache, reduce
from html import escape
from itertools import groupby
from operator import and_

from markupsafe import Markup

from implicata.base.cache import digest
from implicata.causal.checks import CHECKS
from implicata.causal.graphs.graph import Doubt, Link, Node, StepGraph
from implicata.causal.graphs.layout import COLOURS, DASHED, Layout, Row, Stroke
from implicata.workbench import markup

MOST_RANGES = 6
ROWS_ABOVE_CHOSEN = 3
UNBROKEN_DASH = "–\N{WORD JOINER}"
HEAD = (
    '<div class="r head"><b>Step</b><div>The text, with its actions in bold</div>'
    "<div>What each action needs: reason, basis and confidence</div><div>No dependency found with</div></div>"
)


def graph_html(
    graph: StepGraph,
    *,
    first: int = 1,
    count: int | None = None,
    chosen: Link | None = None,
    dropped: Collection[int] = (),
    place: str = "",
) -> Markup:
    """A text's doubts, and the rows of `count` actions from number `first` on.

    The `chosen` link stands out, and the actions whose numbers are in `dropped` are struck through. A page
    that draws one text twice gives each drawing its own `place`.
    """
    layout = Layout(graph, chosen)
    shown = layout.stretch(first, count)
    notes = "".join(
        f'<p class="doubt"><b>{CHECKS[doubt.check]}.</b> {escape(doubt.message)} '
        f"{doubt_link(layout, doubt, shown, place)}</p>"
        for doubt in graph.doubts
    )
    if not graph.actions:
        return Markup(
            f'{notes}<p class="note">No action was found in this text, so there is nothing to link.</p>'
        )
    gutter, strokes = layout.strokes(shown)
    writer = _Writer(layout, shown, place, chosen, dropped)
    rows = "".join(writer.row(at, tuple(strokes[at])) for at in shown)
    frame = f'<div class="step-graph" style="--gutter:{gutter:.0f}px">{HEAD}{rows}</div>'
    return Markup(f'<div class="drawing">{notes}{frame}</div>')


def doubt_link(layout: Layout, doubt: Doubt, shown: range, place: str = "") -> Markup:
    """A link to those of a doubt's rows that are drawn, which names its steps."""
    rows = sorted({layout.row_at(at) for at in (doubt.start, doubt.other_start) if at >= 0})
    steps = list(dict.fromkeys(layout.steps[step] for at in rows if (step := layout.rows[at].step) >= 0))
    words = f"{'Steps' if steps[1:] else 'Step'} {' and '.join(steps)}" if steps else "Its line"
    if not (ids := [f"{_prefix(layout.graph, place)}{at}" for at in rows if at in shown]):
        return Markup("{}, not drawn here").format(words)
    return Markup('<a class="to" href="#{}" data-rows="{}">{}</a>').format(ids[0], " ".join(ids), words)


def _prefix(graph: StepGraph, place: str) -> str:
    return f"g{digest(graph.doc_id, place)[:7]}-"


class _Writer:
    def __init__(
        self, layout: Layout, shown: range, place: str, chosen: Link | None, dropped: Collection[int]
    ) -> None:
        self.layout, self.graph, self.shown = layout, layout.graph, shown
        self.prefix = _prefix(layout.graph, place)
        self.roles = {self.graph.actions[number - 1]: "dropped" for number in dropped}
        self.roles |= {chosen.cause: "cause", chosen.effect: "effect"} if chosen else {}
        self.scrolled = layout.row_at(chosen.action.start) - ROWS_ABOVE_CHOSEN if chosen else -1
        self.explained: set[tuple[Node, str]] = set()
        self.doubts: dict[int, list[str]] = defaultdict(list)
        for doubt in self.graph.doubts:
            for at in {layout.row_at(at) for at in (doubt.start, doubt.other_start) if at >= 0}:
                link = doubt_link(layout, doubt, shown, place)
                self.doubts[at].append(f'<p class="flag"><b>{CHECKS[doubt.check]}.</b> {link}</p>')

    def row(self, at: int, strokes: tuple[Stroke, ...]) -> str:
        layout, row = self.layout, self.layout.rows[at]
        looks = {"h": row.is_heading, "x": not row.actions, "dot": at in layout.dots}
        looks |= {"on": row.step >= 0 and not layout.number(at), "doubted": at in self.doubts}
        looks |= {"scrolled-to": at == self.scrolled}
        page = self.graph.page_at(row.start)
        turned = at == self.shown.start or page != self.graph.page_at(layout.rows[at - 1].start)
        lines = dict.fromkeys(line for action in row.actions for line in self._needs(action, row))
        needs = "".join(sorted(lines, key=lambda line: line.startswith("<q")))
        free = reduce(and_, (self.graph.unrelated_bits(a.number) for a in row.actions)) if row.actions else 0
        classes = " ".join(look for look, holds in looks.items() if holds)
        return (
            f'<div class="r {classes}" id="{self.prefix}{at}">'
            f"{_svg(strokes)}<b>{escape(layout.number(at))}</b><div>{self._words(row)}"
            f"{f' <small>page {page}</small>' if page and turned else ''}</div>"
            f"<div>{''.join(self.doubts.get(at, ()))}{needs}</div>"
            f"<div>{escape(layout.all_of(free, MOST_RANGES)).replace('–', UNBROKEN_DASH)}</div></div>"
        )

    def _words(self, row: Row) -> str:
        spans = [(a.start - row.start, a.end - row.start, self.roles.get(a, "a")) for a in row.actions]
        links = (link for action in row.actions for link in self.layout.links[action])
        gives = (f" <q>→&nbsp;{escape(k.effect.label)}</q>" for k in links if k.kind == "event-state")
        return str(markup.highlight(self.graph.text[row.start : row.end], spans)) + "".join(gives)

    def _needs(self, action: Node, row: Row) -> Iterator[str]:
        layout, links = self.layout, self.layout.links[action]
        own = f"{escape(action.lemma)} " * (len(row.actions) > 1)
        direct = [link for link in links if link.kind == "event-event"]
        for link in direct:
            there = layout.row_at(link.cause.start)
            name = escape(link.cause.label if link.cause in row.actions else layout.name(link.cause))
            if there in self.shown and link.cause not in row.actions:
                name = f'<a class="to" href="#{self.prefix}{there}">{name}</a>'
            if layout.is_need(link):
                yield f"<p>{own}needs <b>{name}</b>: {_why(link)}</p>"
            else:
                why = _why(link) if link.basis == "order" else f"<s>{_why(link)}</s> but see the doubt"
                yield f'<p class="o">{own}after {name}: {why}</p>'
        for link in (link for link in links if link.kind == "state-event"):
            name, key = escape(layout.name(link.cause)), (link.cause, link.reason)
            # A state that lasts for twenty steps is explained at the first.
            if key in self.explained or any(link.reason == other.reason for other in direct):
                yield f"<q>{name}</q> "
            else:
                yield f"<p>{own}needs <q>{name}</q> {_why(link)}</p>"
            self.explained.add(key)


def _why(link: Link) -> str:
    return f"{escape(link.reason)} <small>({escape(link.basis)}, {link.confidence:.2f})</small>"


@lru_cache(maxsize=1024)
def _svg(strokes: Sequence[Stroke]) -> str:
    paths = []
    for (style, is_arrow), same in groupby(strokes, lambda s: (s.style, s.is_arrow)):
        lines = "".join("M" + " ".join(f"{x:g} {y:g}" for x, y in stroke.points) for stroke in same)
        dashes = ' stroke-dasharray="4 3"' * (style in DASHED and not is_arrow)
        paths.append(f'<path {"fill" if is_arrow else "stroke"}="{COLOURS[style]}" d="{lines}"{dashes}/>')
    return f'<svg aria-hidden="true"><g>{"".join(paths)}</g></svg>' if paths else ""
