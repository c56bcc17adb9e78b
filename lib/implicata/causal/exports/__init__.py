"""The graphs in other tools' formats: GraphML, DOT, Turtle and PDDL."""

import hashlib
import re
from collections.abc import Iterable, Iterator

from implicata.causal.exports.networks import to_dot, to_graphml, to_networkx
from implicata.causal.exports.pddl import to_pddl, to_plan
from implicata.causal.exports.turtle import to_turtle
from implicata.causal.graphs.graph import StepGraph

__all__ = [
    "export_files",
    "file_stem",
    "to_dot",
    "to_graphml",
    "to_networkx",
    "to_pddl",
    "to_plan",
    "to_turtle",
]

LONGEST_STEM = 60
PORTABLE_STEM = re.compile(r"(?!(?:con|prn|aux|nul|com\d|lpt\d)$)[a-z0-9][a-z0-9_-]*")


def file_stem(doc_id: str) -> str:
    """A file name of the document's own on every system: its id if that is one, else a likeness and a hash.

    Capitals get a hash too, because Windows and macOS take "Soup" and "soup" for one file.
    """
    if PORTABLE_STEM.fullmatch(doc_id) and len(doc_id) <= LONGEST_STEM:
        return doc_id
    likeness = "-".join(re.findall(r"[A-Za-z0-9_]+", doc_id))[:LONGEST_STEM] or "text"
    return f"{likeness}+{hashlib.sha256(ascii(doc_id).encode()).hexdigest()[:10]}"


def export_files(graphs: Iterable[StepGraph]) -> Iterator[tuple[str, str]]:
    """The name and content of each file: five for each text with an action, and one Turtle file for all."""
    drawn = [graph for graph in graphs if graph.actions]
    for graph in drawn:
        stem = file_stem(graph.doc_id)
        domain, problem = to_pddl(graph)
        yield f"{stem}.graphml", to_graphml(graph)
        yield f"{stem}.dot", to_dot(graph)
        yield f"{stem}.domain.pddl", domain
        yield f"{stem}.problem.pddl", problem
        yield f"{stem}.plan", to_plan(graph)
    yield "graphs.ttl", to_turtle(drawn)
