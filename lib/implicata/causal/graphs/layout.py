"""A graph as its author wrote it: a row for each sentence, the author's numbers, and lanes for the links.

Rows in the order of the text cannot overlap, however many there are, and need no layout program. Each row has
its own piece of every line that passes it, so a page or a window may end after any row.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from itertools import count, islice, pairwise, product, takewhile
from operator import attrgetter
from string import ascii_uppercase
from typing import NamedTuple

from implicata.causal.checks import TOO_EARLY, TOO_LATE
from implicata.causal.graphs.graph import Block, Link, Node, StepGraph, ranges, runs
from implicata.text.markers import Marker, certain_marker

# The colour of each kind of line, from the weakest to the strongest, which is drawn on top.
COLOURS = {"order": "#B8C1CB", "state": "#E69F00", "need": "#0072B2", "doubt": "#C0182B", "chosen": "#111111"}
DASHED = ("state",)
# Lengths in pixels or points. x = 0 runs through the rows' dots, and y runs down from the top of a row.
DOT, DOT_Y, ARROW, LANE, WIDEST_GUTTER, BOTTOM = 4, 17, 5, 8, 110, 9999
MOST_RUNS = 200
LONGEST_BULLET = 8  # characters, with its spaces
Point = tuple[float, float]


class Row(NamedTuple):
    """A sentence with its actions, a heading, or the sentences without an action that stand together."""

    start: int
    end: int
    actions: Sequence[Node]
    step: int  # its place in `Layout.steps`, or -1
    is_heading: bool


class Arc(NamedTuple):
    """From one row to another, in a style of `COLOURS`. Lane 0 runs straight down to the next dot."""

    cause: int
    effect: int
    style: str
    lane: int = 0


class Stroke(NamedTuple):
    style: str
    points: tuple[Point, ...]
    is_arrow: bool = False  # a filled triangle


class Layout:
    def __init__(self, graph: StepGraph, chosen: Link | None = None) -> None:
        self.graph, self._chosen = graph, chosen
        self.rows: list[Row] = []
        numbers: list[str] = []
        doubted = {graph.sentence_at(at) for d in graph.doubts for at in (d.start, d.other_start) if at >= 0}
        before = None
        for start, end in graph.sentences:
            at = bisect_right(graph.blocks, start, key=attrgetter("start"))
            _, role, number = graph.blocks[at - 1] if at else Block(0, "", "")
            actions, is_heading = graph.actions_in(start, end), role in ("title", "heading")
            goes_on = number and before and before[0] == number
            if not goes_on and (number or actions):
                numbers.append(number)
            now = number, is_heading, bool(actions or (start, end) in doubted)
            if now == before and not now[2] and not is_heading:
                self.rows[-1] = self.rows[-1]._replace(end=end)
            else:
                lead = graph.text[max(start - LONGEST_BULLET, 0) : start].rpartition("\n")[2]
                if not actions and certain_marker(lead) == Marker("-", len(lead)):
                    start -= len(lead)  # the items that join this row bring theirs
                self.rows.append(
                    Row(start, end, actions, len(numbers) - 1 if number or actions else -1, is_heading)
                )
            before = now
        self.steps = _step_names(numbers)

    def row_at(self, offset: int) -> int:
        return max(bisect_right(self.rows, offset, key=attrgetter("start")) - 1, 0)

    def stretch(self, first: int = 1, most: int | None = None) -> range:
        """The rows of `most` actions from number `first` on, with the rows above each."""
        actions, last = self.graph.actions, len(self.graph.actions) if most is None else first - 1 + most
        top = min(self._row_of[first - 1] + 1, self._row_of[first]) if first > 1 else 0
        return range(top, self._row_of[last] + 1 if last < len(actions) else len(self.rows))

    def number(self, row: int) -> str:
        """The name of a row's step, if that begins there."""
        step = self.rows[row].step
        return self.steps[step] if step >= 0 and (not row or self.rows[row - 1].step != step) else ""

    def step_of(self, action: Node) -> str:
        return self.steps[self._step_of[action.number]]

    def name(self, node: Node) -> str:
        """An action by its step, or a state with the steps that bring it about: "3 cut pipe", "off (2)"."""
        if node.kind == "event":
            return f"{self.step_of(node)} {node.label}"
        return f"{node.label} ({self.some_of(self._makers[node])})" if node in self._makers else node.label

    def some_of(self, actions: int, most: int = 40) -> str:
        """The steps that have any of these actions, which are given as bits."""
        steps = 0
        for low, high in runs(actions):
            steps |= (2 << self._step_of[high]) - (1 << self._step_of[low])
        return ranges(steps, most, self.steps.__getitem__)

    def all_of(self, actions: int, most: int = 40) -> str:
        """The steps whose actions are all among these."""
        steps, step = 0, self._step_of
        for low, high in islice(runs(actions), MOST_RUNS):
            low += sum(1 for _ in self._alike(low - 1, range(low, high + 1)))
            high -= sum(1 for _ in self._alike(high + 1, range(high, low - 1, -1)))
            steps |= (2 << step[high]) - (1 << step[low]) if low <= high else 0
        return ranges(steps, most, self.steps.__getitem__)

    def _alike(self, outside: int, numbers: range) -> Iterator[int]:
        return takewhile(lambda number: self._step_of[number] == self._step_of[outside], numbers)

    def is_need(self, link: Link) -> bool:
        return (
            link.kind != "event-event" or (link.cause.number, link.effect.number) in self.graph.direct_needs
        )

    @cached_property
    def links(self) -> dict[Node, list[Link]]:
        """The links that each action's row shows."""
        found = defaultdict(list)
        for link in self.graph.links:
            found[link.action].append(link)
        return found

    @cached_property
    def arcs(self) -> list[Arc]:
        """Each cause has one lane for all its arcs, the shortest innermost, and no two the same stretch."""
        drawn, reached = sorted(set(self._arcs())), defaultdict(list)
        below = dict(pairwise(sorted(self.dots)))
        for arc in drawn:
            if arc.effect != below.get(arc.cause):
                reached[arc.cause].append(arc.effect)
        stretches = {cause: (min(cause, *ends), max(cause, *ends)) for cause, ends in reached.items()}
        taken: list[int] = []  # the rows that each lane passes, as bits
        lanes = {}
        for cause, (top, bottom) in sorted(stretches.items(), key=lambda it: (it[1][1] - it[1][0], it)):
            stretch = (2 << bottom) - (1 << top)
            lane = next((lane for lane, busy in enumerate(taken) if not busy & stretch), len(taken))
            if lane == len(taken):
                taken.append(0)
            taken[lane] |= stretch
            lanes[cause] = lane + 1
        return [a if a.effect == below.get(a.cause) else a._replace(lane=lanes[a.cause]) for a in drawn]

    @cached_property
    def dots(self) -> set[int]:
        """The rows at which a line may end."""
        return {*self._row_of[1:], *(row for arc in self._doubt_arcs() for row in arc[:2])}

    def strokes(self, shown: range) -> tuple[float, dict[int, list[Stroke]]]:
        """The width of the lanes, and the lines in each row, the weakest first."""
        arcs = [arc for arc in self.arcs if min(arc[:2]) < shown.stop and max(arc[:2]) >= shown.start]
        lanes = max((arc.lane for arc in arcs), default=0)
        gap, found = min(LANE, WIDEST_GUTTER / max(lanes, 1)), defaultdict(set)
        passed: dict[tuple[str, float], set[int]] = defaultdict(set)
        for arc in arcs:
            x = -round(DOT + ARROW + arc.lane * gap, 1) if arc.lane else 0
            passed[arc.style, x].update(range(min(arc[:2]) + 1, max(arc[:2])))
            for row, stroke in _ends(arc, x):
                found[row].add(stroke)
        for (style, x), rows in passed.items():
            for row in rows:
                found[row].add(Stroke(style, ((x, 0), (x, BOTTOM))))
        order = list(COLOURS)
        ordered = {
            row: sorted(found[row], key=lambda s: (order.index(s.style), s.is_arrow, s)) for row in shown
        }
        return DOT + ARROW + lanes * gap + 2, ordered

    def _arcs(self) -> Iterator[Arc]:
        """Every link between actions, and each dependency through a state that the others do not imply.

        A supply that is shut off for thirty steps would otherwise bury the drawing under thirty arrows.
        """
        graph, row = self.graph, self._row_of
        implied: dict[int, int] = defaultdict(int)
        for cause, effect in graph.direct_needs:
            if not graph.needed_bits(cause) >> effect & 1:  # round a cycle, everything implies everything
                implied[effect] |= graph.needed_bits(cause)
        for (cause, effect), link in graph.dependencies.items():
            style = "need" if link.kind == "event-event" else "state"
            if row[cause] != row[effect] and (style == "need" or not implied[effect] >> cause & 1):
                style = style if (cause, effect) in graph.direct_needs else "order"
                yield Arc(row[cause], row[effect], "chosen" if link == self._chosen else style)
        yield from self._doubt_arcs()

    def _doubt_arcs(self) -> Iterator[Arc]:
        """From a step that comes too late, up to the one that needs it."""
        for doubt in self.graph.doubts:
            early, late = sorted(map(self.row_at, (doubt.start, doubt.other_start)))
            if doubt.check in TOO_EARLY | TOO_LATE and early != late:
                yield Arc(late, early, "doubt")

    @cached_property
    def _row_of(self) -> list[int]:
        """By the number of an action."""
        return [-1, *(self.row_at(action.start) for action in self.graph.actions)]

    @cached_property
    def _step_of(self) -> list[int]:
        return [-1, *(self.rows[row].step for row in self._row_of[1:]), -1]

    @cached_property
    def _makers(self) -> dict[Node, int]:
        makers: dict[Node, int] = {}
        for link in self.graph.links:
            if link.kind == "event-state":
                makers[link.effect] = makers.get(link.effect, 0) | 1 << link.cause.number
        return makers


