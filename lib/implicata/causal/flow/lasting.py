"""A state such as off or unplugged holds until it is reversed, and the steps between depend on it."""

from implicata.causal.actions.document import words
from implicata.causal.actions.moods import Mood
from implicata.causal.actions.reading import Action, Reading
from implicata.causal.actions.states import GUARDING, VALVES, State, find_states
from implicata.causal.flow.links import INFERRED, STATED, Link, Precedence

HEATERS = words("heat oven hob stove flame burner grill")
COVERS = words("cover lid panel cap door guard casing case housing flap grille plate screw bolt nut wheel")
# How many steps may depend on a state: a guard that is later lifted, most others, and a lid that stays shut.
GUARDED_REACH, OTHER_REACH, SHORT_REACH = 200, 30, 5


def lasting_links(reading: Reading, graph: Precedence) -> list[Link]:
    """Link each lasting state to the steps under it, and add to `graph` the order that this implies."""
    links, in_order = [], reading.in_order
    for state in reversed(find_states(reading)):  # inner states first, so that outer ones add few links
        setter, about = state.setter.token, f"the {state.thing.name} is {state.name}"
        steps = [step.token for step in held_during(state, in_order)]
        end = state.reverser.token if state.reverser else -1
        if steps:
            links.append(
                Link(setter, state.token, "lasting", f"after it {about}", STATED, "event-state", state.name)
            )
        for step in steps:
            reason = f"ends the time while {about}" if step == end else f"done while {about}"
            if not graph.leads(setter, step):
                if not graph.add(setter, step):
                    continue
                if guards(state) or step in (steps[0], end):
                    links.append(Link(setter, step, "lasting", reason, INFERRED))
            links.append(Link(state.token, step, "lasting", reason, INFERRED, "state-event", state.name))
        between = steps[:-1] if end in steps else []
        for step in reversed(between if guards(state) else between[-1:]):
            if not graph.leads(step, end) and graph.add(step, end):
                links.append(Link(step, end, "lasting", f"must be done while {about}", INFERRED))
    return links


def guards(state: State) -> bool:
    """Turning off the heat ends the cooking and closing a lid ends the filling: neither is a guard."""
    if state.name == "closed":
        return state.thing.noun in VALVES
    return state.name in GUARDING and state.thing.noun not in HEATERS


def held_during(state: State, in_order: list[Action]) -> list[Action]:
    """The steps that depend on a state: all up to its reversal, which is the last of them."""
    setter, length = state.setter, state.reverser.order - state.setter.order if state.reverser else 0
    if guards(state):
        reach = min(length, GUARDED_REACH) or OTHER_REACH
    elif state.reverser:
        reach = length if length <= OTHER_REACH else 0
    else:
        reach = SHORT_REACH if state.name == "closed" else 0
    # A cover that is off lets any step in; a filter that is out matters only to the steps that handle it.
    general = state.name not in ("removed", "loose") or state.thing.noun in COVERS
    return [
        step
        for step in in_order[setter.order + 1 : setter.order + 1 + reach]
        if step.block.procedure == setter.block.procedure
        and step.mood is not Mood.MODIFIER
        and step.alternative != setter.number
        and (general or any(thing.matches(state.thing) for thing in step.things))
    ]
