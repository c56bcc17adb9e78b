"""A text's graph in networkx, and from there as GraphML (Gephi, yEd, Cytoscape) and DOT (Graphviz)."""

import io
import re

import networkx as nx

from implicata.causal.graphs.graph import ACTION_DETAILS, StepGraph

# XML has no way to write most control characters, and Graphviz stops at some.
UNWRITABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
# Graphviz reads \N and &amp; in a label as instructions.
DOT_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "\n": " ", "\r": " ", "&": "&amp;"})


def to_networkx(graph: StepGraph) -> nx.DiGraph:
    """Actions (a1, a2, ...) and states (s1, ...) with their offsets, and links with their reasons."""
    network = nx.DiGraph(doc_id=_writable(graph.doc_id))
    for node in (*graph.actions, *graph.states):
        words = {name: _writable(getattr(node, name)) for name in ("label", "lemma", *ACTION_DETAILS)}
        given = {name: word for name, word in words.items() if word}
        network.add_node(
            node.name, kind=node.kind, number=node.number, start=node.start, end=node.end, **given
        )
    for link in graph.links:
        evidence = {"confidence": float(link.confidence), "reason": _writable(link.reason)}
        network.add_edge(link.cause.name, link.effect.name, kind=link.kind, **evidence)
    return network


def to_graphml(graph: StepGraph) -> str:
    writer, file = _GraphMLWriter(named_key_ids=True), io.BytesIO()
    writer.add_graph_element(to_networkx(graph))
    writer.dump(file)
    return file.getvalue().decode()


class _GraphMLWriter(nx.GraphMLWriter):
    """A key's id must be unique, and networkx would give the `kind` of nodes and that of links the same."""

    def get_key(self, name: str, attr_type: str, scope: str, default: object) -> str:
        if (name, scope) != ("kind", "edge"):
            return super().get_key(name, attr_type, scope, default)
        key = super().get_key("link_kind", attr_type, scope, default)
        self.xml.find(f"key[@id='{key}']").set("attr.name", name)
        return key


def to_dot(graph: StepGraph) -> str:
    """Actions are boxes and states ellipses; a link's reason is its tooltip."""
    network = nx.DiGraph(name="steps", graph={"label": _quoted(graph.doc_id), "labelloc": "t"})
    for node in graph.actions:
        network.add_node(node.name, label=_quoted(f"{node.number}. {node.label}"), shape="box")
    for node in graph.states:
        network.add_node(node.name, label=_quoted(node.label), shape="ellipse")
    for link in graph.links:
        style = "solid" if link.kind == "event-event" else "dashed"
        evidence = {"tooltip": _quoted(link.reason), "confidence": _quoted(f"{link.confidence:.3g}")}
        network.add_edge(link.cause.name, link.effect.name, style=style, **evidence)
    return nx.nx_pydot.to_pydot(network).to_string()


def _writable(text: str) -> str:
    return UNWRITABLE.sub("\ufffd", text)


def _quoted(text: str) -> str:
    # Left to itself, pydot would pass <b>text</b> on as an HTML label.
    return f'"{_writable(text).translate(DOT_ESCAPES)}"'
