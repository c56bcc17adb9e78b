"""The stages of the `combined` method: actions, scored candidates, and the graph."""

from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd

from implicata.causal.actions.document import rows_by_document, split_documents, typed_table
from implicata.causal.actions.events import Actions, tabulate
from implicata.causal.actions.reading import Reading, read_events
from implicata.causal.combined.action_model import as_decided
from implicata.causal.combined.context import LIKELY
from implicata.causal.combined.decisions import Decisions
from implicata.causal.combined.labels import EVIDENCE
from implicata.causal.combined.link_model import candidate_pairs
from implicata.causal.combined.pairs import Pairs
from implicata.causal.combined.reasons import explain
from implicata.causal.combined.state_model import LEARNED, StateModel
from implicata.causal.combined.weights import Weights
from implicata.causal.flow.links import Link, relation_row
from implicata.causal.flow.lots import follow_things
from implicata.causal.flow.relations import complete_graph
from implicata.causal.relations import RELATION_TYPES

NEGLIGIBLE = 0.01
MOST_HELD = 60  # things remembered of a mixture, for the reasons
ACCEPTED = "the labels of this text say so"


def fitted_actions(tokens: pd.DataFrame, *, weights: Weights, decisions: Mapping[str, Decisions]) -> Actions:
    """The actions that the fitted model finds, each with its probability, unless labels decide otherwise."""
    readings = [Reading.of(doc) for doc in split_documents(tokens)]
    readings = weights.actions.read(readings, weights.styles.of(readings))
    return tabulate(
        [
            as_decided(r, decisions[r.doc.doc_id].on(r.doc)) if r.doc.doc_id in decisions else r
            for r in readings
        ]
    )


def score_links(
    tokens: pd.DataFrame, events: pd.DataFrame, evidence: pd.DataFrame, *, weights: Weights
) -> pd.DataFrame:
    """Every pair of actions with a chance of being linked: its probability, and the reason in words."""
    readings = [reading for reading in read_events(tokens, events) if len(reading.actions) > 1]
    if not readings:
        return typed_table([], RELATION_TYPES)
    by_document = rows_by_document(evidence, *EVIDENCE)
    stated = [by_document.get(reading.doc.doc_id, []) for reading in readings]
    flows = [follow_things(reading) for reading in readings]
    steps, pairs = candidate_pairs(readings, flows, stated)
    styles = weights.styles.of(readings)
    pairs, chance = weights.links.probabilities(steps, pairs, styles)
    chance = chance.round(3)
    rows = []
    for reading, flow, links, scored in zip(
        readings, flows, stated, _by_document(readings, pairs, chance), strict=True
    ):
        rows += [
            relation_row(reading.doc, link, "combined") for link in _explained(reading, scored, flow, links)
        ]
    return typed_table(rows, RELATION_TYPES)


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


def _explained(
    reading: Reading, scored: list[tuple[int, int, float]], flow: list[Link], evidence: list[tuple]
) -> Iterator[Link]:
    actions, start = reading.actions, reading.doc.start
    flow_reasons = {(link.cause, link.effect): link.reason for link in flow}
    stated = {(method, cause, effect): reason for method, cause, effect, _, reason in evidence}
    held = [{thing.noun for thing in action.things if thing.is_named} for action in actions]
    for first, second, chance in scored:
        cause, effect = actions[first], actions[second]
        if chance >= LIKELY and len(held[first]) < MOST_HELD:
            held[second] |= held[first]
        starts = start[cause.token], start[effect.token]
        reason = explain(
            *(reading, cause, effect),
            flow=flow_reasons.get((cause.token, effect.token), ""),
            held=held[first],
            pattern=stated.get(("patterns", *starts), ""),
            granger=("granger", *starts) in stated,
        )
        yield Link(cause.token, effect.token, "fitted", reason, chance)


def combined_relations(
    tokens: pd.DataFrame,
    events: pd.DataFrame,
    candidates: pd.DataFrame,
    *,
    confidence: float,
    states: StateModel,
    decisions: Mapping[str, Decisions],
) -> pd.DataFrame:
    """The candidates of at least this confidence that close no cycle, and the links of the states."""
    sure = candidates[candidates["confidence"] >= confidence]
    proposed = rows_by_document(sure, "cause_start", "effect_start", "reason", "confidence")
    rows = []
    for reading in read_events(tokens, events):
        doc = reading.doc
        token = {doc.start[action.token]: action.token for action in reading.actions}
        links = [Link(token[a], token[b], "fitted", *rest) for a, b, *rest in proposed.get(doc.doc_id, ())]
        graph = _graph(reading, links, states, decisions.get(doc.doc_id, Decisions()).on(doc))
        rows += [relation_row(doc, link, "combined") for link in graph if link.confidence >= confidence]
    return typed_table(rows, RELATION_TYPES)


def _graph(reading: Reading, proposed: list[Link], states: StateModel, decisions: Decisions) -> list[Link]:
    """Accepted links are all in it, even if they close a cycle, and rejected ones are not."""
    actions = {action.token for action in reading.actions}
    accepted = [
        Link(cause, effect, "labelled", ACCEPTED, 1.0, kind)
        for kind, cause, effect in decisions.links
        if decisions.link(kind, cause, effect)
    ]
    between = [
        link for link in accepted if link.kind == "event-event" and actions >= {link.cause, link.effect}
    ]
    allowed = [link for link in proposed if decisions.link(link.kind, link.cause, link.effect) is None]
    found = states.rescored(reading, complete_graph(reading, between + allowed))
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
