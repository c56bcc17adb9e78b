"""A state such as off or unplugged holds until it is reversed, and the steps between depend on it."""

from implicata.causal.actions.document import words
from implicata.causal.actions.moods import Mood
from implicata.causal.actions.reading import Action
from implicata.causal.states.changes import State
from implicata.causal.states.lexicon import THINGS
from implicata.causal.states.need import FAR

# How many steps may depend on a state that is not a guard, and on a lid that stays shut.
OTHER_REACH, SHORT_REACH = 30, 5
GUARDING = words("off unplugged disconnected suspended")


def guards(state: State) -> bool:
    """Turning off the heat ends the cooking and closing a lid ends the filling: neither is a guard."""
    if state.name == "closed":
        return state.thing.noun in THINGS["valves"]
    if state.name in ("stopped", "disabled"):
        return bool(state.reverser)
    return state.name in GUARDING and state.thing.noun not in THINGS["heat"]


def held_during(state: State, in_order: list[Action]) -> list[Action]:
    """The steps that depend on a state: all up to its reversal, which is the last of them."""
    setter, length = state.setter, state.reverser.order - state.setter.order if state.reverser else 0
    if not is_notable(state):
        return []
    if guards(state):
        reach = min(length, FAR) or OTHER_REACH
    elif state.reverser:
        reach = length if length <= OTHER_REACH else 0
    else:
        reach = SHORT_REACH if state.name == "closed" else 0
    # A cover that is off lets any step in; a filter that is out matters only to the steps that handle it.
    opens = state.thing.noun in THINGS["covers"] | THINGS["fasteners"] | {"wheel"}
    general = state.name not in ("removed", "loose", "drained") or opens
    return [
        step
        for step in in_order[setter.order + 1 : setter.order + 1 + reach]
        if step.block.procedure == setter.block.procedure
        and step.mood is not Mood.MODIFIER
        and step.alternative != setter.number
        and (general or any(thing.matches(state.thing) for thing in step.things))
    ]


def is_notable(state: State) -> bool:
    """Whether a state departs from how its thing normally is. To fit or fill a thing is no such state."""
    if state.restores:
        return state.name == "closed" and bool(state.reverser)
    return not state.value or state.name in ("open", "locked", "on")
