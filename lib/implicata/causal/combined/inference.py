"""The stages of the `combined` method: actions, scored candidates, and the graph."""

from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd

from implicata.causal.actions.reading import Reading
from implicata.causal.combined.action_model import as_decided
from implicata.causal.combined.context import LIKELY
from implicata.causal.combined.decisions import Decisions
from implicata.causal.combined.link_model import candidate_pairs
from implicata.causal.combined.pairs import Pairs
from implicata.causal.combined.reasons import explain
from implicata.causal.combined.state_model import LEARNED, StateModel
from implicata.causal.combined.weights import Weights
from implicata.causal.flow.kinds import are_apart
from implicata.causal.flow.links import Link, relation_table
from implicata.causal.flow.relations import complete_graph
from implicata.causal.states import World

NEGLIGIBLE = 0.01
HABIT, HABIT_SLOPE = 0.35, 0.2
MOST_HELD = 60  # things remembered of a mixture, for the reasons
ACCEPTED = "the labels of this text say so"


def fitted_actions(
    readings: list[Reading], weights: Weights, decisions: Mapping[str, Decisions]
) -> list[Reading]:
    """The texts with the actions that the fitted model finds, unless labels decide otherwise."""
    return [
        as_decided(r, decisions[r.doc.doc_id].on(r.doc)) if r.doc.doc_id in decisions else r
        for r in weights.actions.read(readings, weights.styles.of(readings))
    ]


def score_links(readings: list[Reading], flows: list[list[Link]], weights: Weights) -> list[list[Link]]:
    """For each text, every pair of actions with a chance of being linked."""
    if not any(len(reading.actions) > 1 for reading in readings):
        return [[] for _ in readings]
    steps, pairs = candidate_pairs(readings, flows)
    styles = weights.styles.of(readings)
    pairs, chance = weights.links.probabilities(steps, pairs, styles)
    scored = _by_document(readings, pairs, chance.round(3))
    explained = (list(_explained(*each)) for each in zip(readings, scored, flows, strict=True))
    return list(map(_doubting_habit, readings, explained, styles.max(axis=1).tolist(), strict=True))


def _by_document(
    readings: list[Reading], pairs: Pairs, chance: np.ndarray
) -> Iterator[list[tuple[int, int, float]]]:
    kept = chance >= NEGLIGIBLE
    cause, effect, chance, first = pairs.cause[kept], pairs.effect[kept], chance[kept], 0
    for reading in readings:
        rows = slice(*np.searchsorted(cause, [first, first + len(reading.actions)]))
        yield list(
            zip(
                (cause[rows] - first).tolist(),
                (effect[rows] - first).tolist(),
                chance[rows].tolist(),
                strict=True,
            )
        )
        first += len(reading.actions)


def _explained(reading: Reading, scored: list[tuple[int, int, float]], flow: list[Link]) -> Iterator[Link]:
    actions, followed = reading.actions, {(link.cause, link.effect): link for link in flow}
    held = [{thing.noun for thing in action.things if thing.is_named} for action in actions]
    for first, second, chance in scored:
        cause, effect = actions[first], actions[second]
        link = followed.get((cause.token, effect.token))
        rule, reason = explain(reading, cause, effect, flow=link, held=held[first])
        # A thing goes on into the next step only where more than their order joins the two.
        if chance >= LIKELY and rule != "next" and len(held[first]) < MOST_HELD:
            held[second] |= held[first]
        yield Link(cause.token, effect.token, rule, reason, chance)


def _doubting_habit(reading: Reading, links: list[Link], familiar: float) -> list[Link]:
    """The corpora link nearly every step to the next, which says little about a foreign text's checklist."""
    taken_up = {link.cause for link in links if link.basis != "order" and link.confidence >= HABIT}
    doubted = []
    for link in links:
        chance, ends = link.confidence, (reading.by_token[link.cause], reading.by_token[link.effect])
        if link.basis == "order" and are_apart(reading, *ends):
            foreign = (
                chance / 2 if link.cause in taken_up else min(chance, HABIT + (chance - HABIT) * HABIT_SLOPE)
            )
            chance = round(foreign + familiar * (chance - foreign), 3)
        doubted.append(link._replace(confidence=chance))
    return doubted


def combined_relations(
    worlds: list[World],
    candidates: list[list[Link]],
    *,
    confidence: float,
    states: StateModel,
    decisions: Mapping[str, Decisions],
) -> pd.DataFrame:
    """The candidates of at least this confidence that close no cycle, and the links of the states."""
    graphs = []
    for world, links in zip(worlds, candidates, strict=True):
        doc, sure = world.reading.doc, [link for link in links if link.confidence >= confidence]
        graph = _graph(world, sure, states, decisions.get(doc.doc_id, Decisions()).on(doc))
        graphs.append([link for link in graph if link.confidence >= confidence])
    return relation_table([world.reading for world in worlds], graphs, "combined")


def _graph(world: World, proposed: list[Link], states: StateModel, decisions: Decisions) -> list[Link]:
    """Accepted links are all in it, even if they close a cycle, and rejected ones are not."""
    reading, actions = world.reading, world.reading.by_token.keys()
    accepted = [
        Link(cause, effect, "labelled", ACCEPTED, 1.0, kind)
        for kind, cause, effect in decisions.links
        if decisions.link(kind, cause, effect)
    ]
    between = [
        link for link in accepted if link.kind == "event-event" and actions >= {link.cause, link.effect}
    ]
    allowed = [link for link in proposed if decisions.link(link.kind, link.cause, link.effect) is None]
    found = states.rescored(reading, complete_graph(world, between + allowed))
    graph = {(link.cause, link.effect, link.kind): link for link in found}
    known = graph | {(link.cause, link.effect, link.kind): link for link in proposed}
    for link in accepted:
        key = link.cause, link.effect, link.kind
        # A link that the model gives too keeps its reason, and the name of its state.
        graph[key] = (
            known[key]._replace(confidence=1.0) if key in known and known[key].rule != LEARNED else link
        )
    return [
        link
        for (cause, effect, kind), link in sorted(graph.items())
        if decisions.link(kind, cause, effect) is not False
    ]
