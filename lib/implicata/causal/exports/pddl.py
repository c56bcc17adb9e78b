"""A text as a typed STRIPS planning task, with its own order as a plan that a validator can judge."""

import re
import unicodedata
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from implicata.causal.graphs.graph import Node, StepGraph
from implicata.causal.states.changes import Fact
from implicata.causal.states.lexicon import THINGS

LONGEST_NAME = 40
# STRIPS cannot ask that a fact be false, so each has an opposite.
OPPOSITES = {"powered": "unpowered", "connected": "disconnected", "installed": "removed", "open": "closed"}
OPPOSITES |= {"fastened": "unfastened", "full": "drained", "running": "stopped", "enabled": "disabled"}
OPPOSITES |= {"locked": "unlocked", "fastened-by": "freed-from"}
TYPES = {"fastener": THINGS["fasteners"], "part": THINGS["parts"] | THINGS["cables"]}
TYPES |= {"supply": THINGS["power"] | THINGS["piped"] | THINGS["valves"], "fluid": THINGS["fluids"]}
Atom = tuple[str, ...]  # a predicate and its things


@dataclass
class Operator:
    node: Node
    moment: tuple[int, int]
    handles: list[str] = field(default_factory=list)
    follows: list[Node] = field(default_factory=list)
    needs: list[Atom] = field(default_factory=list)
    adds: list[Atom] = field(default_factory=list)
    deletes: list[Atom] = field(default_factory=list)

    @property
    def name(self) -> str:
        return _word(f"{self.node.name} {self.node.label}")

    @property
    def parameters(self) -> list[str]:
        named = (thing for atom in self.needs + self.adds for thing in atom[1:])
        return list(dict.fromkeys([*self.handles, *named]))


def to_pddl(graph: StepGraph) -> tuple[str, str]:
    """The domain and the problem: do each action once, and leave restored whatever should be."""
    operators, world = _operators(graph), graph.world
    initial = [_atom(*each) for each in world.initial.items()] if world else []
    goal = [_atom(*each) for each in world.goal.items()] if world else []
    named = [thing for operator in operators for thing in operator.parameters]
    things = sorted({*named, *(thing for atom in initial for thing in atom[1:])})
    steps, name = [operator.node.name for operator in operators], _word(f"text {graph.doc_id}")
    predicates = (
        f"({predicate} ?x - thing{' ?y - thing' * pair[0].endswith('-by')})"
        for pair in OPPOSITES.items()
        for predicate in pair
    )
    domain = [
        f"(define (domain {name})",
        "  (:requirements :strips :typing)",
        f"  (:types step thing - object {' '.join(TYPES)} - thing",
        *(f"    a-{thing} - {_type(thing)}" for thing in things),
        "  )",
        f"  (:constants {' '.join(steps)}{' - step' * bool(steps)})",
        f"  (:predicates (pending ?a - step) (done ?a - step)\n    {' '.join(predicates)})",
        *map(_action, operators),
        ")\n",
    ]
    problem = [
        f"(define (problem follow-{name})",
        f"  (:domain {name})",
        f"  (:objects {' '.join(f'the-{thing} - a-{thing}' for thing in things)})",
        f"  (:init {' '.join([*(f'(pending {step})' for step in steps), *_written(initial, 'the-')])})",
        f"  (:goal (and {' '.join([*(f'(done {step})' for step in steps), *_written(goal, 'the-')])}))",
        ")\n",
    ]
    return "\n".join(domain), "\n".join(problem)


def to_plan(graph: StepGraph) -> str:
    """The actions in the text's own order of time."""
    operators = sorted(_operators(graph), key=lambda operator: operator.moment)
    return "".join(f"{line}\n" for line in _written([(o.name, *o.parameters) for o in operators], "the-"))


