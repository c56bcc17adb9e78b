"""Where things go in a drawing: a row for each action, and lanes beside the rows for the links.

Rows in the order of the text cannot overlap, however many there are, and need no layout program.
"""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from itertools import pairwise
from operator import itemgetter
from typing import NamedTuple

from implicata.causal.graphs.graph import Link, Node, StepGraph, ranges

# Where a clause begins, in the words that lead up to its verb: after a mark, or at a conjunction.
CLAUSE_MARK = re.compile(r"[,;:](?=\s)")
CONJUNCTION = re.compile(
    r"\(|\b(?:and then|and|or|but|then|before|after|while|until|once|when|if|by|so)\b|\bto\s+$", re.IGNORECASE
)
LEAD_IN_WORDS = 4


class Arc(NamedTuple):
    """A dependency between two actions. Lane 0 runs straight down to the next row."""

    cause: int
    effect: int
    lane: int
    link: Link


class Row(NamedTuple):
    """An action with its share of the sentence, the arcs that end at it, and its links with states."""

    action: Node
    start: int
    end: int
    arcs: list[Arc]
    needs_states: list[Link]
    gives_states: list[Link]
    heading: str  # where a new one begins


def rows(graph: StepGraph) -> list[Row]:
    made, heading = [], ""
    for action, (start, end) in zip(graph.actions, _spans(graph), strict=True):
        made.append(Row(action, start, end, [], [], [], action.heading if action.heading != heading else ""))
        heading = action.heading or heading
    for arc in arcs(graph):
        made[arc.effect - 1].arcs.append(arc)
    for link in graph.links:
        if link.kind == "state-event":
            made[link.effect.number - 1].needs_states.append(link)
        elif link.kind == "event-state":
            made[link.cause.number - 1].gives_states.append(link)
    return made


def arcs(graph: StepGraph) -> list[Arc]:
    """Give each cause one lane for all its arcs, the shortest innermost, and no two the same stretch."""
    drawn, reached = _drawn(graph), defaultdict(list)
    for cause, effect in drawn:
        if effect != cause + 1:
            reached[cause].append(effect)
    stretches = {cause: (min(cause, *ends), max(cause, *ends)) for cause, ends in reached.items()}
    taken: list[int] = []  # the rows that each lane passes, as bits
    lanes = {}
    for cause, (top, bottom) in sorted(stretches.items(), key=lambda item: (item[1][1] - item[1][0], item)):
        stretch = (2 << bottom) - (1 << top)
        lane = next((lane for lane, busy in enumerate(taken) if not busy & stretch), len(taken))
        if lane == len(taken):
            taken.append(0)
        taken[lane] |= stretch
        lanes[cause] = lane + 1
    return [
        Arc(cause, effect, 0 if effect == cause + 1 else lanes[cause], link)
        for (cause, effect), link in sorted(drawn.items())
    ]


def sentence_of(graph: StepGraph, node: Node) -> tuple[int, int]:
    """The offsets of the sentence that holds a node."""
    at = bisect_right(graph.sentences, node.start, key=itemgetter(0)) - 1
    start, end = graph.sentences[at] if at >= 0 else (node.start, node.end)
    return start, max(end, node.end)


def text_between(graph: StepGraph, start: int, end: int) -> str:
    """The whole sentences between two offsets, without the list markers that stand between them."""
    first, last = (bisect_left(graph.sentences, at, key=itemgetter(0)) for at in (start, end))
    sentences = (graph.text[opens:closes] for opens, closes in graph.sentences[first:last] if closes <= end)
    return " ".join(line if line[-1] in ".!?:;" else f"{line} ·" for line in sentences).removesuffix(" ·")


def _drawn(graph: StepGraph) -> dict[tuple[int, int], Link]:
    """Every link between actions, and each dependency through a state that the others do not imply.

    A supply that is shut off for thirty steps would otherwise bury the drawing under thirty arrows.
    """
    implied: dict[int, int] = defaultdict(int)
    for cause, effect in graph.dependencies:
        if not graph.needed_bits(cause) >> effect & 1:  # round a cycle, everything implies everything
            implied[effect] |= graph.needed_bits(cause)
    return {
        (cause, effect): link
        for (cause, effect), link in graph.dependencies.items()
        if link.kind == "event-event" or not implied[effect] >> cause & 1
    }


def state_names(graph: StepGraph) -> dict[Node, str]:
    """Each state as an action's need of it is written, with the actions that bring it about: "off (3)"."""
    makers: dict[Node, int] = defaultdict(int)
    for link in graph.links:
        if link.kind == "event-state":
            makers[link.effect] |= 1 << link.cause.number
    return {
        state: f"{state.label} ({ranges(makers[state])})" if makers[state] else state.label
        for state in graph.states
    }


def _spans(graph: StepGraph) -> list[list[int]]:
    """Share each sentence out among its actions, so that the rows read as the text does."""
    spans = [list(sentence_of(graph, action)) for action in graph.actions]
    for (before, first), (after, second) in pairwise(zip(graph.actions, spans, strict=True)):
        if second[0] < first[1]:
            first[1] = second[0] = before.end + _clause_start(graph.text[before.end : after.start])
    return spans


def _clause_start(between: str) -> int:
    words = [word.start() for word in re.finditer(r"\S+", between)]
    near = words[-LEAD_IN_WORDS] if len(words) >= LEAD_IN_WORDS else 0
    marks = [mark.end() for mark in CLAUSE_MARK.finditer(between, near)]
    conjunctions = [word.start() for word in CONJUNCTION.finditer(between, near)]
    return (marks or conjunctions or [len(between)])[-1]
