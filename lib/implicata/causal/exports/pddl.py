"""A text as a STRIPS planning task, whose plans are the orders of its actions that respect every link."""

import re
from collections import defaultdict

import networkx as nx

from implicata.causal.graphs.graph import Node, StepGraph

LONGEST_NAME = 40


def to_pddl(graph: StepGraph) -> tuple[str, str]:
    """The domain and the problem. Each action is done once, and the goal is to have done them all.

    No plan can respect a cycle, which the paper's methods can give. The links that close one are left out,
    and a comment names each.
    """
    kept, left_out = _without_cycles(graph)
    needs, gives, makers = defaultdict(list), defaultdict(list), defaultdict(list)
    for cause, effect in sorted(kept):
        needs[effect].append(f"(done a{cause})")
    for link in graph.links:
        if link.kind == "event-state":
            gives[link.cause.number].append(f"(holds {_name(link.effect)})")
            makers[link.effect].append(link.cause.number)
    for link in graph.links:
        if link.kind == "state-event":
            made_by, action = makers.get(link.cause, []), link.effect.number
            if not made_by or any((maker, action) in kept for maker in made_by):
                needs[action].append(f"(holds {_name(link.cause)})")
    steps = [action.name for action in graph.actions]
    states = [_name(state) for state in graph.states]
    name = _word(f"text {graph.doc_id}")
    domain = [
        *(f"; Left out because it closes a cycle: a{cause} before a{effect}" for cause, effect in left_out),
        f"(define (domain {name})",
        "  (:requirements :strips :typing)",
        "  (:types step state)",
        f"  (:constants{_typed(steps, 'step')}{_typed(states, 'state')})",
        "  (:predicates (pending ?a - step) (done ?a - step) (holds ?s - state))",
        *(_action(action, needs[action.number], gives[action.number]) for action in graph.actions),
        ")\n",
    ]
    given = [f"(holds {_name(state)})" for state in graph.states if state not in makers]
    problem = [
        f"(define (problem follow-{name})",
        f"  (:domain {name})",
        f"  (:init {' '.join([*(f'(pending {step})' for step in steps), *given])})",
        f"  (:goal (and {' '.join(f'(done {step})' for step in steps)}))",
        ")\n",
    ]
    return "\n".join(domain), "\n".join(problem)


def _without_cycles(graph: StepGraph) -> tuple[set[tuple[int, int]], list[tuple[int, int]]]:
    """Prefer links between actions to those through states, and then those that run with the text."""
    pairs = graph.dependencies
    circular = [pair for pair in pairs if graph.needed_bits(pair[0]) >> pair[1] & 1]
    circular.sort(key=lambda pair: (pairs[pair].kind != "event-event", pair[0] > pair[1], pair))
    accepted, left_out = nx.DiGraph(), []
    accepted.add_nodes_from(number for pair in circular for number in pair)
    for cause, effect in circular:
        if nx.has_path(accepted, effect, cause):
            left_out.append((cause, effect))
        else:
            accepted.add_edge(cause, effect)
    return set(pairs) - set(left_out), left_out


def _action(action: Node, needs: list[str], gives: list[str]) -> str:
    pending = f"(pending {action.name})"
    return (
        f"  (:action {_name(action)}\n"
        "    :parameters ()\n"
        f"    :precondition (and {' '.join([pending, *needs])})\n"
        f"    :effect (and {' '.join([f'(done {action.name})', f'(not {pending})', *gives])}))"
    )


def _typed(names: list[str], kind: str) -> str:
    return f"\n    {' '.join(names)} - {kind}" if names else ""


def _name(node: Node) -> str:
    return _word(f"{node.name} {node.label}")


def _word(text: str) -> str:
    return "-".join(re.findall(r"[a-z0-9]+", text.lower()))[:LONGEST_NAME].rstrip("-")
