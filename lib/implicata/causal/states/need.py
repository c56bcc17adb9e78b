"""An action's need of a state, and where to look for one. A need that is not met becomes a doubt."""

from typing import NamedTuple

from implicata.causal.actions.moods import COMMANDS, Mood
from implicata.causal.actions.reading import Action, Reading
from implicata.causal.actions.things import Thing
from implicata.causal.states.changes import State
from implicata.causal.states.fastening import phrase_ending_at
from implicata.causal.states.lexicon import MARKS

DONE = COMMANDS | {Mood.REPORTED}
NEAR, FAR = 8, 200  # actions that are searched around a state


class Need(NamedTuple):
    action: Action
    state: State
    check: str = ""  # the doubt that it raises where it is not met
    holds: bool = True  # or the action needs the state's opposite
    token: int = -1  # the word of a condition that says so


def around(reading: Reading, state: State, reach: int) -> tuple[list[Action], list[Action]]:
    """What is done before a state is brought about and after it, within its procedure, nearest first."""
    at, procedure = state.setter.order, state.setter.block.procedure
    sides = reading.in_order[max(at - reach, 0) : at][::-1], reading.in_order[at + 1 : at + 1 + reach]
    before, after = ([a for a in side if a.block.procedure == procedure and a.mood in DONE] for side in sides)
    return before, after


def handles(reading: Reading, action: Action, thing: Thing) -> bool:
    named = (phrase_ending_at(reading.doc, t.token) for t in action.objects if t.origin != "carried")
    return any(other.matches(thing) for other in named)


def is_workshop(reading: Reading) -> bool:
    return bool(reading.vocabulary & MARKS["workshop"]) and not reading.vocabulary & MARKS["laboratory"]
