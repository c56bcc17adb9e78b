import json
from html.parser import HTMLParser

import pandas as pd
import pytest
from fpdf import FPDF

import implicata
from implicata.causal.exports import file_stem
from implicata.causal.graphs.layout import Arc, Layout
from implicata.workbench import Page, causal_findings
from implicata.workbench.graph_html import graph_html

HOSTILE = '<script>alert("x")</script> $5 {0}'
LEAK = "Shut off the water. Cut the pipe. Fit the new valve."


class Parsed(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(str(html))

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data


def analysed(*texts, ids=None, **parameters):
    table = pd.DataFrame({"doc_id": ids or [f"text{n}" for n in range(len(texts))], "text": texts})
    return implicata.discover_relations(table, **parameters)


def test_each_link_has_its_reason_and_its_basis(linked):
    page = Parsed(graph_html(linked(4, [(1, 2), (1, 4), (4, 3), (2, "hot"), ("hot", 3)])))
    assert page.text.count("same pot (thing, 0.75)") == 3  # the state does not repeat the reason in its row
    assert "→\xa0hot" in page.text and "hot (2)" in page.text


def test_a_list_of_supplies_keeps_every_bullet():
    supplies = "- 3 bananas\n- 2 eggs\n- 60 g walnuts"
    text = f"You will need\n\n{supplies}\n\n1. Mash the bananas with the eggs and walnuts."
    graph = analysed(text).graphs["text0"]
    assert supplies in Parsed(graph_html(graph)).text


def test_a_long_warning_is_shown_whole():
    warning = "Warning: never touch " + "the hot kettle, the lid, " * 12 + "or the spout."
    assert (
        warning
        in Parsed(graph_html(analysed(f"Boil the water.\n\n{warning}\n\nPour it.").graphs["text0"])).text
    )


@pytest.mark.parametrize("method", ["combined", "flow", "next"])
@pytest.mark.parametrize(
    "text",
    [
        "1. Lift off the cover.\n2. Wipe the cover.\n3. Remove the screws that hold the cover.",
        "1. Start the machine.\n2. Load the machine.\n3. Before starting, remove the bolts from the machine.",
        "1. Remove the fan from the radio.\n2. Clean the radio.\n3. Unplug the radio.",
    ],
)
def test_the_graph_does_not_contradict_a_doubt(text, method):
    analysis = analysed(text, method=method)
    graph, last = analysis.graphs["text0"], len(analysis.graphs["text0"].actions)
    assert 1 not in graph.needs(last) + graph.no_dependency(last)
    assert Arc(2, 0, "doubt") in [arc._replace(lane=0) for arc in Layout(graph).arcs]
    drawing = Parsed(causal_findings.featured(analysis, graph))
    marked = [row["id"] for _, row in drawing.tags if "doubted" in row.get("class", "")]
    (link,) = [link for tag, link in Parsed(causal_findings.doubts_html(analysis)).tags if tag == "a"]
    assert link["data-rows"].split() == marked and len(marked) == 2
    assert "Steps 1 and 3" in drawing.text


def test_words_reasons_and_ids_stay_text(linked):
    analysis = analysed(
        f"Shut off the water. Type {HOSTILE} here. Cut the pipe.", "Stir it.", ids=[HOSTILE, "b"]
    )
    graph = linked(2, [(1, HOSTILE), (HOSTILE, 2), (1, 2)], word=HOSTILE, reason=HOSTILE)
    featured = causal_findings.featured(analysis, analysis.graphs[HOSTILE])
    for html in (
        graph_html(graph),
        featured,
        causal_findings.gallery(analysis),
        causal_findings.doubts_html(analysis),
    ):
        page = Parsed(html)
        assert HOSTILE in page.text
        assert "script" not in [tag for tag, _ in page.tags]


def test_past_its_budget_the_gallery_keeps_the_doubts_and_says_what_it_leaves_out():
    analysis = analysed(*["Boil the water. Pour the water."] * 30, LEAK)
    whole = causal_findings.gallery(analysis)
    assert whole.count('class="one"') == 31 and "To stay small" not in whole
    small = causal_findings.gallery(analysis, budget=6000)
    assert len(small) < 7000 and "Never restored" in small
    drawn = small.count('class="one"')
    assert f"draws {drawn} of the 31 texts" in small


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("The sky is blue.", "nothing to link"),
        ("Stir the soup.", "A link needs two actions"),
        (LEAK, "raise 1 doubt."),
    ],
)
def test_the_headline_says_what_was_found_or_why_nothing_was(text, said):
    assert said in causal_findings.headline(analysed(text))


def test_one_actions_needs_in_a_sentence(linked):
    assert causal_findings.what_it_needs(linked(4, [(1, 2), (2, 4)]), 2) == (
        "“stir” in step 2 needs work in 1, directly or through others. "
        "No dependency was found between it and 3."
    )


def test_files_of_a_pdf_give_pages_and_any_id_gets_its_exports(tmp_path):
    pdf, source, out = FPDF(), tmp_path / "texts", tmp_path / "out"
    pdf.set_font("Helvetica")
    for steps in ("Open the cupboard under the sink.", LEAK):
        pdf.add_page()
        pdf.cell(text=steps)
    source.mkdir()
    pdf.output(source / "sink.pdf")
    (source / "more.jsonl").write_text(json.dumps({"doc_id": "../a:b", "text": "Boil the water. Pour it."}))
    analysis = implicata.discover_relations(source, method="next")
    page = Page(analysis, out)
    causal_findings.save_tables(page, analysis)
    causal_findings.save_graphs(page, analysis)
    relations = pd.read_csv(out / "relations.csv").query("doc_id == 'sink'")
    assert relations[["cause_page", "effect_page"]].to_numpy().tolist() == [[1, 2], [2, 2], [2, 2]]
    assert pd.read_csv(out / "checks.csv")["page"].tolist() == [2]
    assert "page 2" in (out / "graphs/sink.html").read_text(encoding="utf-8")
    assert len(list((out / "graphs").glob(file_stem("../a:b") + ".*"))) == 6


def test_a_table_of_one_step_a_row_is_told_why_nothing_is_linked():
    assert "a whole procedure belongs in one cell" in causal_findings.headline(
        analysed("Boil the water.", "Pour it into the pot.")
    )
    assert "table" not in causal_findings.headline(analysed("Boil the water."))


def test_quoted_links_mark_both_words():
    analysis = analysed(LEAK)
    first, second = causal_findings.quoted_links(analysis, analysis.next_links, rows=1)["words"]
    assert first.startswith('<mark class="cause">Shut</mark> off the water. <mark class="effect">Cut</mark>')
    assert pd.isna(second)
