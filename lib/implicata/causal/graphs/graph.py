"""One text as a graph: its actions in order, its states, and the links between them."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from operator import attrgetter, itemgetter
from typing import Any, NamedTuple

import pandas as pd

from implicata.base.errors import InputError
from implicata.causal.actions.document import rows_by_document
from implicata.causal.checks import TOO_EARLY, TOO_LATE
from implicata.causal.states import World

ACTION_DETAILS = ["particle", "object", "condition", "author_step", "heading"]
LINK_COLUMNS = ["kind", "cause", "cause_start", "cause_end", "effect", "effect_start", "effect_end"]
NEEDS_COLUMNS = ["doc_id", "action", "start", "end", "label", "needs", "needs_in_all", "no_dependency_found"]
NEEDS_COLUMNS += ["only_follows", "author_step"]
MOST_RANGES = 40  # in one cell of the table, so that it grows linearly with a long manual


class Node(NamedTuple):
    """An action or a state. Each kind is numbered from 1, in the order of the text."""

    kind: str  # "event" or "state"
    number: int
    start: int
    end: int
    lemma: str
    label: str  # for readers: "turn off water", "onion golden"
    particle: str = ""
    object: str = ""
    condition: str = ""
    author_step: str = ""
    heading: str = ""

    @property
    def name(self) -> str:
        """An identifier that every export can hold: a3 is the third action, s1 the first state."""
        return f"{'a' if self.kind == 'event' else 's'}{self.number}"


class Link(NamedTuple):
    cause: Node
    effect: Node
    confidence: float
    reason: str
    basis: str = "thing"

    @property
    def kind(self) -> str:
        return f"{self.cause.kind}-{self.effect.kind}"

    @property
    def action(self) -> Node:
        """The action whose row shows the link."""
        return self.effect if self.effect.kind == "event" else self.cause


class Doubt(NamedTuple):
    """A row of the order checks."""

    check: str
    start: int
    end: int
    message: str
    other_start: int
    other_end: int


class Block(NamedTuple):
    start: int
    role: str
    author_step: str


@dataclass(frozen=True)
class StepGraph:
    """The actions of one text and what each depends on, directly or through a state."""

    doc_id: str
    text: str = field(repr=False)
    sentences: Sequence[tuple[int, int]] = field(repr=False)
    pages: Sequence[tuple[int, int]] = field(repr=False)  # of a PDF: where each starts, and its number
    actions: Sequence[Node] = field(repr=False)
    states: Sequence[Node] = field(repr=False)
    links: Sequence[Link] = field(repr=False)
    world: World | None = field(default=None, repr=False, compare=False)
    blocks: Sequence[Block] = field(default=(), repr=False)
    doubts: Sequence[Doubt] = field(default=(), repr=False)

    def needs(self, number: int) -> list[int]:
        """The numbers of all actions that this one depends on, directly or not, by more than their order."""
        return _numbers(self.needed_bits(number))

    def no_dependency(self, number: int) -> list[int]:
        """The actions with no path to or from this one. That does not make them safe to reorder."""
        return _numbers(self.unrelated_bits(number))

    def page_at(self, offset: int) -> int | None:
        at = bisect_right(self.pages, offset, key=itemgetter(0))
        return self.pages[at - 1][1] if at else None

    def page_of(self, node: Node) -> int | None:
        return self.page_at(node.start)

    def sentence_at(self, offset: int) -> tuple[int, int]:
        return self.sentences[max(bisect_right(self.sentences, offset, key=itemgetter(0)) - 1, 0)]

    def actions_in(self, start: int, end: int) -> Sequence[Node]:
        first, last = (bisect_left(self.actions, at, key=attrgetter("start")) for at in (start, end))
        return self.actions[first:last]

    def needed_bits(self, number: int) -> int:
        """`needs` as the bits of an integer, which keeps a manual of thousands of actions small and quick."""
        if not 1 <= number <= len(self.actions):
            raise InputError(f"{self.doc_id!r} has no action {number}: it has {len(self.actions)}, from 1 on")
        return self._needed[number] & ~(1 << number)

    def unrelated_bits(self, number: int) -> int:
        related = self.needed_bits(number) | self._ancestors[number] | self._descendants[number] | 1 << number
        for _, own, others in self._doubted:
            related |= others if own >> number & 1 else own if others >> number & 1 else 0
        return ((2 << len(self.actions)) - 2) & ~related

    @cached_property
    def dependencies(self) -> dict[tuple[int, int], Link]:
        """Each (cause, effect) pair of action numbers, with its link or else that from the state between."""
        pairs, makers = {}, defaultdict(list)
        for link in self.links:
            if link.kind == "event-event":
                pairs[link.cause.number, link.effect.number] = link
            elif link.kind == "event-state":
                makers[link.effect].append(link.cause.number)
        for link in self.links:
            for maker in makers.get(link.cause, ()):
                pairs.setdefault((maker, link.effect.number), link)
        return {(cause, effect): link for (cause, effect), link in pairs.items() if cause != effect}

    @cached_property
    def in_doubt(self) -> set[tuple[int, int]]:
        """The dependencies by which a step would wait for one that, by a doubt, it should come before."""
        reach, found = _reach(len(self.actions), sorted(self._firm)) if self.doubts else [], set()
        for check, own, others in self._doubted:
            early, late = (own, others) if check in TOO_EARLY else (others, own)
            for cause, effect in self._firm if check in TOO_EARLY | TOO_LATE else ():
                if late >> effect & 1 and not late >> cause & 1 and (reach[cause] | 1 << cause) & early:
                    found.add((cause, effect))
        return found

    @cached_property
    def direct_needs(self) -> set[tuple[int, int]]:
        """The dependencies that rest on more than order, and that no doubt speaks against."""
        return self._firm - self.in_doubt

    @cached_property
    def _firm(self) -> set[tuple[int, int]]:
        return {pair for pair, link in self.dependencies.items() if link.basis != "order"}

    @cached_property
    def _doubted(self) -> list[tuple[str, int, int]]:
        """Each doubt about two steps: its check, and the actions of either as bits."""
        found = []
        for doubt in (doubt for doubt in self.doubts if doubt.other_start >= 0):
            here, there = map(self.sentence_at, (doubt.start, doubt.other_start))
            spans = here, there if here != there else (doubt.other_start, doubt.other_start + 1)
            own, others = (sum(1 << action.number for action in self.actions_in(*span)) for span in spans)
            found.append((doubt.check, own & ~others, others))
        return found

    @cached_property
    def _needed(self) -> list[int]:
        return _reach(len(self.actions), sorted(self.direct_needs))

    @cached_property
    def _ancestors(self) -> list[int]:
        return _reach(len(self.actions), sorted(self.dependencies))

    @cached_property
    def _descendants(self) -> list[int]:
        return _reach(len(self.actions), sorted(((b, a) for a, b in self.dependencies), reverse=True))


def step_graphs(
    documents: pd.DataFrame,
    tokens: pd.DataFrame,
    events: pd.DataFrame,
    relations: pd.DataFrame,
    pages: pd.DataFrame | None = None,
    worlds: Sequence[World] = (),
    checks: pd.DataFrame | None = None,
) -> dict[str, StepGraph]:
    """A graph for each document. A link's end that is not in `events` becomes an action of its own."""
    bounds = tokens.groupby(["doc_id", "sentence"]).agg(start=("start", "min"), end=("end", "max"))
    sentences = rows_by_document(bounds.reset_index(), "start", "end")
    details = events.reindex(columns=ACTION_DETAILS).astype("str").fillna("")
    # An object that is only carried over from an earlier step would read oddly: "wait water".
    carried = events.reindex(columns=["object_origin"])["object_origin"].eq("carried")
    words = events["lemma"] + " " + details["particle"] + " " + details["object"].mask(carried, "")
    labelled = events.assign(**details, label=[" ".join(label.split()) for label in words.tolist()])
    actions = rows_by_document(labelled, "start", "end", "lemma", "label", *ACTION_DETAILS)
    page_starts = {} if pages is None else rows_by_document(pages, "start", "page")
    links = rows_by_document(relations, *LINK_COLUMNS, "thing", "confidence", "reason", "basis")
    doubts = {} if checks is None else rows_by_document(checks, *Doubt._fields)
    graphs, world_of = {}, {world.reading.doc.doc_id: world for world in worlds}
    for doc_id, text in zip(documents["doc_id"].tolist(), documents["text"].tolist(), strict=True):
        nodes_and_links = _nodes_and_links(text, actions.get(doc_id, []), links.get(doc_id, []))
        graphs[doc_id] = StepGraph(
            doc_id,
            text,
            sentences.get(doc_id, []),
            page_starts.get(doc_id, []),
            *nodes_and_links,
            world := world_of.get(doc_id),
            _blocks(world) if world else (),
            list(map(Doubt._make, doubts.get(doc_id, ()))),
        )
    return graphs


