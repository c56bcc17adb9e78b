"""States that last: what an action switches off, closes or removes stays so until another reverses it."""

from dataclasses import dataclass

from implicata.causal.actions.moods import Mood, words
from implicata.causal.actions.reading import Action, Reading
from implicata.causal.actions.things import Thing

# For each state, the verbs that set it and the verbs that end it.
STATES = {
    "off": (("turn off", "switch off", "power off", "power down", "shut off", "shut down", "deactivate", "disable", "isolate"),
            ("turn on", "switch on", "power on", "power up", "restart", "restore", "open", "reopen", "reactivate", "enable")),
    "unplugged": (("unplug",), ("plug", "plug in", "reconnect", "replug")),
    "disconnected": (("disconnect", "detach", "unhook"), ("connect", "reconnect", "attach", "reattach", "plug", "plug in", "hook up", "restore")),
    "closed": (("close", "shut"), ("open", "reopen", "turn on")),
    "open": (("open",), ("close", "shut")),
    "locked": (("lock",), ("unlock",)),
    "unlocked": (("unlock",), ("lock", "relock")),
    "loose": (("loosen", "slacken"), ("tighten", "retighten")),
    "removed": (("remove", "take off", "take out", "lift off", "lift out", "pull off", "pull out", "slide out", "unscrew", "unclip"),
                ("replace", "refit", "reinstall", "reinsert", "reattach", "remount", "return", "insert", "install", "fit", "screw", "screw on", "screw in", "back")),
    "on": (("turn on", "switch on", "power on", "power up"), ("turn off", "switch off", "power off", "power down", "shut off", "shut down", "unplug")),
}  # fmt: skip
# These make the work safe or possible, so later steps depend on them even if the text never ends them.
GUARDING = words("off unplugged disconnected closed")
POWERED = words("power electricity mains supply")


@dataclass
class State:
    name: str
    thing: Thing
    token: int  # the word that says it: the particle in "turn off", else the verb
    setter: Action
    reverser: Action | None = None


def find_states(reading: Reading) -> list[State]:
    states: list[State] = []
    holding: dict[str, list[State]] = {}
    procedure = -1
    for action in reading.in_order:
        if action.block.procedure != procedure:
            holding, procedure = {}, action.block.procedure
        if action.mood is Mood.MODIFIER:
            continue
        verbs = wordings(reading, action)
        for thing in action.objects:
            ended = [s for s in candidates(holding, thing) if not verbs.isdisjoint(STATES[s.name][1])]
            for state in ended:
                state.reverser = action
                holding[state.thing.noun].remove(state)
            name = state_set_by(action, thing)
            # Restoring a thing returns it to normal, which nothing has to undo.
            if name and not ended and thing.origin != "carried":
                state = State(name, thing, state_word(reading, action, name), action)
                same = holding.setdefault(thing.noun, [])
                same[:] = [other for other in same if (other.name, other.thing.name) != (name, thing.name)]
                same.append(state)
                states.append(state)
    return states


def wordings(reading: Reading, action: Action) -> set[str]:
    """The forms under which the table of states may list an action."""
    particles = action.particle.split()
    lemma = "re" + action.lemma if reading.doc.neighbour(action.token, -2) == "re" else action.lemma
    verbs = {f"{lemma} {particle}" for particle in particles if particle != "back"} | {lemma}
    return verbs | {"back"} & set(particles)


def candidates(holding: dict[str, list[State]], thing: Thing) -> list[State]:
    """The states of a thing, also under a shorter name: "the water" for "the water supply"."""
    same = [state for state in holding.get(thing.noun, ()) if state.thing.matches(thing)]
    if same:
        return same
    longer = [
        state for noun in thing.qualifiers for state in holding.get(noun, ()) if not state.thing.qualifiers
    ]
    guards = [state for noun in (*POWERED, "valve", "tap") for state in holding.get(noun, ())]
    shorter = [s for s in guards if thing.noun in s.thing.qualifiers or {thing.noun, s.thing.noun} <= POWERED]
    return (longer if thing.noun in POWERED else []) + shorter


def state_set_by(action: Action, thing: Thing) -> str:
    particles = [particle for particle in action.particle.split() if particle != "back"]
    if "back" in action.particle.split():
        return ""
    if thing.noun == "plug" and action.verb in ("pull out", "remove", "pull"):
        return "unplugged" if {"mains", "power"} & set(thing.qualifiers) else "removed"
    for verb in (*(f"{action.lemma} {particle}" for particle in particles), action.lemma):
        for name, (setters, _) in STATES.items():
            if verb in setters:
                return name
    return ""


def state_word(reading: Reading, action: Action, name: str) -> int:
    after = range(action.token, reading.doc.sentence_of(action.token).stop)
    return (
        next((token for token in after if reading.doc.word[token] == name), action.token)
        if name in action.particle.split()
        else action.token
    )
