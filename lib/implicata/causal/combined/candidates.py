"""Which words might be actions, and what grammar says of each before any model is asked."""

import numpy as np

from implicata.causal.actions.moods import NEVER_ACTIONS, OPEN_CLASSES, Mood, is_narrated
from implicata.causal.actions.reading import Reading
from implicata.causal.combined.linear import code
from implicata.text.verbs import can_command

SOME_DOUBT = 0.4
RULED_OUT = NEVER_ACTIONS - {Mood.STATEMENT}  # a misparsed step looks like a statement
POSSIBLE = -2.5  # log odds by the encoder, above which any word is a candidate


def candidate_words(reading: Reading, verbs: frozenset[int], encoded: np.ndarray) -> list[int]:
    """`verbs` holds the hashes of words that were actions in training, whatever the parser makes of them."""
    doc = reading.doc
    by_encoder = [t for t in np.flatnonzero(encoded > POSSIBLE).tolist() if reading.moods[t] not in RULED_OUT]
    by_grammar = [
        token
        for token, (word, upos, mood) in enumerate(zip(doc.word, doc.upos, reading.moods, strict=True))
        if (upos in OPEN_CLASSES or mood is Mood.IMPERATIVE)
        and mood not in NEVER_ACTIONS
        and word[0].isalpha()
        if upos == "VERB"
        or mood is not Mood.NONE
        or code(word) in verbs
        or can_command(word)
        or word.endswith("ed")
        or doc.neighbour(token, -1) in ("", "then")
        if reading.may_act(token)
    ]
    return sorted({*by_grammar, *by_encoder})


def is_certain(reading: Reading, token: int) -> bool:
    """Actions that corpora label unevenly: "Before *serving*", "Let it *rest*", "Use a knife to *cut*"."""
    doc, mood = reading.doc, reading.moods[token]
    if mood is Mood.OBLIGED:
        return any(doc.word[at] in ("shall", "must") for at in doc.dependents(token, "aux"))
    if mood is Mood.TEMPORAL:
        return doc.introducer(token) == "before" and token < doc.head[token]
    return mood is Mood.DELEGATED and doc.lemma[doc.head[token]] in ("let", "use")


def doubt_of(reading: Reading, token: int) -> float:
    """How far grammar speaks against a word: "it is locked" describes, "it is then locked" may instruct."""
    doc, mood = reading.doc, reading.moods[token]
    if mood is Mood.REPORTED:
        return float(not is_narrated(doc, token))
    if mood is Mood.STATEMENT:
        return 1.0
    return 0.0 if mood is Mood.NONE else SOME_DOUBT
