"""The things that each action handles, and the part that each plays."""

import re
from bisect import bisect
from enum import StrEnum
from typing import NamedTuple

from implicata.causal.actions.document import Document, words
from implicata.causal.actions.moods import WORKERS, Mood


class Part(StrEnum):
    OBJECT = "object"  # Pour the *milk* ...
    PLACE = "place"  # ... into the *pan*
    SOURCE = "source"  # ... from the *jug*
    MEANS = "means"  # ... with a *funnel*
    MENTION = "mention"  # ... until the *pan* is full


class Thing(NamedTuple):
    token: int
    noun: str
    qualifiers: tuple[str, ...]  # "drain" in "the drain hose"
    part: Part
    definite: bool = False
    origin: str = "stated"  # or "shared" with a conjoined verb, "pronoun", or "carried" from an earlier step

    @property
    def name(self) -> str:
        numbers = [word for word in self.qualifiers if any(map(str.isdigit, word))]
        return " ".join((*(word for word in self.qualifiers if word not in numbers), self.noun, *numbers))

    @property
    def is_named(self) -> bool:
        """Whether the action's own clause names it, rather than an earlier step."""
        return self.origin in ("stated", "shared")

    def matches(self, other: Thing) -> bool:
        """The drain hose is "the hose", but it is not "the supply hose"."""
        mine, theirs = set(self.qualifiers), set(other.qualifiers)
        return self.noun == other.noun and (mine <= theirs or theirs <= mine)


PRONOUNS = words("it them they everything")
MEASURES = words(
    """second sec s minute min hour hr h day week month night time degree temperature c f °c °f °
    rpm xg x g kg mg µg μg ug ng gram oz ounce lb pound l ml µl μl ul litre liter pint quart gallon mm cm m
    inch % tablespoon teaspoon tbsp tsp pinch dash handful amount volume half third quarter rest remainder
    bit lot speed rt taste way example use need order total pair couple one care"""
)
DIRECTION = re.compile(
    r"\w+wise|(up|down|in|out|back|for|side|rear|front|left|right)(wards?|ways)|counter|anti"
)
PORTIONS = words("cup piece slice drop part portion end side top bottom inside outside edge centre center")
PLACES = words("in into to on onto over under inside between among around through across against at near")
SOURCES = words("from off out")
DEFINITE = words("the this that these those your its their each all both")
NAMING_ADJECTIVES = words("hot cold left right upper lower front rear back old new first second dry wet main")


def wording(doc: Document, thing: Thing) -> str:
    """A thing as the text has it: "spring onions"."""
    return " ".join(doc.word[thing.token - len(thing.qualifiers) : thing.token + 1])


def is_noun(doc: Document, token: int) -> bool:
    word = doc.word[token]
    return doc.upos[token] in ("NOUN", "PROPN") and word[0].isalpha() and not DIRECTION.fullmatch(word)


def is_measure(doc: Document, token: int) -> bool:
    lemma = doc.lemma[token].rstrip(".")
    if lemma in ("gas", "mark") and any(
        doc.neighbour(token, d)[:1].isdigit() for d in (1, 2)
    ):  # an oven setting
        return True
    return lemma in MEASURES or (lemma in PORTIONS and doc.neighbour(token, 1) == "of")


def find_things(
    doc: Document, moods: list[Mood], actions: list[int], particles: set[int]
) -> dict[int, list[Thing]]:
    """The nouns and pronouns of each action's clause."""
    things: dict[int, list[Thing]] = {action: [] for action in actions}
    clauses = [action for action in actions if not modifies_noun(doc, action)]
    owners = [-1] * len(doc)
    for token in doc.top_down:
        head = doc.head[token]
        owners[token] = token if token in things else owners[head] if head >= 0 else -1
    for token in range(len(doc)):
        if token in things:
            if modifies_noun(doc, token):
                things[token].append(thing_at(doc, doc.head[token], Part.OBJECT, things))
            continue
        if doc.word[token] not in PRONOUNS and (not is_noun(doc, token) or is_measure(doc, token)):
            continue
        if doc.neighbour(token, 1) == "-" and token + 2 in things:  # "air-dry"
            continue
        head = doc.head[token]
        if doc.deprel[token] in ("compound", "amod") and is_noun(doc, head) and head not in things:
            continue
        owner = owners[token] if owners[token] >= 0 else nearest_clause(doc, clauses, token)
        # "In a bowl, mix flour and salt" is often parsed with "mix" as a modifier of its own object.
        nearest = nearest_clause(doc, clauses, token)
        if 0 <= nearest < token and doc.deprel[nearest] in ("compound", "amod", "nmod"):
            owner = nearest
        if owner >= 0:
            part = part_of(doc, moods, token, owner, particles)
            things[owner].append(thing_at(doc, token, part, things))
    return things


def modifies_noun(doc: Document, token: int) -> bool:
    attached = doc.deprel[token] in ("amod", "acl", "acl:relcl", "compound")
    return (
        attached and is_noun(doc, doc.head[token]) and doc.word[token].endswith(("ed", "ing", "en", "ound"))
    )


def nearest_clause(doc: Document, clauses: list[int], token: int) -> int:
    """The sentence's last action before the token, or else its first: for words that the parse left out."""
    at = bisect(clauses, token)
    near = clauses[max(at - 1, 0) : at + 1]
    return next((action for action in near if doc.sentence[action] == doc.sentence[token]), -1)


def thing_at(doc: Document, token: int, part: Part, actions: dict[int, list[Thing]]) -> Thing:
    qualifiers: list[str] = []
    for before in range(token - 1, max(token - 4, doc.sentence_of(token).start - 1), -1):
        names = doc.deprel[before] == "compound" or doc.word[before] in NAMING_ADJECTIVES
        if (
            not names
            or before in actions
            or doc.lemma[before].rstrip(".") in MEASURES
            or not doc.word[before].isalpha()
        ):
            break
        qualifiers.insert(0, doc.lemma[before])
    definite = any(doc.word[child] in DEFINITE for child in doc.children[token])
    noun = doc.word[token] if doc.word[token] in PRONOUNS else doc.lemma[token]
    return Thing(token, noun, tuple(qualifiers), part, definite)


def part_of(doc: Document, moods: list[Mood], token: int, action: int, particles: set[int]) -> Part:
    while True:
        cases = [case for case in doc.dependents(token, "case") if case not in particles]
        case, head = doc.word[cases[0]] if cases else "", doc.head[token]
        if case in PLACES:
            return Part.PLACE
        if case in SOURCES:
            return Part.SOURCE
        if case in ("with", "by", "via") or (head >= 0 and doc.word[head] == "using" and head != action):
            return Part.MEANS
        if case not in ("", "of") or (case and head >= 0 and head != action and names_thing(doc, head)):
            return Part.MENTION
        if token < action and doc.deprel[token] == "nsubj" and doc.lemma[token] in WORKERS:
            return Part.MENTION  # whoever does it
        if head < 0 or head == action:
            return Part.MENTION if token < action and moods[action] is Mood.IMPERATIVE else Part.OBJECT
        if moods[head] is not Mood.NONE or doc.dependents(head, "cop", "mark"):
            return Part.OBJECT if moods[head] is Mood.DELEGATED else Part.MENTION
        token = head


def names_thing(doc: Document, token: int) -> bool:
    return is_noun(doc, token) and not is_measure(doc, token)
