"""States in the graph: those that an action brings about, and those that an action needs."""

from bisect import bisect
from collections import defaultdict

from implicata.causal.actions.document import Document
from implicata.causal.actions.moods import Mood
from implicata.causal.actions.reading import Action, Reading
from implicata.causal.actions.states import GUARDING, State, find_states
from implicata.causal.actions.things import is_noun
from implicata.causal.flow.links import Link, Precedence

UNTIL = ("until", "till", "til", "untill")
UNREVERSED_REACH = 40  # steps that depend on a state which the text never ends
LONGEST_REACH = 200
# No public corpus labels states, so these confidences are judgements, not measurements.
STATED, LASTING, INFERRED = 0.9, 0.7, 0.6


def held_during(state: State, in_order: list[Action]) -> list[Action]:
    """The steps that depend on a lasting state: all up to its reversal, which is the last of them."""
    if not state.reverser and (state.name not in GUARDING or not is_supply(state)):
        return []
    first = state.setter.order + 1
    last = (
        min(state.reverser.order + 1, first + LONGEST_REACH) if state.reverser else first + UNREVERSED_REACH
    )
    procedure = state.setter.block.procedure
    return [a for a in in_order[first:last] if a.block.procedure == procedure and a.mood is not Mood.MODIFIER]


def is_supply(state: State) -> bool:
    """Turning off the heat ends the cooking and closing a lid ends the filling: neither guards what follows."""
    if state.name == "closed":
        return state.thing.noun in ("valve", "tap", "stopcock", "faucet", "supply")
    return state.thing.noun not in ("heat", "oven", "hob", "stove", "flame", "burner", "grill")


def lasting_links(reading: Reading, graph: Precedence) -> list[Link]:
    """Link each lasting state to the steps under it, and add to `graph` the order that this implies."""
    links, in_order = [], reading.in_order
    for state in find_states(reading):
        setter, about = state.setter, f"the {state.thing.name} is {state.name}"
        steps = held_during(state, in_order)
        if not steps:
            continue
        links.append(
            Link(setter.token, state.token, "lasting", f"after it {about}", STATED, "event-state", state.name)
        )
        for step in steps:
            reason = (
                f"done while {about}"
                if step is not state.reverser
                else f"undoes the step after which {about}"
            )
            if not graph.leads(setter.token, step.token):
                if step.alternative == setter.number or not graph.add(setter.token, step.token):
                    continue
                links.append(Link(setter.token, step.token, "lasting", reason, LASTING))
            links.append(Link(state.token, step.token, "lasting", reason, LASTING, "state-event", state.name))
        if state.reverser and state.name != "on":
            end = state.reverser.token
            for step in reversed(steps[:-1]):
                if not graph.leads(step.token, end) and graph.add(step.token, end):
                    links.append(Link(step.token, end, "lasting", f"must be done while {about}", LASTING))
    return links


def worded_links(reading: Reading, event_links: list[Link]) -> list[Link]:
    """States that the text spells out: "until golden", "when it is cool", "wipe it dry", "the chopped onions"."""
    doc, links = reading.doc, []
    actions = {action.token: action for action in reading.actions}
    clauses = [action.token for action in reading.actions if action.mood is not Mood.MODIFIER]
    causes, effects = defaultdict(list), defaultdict(list)
    for link in sorted(event_links, key=lambda link: -link.confidence):
        causes[link.effect].append(link.cause)
        effects[link.cause].append(link.effect)
    done: dict[tuple[str, int], int] = {}
    for token in range(len(doc)):
        if token in actions:
            done[doc.lemma[token], actions[token].block.procedure] = token
            continue
        owner = governing_action(doc, token, actions, clauses) if is_predicate(doc, token) else -1
        if owner < 0 or not reading.may_act(token):
            continue
        first = first_conjunct(doc, token)
        introducer, word = doc.introducer(token) or doc.introducer(first), doc.word[token]
        makers: list[int] = []
        needers: list[int] = []
        sure = STATED * actions[owner].probability
        if introducer in UNTIL or is_result(doc, first):
            makers, needers = [owner], effects[owner][:1]
            made, needed = (
                (f"done until {word}" if introducer else f"leaves it {word}"),
                f"waits until {word}",
            )
        elif introducer in ("when", "once", "after", "if", "unless"):
            makers, needers = (causes[owner][:1] if introducer not in ("if", "unless") else []), [owner]
            made, needed = f"leads to “{word}”", f"done {introducer} “{doc.phrase(clause_of(doc, token))}”"
        elif doc.deprel[token] == "amod" and doc.xpos[token] == "VBN":
            maker = done.get((doc.lemma[token], actions[owner].block.procedure), owner)
            if maker >= owner:
                continue
            thing = doc.lemma[doc.head[token]]
            makers, needers = [maker], [owner]
            made, needed = f"leaves the {thing} {word}", f"needs the {thing} {word}"
        for maker in makers:
            links.append(
                Link(maker, token, "worded", made, sure if maker == owner else INFERRED, "event-state")
            )
        for needer in needers:
            links.append(
                Link(token, needer, "worded", needed, sure if needer == owner else INFERRED, "state-event")
            )
    return links


def is_predicate(doc: Document, token: int) -> bool:
    if doc.upos[token] == "ADJ":
        return doc.deprel[token] != "amod" and doc.word[token] not in (
            "necessary",
            "possible",
            "sure",
            "careful",
        )
    return doc.upos[token] == "VERB" and doc.lemma[token] not in (
        "need",
        "desire",
        "wish",
        "like",
        "require",
        "want",
    )


def first_conjunct(doc: Document, token: int) -> int:
    head = doc.head[token]
    return head if doc.deprel[token] == "conj" and not is_noun(doc, head) else token


def is_result(doc: Document, token: int) -> bool:
    return doc.upos[token] == "ADJ" and doc.deprel[token] == "xcomp"


def clause_of(doc: Document, token: int) -> list[int]:
    tokens = [other for other in doc.subtree(token) if doc.deprel[other] != "mark"]
    return [other for other in tokens if doc.word[other] not in ("when", "once")][:12]


def governing_action(doc: Document, token: int, actions: dict[int, Action], clauses: list[int]) -> int:
    """The action that a state's clause is about. An "until" belongs to the verb just before it."""
    first = first_conjunct(doc, token)
    if doc.introducer(first) in UNTIL:
        at = bisect(clauses, first)
        if at and doc.sentence[clauses[at - 1]] == doc.sentence[token]:
            before = actions[clauses[at - 1]]
            return (
                before.token
                if before.mood is not Mood.MEANS or before.host < 0
                else next(a.token for a in actions.values() if a.number == before.host)
            )
    while token >= 0 and token not in actions:
        token = doc.head[token]
    return token
