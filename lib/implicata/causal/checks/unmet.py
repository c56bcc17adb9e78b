"""The doubts of the state model: a need that is not met, and a state that is never ended."""

from collections.abc import Iterator

from implicata.causal.actions.reading import Action
from implicata.causal.checks.doubt import Doubt, quote
from implicata.causal.states.changes import State
from implicata.causal.states.need import Need
from implicata.causal.states.world import World

STILL = {
    "still_fastened": "still fastened",
    "isolated_late": "not yet {}",
    "new_before_old": "still in place",
}


def state_doubts(world: World) -> Iterator[Doubt]:
    for need in world.unmet:
        yield _unmet(world, need)
    for state, step in world.left:
        under = f", though {_step(world, step)} follows" if step is not state.setter else ""
        message = (
            f"{_step(world, state.setter)} leaves the {state.thing.name} {state.name}, "
            f"and no later step undoes that{under}."
        )
        yield Doubt(*_words(state), "not_restored", message, step.token if under else -1)


def _unmet(world: World, need: Need) -> Doubt:
    state, step, thing = need.state, _step(world, need.action), need.state.thing.name
    if need.check in STILL:
        still = STILL[need.check].format(state.name)
        message = f"{step} is done while the {thing} is {still}: {_step(world, state.setter)} comes after it."
        # The fault lies with whichever of the two steps is the one to move.
        doubted, other = (
            (state.setter, need.action) if need.check == "isolated_late" else (need.action, state.setter)
        )
        return Doubt(*_sentence(world, doubted), need.check, message, other.token)
    ended = state.reverser if need.holds and state.reverser else state.setter
    by_then = f"no longer {state.name}" if need.holds else state.name
    message = f"{step} is done while the {thing} is {by_then}, after {_step(world, ended)}."
    return Doubt(*_sentence(world, need.action), need.check, message, ended.token)


def _words(state: State) -> tuple[int, int]:
    tokens = [state.setter.token, state.token, *([state.thing.token] if state.thing.is_named else [])]
    return min(tokens), max(tokens)


def _sentence(world: World, action: Action) -> tuple[int, int]:
    sentence = world.reading.doc.sentence_of(action.token)
    return sentence[0], sentence[-1]


def _step(world: World, action: Action) -> str:
    doc, number = world.reading.doc, action.block.author_step
    return quote(doc, doc.sentence_of(action.token)) + (f" (step {number})" if number else "")
