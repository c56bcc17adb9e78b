"""Which words might be actions, and what grammar says of each before any model is asked."""

from implicata.causal.actions.document import words
from implicata.causal.actions.moods import NEVER_ACTIONS, OPEN_CLASSES, Mood
from implicata.causal.actions.reading import Reading
from implicata.causal.combined.linear import code
from implicata.text.verbs import can_command

SEQUENCE = words("then next first afterwards finally subsequently")
SOME_DOUBT = 0.4


def candidate_words(reading: Reading, verbs: frozenset[int]) -> list[int]:
    """`verbs` holds the hashes of words that were actions in training, whatever the parser makes of them."""
    doc = reading.doc
    return [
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


def is_certain(reading: Reading, token: int) -> bool:
    """Actions that corpora label unevenly: "Before *serving*", "Let it *rest*", "Use a knife to *cut*"."""
    doc, mood = reading.doc, reading.moods[token]
    if mood is Mood.TEMPORAL:
        return doc.introducer(token) == "before" and token < doc.head[token]
    return mood is Mood.DELEGATED and doc.lemma[doc.head[token]] in ("let", "use")


def doubt_of(reading: Reading, token: int) -> float:
    """How far grammar speaks against a word: "it is locked" describes, "it is then locked" may instruct."""
    doc, mood = reading.doc, reading.moods[token]
    if mood is Mood.REPORTED:
        return float(SEQUENCE.isdisjoint(doc.word[doc.sentence_of(token).start : token]))
    return 0.0 if mood is Mood.NONE else SOME_DOUBT
