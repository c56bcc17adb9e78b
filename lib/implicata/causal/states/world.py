"""One text's state model: what each action needs and changes, and what must hold at the start and the end."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import pandas as pd

from implicata.causal.actions.document import typed_table
from implicata.causal.actions.reading import Action, Reading
from implicata.causal.states.changes import Fact, State, find_states
from implicata.causal.states.conditions import stated_conditions
from implicata.causal.states.fastening import unfastenings
from implicata.causal.states.goals import unrestored
from implicata.causal.states.isolation import isolated
from implicata.causal.states.lasting import guards, held_during, is_notable
from implicata.causal.states.need import Need
from implicata.causal.states.parts import freed, refilled, vacated

STATE_COLUMNS = {"doc_id": str, "step": int, "state": str, "thing": str, "name": str}
STATE_COLUMNS |= {"start": int, "end": int, "reversed_by": int, "guards": bool}


class Walk(NamedTuple):
    met: list[Need]
    unmet: list[Need]
    end: dict[Fact, bool]


@dataclass(frozen=True)
class World:
    reading: Reading
    states: list[State]

    @classmethod
    def of(cls, reading: Reading) -> World:
        states = [*find_states(reading), *unfastenings(reading)]
        return cls(reading, sorted(states, key=lambda state: state.setter.order))

    @cached_property
    def effects(self) -> dict[int, dict[Fact, bool]]:
        """What each action makes true or false, by its number."""
        effects: dict[int, dict[Fact, bool]] = defaultdict(dict)
        for state in self.states:
            effects[state.setter.number][state.fact] = state.value
            if state.reverser:
                effects[state.reverser.number][state.fact] = not state.value
        return effects

    @cached_property
    def initial(self) -> dict[Fact, bool]:
        """Whatever is switched off was on before."""
        return {state.fact: not state.value for state in reversed(self.states)}

    @cached_property
    def _walked(self) -> Walk:
        """Carry the text out in its own order: the needs that are met, those that are not, and the end."""
        needs = defaultdict(list)
        for need in find_needs(self.reading, self.states):
            needs[need.action.number].append(need)
        now, met, unmet = dict(self.initial), [], []
        for action in self.reading.in_order:
            for need in needs[action.number]:
                if now[need.state.fact] == (need.state.value == need.holds):
                    met.append(need)
                elif need.check and (
                    need.token >= 0 or not need.holds or action.order < need.state.setter.order
                ):
                    unmet.append(need)
            now |= self.effects.get(action.number, {})
        return Walk(met, unmet, now)

    @property
    def met(self) -> list[Need]:
        return self._walked.met

    @property
    def unmet(self) -> list[Need]:
        return self._walked.unmet

    @cached_property
    def left(self) -> list[tuple[State, Action]]:
        """The states that should be over at the end and are not, each with a step that is done under it."""
        found = unrestored(self.reading, self.states)
        return [(state, step) for state, step in found if self._walked.end[state.fact] == state.value]

    @property
    def goal(self) -> dict[Fact, bool]:
        """Whatever the text restores, and whatever it should."""
        ended = [state for state in self.states if state.reverser and is_notable(state)]
        restored = {s.fact: not s.value for s in ended if self._walked.end[s.fact] != s.value}
        return restored | {state.fact: not state.value for state, _ in self.left}


def find_needs(reading: Reading, states: list[State]) -> list[Need]:
    needs = list(stated_conditions(reading, states))
    for state in states:
        if state.fact.by:
            needs += freed(reading, state)
        elif not state.restores or state.reverser:
            needs += chain(
                isolated(reading, state, states), vacated(reading, state), refilled(reading, state)
            )
            needs += (Need(step, state) for step in held_during(state, reading.in_order))
    return needs


def state_table(worlds: list[World]) -> pd.DataFrame:
    rows = [
        (
            *(world.reading.doc.doc_id, state.setter.number, state.name, state.thing.noun, state.thing.name),
            *world.reading.doc.span(state.token),
            *(state.reverser.number if state.reverser else -1, guards(state)),
        )
        for world in worlds
        for state in filter(is_notable, world.states)
    ]
    return typed_table(rows, STATE_COLUMNS)