def _ends(arc: Arc, x: float) -> Iterator[tuple[int, Stroke]]:
    """Lines leave below the middle of a dot and arrive above it, so that the two never merge."""
    cause, effect, style, lane = arc
    if not lane:
        tip = DOT_Y - DOT
        yield cause, Stroke(style, ((0, DOT_Y), (0, BOTTOM)))
        yield effect, Stroke(style, ((0, 0), (0, tip - ARROW)))
        yield effect, Stroke(style, ((0, tip), (-3, tip - ARROW), (3, tip - ARROW)), is_arrow=True)
        return
    (leaves, arrives), out, into = (BOTTOM, 0) if cause < effect else (0, BOTTOM), DOT_Y + 3, DOT_Y - 3
    yield cause, Stroke(style, ((-DOT, out), (x, out), (x, leaves)))
    yield effect, Stroke(style, ((-DOT - ARROW, into), (x, into), (x, arrives)))
    yield effect, Stroke(style, ((-DOT, into), (-DOT - ARROW, into - 3), (-DOT - ARROW, into + 3)), True)


def _step_names(numbers: Collection[str]) -> list[str]:
    """The author's numbers. Other steps count from 1, or from (1) if the author has any.

    Where a number comes again, as in a second list, each list gets a letter: A·1, A·2, B·1.
    """
    letters = ("".join(word) for size in count(1) for word in product(ascii_uppercase, repeat=size))
    given, others = list(filter(None, numbers)), map(("({})" if any(numbers) else "{}").format, count(1))
    letter, seen, names = f"{next(letters)}·" * (len(set(given)) < len(given)), set[str](), []
    for number in numbers:
        if number and number in seen:
            letter, seen = f"{next(letters)}·", set()
        seen.add(number)
        names.append(letter + number if number else next(others))
    return names
