"""What the link model sees of each action: its words, its place, and the sets of things that it names."""

from collections import OrderedDict
from dataclasses import dataclass

import numpy as np

from implicata.causal.actions.moods import COMMANDS, Mood, words
from implicata.causal.actions.reading import Action, Reading
from implicata.causal.actions.things import Part, Thing
from implicata.causal.combined.linear import codes
from implicata.causal.combined.trees import Features
from implicata.causal.flow.lots import ADDING, CONTAINERS, MIXTURES, NEW, STAPLES, is_fresh, turns_aside

BITS = 256  # a set of things is this many bits, so that all pairs of actions are compared at once
STEM = 5  # letters that "marinate" and "marinade" share
SETS = (
    "all",
    "objects",
    "places",
    "others",
    "containers",
    "definite",
    "qualifiers",
    "specific",
    "verb",
    "participles",
    "names",
)
WORDS = (
    "lemma",
    "verb",
    "word",
    "mood",
    "object",
    "place",
    "frame",
    "opener",
    "before",
    "after",
    "last",
    "deprel",
    "novelty",
)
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
    start: np.ndarray
    host: np.ndarray  # rows, or -1
    parent: np.ndarray
    alternative: np.ndarray
    words: dict[str, np.ndarray]
    sets: dict[str, np.ndarray]
    counts: Features
    places: Features  # positions, of which only differences matter

    def __len__(self) -> int:
        return len(self.token)


class Vocabulary:
    """Gives each word a bit, and when the bits run out takes that of the word longest unused."""

    def __init__(self) -> None:
        self.bits: OrderedDict[str, int] = OrderedDict()

    def __call__(self, names: list[str]) -> int:
        found = 0
        for name in names:
            if name not in self.bits:
                self.bits[name] = (
                    1 << len(self.bits) if len(self.bits) < BITS else self.bits.popitem(last=False)[1]
                )
            self.bits.move_to_end(name)
            found |= self.bits[name]
        return found


