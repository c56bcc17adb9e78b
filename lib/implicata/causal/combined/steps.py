"""What the link model sees of each action: its words, its place, and the sets of things that it names.

Line and paragraph breaks are left out, so that the same steps get the same links in any layout.
"""

from collections import OrderedDict, defaultdict
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from implicata.causal.actions.moods import COMMANDS, Mood
from implicata.causal.actions.reading import Action, Reading
from implicata.causal.actions.things import Part, Thing
from implicata.causal.combined.linear import codes
from implicata.causal.combined.trees import Features, columns
from implicata.causal.flow.kinds import (
    CONTAINERS,
    MIXTURES,
    NEW,
    STAPLES,
    adds,
    is_fresh,
    sets_aside,
    turns_aside,
)

BITS = 256  # a set of things is this many bits, so that all pairs of actions are compared at once
STEM = 5  # letters that "marinate" and "marinade" share
COUNTED_BETWEEN = ("main", "turns_aside", "fresh_container", "all_new")
MOODS = (
    Mood.IMPERATIVE,
    Mood.DELEGATED,
    Mood.TEMPORAL,
    Mood.MEANS,
    Mood.PURPOSE,
    Mood.MODIFIER,
    Mood.REPORTED,
)


@dataclass
class Steps:
    """One row an action, for many documents."""

    document: np.ndarray
    procedure: np.ndarray  # numbered through all documents
    token: np.ndarray
    host: np.ndarray  # rows, or -1
    parent: np.ndarray
    alternative: np.ndarray
    words: dict[str, np.ndarray]
    sets: dict[str, np.ndarray]
    counts: Features
    places: Features  # positions, of which only differences matter

    def __len__(self) -> int:
        return len(self.token)

    @cached_property
    def following(self) -> np.ndarray:
        """The row of the next action, or its own for the last of a procedure."""
        return np.arange(len(self)) + (np.diff(self.procedure, append=-1) == 0)

    @cached_property
    def preceding(self) -> np.ndarray:
        return np.arange(len(self)) - (np.diff(self.procedure, prepend=-1) == 0)


