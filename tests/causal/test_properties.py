"""What holds for any text: no stage fails, offsets lead back to words, and documents do not interact."""

import re
from xml.etree import ElementTree

import networkx as nx
import pandas as pd
import rdflib
from hypothesis import given, settings
from hypothesis import strategies as st

import implicata
from implicata.causal.exports import export_files
from implicata.workbench import causal_findings

TABLES = ("steps", "mentions", "stationarity", "tests", "pooled_tests", "events", "needs", "checks")
PHRASES = (
    "Shut off|Unplug|Remove|Turn|back on|Add|Stir|Bake|Preheat|Let|Use|Check that|set aside|repeat|close|"
    "the water|the cover|the oven|it|them|the mixture|Before|starting|until|after|If|Meanwhile|and|or|then|"
    "to|is|hot|closed|Don't|never|steps 2 to 4|beforehand|but first|Tools:|Ingredients:|\n- |\n1. |\n2. |"
    '\n|\n\n|.|,|;|(|)|"|180 C.|½|WARNING:|<script>|=SUM(A1)|{0}|\\|İ|😀|Shut off the water.|Start the wash.|'
    "Before starting, remove the bolts.|\nTools:\n- Clamps\n- Saw\n\n"
)
salad = st.lists(st.sampled_from(PHRASES.split("|")), min_size=12, max_size=60).map(" ".join)
unicode = st.lists(st.text(max_size=12) | st.sampled_from(["Stir it. ", "Add ", "\n"]), max_size=12).map(
    "".join
)
corpora = st.lists((salad | unicode).map("{} x".format), min_size=1, max_size=8)


def analysed(texts, **parameters):
    frame = pd.DataFrame(texts, columns=["doc_id", "text"])
    return implicata.discover_relations(frame, any_language=True, shuffles=19, workers=1, **parameters)


def named(texts):
    return [(f"d{number}", text) for number, text in enumerate(texts)]


@settings(max_examples=12)
@given(
    corpora,
    st.sampled_from(["combined", "flow", "granger", "patterns"]),
    st.sampled_from(["fitted", "rules"]),
)
def test_any_text_passes_every_stage_and_gives_readable_exports(texts, method, actions):
    analysis = analysed(named(texts), method=method, actions=actions)
    for name in TABLES:
        assert len(getattr(analysis, name).columns) > 1
    assert "<script>" not in causal_findings.gallery(analysis) + causal_findings.doubts_html(analysis)
    for name, content in export_files(analysis.graphs.values()):
        if name.endswith(".graphml"):
            assert ElementTree.fromstring(content.encode()).tag.endswith("graphml")
        elif name.endswith(".ttl"):
            assert len(rdflib.Graph().parse(data=content, format="turtle"))


@settings(max_examples=15)
@given(corpora)
def test_every_offset_slices_back_to_its_word(texts):
    analysis = analysed(named(texts))
    text = dict(analysis.documents[["doc_id", "text"]].to_numpy().tolist())
    words = {(word.doc_id, word.start, word.end): word for word in analysis.tokens.itertuples()}
    for (doc_id, start, end), word in words.items():
        written = text[doc_id][start:end]
        assert written
        if re.fullmatch("[A-Za-z]+", written):
            assert written.lower() == word.form.lower()
    for event in analysis.events.itertuples():
        assert words[event.doc_id, event.start, event.end].lemma.lower() == event.lemma
    for link in analysis.relations_by_method.itertuples():
        cause = words[link.doc_id, link.cause_start, link.cause_end]
        effect = words[link.doc_id, link.effect_start, link.effect_end]
        assert link.kind == "state-event" or cause.lemma.lower() == link.cause
        assert link.kind == "event-state" or effect.lemma.lower() == link.effect
        assert 0 <= link.confidence <= 1
    starts, ends = ({(key[0], key[edge]) for key in words} for edge in (1, 2))
    for doubt in analysis.checks.itertuples():
        for start, end in {(doubt.start, doubt.end), (doubt.other_start, doubt.other_end)} - {(-1, -1)}:
            assert start < end
            assert (doubt.doc_id, start) in starts
            assert (doubt.doc_id, end) in ends
    between = analysis.relations.query("kind == 'event-event'").itertuples()
    edges = [((link.doc_id, link.cause_start), (link.doc_id, link.effect_start)) for link in between]
    assert nx.is_directed_acyclic_graph(nx.DiGraph(edges))


@settings(max_examples=5)
@given(st.lists(salad.map("{} x".format), min_size=2, max_size=5))
def test_neither_order_nor_company_changes_a_document(texts):
    forwards, backwards = analysed(named(texts)), analysed(named(texts)[::-1])
    for name in (*TABLES, "relations_by_method"):
        assert getattr(forwards, name).to_csv(index=False) == getattr(backwards, name).to_csv(index=False)
    last = named(texts)[-1]
    alone = analysed([last])
    for name in ("events", "relations_by_method", "checks"):
        among_others = getattr(forwards, name)[lambda table: table["doc_id"] == last[0]]
        assert among_others.to_csv(index=False) == getattr(alone, name).to_csv(index=False)
