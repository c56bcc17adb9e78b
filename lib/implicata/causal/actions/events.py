"""The actions of a text as tables."""

from typing import NamedTuple

import pandas as pd

from implicata.causal.actions.blocks import BLOCK_COLUMNS
from implicata.causal.actions.document import Document, typed_table
from implicata.causal.actions.moods import COMMANDS, Mood, is_narrated
from implicata.causal.actions.reading import Action, Reading

EVENT_COLUMNS = {"doc_id": str, "start": int, "end": int, "lemma": str, "object": str, "step": int}
EVENT_COLUMNS |= {"particle": str, "condition": str, "author_step": str, "procedure": int, "heading": str}
EVENT_COLUMNS |= {
    "probability": float,
    "mood": str,
    "object_origin": str,
    "order": int,
    "alternative_to": int,
}
EVENT_COLUMNS |= {"refers_to": str, "command": str, "token": int, "sentence": int}
THING_COLUMNS = {"doc_id": str, "step": int, "thing": str, "name": str, "part": str, "origin": str}
THING_COLUMNS |= {"start": int, "end": int}


class Actions(NamedTuple):
    """`step` joins the first three tables; docs/causal-model.md says what each column holds."""

    events: pd.DataFrame
    things: pd.DataFrame
    states: pd.DataFrame
    blocks: pd.DataFrame


def by_rule(reading: Reading) -> Reading:
    return reading.with_actions(dict.fromkeys(commanded(reading), 1.0))


def commanded(reading: Reading) -> list[int]:
    """The actions that grammar finds: commands, their "before" and "after" clauses, and a report's steps."""
    doc, moods = reading.doc, reading.moods
    verbs = [t for t, mood in enumerate(moods) if mood and reading.may_act(t) and doc.lemma[t] != "need"]
    verbs = [t for t in verbs if doc.lemma[t] not in ("be", "have", "do") or moods[t] is Mood.IMPERATIVE]
    narrated = [token for token in verbs if moods[token] is Mood.REPORTED and is_narrated(doc, token)]
    # Among many commands, "the case was glued" describes.
    is_report = 2 * len(narrated) >= sum(moods[token] is Mood.IMPERATIVE for token in verbs)
    commands = [token for token in verbs if moods[token] in COMMANDS or moods[token] is Mood.TEMPORAL]
    return sorted(commands + narrated) if is_report else commands


def tabulate(readings: list[Reading], states: pd.DataFrame) -> Actions:
    events, things, blocks = [], [], []
    for reading in readings:
        doc = reading.doc
        for action in reading.actions:
            events.append(event_row(doc, action))
            for thing in action.things:
                names = thing.noun, thing.name, thing.part.value, thing.origin
                things.append((doc.doc_id, action.number, *names, *doc.span(thing.token)))
        for number, block in reading.blocks.items():
            span = doc.start[block.tokens[0]], doc.end[block.tokens[-1]]
            place = block.procedure, block.heading, block.author_step
            blocks.append((doc.doc_id, number, *span, block.role.value, *place))
    return Actions(
        typed_table(events, EVENT_COLUMNS),
        typed_table(things, THING_COLUMNS),
        states,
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
        *(
            "-".join(dict.fromkeys(action.refers_to)),
            action.command,
            action.token,
            doc.sentence[action.token],
        ),
    )
