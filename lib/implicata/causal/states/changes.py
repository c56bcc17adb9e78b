"""What each action brings about, for which thing, and which later action undoes it."""

from dataclasses import dataclass
from typing import NamedTuple

from implicata.causal.actions.document import Document
from implicata.causal.actions.moods import Mood
from implicata.causal.actions.reading import Action, Reading
from implicata.causal.actions.things import Part, Thing, is_measure
from implicata.causal.states.lexicon import KINDS, MARKS, THINGS, classes_of

REMEMBERED = 200  # states that hold at once, so that a long manual takes no longer than its parts
SWITCHED = frozenset({"suspend", "disable", "enable", "stop", "start"})  # what a typed command may do
PIPED = THINGS["valves"] | THINGS["piped"]
LIQUID = THINGS["fluids"] | THINGS["vessels"] | {"water"}
ANYTHING = frozenset({"part", "component", "one", "new", "replacement", "everything"})


class Fact(NamedTuple):
    """Something that is true or false of a thing at each step, such as `fastened` of the cover."""

    dimension: str
    thing: str
    by: str = ""  # what fastens it


@dataclass(eq=False)
class State:
    name: str
    thing: Thing
    token: int  # the word that says it: the particle in "turn off", else the verb
    setter: Action
    fact: Fact
    restores: bool = False  # it ends an earlier state, and so returns the thing to normal
    reverser: Action | None = None

    @property
    def value(self) -> bool:
        return KINDS[self.name].value

    @property
    def names(self) -> set[str]:
        return names_of(self.thing)


def names_of(*things: Thing) -> set[str]:
    return {name for thing in things for name in (thing.noun, *thing.qualifiers)}


def described(reading: Reading, thing: Thing) -> set[str]:
    doc = reading.doc
    return {doc.word[at] for at in doc.dependents(thing.token, "amod", "compound")} | set(thing.qualifiers)


def clause_of(reading: Reading, action: Action) -> range:
    """The words from an action's verb to the next command of its sentence."""
    stop = reading.doc.sentence_of(action.token).stop
    later = reading.actions[action.number + 1 : action.number + 6]
    return range(action.token, min([stop, *(a.token for a in later if a.mood is Mood.IMPERATIVE)]))


def classes(reading: Reading, action: Action) -> frozenset[str]:
    """The classes of an action's verb, as its clause and its typed command decide them."""
    clause = reading.doc.word[action.token : clause_of(reading, action).stop]
    found, things = classes_of(action.lemma, action.particle), names_of(*action.objects)
    if "move" in found and ("back" not in clause or "from" in clause) and MARKS["away"] & set(clause):
        found = frozenset({"remove"})
    if {"offline", "maintenance"} & set(clause) and action.lemma in ("take", "put", "set", "enter", "place"):
        return frozenset({"enable" if "out" in clause else "suspend"})
    if "online" in clause and "back" in clause:
        return frozenset({"enable"})
    if found & {"remove", "disconnect", "cut", "stop", "move"} and action.objects:
        if action.objects[0].noun in ("power", "electricity", "mains"):
            return frozenset({"switch_off"})
        if things & {"plug", "cord"} and THINGS["sockets"] & names_of(*action.things):
            return frozenset({"unplug"})
    if action.lemma == "isolate" and not things & (
        THINGS["power"] | THINGS["machines"] | PIPED | THINGS["parts"]
    ):
        return frozenset()
    command = action.command.split() or (clause[1:] if action.lemma in ("run", "execute", "type") else [])
    typed = (classes_of(word) & SWITCHED for word in command[:4])
    return next(filter(None, typed), frozenset()) - {"start"} or found


