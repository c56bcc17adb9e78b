"""Where things go in a drawing: a row for each action, and lanes beside the rows for the links.

Rows in the order of the text cannot overlap, however many there are, and need no layout program.
"""

import re
from bisect import bisect_right
from collections import defaultdict
from itertools import pairwise
from typing import NamedTuple

from implicata.causal.graph import Link, Node, StepGraph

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


def rows(graph: StepGraph) -> list[Row]:
    made = [Row(action, *span, [], [], []) for action, span in zip(graph.actions, _spans(graph), strict=True)]
    for arc in arcs(graph):
        made[arc.effect - 1].arcs.append(arc)
    for link in graph.links:
        if link.kind == "state-event":
            made[link.effect.number - 1].needs_states.append(link)
        elif link.kind == "event-state":
            made[link.cause.number - 1].gives_states.append(link)
    return made


def arcs(graph: StepGraph) -> list[Arc]:
    """Give each cause one lane for all its arcs, the shortest innermost, and no two causes the same stretch."""
    reached = defaultdict(list)
    for cause, effect in graph.dependencies:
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
        for (cause, effect), link in sorted(graph.dependencies.items())
    ]


def sentence_of(graph: StepGraph, node: Node) -> tuple[int, int]:
    """The offsets of the sentence that holds a node."""
    at = bisect_right(graph.sentences, node.start, key=lambda sentence: sentence[0]) - 1
    start, end = graph.sentences[at] if at >= 0 else (node.start, node.end)
    return start, max(end, node.end)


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
