"""The states that must be over when a procedure ends: what is shut off for the sake of some work."""

from collections.abc import Iterator

from implicata.causal.actions.document import words
from implicata.causal.actions.moods import NEVER_ACTIONS, Mood
from implicata.causal.actions.reading import Action, Reading
from implicata.causal.states.changes import (
    ANYTHING,
    LIQUID,
    PIPED,
    State,
    classes,
    described,
    names_of,
    numbered,
)
from implicata.causal.states.lexicon import KINDS, MARKS, THINGS, VERBS, classes_of
from implicata.causal.states.need import DONE, FAR, around, is_workshop

REASSEMBLY = words("reassemble reassembly re-assemble reinstallation together")
FEW = 2  # parts; a text that leaves more lying about, and refits few, only takes a thing apart


def unrestored(reading: Reading, states: list[State]) -> Iterator[tuple[State, Action]]:
    """Each state that should end and that no word could be read as ending, with a step done under it."""
    for state in states:
        if state.reverser or state.restores or state.fact.by or state.setter.mood not in DONE:
            continue
        if not is_temporary(reading, state):
            continue
        before, work = around(reading, state, FAR)
        needed = work and (
            state.name not in ("stopped", "disabled") or any(is_service(state, a) for a in work)
        )
        if (
            (needed or state.name == "suspended")
            and not _tidies_up(reading, state, before, work)
            and not _takes_apart(reading, state, states, work)
            and not _may_be_restored(reading, state)
        ):
            starts = (action for action in work if classes(reading, action) & {"start", "switch_on"})
            yield state, next(starts, work[-1] if work else state.setter)


def is_service(state: State, action: Action) -> bool:
    """Whether a thing is stopped or disabled for the sake of this work. A setting is disabled by editing."""
    configures = state.name == "disabled" and action.lemma in ("edit", "apply", "change")
    return not configures and bool({action.lemma, action.verb} & VERBS["service"])


def is_temporary(reading: Reading, state: State) -> bool:
    names, noun = state.names | described(reading, state.thing), state.thing.noun
    if names & (MARKS["packing"] | MARKS["old"] - {"original"}) and state.name != "drained":
        return False
    if state.name in ("suspended", "disabled", "stopped"):
        lasting = reading.vocabulary & (MARKS["laboratory"] | {"permanently", "decommission", "oven", "stir"})
        return not lasting and (
            state.setter.lemma != "suspend" or "in" not in reading.doc.word[state.token :][:6]
        )
    is_kitchenware = noun in THINGS["kitchenware"] and not names & MARKS["mechanical"]
    if reading.vocabulary & MARKS["laboratory"] or (is_kitchenware and not is_workshop(reading)):
        return False
    return {
        "off": not names & THINGS["heat"],
        "closed": noun in THINGS["valves"] and not names & MARKS["relief"],
        "unplugged": True,
        "disconnected": True,
        "removed": noun in THINGS["parts"],
        "drained": noun in THINGS["fluids"] or (noun in THINGS["vessels"] and is_workshop(reading)),
    }.get(state.name, False)


def _tidies_up(reading: Reading, state: State, before: list[Action], work: list[Action]) -> bool:
    """Switching off near the end is tidying up, and so is undoing what the text itself did."""
    doc = reading.doc
    lead_up = doc.lemma[doc.sentence_of((before or [state.setter])[0].token).start : state.setter.token]
    own = any(
        classes(reading, action) & KINDS[state.name].reversers
        and any(thing.is_named and thing.matches(state.thing) for thing in action.objects)
        for action in before
    )
    switched = state.name in ("off", "unplugged", "disconnected", "stopped") and not state.names & PIPED
    return own or (switched and (len(before) > len(work) + 1 or bool(MARKS["finished"] & set(lead_up))))


