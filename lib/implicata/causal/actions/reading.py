"""A document read as a sequence of actions, each with its particle, condition, things and place in time."""

import re
from collections.abc import Container, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import groupby, pairwise
from typing import Any

from implicata.causal.actions.blocks import WITHOUT_ACTIONS, Block, Role, read_blocks
from implicata.causal.actions.document import Document, words
from implicata.causal.actions.moods import CHECKING, COMMANDS, Mood, find_moods
from implicata.causal.actions.things import PRONOUNS, Part, Thing, find_things, nearest_clause

PARTICLES = words("on off up down out in back aside away together over apart through around")
PHRASAL_VERBS = {  # parsers often take these particles for prepositions
    "on": words("turn switch power put screw spin bolt"),
    "off": words(
        "turn switch power shut spin lift take pour cut peel wipe rinse shake pull drain scrape brush"
    ),
    "in": words("plug screw stir fold whisk beat mix pour rub tip sift sieve blend toss sprinkle knead fill"),
}
NUMBER = r"(\d+(?:\.\d+)*[a-z]?)\b"
REFERENCE = re.compile(
    rf"(?<!before )\b(step|section|part|chapter)s? {NUMBER}(?: ?(?:to|through|and|-|–) ?{NUMBER})?"
)
CONDITION_WORDS = words("if unless when whenever once")


@dataclass(eq=False)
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
    refers_to: tuple[str, ...] = ()  # the first and last number in "repeat steps 2 to 4"; or "section 2"
    command: str = ""  # the code block that follows it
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
    encoded: Any = None  # what the pretrained encoder makes of it, if that has read it

    @classmethod
    def of(cls, doc: Document) -> Reading:
        moods = find_moods(doc)
        return cls(doc, moods, read_blocks(doc, moods))

    @cached_property
    def in_order(self) -> list[Action]:
        return sorted(self.actions, key=lambda action: action.order)

    @cached_property
    def by_token(self) -> dict[int, Action]:
        return {action.token: action for action in self.actions}

    @cached_property
    def by_sentence(self) -> dict[int, list[Action]]:
        return {n: list(found) for n, found in groupby(self.actions, lambda a: self.doc.sentence[a.token])}

    @cached_property
    def vocabulary(self) -> set[str]:
        return set(self.doc.lemma)

    @cached_property
    def title(self) -> set[str]:
        titles = (block for block in self.blocks.values() if block.role is Role.TITLE)
        return {self.doc.lemma[token] for block in titles for token in block.tokens}

    def may_act(self, token: int) -> bool:
        block = self.blocks[self.doc.block[token]]
        return block.role not in WITHOUT_ACTIONS and token >= block.items_end

    def with_actions(self, probabilities: Mapping[int, float], *, sure: Container[int] = ()) -> Reading:
        """The same text, read with these tokens as its actions. Unless `sure`, half of a verb is none."""
        doc = self.doc
        tokens = [t for t in sorted(probabilities) if t in sure or not is_prefix(doc, t, probabilities)]
        particles = {token: find_particles(doc, token) for token in tokens}
        things = find_things(doc, self.moods, tokens, {p for found in particles.values() for p in found})
        actions = []
        for number, token in enumerate(tokens):
            block = self.blocks[doc.block[token]]
            action = Action(number, token, doc.lemma[token], self.moods[token], probabilities[token], block)
            action.particle = " ".join(doc.word[particle] for particle in particles[token])
            action.things, action.condition = things[token], find_condition(doc, token)
            actions.append(action)
        attach_references(doc, actions)
        relate_clauses(doc, actions)
        put_in_order(doc, actions)
        share_objects(doc, actions)
        reading = replace(self, actions=actions)
        carry_objects(doc, reading.in_order)
        return reading


def is_prefix(doc: Document, token: int, actions: Container[int]) -> bool:
    """Whether a word is only the first half of an action such as "stir-fry" or "air dry"."""
    if doc.neighbour(token, 1) == "-":
        return (
            token + 2 in actions
            and doc.start[token + 1] - doc.end[token] == doc.start[token + 2] - doc.end[token + 1]
        )
    return (
        token + 1 in actions
        and doc.word[token] in ("air", "stir", "deep", "flash", "pulse", "hand")
        and doc.word[token + 1] == doc.lemma[token + 1]
    )


