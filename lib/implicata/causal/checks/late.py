"""A prerequisite stated after the step that needs it: "Start the wash. Before starting, remove the bolts"."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from operator import attrgetter

from implicata.causal.actions.document import Document
from implicata.causal.actions.moods import COMMANDS, Mood, words
from implicata.causal.actions.reading import Action, Reading
from implicata.causal.checks.doubt import Doubt, quote

REACH = 40  # commands that are searched on either side
NEAR = 6  # "Do X before Y" in mid-text announces a new Y, unless the last Y is this close
WAITING = words("before until unless without")
CUES = WAITING | words("prior first beforehand preheat")
DEVICES = words("machine appliance device unit cycle programme program")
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
        forbidden = (
            _step_forbidden(around, verb) for verb in sentence if reading.moods[verb] is Mood.NEGATED
        )
        meant = (_step_meant(around, cue) for cue in sentence if around.own)
        if step := next(filter(None, chain(forbidden, meant)), None):
            message = (
                f"{quote(doc, sentence)} comes after the step that needs it, "
                f"{quote(doc, doc.sentence_of(step.token))}."
            )
            yield Doubt(sentence[0], sentence[-1], "late_prerequisite", message, step.token)


def _sentences(reading: Reading) -> Iterator[Surroundings]:
    """The sentences that speak of order and follow a command."""
    doc, procedures = reading.doc, defaultdict(list)
    for action in reading.actions:
        if action.mood in COMMANDS:
            procedures[action.block.procedure].append(action)
    for number in dict.fromkeys(doc.sentence[token] for token, word in enumerate(doc.word) if word in CUES):
        sentence = doc.sentences[number]
        commands = procedures[reading.blocks[doc.block[sentence.start]].procedure]
        first, last = (
            bisect_left(commands, at, key=attrgetter("token")) for at in (sentence.start, sentence.stop)
        )
        if earlier := commands[max(first - REACH, 0) : first][::-1]:
            yield Surroundings(doc, sentence, commands[first:last], earlier, commands[last : last + REACH])


def _step_forbidden(around: Surroundings, verb: int) -> Action | None:
    """For "Do not start the pump until the valve is open": the command that has started it already."""
    doc, things = around.doc, _things(around.doc, verb)
    if not things or WAITING.isdisjoint(doc.word[verb : around.sentence.stop]):
        return None
    return _done_already(around, doc.lemma[verb], things, around.earlier[:NEAR])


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
        rest = doc.lemma[cue : doc.sentence_of(around.later[-1].token if around.later else cue).stop]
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
    if doc.xpos[doc.head[cue]] == "VBN" and doc.head[cue] > cue:  # "before the lid is closed"
        named = doc.head[cue]
    elif doc.lemma[named] in BEGINNING and doc.neighbour(named, 1).endswith("ing"):
        named += 1  # "before you start drilling"
    verb, things = VERBS_OF_NOUNS.get(doc.word[named], doc.lemma[named]), _things(doc, named)
    trails = around.own[0].token < cue
    if verb in USING:
        return _first_use(around, things)
    if verb in BEGINNING | RUNNING:
        return _start(around, things, earlier[:NEAR] if trails and around.later else earlier)
    # "Chill it before cutting it into strips" gives a new step with details of its own.
    if not things and (verb in ROUTINE or (trails and "into" in clause)):
        return None
    if not things and clause[1:2] in (["it"], ["them"]):  # one of the things that its own sentence names
        things = {doc.lemma[token] for token in around.sentence if doc.upos[token] in ("NOUN", "PROPN")}
    return _done_already(around, verb, things, earlier[:NEAR] if trails and around.later else earlier)


def _done_already(around: Surroundings, verb: str, things: set[str], earlier: list[Action]) -> Action | None:
    """The earlier command with this verb and object, unless a later one has them too and may be meant."""

    def is_meant(action: Action) -> bool:
        return (verb == action.lemma or _is_gerund(verb, action.lemma)) and _handles(action, things)

    return None if any(map(is_meant, around.later)) else next(filter(is_meant, earlier), None)


def _start(around: Surroundings, things: set[str], earlier: list[Action]) -> Action | None:
    """For "before starting": the command that started something, or else the first of several."""
    if any(_starts(action) and _handles(action, things) for action in around.later):
        return None
    named = (
        action for action in earlier if _starts(action) and (things <= DEVICES or _handles(action, things))
    )
    return next(named, around.earlier[-1] if not things and len(around.earlier) > 1 else None)


def _first_use(around: Surroundings, things: set[str]) -> Action | None:
    """For "before use": the command that already used the thing or started the machine."""
    things = things or {thing.noun for action in around.own for thing in action.objects[:1]}
    if things and any(_handles(action, things) for action in around.later):
        return None
    for action in around.earlier:
        if _starts(action) or (action.lemma in ("use", "add") and things and _handles(action, things)):
            return action
    return None


def _starts(action: Action) -> bool:
    return action.lemma in RUNNING or action.verb in ("turn on", "switch on")


def _things(doc: Document, verb: int) -> set[str]:
    """The objects of a verb that is no action of the text. Parsers miss the one in "turning on the lamp"."""
    nouns = doc.dependents(verb, "obj", "nsubj:pass")
    if not nouns and doc.neighbour(verb, 1) in ("on", "off"):
        nouns = doc.dependents(verb, "obl") + doc.dependents(verb + 1, "nmod")
    return {doc.lemma[noun] for noun in nouns if doc.upos[noun] != "PRON"}


def _is_gerund(word: str, verb: str) -> bool:
    # Parsers take "before baking" for a noun, and leave it unlemmatised.
    return word in (verb + "ing", verb[:-1] + "ing", verb + verb[-1] + "ing")


def _handles(action: Action, things: set[str]) -> bool:
    """Whether a command names one of the things as its object; true when no thing is asked for."""
    return not things or any(thing.noun in things and thing.origin != "carried" for thing in action.objects)