def needs_table(graphs: dict[str, StepGraph]) -> pd.DataFrame:
    """One row an action: what it needs directly, what in all, what is unrelated, and what it only follows."""
    rows = []
    for graph in graphs.values():
        direct: dict[int, int] = defaultdict(int)
        habits: dict[int, int] = defaultdict(int)
        for cause, effect in graph.dependencies:
            (direct if (cause, effect) in graph.direct_needs else habits)[effect] |= 1 << cause
        for action in graph.actions:
            at = action.number
            sets = direct[at], graph.needed_bits(at), graph.unrelated_bits(at), habits[at]
            place = graph.doc_id, at, action.start, action.end
            rows.append((*place, action.label, *map(ranges, sets), action.author_step))
    return pd.DataFrame(rows, columns=NEEDS_COLUMNS)


def ranges(bits: int, most: int = MOST_RANGES, name: Callable[[int], str] = str) -> str:
    """A set of numbers for reading, such as "1-4, 7". Past `most` ranges, "…" stands for the lowest."""
    said = [name(low) + f"–{name(high)}" * (low < high) for low, high in islice(runs(bits), most + 1)]
    return ", ".join(reversed([*said[:most], "…"] if len(said) > most else said))


def _blocks(world: World) -> list[Block]:
    starts, blocks = world.reading.doc.start, world.reading.blocks.values()
    return [Block(starts[block.tokens[0]], block.role.value, block.author_step) for block in blocks]