def find_states(reading: Reading) -> list[State]:
    states: list[State] = []
    holding: list[State] = []
    for action in reading.in_order:
        if action.mood is Mood.MODIFIER:
            continue
        holding = [s for s in holding[-REMEMBERED:] if s.setter.block.procedure == action.block.procedure]
        verbs = classes(reading, action)
        name = next((name for name, kind in KINDS.items() if kind.setters & verbs), "")
        for thing in (numbered(reading.doc, each) for each in affected(action, verbs)):
            if name in ("removed", "drained") and (ages := described(reading, thing) & MARKS["old"]):
                # The worn belt is not the one that was just fitted.
                thing = thing._replace(qualifiers=tuple(dict.fromkeys((min(ages), *thing.qualifiers))))
                ended = []
            else:
                ended = undone(holding, verbs, thing) or implied(holding, verbs, thing, action)
            for state in ended:
                state.reverser = action
            holding = [state for state in holding if not state.reverser]
            if name and thing.origin != "carried":
                same = (s.fact for s in ended if s.fact.dimension == KINDS[name].dimension)
                fact = next(same, Fact(KINDS[name].dimension, thing.name))
                restores = any(not state.value or state.name == "open" for state in ended)
                states.append(
                    State(name, thing, state_word(reading.doc, action, name), action, fact, restores)
                )
                holding.append(states[-1])
    return states


def numbered(doc: Document, thing: Thing) -> Thing:
    """Pump 1 is not pump 2, and "V-101" in "valve V-101" is a valve."""
    if any(map(str.isdigit, thing.noun)) and thing.qualifiers:
        return thing._replace(noun=thing.qualifiers[-1], qualifiers=(*thing.qualifiers[:-1], thing.noun))
    number = doc.neighbour(thing.token, 1)
    if any(map(str.isdigit, number)) and not (
        doc.neighbour(thing.token, 2) and is_measure(doc, thing.token + 2)
    ):
        return thing._replace(qualifiers=(*thing.qualifiers, number))
    return thing


def affected(action: Action, verbs: frozenset[str]) -> list[Thing]:
    """Its objects. One fills a tank with coolant or pours coolant into it, so filling affects both."""
    others = [t for t in action.things if t.part in (Part.PLACE, Part.MEANS)] if "fill" in verbs else []
    return action.objects + others


def undone(holding: list[State], verbs: frozenset[str], thing: Thing) -> list[State]:
    """The states that such a verb ends for this thing, also by another name: "the supply" for "the water"."""
    reversible = [state for state in holding if KINDS[state.name].reversers & verbs]
    same = [state for state in reversible if state.thing.matches(thing)]
    return same or [state for state in reversible if is_same_supply(state, names_of(thing))]


def is_same_supply(state: State, names: set[str]) -> bool:
    if state.fact.dimension == "full":
        return bool(state.names & names & LIQUID)
    if state.fact.dimension not in ("powered", "open"):
        return False
    if state.names & THINGS["power"] and names & THINGS["power"]:
        return True
    # With the supply shut off, "open the taps" drains the pipes and does not bring it back.
    supplies = THINGS["piped"] | {"supply", "stopcock", "mains"}
    shared = state.names & names & THINGS["piped"]
    return bool(
        shared or (names <= supplies | {"main"} and state.names & supplies and names - THINGS["piped"])
    )


def implied(holding: list[State], verbs: frozenset[str], thing: Thing, action: Action) -> list[State]:
    """A machine that runs a programme is no longer off, and its plug or cord stands for the machine."""
    wholes = THINGS["machines"] | {"plug", "cord", "lead"}
    if action.lemma in ("start", "run", "restart"):
        found = [state for state in holding if state.name == "off" and not state.names & PIPED]
    elif action.lemma in ("plug", "replug"):
        found = [state for state in holding if state.name == "unplugged"]
        found = [s for s in found if "back" in action.particle or wholes & {thing.noun, s.thing.noun}]
    else:
        return []
    return found[-1:]


def state_word(doc: Document, action: Action, name: str) -> int:
    return doc.word.index(name, action.token) if name in action.particle.split() else action.token
