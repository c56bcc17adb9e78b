"""A document read as a sequence of actions, each with its particle, condition, things and place in time."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

import pandas as pd

from implicata.causal.actions.blocks import WITHOUT_ACTIONS, Block, read_blocks
from implicata.causal.actions.document import Document, rows_by_document, split_documents
from implicata.causal.actions.moods import COMMANDS, Mood, find_moods, words
from implicata.causal.actions.things import PRONOUNS, Part, Thing, find_things, modifies_noun

PARTICLES = words("on off up down out in back aside away together over apart through around")
PHRASAL_VERBS = {  # parsers often take these particles for prepositions
    "on": words("turn switch power put"),
    "off": words("turn switch power shut take pour cut peel wipe rinse shake pull drain scrape brush"),
    "in": words("plug stir fold whisk beat mix pour rub tip sift sieve blend toss sprinkle knead fill"),
}
CONDITION_WORDS = words("if unless when whenever once")


@dataclass
class Action:
    number: int  # its rank in the text
    token: int
    lemma: str
    mood: Mood
    probability: float
    block: Block
    particle: str = ""
    things: list[Thing] = field(default_factory=list)
    condition: int = -1  # the head word of its "if" or "when" clause
    host: int = -1  # the number of the action whose clause it is part of
    timing: str = ""  # "before" or "after" that host
    alternative: int = -1  # the number of the action that it may replace: "bolt or screw"
    order: int = 0  # its rank in time

    @property
    def objects(self) -> list[Thing]:
        return [thing for thing in self.things if thing.part is Part.OBJECT]

    @property
    def verb(self) -> str:
        return f"{self.lemma} {self.particle}".strip()


@dataclass
class Reading:
    doc: Document
    moods: list[Mood]
    blocks: dict[int, Block]
    actions: list[Action] = field(default_factory=list)

    @classmethod
    def of(cls, doc: Document) -> "Reading":
        moods = find_moods(doc)
        return cls(doc, moods, read_blocks(doc, moods))

    @property
    def in_order(self) -> list[Action]:
        return sorted(self.actions, key=lambda action: action.order)

    def may_act(self, token: int) -> bool:
        return self.blocks[self.doc.block[token]].role not in WITHOUT_ACTIONS

    def with_actions(self, probabilities: Mapping[int, float]) -> "Reading":
        """The same text, read with these tokens as its actions."""
        doc, tokens = self.doc, sorted(probabilities)
        particles = {token: find_particles(doc, token) for token in tokens}
        things = find_things(doc, self.moods, tokens, {p for found in particles.values() for p in found})
        actions = []
        for number, token in enumerate(tokens):
            block = self.blocks[doc.block[token]]
            action = Action(number, token, doc.lemma[token], self.moods[token], probabilities[token], block)
            action.particle = " ".join(doc.word[particle] for particle in particles[token])
            action.things, action.condition = things[token], find_condition(doc, token)
            actions.append(action)
        relate_clauses(doc, actions)
        put_in_order(doc, actions)
        share_objects(doc, actions)
        reading = Reading(doc, self.moods, self.blocks, actions)
        carry_objects(reading.in_order)
        return reading


def read_events(tokens: pd.DataFrame, events: pd.DataFrame) -> Iterator[Reading]:
    """Each document, read with the actions of an events table."""
    found = rows_by_document(events, "token", "probability")
    for doc in split_documents(tokens):
        yield Reading.of(doc).with_actions(dict(found.get(doc.doc_id, ())))


def find_particles(doc: Document, verb: int) -> list[int]:
    """The tokens of "off" in "turn off the tap" and of "back on" in "turn the supply back on"."""
    found = []
    for token in range(verb + 1, min(verb + 12, doc.sentence_of(verb).stop)):
        word = doc.word[token]
        if word in (",", ";", "and", "then", "until", "before", "after") and doc.head[token] != token + 1:
            break
        if word not in PARTICLES:
            continue
        phrasal = doc.lemma[verb] in PHRASAL_VERBS.get(word, ())
        stranded = doc.neighbour(token, 1) in ("", ".", ",", ";", "!", "and", "again", "at", "before", "to")
        attached = doc.head[token] == verb and doc.deprel[token] in ("compound:prt", "advmod")
        leads = word == "back" and doc.upos[token] == "ADV" and doc.head[token] > token
        if attached or leads or (phrasal and (stranded or token - 1 in (verb, *found))):
            found.append(token)
    return found


def find_condition(doc: Document, verb: int) -> int:
    """The head of the condition of a verb, or of the verb that it is conjoined with or serves."""
    while True:
        for child in doc.dependents(verb, "advcl"):
            if doc.introducer(child) in CONDITION_WORDS and (
                child < verb or not doc.dependents(verb, "conj") or child < doc.dependents(verb, "conj")[0]
            ):
                return child
        head = doc.head[verb]
        if doc.deprel[verb] not in ("conj", "xcomp") or head < 0:
            return -1
        fronted = [c for c in doc.dependents(head, "advcl") if doc.introducer(c) in CONDITION_WORDS]
        if doc.deprel[verb] == "conj" and any(child > head for child in fronted):
            return -1
        verb = head


def relate_clauses(doc: Document, actions: list[Action]) -> None:
    numbers = {action.token: action.number for action in actions}
    for action in actions:
        token = doc.head[action.token]
        while token >= 0 and token not in numbers:
            token = doc.head[token]
        if token < 0:
            continue
        above, introducer = actions[numbers[token]], doc.introducer(action.token)
        if doc.deprel[action.token] == "conj" and not introducer:
            joined_by_or = any(doc.word[cc] == "or" for cc in doc.dependents(action.token, "cc"))
            if joined_by_or and doc.head[action.token] == token:
                action.alternative = above.number
            if action.mood not in COMMANDS:
                action.host, action.timing = above.host, above.timing
        elif introducer in ("before", "prior") or doc.neighbour(action.token, -2) == "prior":
            action.host, action.timing = above.number, "after"
        elif introducer in ("after", "once", "when", "upon") or modifies_noun(doc, action.token):
            action.host, action.timing = above.number, "before"
        elif action.mood is not Mood.IMPERATIVE:
            action.host = above.number


def put_in_order(doc: Document, actions: list[Action]) -> None:
    """In "Before X, do Y and Z" X comes last; in "Do Y after X" and "Add the X-ed onions" it comes first."""

    def moment(action: Action) -> tuple[int, int, int]:
        if action.timing == "before":
            return action.host, -1, action.number
        if action.timing == "after" and action.number < action.host:
            return last_of_sentence[doc.sentence[action.token]], 1, action.number
        return action.number, 0, action.number

    last_of_sentence = {doc.sentence[action.token]: action.number for action in actions}
    for order, action in enumerate(sorted(actions, key=moment)):
        action.order = order


def share_objects(doc: Document, actions: list[Action]) -> None:
    """In "Peel and chop the onions" both verbs have the object, and in "Let the drum dry" so has "dry"."""
    for action, following in reversed(list(zip(actions, actions[1:], strict=False))):
        between = set(doc.word[action.token + 1 : following.token]) - set(action.particle.split())
        if not action.things and between and between <= {"and", "or", ",", "/", "then"}:
            action.things = [thing._replace(origin="shared") for thing in following.things]
    for action in actions:
        if action.mood is Mood.DELEGATED and action.host >= 0:
            host = actions[action.host]
            shared = [thing._replace(origin="shared") for thing in host.objects]
            if host.lemma in ("use", "take"):
                action.things += [thing._replace(part=Part.MEANS) for thing in shared]
            elif not action.objects:
                action.things += shared
            elif not host.objects:
                host.things += [thing._replace(origin="shared") for thing in action.objects]


def carry_objects(actions: list[Action]) -> None:
    """A pronoun or an omitted object stands for the object of the step before, within one procedure."""
    last: list[Thing] = []
    procedure = -1
    for action in actions:
        if action.block.procedure != procedure:
            last, procedure = [], action.block.procedure
        pronoun = next((thing for thing in action.things if thing.noun in PRONOUNS), None)
        action.things = [thing for thing in action.things if thing.noun not in PRONOUNS]
        if pronoun:
            action.things += [thing._replace(part=pronoun.part, origin="pronoun") for thing in last]
        if not action.objects:
            action.things += [thing._replace(origin="carried") for thing in last if not pronoun]
        if action.objects and action.lemma != "use" and action.mood is not Mood.MODIFIER:
            last = action.objects[:3]
