import re
from xml.etree import ElementTree

import networkx as nx
import pydot
import pytest
import rdflib
from hypothesis import example, given, settings
from hypothesis import strategies as st

from implicata.causal.exports import export_files, file_stem, to_dot, to_graphml, to_turtle
from implicata.causal.exports.turtle import NAMESPACE

PAIRS = [(1, 2), (2, 1), (1, "off"), ("off", 3)]
EDGES = {("a1", "a2"), ("a2", "a1"), ("a1", "s1"), ("s1", "a3")}
AWKWARD = [
    "<b>x</b>",
    'say "hi"',
    "a:b",
    "back\\",
    "{x} -> y; \\N &amp;",
    '"""\n\\"',
    "node",
    "½ 鍋",
    "=SUM(A1)",
]
VOCABULARY = rdflib.Namespace(NAMESPACE)


@pytest.mark.parametrize("word", AWKWARD)
def test_graphml_reads_back(linked, word):
    read = nx.parse_graphml(to_graphml(linked(3, PAIRS, doc_id=word, word=word, reason=word)))
    assert set(read.edges) == EDGES
    assert read.graph["doc_id"] == read.nodes["a2"]["lemma"] == word
    assert read.edges["s1", "a3"] == {"kind": "state-event", "confidence": 0.75, "reason": word}
    assert (read.nodes["a1"]["start"], read.nodes["a1"]["end"]) == (0, len(word))


def test_graphml_keeps_the_identity_constraints_of_its_schema(linked):
    root = ElementTree.fromstring(to_graphml(linked(3, PAIRS)).encode())
    keys = [(key.get("id"), key.get("for")) for key in root.iterfind("{*}key")]
    assert len(dict(keys)) == len(keys)
    for scope in ("graph", "node", "edge"):
        for element in root.iterfind(f".//{{*}}{scope}"):
            used = [(data.get("key"), scope) for data in element.iterfind("{*}data")]
            assert len(set(used)) == len(used) and set(used) <= set(keys)


def test_graphml_survives_characters_that_xml_lacks(linked):
    assert nx.parse_graphml(to_graphml(linked(1, [], word="a\x00b\x0c"))).nodes["a1"]["lemma"] == "a�b�"


@pytest.mark.parametrize("word", AWKWARD)
def test_dot_reads_back(linked, word):
    (read,) = pydot.graph_from_dot_data(to_dot(linked(3, PAIRS, doc_id=word, word=word, reason=word)))
    assert {(edge.get_source(), edge.get_destination()) for edge in read.get_edges()} == EDGES
    label = read.get_node("a2")[0].get("label")
    assert label[0] == label[-1] == '"'
    assert re.sub(r"\\(.)", r"\1", label[1:-1]).replace("&amp;", "&") == "2. " + word.replace("\n", " ")


@settings(max_examples=30)
@given(st.text(min_size=1) | st.sampled_from(AWKWARD))
@example('"""\n\\"')
@example('a\n"')
def test_turtle_reads_back(linked, word):
    graphs = [linked(3, PAIRS, doc_id=word, word=word, reason=word), linked(2, [(1, 2)], doc_id=word + "2")]
    read = rdflib.Graph().parse(data=to_turtle(graphs), format="turtle")
    text = read.value(predicate=rdflib.RDFS.label, object=rdflib.Literal(word + "2"))
    assert (rdflib.URIRef(f"{text}#a1"), VOCABULARY.enables, rdflib.URIRef(f"{text}#a2")) in read
    assert len(set(read.subjects(rdflib.RDF.type, VOCABULARY.Action))) == 5
    assert {str(reason) for reason in read.objects(None, VOCABULARY.reason)} == {word, "same pot"}
    ((state, action),) = read.subject_objects(VOCABULARY.isPreconditionOf)
    assert (str(read.value(state, VOCABULARY.lemma)), read.value(action, VOCABULARY.number).value) == (
        "off",
        3,
    )


def test_file_names_are_distinct_and_safe_on_every_system():
    ids = ["soup", "Soup", "a/b", "a\\b", "a-b", "../x", "con", "NUL", "aux.txt", "x.", " ", "", "鍋", "-rf"]
    ids += ["a:b*?", "x" * 300, "x" * 301]
    stems = [file_stem(doc_id) for doc_id in ids]
    assert len({stem.lower() for stem in stems}) == len(ids)
    assert all(re.fullmatch(r"\w[\w+-]{0,75}", stem, re.ASCII) for stem in stems)
    assert {"con", "nul", "aux"}.isdisjoint(stem.lower() for stem in stems)
    assert stems[0] == "soup"


def test_a_text_without_actions_gets_no_files(linked):
    names = [name for name, _ in export_files([linked(2, [], doc_id="a"), linked(0, [], doc_id="b")])]
    assert names == ["a.graphml", "a.dot", "a.domain.pddl", "a.problem.pddl", "a.plan", "graphs.ttl"]
