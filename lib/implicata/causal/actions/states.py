"""States that last: what an action switches off, closes or removes stays so until another reverses it."""

from dataclasses import dataclass

from implicata.causal.actions.document import words
from implicata.causal.actions.moods import Mood
from implicata.causal.actions.reading import Action, Reading
from implicata.causal.actions.things import Thing

# For each state, the verbs that set it and the verbs that end it; "back" is any verb with that particle.
STATES = {
    name: (setters.split(", "), reversers.split(", "))
    for name, setters, reversers in (
        (
            "off",
            "turn off, switch off, power off, power down, shut off, shut down, deactivate, disable",
            "turn on, switch on, power on, power up, start, restart, restore, open, reopen, "
            "reactivate, enable",
        ),
        ("unplugged", "unplug", "plug, reconnect, replug, connect"),
        (
            "disconnected",
            "disconnect, detach, unhook",
            "connect, reconnect, attach, reattach, plug, hook up, restore, back",
        ),
        ("closed", "close, shut", "open, reopen, turn on"),
        ("open", "open", "close, shut"),
        ("locked", "lock", "unlock"),
        ("unlocked", "unlock", "lock, relock"),
        ("loose", "loosen, slacken", "tighten, retighten"),
        (
            "removed",
            "remove, take off, take out, lift off, lift out, pull off, pull out, slide out, unscrew, unclip",
            "replace, refit, reinstall, reinsert, reattach, remount, return, insert, install, fit, "
            "screw, back",
        ),
        (
            "on",
            "turn on, switch on, power on, power up",
            "turn off, switch off, power off, power down, shut off, shut down, unplug",
        ),
    )
}
# These make the work safe or possible, so later steps depend on them even if the text never ends them.
GUARDING = words("off unplugged disconnected closed")
POWERED = words("power electricity mains supply")
VALVES = words("valve tap stopcock faucet supply")
MACHINES = words("machine appliance unit device")
WHOLES = MACHINES | words("plug cord lead")
SOCKETS = words("wall socket outlet mains power")


@dataclass
class State:
    name: str
    thing: Thing
    token: int  # the word that says it: the particle in "turn off", else the verb
    setter: Action
    restored: bool = False  # closed again after being open, which matters only if it is opened later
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
            ended = [s for s in states_of(holding, thing) if not verbs.isdisjoint(STATES[s.name][1])]
            if action.lemma in ("start", "run", "plug") and not ended:
                ended = ended_by_use(states[-10:], action, thing)
            for state in ended:
                state.reverser = action
                holding[state.thing.noun] = [s for s in holding[state.thing.noun] if s is not state]
            name = state_set_by(action, thing)
            # Restoring a thing returns it to normal, which nothing has to undo.
            restores = any(state.name != "on" or name == "off" for state in ended)
            if name and (not restores or name == "closed") and thing.origin != "carried":
                states.append(State(name, thing, state_word(reading, action, name), action, restores))
                others = [
                    s for s in holding.get(thing.noun, []) if (s.name, s.thing.name) != (name, thing.name)
                ]
                holding[thing.noun] = [*others, states[-1]]
    return [state for state in states if state.reverser or not state.restored]


def wordings(reading: Reading, action: Action) -> set[str]:
    """The forms under which the table of states may list an action."""
    particles = action.particle.split()
    lemma = "re" + action.lemma if reading.doc.neighbour(action.token, -2) == "re" else action.lemma
    return {lemma, *(f"{lemma} {particle}" for particle in particles), *({"back"} & set(particles))}


def states_of(holding: dict[str, list[State]], thing: Thing) -> list[State]:
    """The states of a thing, also under another name: "the water" or "the supply" for "the water supply"."""
    same = [state for state in holding.get(thing.noun, ()) if state.thing.matches(thing)]
    names = {thing.noun, *(thing.qualifiers if thing.noun in VALVES else ())}
    supplies = [state for noun in sorted(POWERED | VALVES | names) for state in holding.get(noun, ())]
    renamed = [
        state
        for state in supplies
        if (
            state.thing.noun != thing.noun
            and not names.isdisjoint((state.thing.noun, *state.thing.qualifiers))
        )
        or (state.thing.noun != thing.noun and {thing.noun, state.thing.noun} <= POWERED)
    ]
    if thing.noun in ("supply", "mains") and not thing.qualifiers:
        renamed += [state for noun in ("water", "gas") for state in holding.get(noun, ())]
    return same or renamed


def ended_by_use(recent: list[State], action: Action, thing: Thing) -> list[State]:
    """A machine that runs a programme is no longer off, and its plug or cord stands for the machine."""
    name = "unplugged" if action.lemma == "plug" else "off"
    return [
        state
        for state in recent
        if (state.name, state.reverser, state.setter.block.procedure) == (name, None, action.block.procedure)
        and state.thing.noun not in VALVES | {"water", "gas"}
        and (
            name == "off"
            or "back" in action.particle
            or not WHOLES.isdisjoint((thing.noun, state.thing.noun))
        )
    ][-1:]


def state_set_by(action: Action, thing: Thing) -> str:
    particles = action.particle.split()
    if "back" in particles:
        return ""
    if thing.noun == "plug" and action.lemma in ("pull", "remove", "take"):
        named = {word for other in action.things for word in (other.noun, *other.qualifiers)}
        if named & SOCKETS:
            return "unplugged"
    if action.lemma == "isolate":
        return "off" if thing.noun in POWERED | MACHINES else ""
    for verb in (*(f"{action.lemma} {particle}" for particle in particles), action.lemma):
        for name, (setters, _) in STATES.items():
            if verb in setters:
                return name
    return ""


def state_word(reading: Reading, action: Action, name: str) -> int:
    if name not in action.particle.split():
        return action.token
    return reading.doc.word.index(name, action.token)
