"""Which thing an action sets free: the cover, in "Remove the four screws that hold the cover"."""

from collections.abc import Iterator

from implicata.causal.actions.document import Document, words
from implicata.causal.actions.moods import Mood
from implicata.causal.actions.reading import Action, Reading
from implicata.causal.actions.things import Part, Thing, is_noun
from implicata.causal.states.changes import Fact, State, classes, clause_of
from implicata.causal.states.lexicon import THINGS, VERBS

FREEING = frozenset({"remove", "loosen", "cut", "disconnect"})
BEFORE_A_NAME = words("down in on up place the a an each both this that its your")
NO_RELATIVE = words("while whilst by , and then when")  # "while holding the fan"
ROLES = words("mount mounting retain retaining fixing securing lock locking set hold down")


def unfastenings(reading: Reading) -> Iterator[State]:
    for action in reading.actions:
        if action.mood is Mood.MODIFIER or not classes(reading, action) & FREEING or not action.objects:
            continue
        fastener = action.objects[0]
        if fastener.noun in THINGS["cables"]:  # a part may well be lifted to reach its cable
            continue
        if held := _held(reading, action, fastener):
            by = f"a{action.number + 1} {fastener.name}"
            yield State("loose", held, action.token, action, Fact("fastened", held.name, by))


def _held(reading: Reading, action: Action, fastener: Thing) -> Thing | None:
    doc = reading.doc
    if held := _named_after_holding(reading, action, clause_of(reading, action)[2:]):
        return held
    if (
        doc.neighbour(fastener.token, 1) in ROLES
        and doc.neighbour(fastener.token, 2).rstrip("s") in THINGS["fasteners"]
    ):
        return fastener  # "the rotor retaining nut", parsed as if the rotor retained it
    if fastener.noun in THINGS["fasteners"] and (owner := _owner(reading, action, fastener)):
        return owner
    above = doc.sentence[action.token] - 1
    described = range(0) if above in reading.by_sentence else doc.sentences.get(above, range(0))
    fasteners = THINGS["fasteners"].intersection(doc.lemma[described.start : described.stop])
    if fastener.noun in fasteners or (fasteners and not fastener.is_named):
        return _named_after_holding(reading, action, described)  # "Four screws hold the cover. Remove them."
    stem = action.lemma.removeprefix("un")
    unfastens = stem != action.lemma and stem in VERBS["tighten"] | {"lock"} and fastener.is_named
    plain = THINGS["fasteners"].isdisjoint(doc.lemma[action.token : clause_of(reading, action).stop])
    whole = all(thing.part is not Part.SOURCE for thing in action.things)
    return fastener if unfastens and plain and whole else None  # "Unbolt the cover."


def _owner(reading: Reading, action: Action, fastener: Thing) -> Thing | None:
    """The cover, in "the cover screws", "the cover's fixing screws" or "the screws on the cover"."""
    doc, owner = reading.doc, fastener.token - 1
    while doc.neighbour(owner, -1) and (doc.word[owner] in ROLES or doc.word[owner] == "'s"):
        owner -= 1
    named = doc.neighbour(fastener.token, -1) and doc.upos[owner] == "NOUN" and doc.word[owner].isalpha()
    if named and doc.lemma[owner] not in THINGS["fasteners"]:
        return phrase_ending_at(doc, owner)
    # A part that is out may well have screws on it, so this holds only for a cover that was just handled.
    last = reading.actions[max(action.number - 1, 0)].objects
    places = (t for t in action.things if t.part in (Part.SOURCE, Part.PLACE) and t.noun in THINGS["covers"])
    bearer = next((place for place in places if any(map(place.matches, last))), None)
    return bearer if fastener.noun in ("screw", "bolt", "nut") else None


def _named_after_holding(reading: Reading, action: Action, span: range) -> Thing | None:
    doc = reading.doc
    for verb in span:
        stems = {
            doc.lemma[verb],
            doc.word[verb].removesuffix("ing"),
            doc.word[verb].removesuffix("ing") + "e",
        }
        if stems.isdisjoint(VERBS["hold"]) or doc.neighbour(verb, -1) in NO_RELATIVE:
            continue
        if subjects := doc.dependents(verb, "nsubj:pass"):  # "The cover is held by four screws."
            if verb < action.token and is_noun(doc, subjects[0]):
                return phrase_ending_at(doc, subjects[0])
        elif doc.neighbour(verb, 1) in ("it", "them") and action.number:
            return next(iter(reading.actions[action.number - 1].objects), None)
        elif doc.neighbour(verb, 1) in BEFORE_A_NAME or (
            doc.upos[verb] == "VERB" and doc.deprel[verb] != "amod"
        ):
            first = verb + 1
            while doc.neighbour(verb, first - verb) in BEFORE_A_NAME:
                first += 1
            last = first
            while last < span.stop and _is_in_name(doc, last):
                last += 1
            nouns = [token for token in range(first, last) if is_noun(doc, token)]
            if (
                nouns
                and doc.neighbour(nouns[-1], 1) != "together"
                and (first > verb + 1 or doc.lemma[nouns[-1]] not in THINGS["fasteners"])
            ):
                return phrase_ending_at(doc, nouns[-1])
    return None


def _is_in_name(doc: Document, token: int) -> bool:
    after_article = doc.neighbour(token, -1) == "the" and doc.xpos[token] in ("VBG", "VBN")
    modifies = (
        after_article
        or doc.word[token] in ("retaining", "mounting")
        or (doc.upos[token] == "VERB" and doc.deprel[token] in ("amod", "compound"))
    )
    return (
        modifies or doc.upos[token] in ("NOUN", "PROPN", "ADJ", "NUM") or doc.word[token] in ("-", "'s", "/")
    )


def phrase_ending_at(doc: Document, noun: int) -> Thing:
    """A thing with all the words that tell it from others of its kind, however the phrase was parsed."""
    first = noun
    while first > noun - 5 and doc.neighbour(first, -1) and _is_in_name(doc, first - 1):
        first -= 1
    qualifiers = (
        doc.word[at] for at in range(first, noun) if doc.word[at].isalpha() and doc.upos[at] != "NUM"
    )
    return Thing(noun, doc.lemma[noun], tuple(qualifiers), Part.OBJECT)