class Vocabulary:
    """Gives each word a bit, and when the bits run out takes that of the word longest unused."""

    def __init__(self) -> None:
        self.bits: OrderedDict[str, int] = OrderedDict()

    def __call__(self, names: list[str]) -> bytes:
        found = 0
        for name in names:
            if name not in self.bits:
                self.bits[name] = (
                    1 << len(self.bits) if len(self.bits) < BITS else self.bits.popitem(last=False)[1]
                )
            self.bits.move_to_end(name)
            found |= self.bits[name]
        return found.to_bytes(BITS // 8, "little")


def describe_steps(readings: list[Reading]) -> Steps:
    """The actions of documents, of which one at least has some."""
    numbers, texts, counts = [], [], []
    sets: dict[str, list[bytes]] = defaultdict(list)
    first = procedures = 0
    for document, reading in enumerate(readings):
        doc, vocabulary, seen = reading.doc, Vocabulary(), set[str]()
        rows = {action.token: first + action.number for action in reading.actions}
        for action in reading.actions:
            token, things = action.token, [thing for thing in action.things if thing.is_named]
            fresh = [thing for thing in things if is_fresh(reading, thing)]
            links = [first + other if other >= 0 else -1 for other in (action.host, action.alternative)]
            place = doc.sentence[token], action.order, procedures + action.block.procedure
            numbers.append((document, token, *links, rows.get(doc.head[token], -1), *place))
            texts.append(_words(reading, action, things, seen))
            for name, members in _sets(reading, action, things, fresh).items():
                sets[name].append(vocabulary(members))
            counts.append(_position(reading, action) | _contents(action, things, fresh, seen))
            seen.update(thing.noun for thing in things)
        first += len(reading.actions)
        procedures += reading.actions[-1].block.procedure + 1 if reading.actions else 0
    document, token, host, alternative, parent, sentence, order, procedure = np.array(numbers).T
    table = columns(counts)
    places = {"tokens": token, "sentences": sentence, "order": order}
    places |= {f"{name}_between": np.cumsum(table[name]) for name in COUNTED_BETWEEN}
    return Steps(
        *(document, procedure, token, host, parent, alternative),
        words={name: codes(row[name] for row in texts) for name in texts[0]},
        sets={
            name: np.frombuffer(b"".join(bits), np.uint64).reshape(first, -1) for name, bits in sets.items()
        },
        counts=table,
        places=places,
    )


def _words(reading: Reading, action: Action, things: list[Thing], seen: set[str]) -> dict[str, str]:
    doc, token = reading.doc, action.token
    first = {thing.part: thing for thing in reversed(things)}
    main = [first[part] for part in (Part.OBJECT, Part.PLACE) if part in first]
    frame = {doc.introducer(child) or doc.deprel[child] for child in doc.dependents(token, "obj", "obl")}
    return {
        "lemma": action.lemma,
        "verb": action.verb,
        "word": doc.word[token],
        "mood": action.mood + action.timing,
        "object": first[Part.OBJECT].noun if Part.OBJECT in first else "",
        "place": first[Part.PLACE].noun if Part.PLACE in first else "",
        "last": things[-1].noun if things else "",
        "frame": " ".join(sorted(frame)),
        "opener": doc.word[doc.sentence_of(token).start],
        "before": doc.neighbour(token, -1),
        "after": doc.neighbour(token, 1),
        "deprel": doc.deprel[token],
        "novelty": " ".join([f"{thing.part} {thing.noun in seen} {thing.definite}" for thing in main]),
    }


def _sets(reading: Reading, action: Action, things: list[Thing], fresh: list[Thing]) -> dict[str, list[str]]:
    doc, nouns = reading.doc, [thing.noun for thing in things]
    known = [thing for thing in things if thing not in fresh]
    handled = [word for t in known if t.part is not Part.MENTION for word in (t.noun, *t.qualifiers)]
    modifiers = [doc.lemma[child] for t in things for child in doc.dependents(t.token, "amod", "compound")]
    return {
        "all": nouns + [word for thing in things for word in thing.qualifiers],
        "objects": [thing.noun for thing in things if thing.part is Part.OBJECT],
        "places": [thing.noun for thing in things if thing.part is Part.PLACE],
        "others": [thing.noun for thing in things if thing.part not in (Part.OBJECT, Part.PLACE)],
        "containers": [noun for noun in nouns if noun in CONTAINERS],
        "definite": [thing.noun for thing in known if thing.definite],
        "qualifiers": [word for thing in things if thing.noun in MIXTURES for word in thing.qualifiers],
        "specific": [word for word in handled if word not in MIXTURES and word not in CONTAINERS],
        "verb": ["~" + action.lemma[:STEM]],
        "participles": ["~" + word[:STEM] for word in modifiers + nouns],
        "names": [thing.name for thing in things if thing.qualifiers],
    }


def _position(reading: Reading, action: Action) -> dict[str, float]:
    doc, token, actions = reading.doc, action.token, reading.actions
    sentence = doc.sentence_of(token)
    earlier = actions[action.number - 1].token if action.number else -1
    later = actions[action.number + 1].token if action.number + 1 < len(actions) else len(doc)
    opening = doc.word[max(sentence.start, token - 40) : token]
    clause = doc.word[token : min(later, sentence.stop)]
    return {mood.value: action.mood is mood for mood in MOODS} | {
        "probability": action.probability,
        "main": action.mood in COMMANDS or action.mood is Mood.REPORTED,
        "early": action.timing == "before",
        "late": action.timing == "after",
        "opens_sentence": earlier < sentence.start,
        "ends_sentence": later >= sentence.stop,
        "into_sentence": token - sentence.start,
        "gap": later - token,
        "remaining": min(len(actions) - action.number, 30),
        "rank": min(action.number, 30),
        "turns_aside": turns_aside(reading, action),
        "conditional": action.condition >= 0 or "optional" in opening,
        "bracketed": opening.count("(") > opening.count(")"),
        "has_alternative": action.alternative >= 0,
        "after_or": "or" in opening[-2:],
        "after_then": "then" in opening[-2:],
        "until": "until" in clause,
        "repeats": "remaining" in clause or "again" in clause or "back" in clause,
        "indefinite": not NEW.isdisjoint(clause),
    }


def _contents(action: Action, things: list[Thing], fresh: list[Thing], seen: set[str]) -> dict[str, float]:
    nouns = {thing.noun for thing in things}
    objects = {thing.noun for thing in things if thing.part is Part.OBJECT}
    places = {thing.noun for thing in things if thing.part is Part.PLACE}
    return {
        "things": len(nouns),
        "objects": len(objects),
        "places": len(places),
        "old": len(nouns & seen),
        "old_objects": len(objects & seen),
        "old_places": len(places & seen),
        "all_new": bool(objects) and nouns.isdisjoint(seen),
        "definite": sum([thing.definite for thing in things]),
        "pronoun": "pronoun" in [thing.origin for thing in action.things],
        "mixture": bool(nouns & MIXTURES),
        "new_mixture": bool((nouns & MIXTURES) - seen),
        "container": bool(nouns & CONTAINERS),
        "new_container": bool((nouns & CONTAINERS) - seen),
        "fresh_container": not CONTAINERS.isdisjoint([thing.noun for thing in fresh]),
        "object_container": bool(objects & CONTAINERS),
        "staple": bool(objects & STAPLES),
        "aside": sets_aside(action),
        "adding": adds(action),
    }


def overlap(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """How many things two columns of sets share, row by row."""
    return np.bitwise_count(first & second).sum(axis=1, dtype=np.int16)
