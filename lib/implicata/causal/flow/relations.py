"""The `flow` method's table of relations."""

import pandas as pd

from implicata.causal.actions.document import typed_table
from implicata.causal.actions.reading import Reading, read_events
from implicata.causal.flow.lasting import lasting_links
from implicata.causal.flow.links import Link, Precedence, relation_row
from implicata.causal.flow.lots import follow_things
from implicata.causal.flow.worded import worded_links
from implicata.causal.relations import RELATION_TYPES


def flow_relations(tokens: pd.DataFrame, events: pd.DataFrame) -> pd.DataFrame:
    """Link each action to the next that uses what it changed, and to the states that it sets or needs."""
    rows = []
    for reading in read_events(tokens, events):
        links = complete_graph(reading, follow_things(reading))
        rows += [relation_row(reading.doc, link, "flow") for link in links]
    return typed_table(rows, RELATION_TYPES)


def complete_graph(reading: Reading, proposed: list[Link]) -> list[Link]:
    """Keep the proposed links that close no cycle, surest first, then add those of the states."""
    graph = Precedence()
    surest_first = sorted(proposed, key=lambda link: -link.confidence)
    links = [link for link in surest_first if graph.add(link.cause, link.effect)]
    links += [*lasting_links(reading, graph), *worded_links(reading, links)]
    unique = {(link.kind, link.cause, link.effect): link for link in reversed(links)}
    return sorted(unique.values(), key=lambda link: (link.cause, link.effect, link.kind))
