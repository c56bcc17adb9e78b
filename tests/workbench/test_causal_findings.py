import json
from html.parser import HTMLParser

import pandas as pd
import pytest
from fpdf import FPDF

import implicata
from implicata.causal.exports import file_stem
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


def test_each_link_has_an_arrow_between_its_rows_and_its_reason(linked):
    page = Parsed(graph_html(linked(4, [(1, 2), (1, 4), (4, 3), (2, "hot"), ("hot", 3)])))
    arrows = [(style["class"], style["style"].split(";")[0]) for tag, style in page.tags if tag == "i"]
    # The first grid row holds the column headings.
    assert arrows == [
        ("d", "grid-row:2/3"),
        ("d s", "grid-row:3/4"),
        ("up", "grid-row:4/5"),
        ("", "grid-row:2/5"),
    ]
    assert page.text.count("same pot 0.75") == 3  # the state does not repeat the reason in its row
    assert "→ hot" in page.text and "hot (2)" in page.text


def test_arrows_skip_the_rows_of_headings_and_warnings():
    text = "Boil the water. Do not touch the kettle. Pour the water."
    page = Parsed(graph_html(analysed(text, method="next").graphs["text0"]))
    assert [style["style"] for tag, style in page.tags if tag == "i"] == ["grid-row:2/4"]
    assert "Do not touch the kettle." in page.text


def test_words_reasons_and_ids_stay_text(linked):
    analysis = analysed(f"Shut off the water. Type {HOSTILE} here. Cut the pipe.", ids=[HOSTILE])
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
    small = causal_findings.gallery(analysis, budget=5000)
    assert len(small) < 6000 and "Never restored" in small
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
        "Action 2 (“stir”) needs 1, directly or through others. No dependency was found between it and 3."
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