def _operators(graph: StepGraph) -> list[Operator]:
    """The paper's methods may link a verb that is no action. It gets an operator that needs nothing."""
    world, operators, order = graph.world, [], -1
    actions = {world.reading.doc.start[a.token]: a for a in world.reading.actions} if world else {}
    needs = defaultdict(list)
    for need in world.met + world.unmet if world else ():
        needs[need.action.number].append(_atom(need.state.fact, need.state.value == need.holds))
    for node in graph.actions:
        action = actions.get(node.start)
        order = action.order if action else order
        operators.append(operator := Operator(node, (order, node.number)))
        if world and action:
            effects = world.effects.get(action.number, {}).items()
            operator.handles = [_word(thing.name) for thing in action.objects[:1]]
            operator.needs = list(dict.fromkeys(needs[action.number]))
            operator.adds = [_atom(fact, value) for fact, value in effects]
            operator.deletes = [_atom(fact, not value) for fact, value in effects]
    _follow_links(graph, operators)
    _protect_states(operators)
    _free_late_steps(graph, operators)
    return operators


def _follow_links(graph: StepGraph, operators: list[Operator]) -> None:
    """Make each action wait for those that it needs.

    Mere order is no precondition. Nor is a link against the text's order: there the state model decides.
    """
    for (cause, effect), link in sorted(graph.dependencies.items()):
        first, second = operators[cause - 1], operators[effect - 1]
        if link.basis != "order" and first.moment < second.moment:
            second.follows.append(first.node)


def _free_late_steps(graph: StepGraph, operators: list[Operator]) -> None:
    """A step that the text gives too late waits for nothing that it should have come before."""
    if not (world := graph.world):
        return
    by_start = {operator.node.start: operator for operator in operators}
    for need in world.unmet:
        early, late = (by_start[world.reading.doc.start[a.token]] for a in (need.action, need.state.setter))
        between = [operator for operator in operators if early.moment <= operator.moment < late.moment]
        late.follows = [node for node in late.follows if all(node != other.node for other in between)]
        late.needs = [atom for atom in late.needs if all(atom not in other.adds for other in between)]


def _protect_states(operators: list[Operator]) -> None:
    """An action undoes a state after those that use it, or a planner is lost in dead ends."""
    users: dict[Atom, list[Node]] = defaultdict(list)
    for operator in sorted(operators, key=lambda operator: operator.moment):
        earlier = (node for atom in operator.deletes for node in users.pop(atom, ()))
        operator.follows = list(dict.fromkeys([*operator.follows, *earlier]))
        for atom in operator.needs + operator.adds:
            if atom not in operator.deletes:
                users[atom].append(operator.node)


def _action(operator: Operator) -> str:
    step = operator.node.name
    needs = [
        f"(pending {step})",
        *(f"(done {node.name})" for node in operator.follows),
        *_written(operator.needs),
    ]
    deletes = (f"(not {atom})" for atom in (f"(pending {step})", *_written(operator.deletes)))
    return (
        f"  (:action {operator.name}\n"
        f"    :parameters ({' '.join(f'?{thing} - a-{thing}' for thing in operator.parameters)})\n"
        f"    :precondition (and {' '.join(needs)})\n"
        f"    :effect (and {' '.join([f'(done {step})', *_written(operator.adds), *deletes])}))"
    )


def _atom(fact: Fact, value: bool) -> Atom:
    predicate = fact.dimension + "-by" * bool(fact.by)
    return predicate if value else OPPOSITES[predicate], *map(_word, filter(None, (fact.thing, fact.by)))


def _written(atoms: Iterable[Atom], prefix: str = "?") -> Iterator[str]:
    return (f"({' '.join([head, *(prefix + thing for thing in things)])})" for head, *things in atoms)


def _type(thing: str) -> str:
    nouns = [word for word in thing.split("-") if word.isalpha()][-1:]
    return next((name for name, members in TYPES.items() if members.intersection(nouns)), "thing")


def _word(text: str) -> str:
    """A name that PDDL allows. Texts that differ keep different names."""
    plain = unicodedata.normalize("NFKD", text.lower())
    name = "-".join(re.findall(r"[a-z0-9]+", plain))
    if len(name) > LONGEST_NAME or not name[:1].isalpha() or not plain.isascii():
        likeness = name[:LONGEST_NAME].lstrip("0123456789-").rstrip("-") or "x"
        return f"{likeness}-{zlib.crc32(ascii(text).encode()):x}"
    return name