def describe_steps(readings: list[Reading]) -> Steps:
    numbers, texts, sets, counts = [], [], [], []
    first = procedures = 0
    for document, reading in enumerate(readings):
        vocabulary, seen = Vocabulary(), set[str]()
        rows = {action.token: first + action.number for action in reading.actions}
        doc = reading.doc
        for action in reading.actions:
            things = [thing for thing in action.things if thing.is_named]
            relatives = [first + other if other >= 0 else -1 for other in (action.host, action.alternative)]
            numbers.append(
                (
                    *(
                        document,
                        procedures + action.block.procedure,
                        action.token,
                        doc.start[action.token],
                        *relatives,
                    ),
                    *(
                        rows.get(doc.head[action.token], -1),
                        doc.sentence[action.token],
                        doc.block[action.token],
                        action.order,
                    ),
                )
            )
            texts.append(_words(reading, action, things, seen))
            sets.append(
                b"".join(
                    vocabulary(names).to_bytes(BITS // 8, "little")
                    for names in _sets(reading, action, things)
                )
            )
            counts.append(_counts(reading, action, things, seen))
            seen.update(thing.noun for thing in things)
        first += len(reading.actions)
        procedures += reading.actions[-1].block.procedure + 1 if reading.actions else 0
    document, procedure, token, start, host, alternative, parent, sentence, block, order = np.array(numbers).T
    bits = np.frombuffer(b"".join(sets), np.uint64).reshape(len(token), len(SETS), BITS // 64)
    table = dict(zip(counts[0], np.array([list(row.values()) for row in counts], np.float32).T, strict=True))
    places = {"tokens": token, "sentences": sentence, "blocks": block, "order": order}
    places |= {
        f"{name}_between": np.cumsum(table[name])
        for name in ("main", "turns_aside", "fresh_container", "all_new", "aside")
    }
    return Steps(
        *(document, procedure, token, start, host, parent, alternative),
        words={name: codes(column) for name, column in zip(WORDS, zip(*texts, strict=True), strict=True)},
        sets={name: np.ascontiguousarray(bits[:, number]) for number, name in enumerate(SETS)},
        counts=table,
        places=places,
    )


def _words(reading: Reading, action: Action, things: list[Thing], seen: set[str]) -> tuple[str, ...]:
    doc, token = reading.doc, action.token
    first = {thing.part: thing for thing in reversed(things)}
    noun = {part: thing.noun for part, thing in first.items()}
    novelty = " ".join(
        f"{part}{thing.noun in seen}{thing.definite}"
        for part, thing in sorted(first.items())
        if part in (Part.OBJECT, Part.PLACE)
    )
    frame = " ".join(
        sorted({doc.introducer(child) or doc.deprel[child] for child in doc.dependents(token, "obj", "obl")})
    )
    return (
        *(action.lemma, action.verb, doc.word[token], action.mood + action.timing),
        *(noun.get(Part.OBJECT, ""), noun.get(Part.PLACE, ""), frame, doc.word[doc.sentence_of(token).start]),
        *(
            doc.neighbour(token, -1),
            doc.neighbour(token, 1),
            things[-1].noun if things else "",
            doc.deprel[token],
            novelty,
        ),
    )


def _sets(reading: Reading, action: Action, things: list[Thing]) -> list[list[str]]:
    doc = reading.doc
    qualifiers = [word for thing in things for word in thing.qualifiers]
    modifiers = [
        doc.lemma[child] for thing in things for child in doc.dependents(thing.token, "amod", "compound")
    ]
    return [
        [thing.noun for thing in things] + qualifiers,
        [thing.noun for thing in things if thing.part is Part.OBJECT],
        [thing.noun for thing in things if thing.part is Part.PLACE],
        [thing.noun for thing in things if thing.part not in (Part.OBJECT, Part.PLACE)],
        [thing.noun for thing in things if thing.noun in CONTAINERS],
        [thing.noun for thing in things if thing.definite and not is_fresh(reading, thing)],
        [word for thing in things if thing.noun in MIXTURES for word in thing.qualifiers],
        [
            word
            for thing in things
            if not is_fresh(reading, thing) and thing.part is not Part.MENTION
            for word in (thing.noun, *thing.qualifiers)
            if word not in MIXTURES and word not in CONTAINERS
        ],
        ["~" + action.lemma[:STEM]],
        ["~" + word[:STEM] for word in (*modifiers, *(thing.noun for thing in things))],
        [thing.name for thing in things if thing.qualifiers],
    ]


def _counts(reading: Reading, action: Action, things: list[Thing], seen: set[str]) -> dict[str, float]:
    doc, token, actions = reading.doc, action.token, reading.actions
    sentence = doc.sentence_of(token)
    earlier = actions[action.number - 1].token if action.number else -1
    later = actions[action.number + 1].token if action.number + 1 < len(actions) else len(doc)
    opening, clause = (
        doc.word[max(sentence.start, token - 40) : token],
        doc.word[token : min(later, sentence.stop)],
    )
    objects = [thing for thing in things if thing.part is Part.OBJECT]
    places = [thing for thing in things if thing.part is Part.PLACE]
    old = sum(thing.noun in seen for thing in things)
    counts = {
        "probability": action.probability,
        "main": action.mood in COMMANDS or action.mood is Mood.REPORTED,
        "early": action.timing == "before",
        "late": action.timing == "after",
        "opens_sentence": earlier < sentence.start,
        "ends_sentence": later >= sentence.stop,
        "opens_block": earlier < action.block.tokens.start,
        "ends_block": later >= action.block.tokens.stop,
        "into_sentence": token - sentence.start,
        "gap": later - token,
        "remaining": min(len(actions) - action.number, 30),
        "rank": min(action.number, 30),
        "things": len(things),
        "objects": len(objects),
        "places": len(places),
        "old": old,
        "old_objects": sum(thing.noun in seen for thing in objects),
        "old_places": sum(thing.noun in seen for thing in places),
        "all_new": bool(objects) and not old,
        "definite": sum(thing.definite for thing in things),
        "pronoun": any(thing.origin == "pronoun" for thing in action.things),
        "mixture": any(thing.noun in MIXTURES for thing in things),
        "new_mixture": any(thing.noun in MIXTURES and thing.noun not in seen for thing in things),
        "container": any(thing.noun in CONTAINERS for thing in things),
        "fresh_container": any(thing.noun in CONTAINERS and is_fresh(reading, thing) for thing in things),
        "new_container": any(thing.noun in CONTAINERS and thing.noun not in seen for thing in things),
        "object_container": any(thing.noun in CONTAINERS for thing in objects),
        "staple": any(thing.noun in STAPLES for thing in objects),
        "turns_aside": turns_aside(reading, action),
        "aside": action.particle == "aside" or action.lemma in ("reserve", "preheat"),
        "adding": action.lemma in ADDING or action.particle == "in",
        "conditional": action.condition >= 0 or "optional" in opening,
        "bracketed": opening.count("(") > opening.count(")"),
        "has_alternative": action.alternative >= 0,
        "after_or": "or" in opening[-2:],
        "after_then": "then" in opening[-2:],
        "until": "until" in clause,
        "together": "together" in clause,
        "repeats": "remaining" in clause or "again" in clause or "back" in clause,
        "indefinite": not NEW.isdisjoint(clause),
    }
    return counts | {mood.name.lower(): action.mood is mood for mood in MOODS}


def overlap(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """How many things two columns of sets share, row by row."""
    return np.bitwise_count(first & second).view(np.uint32).ravel().astype(np.uint64) % 255
