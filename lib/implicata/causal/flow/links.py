"""Links between words of one document, and how they become rows of the relations table."""

from collections import defaultdict
from typing import NamedTuple

import pandas as pd

from implicata.causal.actions.document import Document, typed_table
from implicata.causal.actions.reading import Reading
from implicata.causal.relations import RELATION_TYPES

# No public corpus labels states, so the confidences of their links are judgements, not measurements.
STATED, INFERRED = 0.9, 0.6
# What the links of each rule rest on.
BASES = dict.fromkeys(["thing", "renamed", "carried", "added"], "thing")
BASES |= dict.fromkeys(["clause", "named", "labelled"], "stated")
BASES |= dict.fromkeys(["lasting", "worded", "learned"], "state") | {"next": "order"}


class Link(NamedTuple):
    cause: int  # tokens
    effect: int
    rule: str
    reason: str
    confidence: float
    kind: str = "event-event"
    state: str = ""  # the state's name, where that is not its word's lemma: "unplugged" for "unplug"
    thing: str = ""  # whose state it is

    @property
    def basis(self) -> str:
        return BASES[self.rule]


def relation_table(readings: list[Reading], graphs: list[list[Link]], method: str) -> pd.DataFrame:
    pairs = zip(readings, graphs, strict=True)
    return typed_table([_row(r.doc, link, method) for r, links in pairs for link in links], RELATION_TYPES)


def _row(doc: Document, link: Link, method: str) -> tuple:
    cause = link.state if link.state and link.kind == "state-event" else doc.lemma[link.cause]
    effect = link.state if link.state and link.kind == "event-state" else doc.lemma[link.effect]
    spans = *doc.span(link.cause), *doc.span(link.effect)
    evidence = round(link.confidence, 3), link.reason, link.basis, link.thing
    return doc.doc_id, link.kind, method, cause, effect, *spans, *evidence


class Precedence:
    """A graph of actions that refuses any link which would close a cycle."""

    def __init__(self) -> None:
        self.effects: dict[int, set[int]] = defaultdict(set)
        self.backward: dict[int, int] = {}

    def add(self, cause: int, effect: int) -> bool:
        if cause == effect or effect in self.effects[cause] or self.leads(effect, cause):
            return False
        self.effects[cause].add(effect)
        if effect < cause:
            for token in range(effect, cause):
                self.backward[token] = max(self.backward.get(token, token), cause)
        return True

    def leads(self, cause: int, effect: int) -> bool:
        # No path returns from beyond the backward links that span the goal, which keeps the search local.
        limit = effect
        while limit in self.backward:
            limit = self.backward[limit]
        seen, waiting = {cause}, [cause] if cause <= limit else []
        while waiting:
            for reached in self.effects[waiting.pop()]:
                if reached == effect:
                    return True
                if reached <= limit and reached not in seen:
                    seen.add(reached)
                    waiting.append(reached)
        return False
