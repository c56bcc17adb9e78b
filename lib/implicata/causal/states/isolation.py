"""Work that needs a machine or a pipe to be cut off from its supply."""

from collections.abc import Iterator
from itertools import chain

from implicata.causal.actions.reading import Reading
from implicata.causal.actions.things import Part
from implicata.causal.states.changes import (
    PIPED,
    State,
    classes,
    clause_of,
    described,
    names_of,
)
from implicata.causal.states.lexicon import MARKS, THINGS
from implicata.causal.states.need import DONE, FAR, NEAR, Need, around, handles, is_workshop


def supply_of(reading: Reading, state: State) -> str:
    """ "power" or "piped" if the state cuts a whole machine or system off from its supply, else ""."""
    names, noun, setter = state.names | described(reading, state.thing), state.thing.noun, state.setter
    if state.name == "closed" or (state.name == "off" and names & PIPED):
        return "piped" if names & PIPED else ""
    if state.name == "off":
        return "" if noun in THINGS["heat"] and not names & THINGS["power"] else "power"
    if state.name == "stopped":
        return "power" if noun in THINGS["movers"] else ""
    clause = set(reading.doc.word[setter.token : clause_of(reading, setter).stop])
    if state.name not in ("unplugged", "disconnected"):
        return ""
    if clause & MARKS["earthed"] and clause & {"battery", "terminal"}:
        return "power"
    sources = names_of(*(thing for thing in setter.things if thing.part is Part.SOURCE))
    if sources:
        return "power" if sources <= THINGS["sockets"] | THINGS["power"] | {"main"} else ""
    if noun in THINGS["cords"]:
        return "power" if noun == "cord" or names & (THINGS["power"] | {"ac"}) else ""
    if noun in THINGS["machines"] | THINGS["power"]:
        return "power"
    is_part = (
        not noun.isalpha()
        or names_of(*setter.objects) & (THINGS["cables"] | THINGS["parts"])
        or any(
            "remove" in classes(reading, action) and handles(reading, action, state.thing)
            for action in chain(*around(reading, state, NEAR))
        )
    )
    yours = reading.doc.word[state.thing.token - len(state.thing.qualifiers) - 1] == "your"
    titled = noun in reading.title and state.thing.origin == "stated"
    return "power" if state.name == "unplugged" and (yours or titled or not is_part) else ""


def isolated(reading: Reading, state: State, states: list[State]) -> Iterator[Need]:
    """A machine is opened up, or a pipe cut, once it is cut off from its supply."""
    supply = supply_of(reading, state)
    if not supply or state.setter.mood not in DONE or state.setter.condition >= 0:
        return
    before, after = around(reading, state, FAR)
    earlier = [s for s in states if before and before[-1].order <= s.setter.order < state.setter.order]
    # The supply was seen to already, or the text itself switched it on.
    if any(
        supply_of(reading, s) == supply
        or s.name in ("on", "running")
        or (s.reverser is state.setter and s.value)
        for s in earlier
    ):
        return
    fitted = [
        thing for action in after + before if "fit" in classes(reading, action) for thing in action.objects
    ]
    parts = (
        THINGS["parts"]
        | THINGS["fasteners"]
        | {t.noun for t in fitted if MARKS["new"] & names_of(t) or is_workshop(reading)}
    )
    inner = THINGS["pipes"] if supply == "piped" else (parts | THINGS["cables"]) - THINGS["kitchenware"]
    # A battery or a plug may lie behind a cover.
    if state.name == "disconnected" or state.thing.noun in ("cable", "plug", "lead"):
        inner -= THINGS["covers"] | THINGS["fasteners"]
    elif supply == "power" and is_workshop(reading):
        inner |= {"cover"}
    if (
        state.name == "disconnected" and "battery" in reading.vocabulary
    ):  # on a vehicle, anything that comes off
        inner |= (
            {thing.noun for action in before for thing in action.objects}
            - THINGS["covers"]
            - THINGS["fasteners"]
            - THINGS["dirt"]
        )
    for action in reversed(before):
        verbs, nouns = classes(reading, action), {thing.noun for thing in action.objects if thing.is_named}
        works = (
            verbs & {"remove", "loosen", "disconnect", "cut"}
            and nouns & inner
            and action.lemma not in ("open", "take")
        )
        if works or (supply == "power" and "breach" in verbs and not nouns & THINGS["fasteners"] - inner):
            yield Need(action, state, "isolated_late")
            return