def _takes_apart(reading: Reading, state: State, states: list[State], work: list[Action]) -> bool:
    taken = [
        other
        for other in states
        if other.name in ("removed", "disconnected", "unplugged")
        and other.setter.block.procedure == state.setter.block.procedure
        and other.thing.noun in THINGS["parts"] | THINGS["cables"]
    ]
    left = sum(not other.reverser for other in taken)
    # A text whose last step takes something off does not claim to be finished.
    ends_apart = state.fact.dimension not in ("enabled", "running", "full") and any(
        classes(reading, last) & {"remove", "disconnect", "unplug"}
        and not names_of(*last.objects) & THINGS["dirt"]
        for last in work[-1:]
    )
    return (left > FEW or ends_apart) and 3 * left >= 2 * len(taken)


def _may_be_restored(reading: Reading, state: State) -> bool:
    """Any later verb counts, as in "you can now refit it", and so do the steps under the next heading."""
    doc, procedure = reading.doc, state.setter.block.procedure
    for token in range(state.setter.token + 1, min(state.setter.token + 20 * FAR, len(doc))):
        if reading.blocks[doc.block[token]].procedure > procedure + 1:
            break
        lemma, action = doc.lemma[token], reading.by_token.get(token)
        if lemma == "reverse" or (
            lemma in REASSEMBLY and state.fact.dimension != "open" and not state.names & PIPED
        ):
            return True
        if action:
            named = names_of(*(numbered(doc, thing) for thing in action.things if thing.is_named))
            verbs = classes(reading, action)
            # A typed command names its thing in its own way.
            typed = (action.command or action.lemma in ("run", "execute")) and "enable" in verbs
            if _may_restore(verbs, set() if typed else named, state):
                return True
        elif reading.moods[token] and reading.moods[token] not in NEVER_ACTIONS | {Mood.MODIFIER}:
            following = doc.lemma[token + 1 : min(token + 7, doc.sentence_of(token).stop)]
            if _may_restore(classes_of(lemma, " ".join(following)), set(following), state):
                return True
    return False


def _may_restore(verbs: frozenset[str], named: set[str], state: State) -> bool:
    """A step that names no thing has the benefit of the doubt."""
    related = named <= ANYTHING or bool(named & state.names - {"main"})
    runs = bool(verbs & {"start", "switch_on"}) and not named & PIPED
    if state.names & PIPED and state.name in ("off", "closed"):
        # Another name for the valve will do, but not another valve: "the outlet valve" for "the inlet valve".
        mine, theirs = (names - PIPED - {"main", "supply"} for names in (state.names, named))
        is_other = mine and theirs and not mine & theirs
        supply = related or named & (THINGS["valves"] - {"tap", "faucet"} | {"supply"})
        taps = state.names & THINGS["valves"] and named & THINGS["valves"]
        return bool(verbs & {"open", "switch_on"} and (supply or taps) and not is_other)
    if state.name == "off":
        return runs or bool(verbs & {"connect", "close", "unlock"} and (related or named & THINGS["power"]))
    if state.name == "drained":
        return "fill" in verbs and (related or bool(named & LIQUID))
    if state.name in ("unplugged", "disconnected"):
        plugs = named & (THINGS["power"] | THINGS["cords"] | THINGS["machines"])
        powered = state.name == "unplugged" or state.names & (THINGS["power"] | {"battery"})
        # "Push the fridge back" plugs nothing in.
        connects = "connect" in verbs or ("fit" in verbs and (plugs or state.name == "disconnected"))
        return bool(
            (runs and powered) or (connects and (related or plugs)) or ("discard" in verbs and related)
        )
    if state.name == "removed":
        fastens = state.thing.noun in THINGS["fasteners"] and "tighten" in verbs
        related = state.thing.noun in named or named <= ANYTHING | state.names  # the oil pan is no oil cap
        return fastens or bool(verbs & (KINDS["removed"].reversers | {"discard"}) and related)
    return bool(verbs & KINDS[state.name].reversers) and related