def find_particles(doc: Document, verb: int) -> list[int]:
    """The tokens of "off" in "turn off the tap" and of "back on" in "turn the supply back on"."""
    if doc.lemma[verb] == "make" and doc.neighbour(verb, 1) in ("sure", "certain"):
        return [verb + 1]
    if (doc.lemma[verb] == "be" and doc.head[verb] == verb + 1) or (
        doc.lemma[verb] == "avoid" and doc.neighbour(verb, 1).endswith("ing")
    ):
        return [verb + 1]  # "be patient" and "avoid touching" mean nothing without it
    found: list[int] = []
    for token in range(verb + 1, min(verb + 12, doc.sentence_of(verb).stop)):
        word = doc.word[token]
        if word in (",", ";", "and", "then", "until", "before", "after") and doc.head[token] != token + 1:
            break
        if doc.xpos[token] == "VB":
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


def attach_references(doc: Document, actions: list[Action]) -> None:
    """Give each action the step or section that its words name, and each code block to the step above it."""
    for previous, action, following in zip([None, *actions], actions, [*actions[1:], None], strict=False):
        sentence = doc.sentence_of(action.token)
        first = action.token if previous and previous.token in sentence else sentence.start
        stop = following.token if following and following.token in sentence else sentence.stop
        if found := REFERENCE.search(" ".join(doc.word[first:stop])):
            kind = "" if found[1] == "step" else "section "
            action.refers_to = kind + found[2], kind + (found[3] or found[2])
        if not following or following.block is not action.block:
            action.command = doc.code.get(doc.block[action.token], "")


def relate_clauses(doc: Document, actions: list[Action]) -> None:
    numbers = {action.token: action.number for action in actions}
    commands = [action.token for action in actions if action.mood in COMMANDS]
    for action in actions:
        token = doc.head[action.token]
        while token >= 0 and token not in numbers:
            token = doc.head[token]
        if token < 0 and action.mood is Mood.MODIFIER:
            token = nearest_clause(doc, commands, action.token)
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
        elif introducer in ("after", "once", "when", "upon") or action.mood is Mood.MODIFIER:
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
    for action, following in reversed(list(pairwise(actions))):
        between = set(doc.word[action.token + 1 : following.token]) - set(action.particle.split())
        passive = doc.xpos[action.token] == "VBN" and action.mood is not Mood.MODIFIER
        if not action.things and not passive and between and between <= {"and", "or", ",", "/", "then"}:
            action.things = [thing._replace(origin="shared") for thing in following.things]
    by_token = {action.token: action for action in actions}
    for action in actions:
        # "The powder was ground, pressed and sintered"
        head = by_token.get(doc.head[action.token])
        told = action.mood in (Mood.REPORTED, Mood.OBLIGED) and not action.objects
        if told and head and head.mood is action.mood and doc.word[head.token] != doc.lemma[head.token]:
            action.things += [thing._replace(origin="shared") for thing in head.objects]
        if action.mood is Mood.DELEGATED and action.host >= 0:
            host = actions[action.host]
            shared = [thing._replace(origin="shared") for thing in host.objects]
            if host.lemma in ("use", "take"):
                action.things += [thing._replace(part=Part.MEANS) for thing in shared]
            elif not action.objects:
                action.things += shared
            elif not host.objects:
                host.things += [thing._replace(origin="shared") for thing in action.objects]


def carry_objects(doc: Document, actions: list[Action]) -> None:
    """A pronoun or an omitted object stands for the object of the step before, within one procedure."""
    last: list[Thing] = []
    procedure = -1
    for action in actions:
        if action.block.procedure != procedure:
            last, procedure = [], action.block.procedure
        if 0 <= action.condition < action.token:  # "When the water is hot, pour"
            subjects = doc.dependents(action.condition, "nsubj", "nsubj:pass")
            named = [t for t in action.things if t.token in subjects and t.noun not in PRONOUNS]
            last = [thing._replace(part=Part.OBJECT) for thing in named] or last
        pronoun = next((thing for thing in action.things if thing.noun in PRONOUNS), None)
        action.things = [thing for thing in action.things if thing.noun not in PRONOUNS]
        if pronoun:
            action.things += [thing._replace(part=pronoun.part, origin="pronoun") for thing in last]
        if not action.objects and omits_object(doc, action):
            action.things += [thing._replace(origin="carried") for thing in last if not pronoun]
        if action.objects and action.lemma not in ("use", "repeat") and action.mood is not Mood.MODIFIER:
            last = action.objects[:3]


def omits_object(doc: Document, action: Action) -> bool:
    """Whether a verb without an object has left one out. "Wait" and "check for leaks" need none."""
    checks = action.lemma in CHECKING | {"look", "watch", "make"} and doc.neighbour(action.token, 1) in (
        "for",
        "that",
        "whether",
        "if",
        "sure",
    )
    return (
        not checks
        and action.mood is not Mood.MODIFIER
        and action.lemma not in ("wait", "go", "proceed", "avoid", "be")
    )
