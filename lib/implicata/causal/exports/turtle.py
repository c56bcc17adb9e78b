"""The graphs as RDF in Turtle, with a small OWL vocabulary, for ontology tools such as Protégé."""

import math
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from urllib.parse import quote

from implicata.causal.graphs.graph import ACTION_DETAILS, StepGraph

NAMESPACE = "urn:implicata:vocabulary#"
TEXTS = "urn:implicata:text:"
PREDICATES = {"event-event": ":enables", "event-state": ":bringsAbout", "state-event": ":isPreconditionOf"}
DETAILS = dict(
    zip(ACTION_DETAILS, [":particle", ":object", ":condition", ":authorStep", ":heading"], strict=True)
)
VOCABULARY = f"""\
@prefix : <{NAMESPACE}> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .

<urn:implicata:vocabulary> a owl:Ontology ; owl:versionInfo "1" .
:Text a owl:Class ; rdfs:comment "A document; its label is its doc_id." .
:Action a owl:Class ; rdfs:comment "One mention of something that the reader is told to do." .
:State a owl:Class ; rdfs:comment "One mention of a state that an action needs or brings about." .
:Link a owl:Class ; rdfs:comment "The evidence for one causal statement." .
:enables a owl:ObjectProperty ; rdfs:domain :Action ; rdfs:range :Action .
:bringsAbout a owl:ObjectProperty ; rdfs:domain :Action ; rdfs:range :State .
:isPreconditionOf a owl:ObjectProperty ; rdfs:domain :State ; rdfs:range :Action .
:inText a owl:ObjectProperty ; rdfs:range :Text .
:cause a owl:ObjectProperty ; rdfs:domain :Link .
:effect a owl:ObjectProperty ; rdfs:domain :Link .
""" + "".join(
    f"{name} a owl:DatatypeProperty .\n"
    for name in (":number", ":start", ":end", ":lemma", *DETAILS.values(), ":confidence", ":reason", ":basis")
)


def to_turtle(graphs: Iterable[StepGraph]) -> str:
    """One Turtle document for any number of texts."""
    from rdflib import Literal

    # rdflib spells each literal. Its serialiser would sort the whole corpus first, at many times the cost.
    literal = cache(lambda text: Literal(text).n3())
    return VOCABULARY + "".join(statement for graph in graphs for statement in _statements(graph, literal))


def _statements(graph: StepGraph, literal: Callable[[str], str]) -> Iterator[str]:
    text = TEXTS + quote(graph.doc_id, safe="")
    yield f"\n<{text}> a :Text ; rdfs:label {literal(graph.doc_id)} .\n"
    for node in (*graph.actions, *graph.states):
        details = "".join(
            f" ; {predicate} {literal(word)}"
            for name, predicate in DETAILS.items()
            if (word := getattr(node, name))
        )
        yield (
            f"<{text}#{node.name}> a {':Action' if node.kind == 'event' else ':State'} ; :inText <{text}> ;\n"
            f"    :number {node.number} ; :start {node.start} ; :end {node.end} ;\n"
            f"    rdfs:label {literal(node.label)} ; :lemma {literal(node.lemma)}{details} .\n"
        )
    for link in graph.links:
        cause, effect = f"<{text}#{link.cause.name}>", f"<{text}#{link.effect.name}>"
        confidence = f" ; :confidence {link.confidence:.4f}" if math.isfinite(link.confidence) else ""
        yield (
            f"{cause} {PREDICATES[link.kind]} {effect} .\n"
            f"<{text}#{link.cause.name}-{link.effect.name}> a :Link ; :cause {cause} ; :effect {effect} ;\n"
            f"    :reason {literal(link.reason)} ; :basis {literal(link.basis)}{confidence} .\n"
        )
