"""Conditions that a step states: "with the valve closed", "while the engine is running"."""

from collections.abc import Iterator

from implicata.causal.actions.document import Document, words
from implicata.causal.actions.reading import Action, Reading
from implicata.causal.actions.things import Part, Thing, is_noun, thing_at
from implicata.causal.states.changes import (
    State,
    numbered,
    undone,
)
from implicata.causal.states.lexicon import ADJECTIVES, KINDS, classes_of
from implicata.causal.states.need import DONE, NEAR, Need

OPENERS = words("with while whilst since as")
PARTICLES = words("on off in out down")
CLOSERS = words(", . ; and again") | {""}
LONGEST = 9  # words


def stated_conditions(reading: Reading, states: list[State]) -> Iterator[Need]:
    doc = reading.doc
    for token, thing, verbs in _conditions(doc):
        hosts = [
            a for a in reading.by_sentence.get(doc.sentence[token], ()) if a.mood in DONE and a.token != token
        ]
        if not hosts:
            continue
        action = hosts[0] if token < hosts[0].token else [a for a in hosts if a.token < token][-1]
        own = [state for state in states if state.setter.block.procedure == action.block.procedure]
        holding = [
            state
            for state in own
            if state.setter.order < action.order
            and (not state.reverser or state.reverser.order >= action.order)
        ]
        agreeing = [s for s in own if KINDS[s.name].setters & verbs and s.thing.matches(thing)]
        if met := [state for state in agreeing if state in holding]:
            yield Need(action, met[-1], "false_condition", token=token)
        elif (contrary := undone(holding, verbs, thing)) and is_meant(contrary[-1], thing, action):
            yield Need(action, contrary[-1], "false_condition", holds=False, token=token)
        elif ended := [state for state in agreeing if state.reverser and state.reverser.order < action.order]:
            yield Need(action, ended[-1], "false_condition", token=token)


def is_meant(state: State, thing: Thing, action: Action) -> bool:
    """Long after "the drive cable" was pulled, "the cables" are others."""
    return state.thing.name == thing.name or action.order - state.setter.order <= NEAR


def _conditions(doc: Document) -> Iterator[tuple[int, Thing, frozenset[str]]]:
    """Each condition's state word, its thing, and the classes of the verbs that would make it true."""
    for opener, word in enumerate(doc.word):
        if word not in OPENERS and (doc.neighbour(opener, -1), word) != ("now", "that"):
            continue
        noun = -1
        for token in range(opener + 1, min(opener + LONGEST, doc.sentence_of(opener).stop)):
            if noun >= 0 and (verbs := _verbs_for(doc, token)):
                yield token, numbered(doc, thing_at(doc, noun, Part.OBJECT, {})), verbs
                break
            breaks_off = doc.upos[token] in ("PUNCT", "ADP", "CCONJ") and doc.word[token] not in ("in", "-")
            if breaks_off or doc.word[token] in ("not", "n't") or (noun < 0 and doc.xpos[token] == "VBG"):
                break
            noun = token if is_noun(doc, token) and doc.word[token].isalpha() else noun


def _verbs_for(doc: Document, token: int) -> frozenset[str]:
    word, particle = doc.word[token], "".join({doc.neighbour(token, 1)} & PARTICLES)
    if doc.neighbour(token, 1 + bool(particle)) not in CLOSERS or (word == "place") != (
        doc.word[token - 1] == "in"
    ):
        return frozenset()
    if word.endswith("ed"):
        verbs = classes_of(doc.lemma[token], particle)
        return verbs - {"enable"} or verbs
    return words(ADJECTIVES.get(word, ""))
