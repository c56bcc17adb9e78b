"""The links that the state model gives: to each state from its cause, and on to the steps that need it."""

from collections import defaultdict

from implicata.causal.flow.links import INFERRED, STATED, Link, Precedence
from implicata.causal.states.changes import State
from implicata.causal.states.lasting import guards
from implicata.causal.states.need import Need
from implicata.causal.states.world import World


def required_links(world: World, graph: Precedence) -> list[Link]:
    """The needs that a doubt would rest on. They go into `graph` first, so that it never contradicts one."""
    needs = [need for need in world.met + world.unmet if need.check and need.holds and need.token < 0]
    return [link for need in needs for link in _links(need.state, [need], graph)]


def lasting_links(world: World, graph: Precedence) -> list[Link]:
    """Link each lasting state to the steps under it, and add to `graph` the order that this implies."""
    needs = defaultdict(list)
    for need in world.met:
        if need.holds and (not need.check or need.token >= 0):
            needs[need.state].append(need)
    # Inner states first, so that outer ones add few links.
    states = [state for state in reversed(world.states) if state in needs]
    return [link for state in states for link in _links(state, needs[state], graph)]


def _links(state: State, needs: list[Need], graph: Precedence) -> list[Link]:
    setter, about = state.setter.token, f"the {state.thing.name} is {state.name}"
    steps, end = [need.action.token for need in needs], state.reverser.token if state.reverser else -1
    named = {"state": state.name, "thing": state.thing.name}
    links = [Link(setter, state.token, "lasting", f"after it {about}", STATED, "event-state", **named)]
    for step in steps:
        reason = f"ends the time while {about}" if step == end else f"done while {about}"
        if needs[0].check:  # the text may not do it then
            reason = f"needs the {state.thing.name} {state.name}"
        if not graph.leads(setter, step):
            if not graph.add(setter, step):
                continue
            if guards(state) or step in (steps[0], end):
                links.append(Link(setter, step, "lasting", reason, INFERRED, thing=state.thing.name))
        links.append(Link(state.token, step, "lasting", reason, INFERRED, "state-event", **named))
    between = [step for step in steps if step != end] if end in steps else []
    for step in reversed(between if guards(state) else between[-1:]):
        if not graph.leads(step, end) and graph.add(step, end):
            links.append(Link(step, end, "lasting", f"must be done while {about}", INFERRED))
    return links