def _nodes_and_links(
    text: str, events: list[Any], relations: list[Any]
) -> tuple[list[Node], list[Node], list[Link]]:
    words: dict[str, dict[int, Any]] = {"event": {row[0]: row for row in events}, "state": {}}
    ends: dict[tuple[int, int, str, str], list[Any]] = {}
    for kind, cause, cause_start, cause_end, effect, effect_start, effect_end, thing, *evidence in relations:
        cause_kind, effect_kind = kind.split("-")
        for end_kind, start, end, lemma in (
            (cause_kind, cause_start, cause_end, cause),
            (effect_kind, effect_start, effect_end, effect),
        ):
            # A state reads best as written ("lit"), unless it sits on the verb that sets it ("Unplug").
            label = lemma if end_kind == "event" or start in words["event"] else text[start:end].lower()
            if end_kind == "state" and thing:
                words[end_kind].setdefault(start, (start, end, lemma, f"{thing} {label}", "", thing))
            words[end_kind].setdefault(start, (start, end, lemma, label))
        ends.setdefault((effect_start, cause_start, effect_kind, cause_kind), evidence)
    nodes = {
        kind: {at: Node(kind, number, *found[at]) for number, at in enumerate(sorted(found), start=1)}
        for kind, found in words.items()
    }
    links = [
        Link(nodes[cause_kind][cause], nodes[effect_kind][effect], *evidence)
        for (effect, cause, effect_kind, cause_kind), evidence in sorted(ends.items())
    ]
    return list(nodes["event"].values()), list(nodes["state"].values()), links


def _reach(size: int, edges: list[tuple[int, int]]) -> list[int]:
    """For each node, the bits of those that lead to it. Edges come in the order in which most of them run."""
    reach, growing = [0] * (size + 1), True
    while growing:  # only links against that order need another pass
        growing = False
        for source, target in edges:
            joined = reach[target] | reach[source] | 1 << source
            if joined != reach[target]:
                reach[target], growing = joined, True
    return reach


def runs(bits: int) -> Iterator[tuple[int, int]]:
    """The first and last number of each run of set bits, highest run first."""
    while bits:
        top = bits.bit_length()
        low = (bits ^ ((1 << top) - 1)).bit_length()
        yield low, top - 1
        bits &= (1 << low) - 1


def _numbers(bits: int) -> list[int]:
    return sorted(number for low, high in runs(bits) for number in range(low, high + 1))
