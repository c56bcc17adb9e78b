"""Reading a procedure in the causal report: its doubts, on a phone, and on paper."""

import numpy as np
import pandas as pd
import pypdfium2
import pytest
from playwright.sync_api import expect

from implicata.workbench.causal_findings import LISTED, MOST_ACTIONS

HASTY = "7. Lift off the cover.\n8. Remove the screws that hold the cover.\n9. Clean the cover."
LONG = "\n".join(f"{n}. Stir the broth for {n} minutes." for n in range(1, MOST_ACTIONS + 11))
BLUE = (0, 114, 178)


@pytest.fixture(scope="module")
def out(run, tmp_path_factory):
    folder = tmp_path_factory.mktemp("graphs")
    texts = {"a-long": LONG} | {f"cover{n:02}": HASTY + " It is dry." * n for n in range(LISTED + 2)}
    pd.DataFrame({"doc_id": list(texts), "text": list(texts.values())}).to_csv(folder / "in.csv")
    run("causal", folder / "in.csv", "--out", folder / "out", "-p", "method", "flow")
    return folder / "out"


def test_a_doubt_leads_to_its_steps_by_the_keyboard(tab, out):
    tab.goto((out / "report.html").as_uri())
    tab.locator(".table a.to", has_text="7 and 8").last.press("Enter")
    expect(tab.locator(".meant > b")).to_have_text(["7", "8"])
    expect(tab.locator(".meant").first).to_be_in_viewport()
    expect(tab.locator(".meant").first).to_be_focused()
    expect(tab.locator(".one[open] summary")).to_contain_text(f"cover{LISTED + 1}")
    expect(tab.locator(".meant").first).to_contain_text("Moved while fastened")

    tab.get_by_label("Search these texts").fill("minutes broth")
    expect(tab.locator(".texts .count")).to_contain_text(f"1 of {LISTED + 3} texts")
    expect(tab.get_by_text(f"The first {MOST_ACTIONS} of {MOST_ACTIONS + 10} actions")).to_have_count(1)


@pytest.mark.parametrize("page", ["report.html", "graphs/cover01.html"])
def test_no_reason_is_cut_off_on_a_phone(tab, out, page):
    tab.set_viewport_size({"width": 360, "height": 700})
    tab.goto((out / page).as_uri())
    boxes = tab.locator(".step-graph p:visible, .prose td:visible").evaluate_all(
        "nodes => nodes.map(n => [n.getBoundingClientRect().left + n.scrollWidth, n.clientWidth])"
    )
    assert boxes and all(right <= 360 and width > 200 for right, width in boxes)


def test_every_printed_page_of_a_graph_has_its_arrows(tab, out):
    tab.goto((out / "graphs/a-long.html").as_uri())
    pages = pypdfium2.PdfDocument(tab.pdf())
    texts = [page.get_textpage().get_text_range() for page in pages]
    assert len(pages) > 5 and sum(text.count("the broth for") for text in texts) == MOST_ACTIONS + 10
    for page, text in zip(pages, texts, strict=True):
        gutter = np.asarray(page.render(3).to_pil().convert("RGB"), int)[:, :120]
        lined = (abs(gutter - BLUE).sum(axis=2) < 60).any(axis=1)
        assert lined.sum() > 60 * (text.count("the broth for") - 1)  # the dots alone give 22 a row


def test_the_printed_report_opens_texts_and_says_which(tab, out):
    tab.goto((out / "report.html").as_uri())
    text = " ".join(page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(tab.pdf()))
    assert text.count("The text, with its") == LISTED + 3  # the example, and the method's two
    assert f"Only the first {LISTED} texts" in text
    assert tab.locator(".one[open]").count() == 0
