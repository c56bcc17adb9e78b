"""The actions of a text as tables."""

from typing import NamedTuple

import pandas as pd

from implicata.causal.actions.blocks import BLOCK_COLUMNS
from implicata.causal.actions.document import Document, split_documents, typed_table
from implicata.causal.actions.moods import COMMANDS, Mood
from implicata.causal.actions.reading import Action, Reading
from implicata.causal.actions.states import GUARDING, find_states

EVENT_COLUMNS = {"doc_id": str, "start": int, "end": int, "lemma": str, "object": str, "step": int}
EVENT_COLUMNS |= {"particle": str, "condition": str, "author_step": str, "procedure": int, "heading": str}
EVENT_COLUMNS |= {
    "probability": float,
    "mood": str,
    "object_origin": str,
    "order": int,
    "alternative_to": int,
}
EVENT_COLUMNS |= {"refers_to": str, "token": int, "sentence": int}
THING_COLUMNS = {"doc_id": str, "step": int, "thing": str, "name": str, "part": str, "origin": str}
THING_COLUMNS |= {"start": int, "end": int}
STATE_COLUMNS = {
    "doc_id": str,
    "step": int,
    "state": str,
    "thing": str,
    "name": str,
    "start": int,
    "end": int,
}
STATE_COLUMNS |= {"reversed_by": int, "guards": bool}


class Actions(NamedTuple):
    """`step` joins the first three tables; docs/causal-model.md says what each column holds."""

    events: pd.DataFrame
    things: pd.DataFrame
    states: pd.DataFrame
    blocks: pd.DataFrame


def rule_actions(tokens: pd.DataFrame) -> Actions:
    """The actions that grammar finds without training: commands and their "before" and "after" clauses."""
    readings = (Reading.of(doc) for doc in split_documents(tokens))
    return tabulate([reading.with_actions(dict.fromkeys(commanded(reading), 1.0)) for reading in readings])


def commanded(reading: Reading) -> list[int]:
    doc = reading.doc
    return [
        token
        for token, mood in enumerate(reading.moods)
        if (mood in COMMANDS or mood is Mood.TEMPORAL)
        and reading.may_act(token)
        and doc.lemma[token] != "need"
        and (doc.lemma[token] not in ("be", "have", "do") or mood is Mood.IMPERATIVE)
    ]


def tabulate(readings: list[Reading]) -> Actions:
    events, things, states, blocks = [], [], [], []
    for reading in readings:
        doc = reading.doc
        for action in reading.actions:
            events.append(event_row(doc, action))
            for thing in action.things:
                names = thing.noun, thing.name, thing.part.value, thing.origin
                things.append((doc.doc_id, action.number, *names, *doc.span(thing.token)))
        for state in find_states(reading):
            about = state.name, state.thing.noun, state.thing.name
            ending = state.reverser.number if state.reverser else -1, state.name in GUARDING
            states.append((doc.doc_id, state.setter.number, *about, *doc.span(state.token), *ending))
        for number, block in reading.blocks.items():
            span = doc.start[block.tokens[0]], doc.end[block.tokens[-1]]
            place = block.procedure, block.heading, block.author_step
            blocks.append((doc.doc_id, number, *span, block.role.value, *place))
    return Actions(
        typed_table(events, EVENT_COLUMNS),
        typed_table(things, THING_COLUMNS),
        typed_table(states, STATE_COLUMNS),
        typed_table(blocks, BLOCK_COLUMNS),
    )


def event_row(doc: Document, action: Action) -> tuple:
    noun, origin = next(((thing.noun, thing.origin) for thing in action.objects), ("", ""))
    condition = doc.phrase(doc.subtree(action.condition)) if action.condition >= 0 else ""
    block = action.block
    return (
        *(doc.doc_id, *doc.span(action.token), action.lemma, noun, action.number),
        *(action.particle, condition, block.author_step, block.procedure, block.heading),
        *(action.probability, action.mood.value, origin, action.order, action.alternative),
        *("-".join(dict.fromkeys(action.refers_to)), action.token, doc.sentence[action.token]),
    )
