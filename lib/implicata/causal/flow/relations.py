"""The `flow` method's table of relations."""

import pandas as pd

from implicata.causal.flow.links import Link, Precedence, relation_table
from implicata.causal.states import World
from implicata.causal.states.links import lasting_links, required_links
from implicata.causal.states.worded import worded_links


def flow_relations(worlds: list[World], flows: list[list[Link]]) -> pd.DataFrame:
    """Link each action to the next that uses what it changed, and to the states that it sets or needs."""
    graphs = [complete_graph(world, flow) for world, flow in zip(worlds, flows, strict=True)]
    return relation_table([world.reading for world in worlds], graphs, "flow")


def complete_graph(world: World, proposed: list[Link]) -> list[Link]:
    """The links of the states, and those of the proposed that close no cycle, surest first."""
    graph = Precedence()
    required = required_links(world, graph)
    surest_first = sorted(proposed, key=lambda link: -link.confidence)
    links = [
        link
        for link in surest_first
        if link.effect in graph.effects[link.cause] or graph.add(link.cause, link.effect)
    ]
    of_states = [*required, *lasting_links(world, graph), *worded_links(world.reading, links)]
    unique = {(link.kind, link.cause, link.effect): link for link in reversed(links + of_states)}
    # What seemed mere order is more where the effect needs a state that the cause brings about.
    makers = {link.effect: link.cause for link in of_states if link.kind == "event-state"}
    for link in of_states:
        key = (
            "event-event",
            makers.get(link.cause, -1) if link.kind == "state-event" else link.cause,
            link.effect,
        )
        if link.kind != "event-state" and key in unique and unique[key].basis == "order":
            unique[key] = unique[key]._replace(rule=link.rule, reason=link.reason, thing=link.thing)
    return sorted(unique.values(), key=lambda link: (link.cause, link.effect, link.kind))
