"""A prerequisite stated after the step that needs it: "Start the wash. Before starting, remove the bolts"."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from implicata.causal.actions.document import Document
from implicata.causal.actions.moods import COMMANDS, words
from implicata.causal.actions.reading import Action, Reading
from implicata.causal.checks.doubt import Doubt, quote

REACH = 40  # commands that are searched on either side
NEAR = 6  # "Do X before Y" in mid-text announces a new Y, unless the last Y is this close
FILLERS = words("to you we the first actually")
BEGINNING = words("start begin")
RUNNING = words("start run operate")
USING = words("use usage operate operation")
# Verbs that a text repeats as a matter of course, so that "before stirring" announces the next time.
ROUTINE = words(
    "add stir mix turn flip remove put place transfer return vortex spin shake move take check do repeat"
)
ANOTHER_TIME = words("again next second another each every further more remaining rest other subsequent new")
REMINDING = words("remember forget always")
SAFEGUARDS = words("unplug disconnect shut off preheat")
OVEN_VERBS = words("bake roast")
VERBS_OF_NOUNS = {"installation": "install", "assembly": "assemble", "removal": "remove", "addition": "add"}
VERBS_OF_NOUNS |= {"centrifugation": "centrifuge", "incubation": "incubate", "connection": "connect"}


@dataclass
class Surroundings:
    """A sentence with its own commands, and those of its procedure on either side, nearest first."""

    doc: Document
    sentence: range
    own: list[Action]
    earlier: list[Action]
    later: list[Action]


def late_prerequisites(reading: Reading) -> Iterator[Doubt]:
    for around in _sentences(reading):
        doc, sentence = around.doc, around.sentence
        if step := next(filter(None, (_step_meant(around, cue) for cue in sentence)), None):
            message = (
                f"{quote(doc, sentence)} comes after the step that needs it, "
                f"{quote(doc, doc.sentence_of(step.token))}."
            )
            yield Doubt(sentence[0], sentence[-1], message, step.token)


def _sentences(reading: Reading) -> Iterator[Surroundings]:
    doc = reading.doc
    commands = (action for action in reading.actions if action.mood in COMMANDS)
    for _, run in groupby(commands, key=lambda action: action.block.procedure):
        procedure, first = list(run), 0
        for number, group in groupby(procedure, key=lambda action: doc.sentence[action.token]):
            own = list(group)
            last = first + len(own)
            if first:
                earlier, later = procedure[max(first - REACH, 0) : first], procedure[last : last + REACH]
                yield Surroundings(doc, doc.sentences[number], own, earlier[::-1], later)
            first = last


def _step_meant(around: Surroundings, cue: int) -> Action | None:
    """The earlier command that must wait for the sentence's own, if this word says so."""
    doc, word, previous = around.doc, around.doc.word[cue], around.earlier[0]
    if word in ("before", "prior"):
        return _step_named(around, cue)
    if word == "first":
        closes = doc.neighbour(cue, 1) in ("", ".", "!")
        # In mid-text, "Add the eggs first" looks forward.
        insists = not around.later or (REMINDING | SAFEGUARDS) & set(doc.word[around.sentence.start : cue])
        opens = doc.neighbour(cue, -1) == "but" and cue == around.sentence.start + 1
        return previous if opens or (closes and insists) else None
    if word == "beforehand":
        return previous
    if word == "preheat" and "oven" in doc.lemma[cue : cue + 3]:
        rest = doc.lemma[cue : doc.sentence_of((around.later or around.own)[-1].token).stop]
        if rest.count("oven") == 1 and (OVEN_VERBS | {"cook"}).isdisjoint(rest):
            return next((action for action in around.earlier if action.lemma in OVEN_VERBS), None)
    return None


def _step_named(around: Surroundings, cue: int) -> Action | None:
    """The earlier command that the words after "before" name."""
    doc, earlier, named = around.doc, around.earlier, cue + 1
    while doc.neighbour(cue, named - cue) in FILLERS:
        named += 1
    clause = doc.word[named : min(named + 6, around.sentence.stop)]
    clause = clause[: clause.index(",")] if "," in clause else clause
    if "again" in doc.word[around.sentence.start : cue]:
        return None
    if not clause or not ANOTHER_TIME.isdisjoint(clause):
        return None
    if clause[0] == "step":
        return next((action for action in earlier[::-1] if [action.block.author_step] == clause[1:2]), None)
    if clause in (["that"], ["this"]) or (
        doc.lemma[named] == "do" and clause[1:2] in (["so"], ["this"], ["that"])
    ):
        return earlier[0]
    verb = VERBS_OF_NOUNS.get(clause[0], doc.lemma[named])
    objects = [thing for thing in doc.dependents(named, "obj") if "," not in doc.word[named:thing]]
    things = {doc.lemma[thing] for thing in objects if doc.upos[thing] != "PRON"}
    if verb in USING:
        return _first_use(around, things)

    def is_meant(action: Action) -> bool:
        return (verb == action.lemma or _is_gerund(clause[0], action.lemma)) and _handles(action, things)

    if any(map(is_meant, around.later)) or (not things and verb in ROUTINE):
        return None
    if around.later and around.own[0].token < cue:
        earlier = earlier[:NEAR]
    if verb in BEGINNING and not things:
        opening = earlier[-1] if len(earlier) > 1 else None
        return next((action for action in earlier if action.lemma in RUNNING), opening)
    if verb in BEGINNING:
        return next((action for action in earlier if action.lemma in BEGINNING), None)
    return next(filter(is_meant, earlier), None)


def _first_use(around: Surroundings, things: set[str]) -> Action | None:
    """For "before use": the command that already used the thing or started the machine."""
    things = things or {thing.noun for action in around.own for thing in action.objects[:1]}
    if things and any(_handles(action, things) for action in around.later):
        return None
    for action in around.earlier:
        starts = action.lemma in RUNNING or action.verb in ("turn on", "switch on")
        if starts or (action.lemma in ("use", "add") and things and _handles(action, things)):
            return action
    return None


def _is_gerund(word: str, verb: str) -> bool:
    # Parsers take "before baking" for a noun, and leave it unlemmatised.
    return word in (verb + "ing", verb[:-1] + "ing", verb + verb[-1] + "ing")


def _handles(action: Action, things: set[str]) -> bool:
    """Whether a command names one of the things as its object; true when no thing is asked for."""
    return not things or any(thing.noun in things and thing.origin != "carried" for thing in action.objects)
