"""What work on a part needs: the part set free, the old one out, the fluid back."""

from collections.abc import Iterator

from implicata.causal.actions.reading import Action, Reading
from implicata.causal.actions.things import Thing
from implicata.causal.states.changes import (
    State,
    classes,
    clause_of,
    described,
    names_of,
)
from implicata.causal.states.lexicon import MARKS, THINGS, VERBS
from implicata.causal.states.need import DONE, NEAR, Need, around, handles

MOST_BETWEEN = 4  # actions, after a move that lacks its unfastening; further on, a second part is meant
REACH = 30  # actions between an old part and its replacement


def freed(reading: Reading, state: State) -> Iterator[Need]:
    """A part is taken off once it is no longer fastened."""

    def moves(action: Action) -> bool:
        lifts = action.lemma == "lift" or "remove" in classes(reading, action)
        return lifts and handles(reading, action, state.thing)

    doc, (before, after) = reading.doc, around(reading, state, NEAR)
    if later := next(filter(moves, after), None):
        yield Need(later, state, "still_fastened")
    for action in before if state.setter.mood in DONE else ():
        # A part that is refitted, or turned over to reach its screws, is where the author wants it.
        placed = action.lemma in VERBS["fit"] | {"flip", "turn"} and "aside" not in action.particle
        if placed and handles(reading, action, state.thing) and not moves(action):
            return
        if moves(action):
            clause = doc.word[action.token : clause_of(reading, action).stop]
            # An author may announce a removal before giving its steps, or lift a part to look under it.
            announced = later in after[:3]
            near = before.index(action) <= MOST_BETWEEN
            wholly = MARKS["partly"].isdisjoint(clause)
            if near and wholly and not announced and state.setter.host != action.number:
                yield Need(action, state, "still_fastened")
            return


def vacated(reading: Reading, state: State) -> Iterator[Need]:
    """A new part goes in once the old one is out."""
    if state.name not in ("removed", "drained") or described(reading, state.thing) & MARKS["new"]:
        return
    if state.thing.noun in THINGS["software"]:  # there the new one does come first
        return
    is_old, ages = bool(described(reading, state.thing) & MARKS["old"]), MARKS["old"] | MARKS["new"]
    part = state.thing._replace(qualifiers=tuple(sorted(set(state.thing.qualifiers) - ages)))

    def its(action: Action) -> list[Thing]:
        things = action.things if state.name == "drained" else action.objects
        ageless = (t._replace(qualifiers=tuple(set(t.qualifiers) - ages)) for t in things if t.is_named)
        return [thing for thing in ageless if thing.matches(part)]

    def is_new(action: Action) -> bool:
        if (
            action.lemma in ("replace", "swap", "change", "place", "position", "put")
            and "in" not in action.verb
        ):
            return False  # these announce the work, or lay the new part ready
        ages = {word for thing in its(action) for word in described(reading, thing)}
        installs = action.lemma in ("install", "fit") and is_old and its(action) and not ages & MARKS["old"]
        return bool(
            classes(reading, action) & {"fit", "fill", "tighten", "connect"}
            and (ages & MARKS["new"] or installs)
        )

    before, after = around(reading, state, REACH)
    if later := next(filter(is_new, after), None):
        yield Need(later, state, "new_before_old")
    elif not any(classes(reading, action) & {"remove", "drain"} and its(action) for action in before):
        early = next(filter(is_new, before), None)
        if early and state.setter.mood in DONE and (is_old or not state.reverser):
            yield Need(early, state, "new_before_old")


def refilled(reading: Reading, state: State) -> Iterator[Need]:
    """An engine is started once its oil is back."""
    if state.name == "drained" and state.reverser and state.thing.noun in THINGS["fluids"]:
        for action in around(reading, state, state.reverser.order - state.setter.order)[1]:
            if "start" in classes(reading, action) and names_of(*action.objects) & THINGS["movers"]:
                yield Need(action, state, "not_restored", holds=False)
