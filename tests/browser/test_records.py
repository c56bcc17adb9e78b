"""Finding things in the schema report, and printing it, up to the largest size that it shows."""

import re

import pandas as pd
import pypdfium2
import pytest
from playwright.sync_api import expect

from implicata.schema import save_schema
from implicata.schema.attributes import Attribute, Schema
from implicata.workbench.schema_findings import MOST_ROWS

STORMS = {
    "a": "On 3 March 2019 a storm hit Bogotá. It cost $2 million. It moved 900 m. It killed 12 people.",
    "b": "On 12 January 2020 a storm hit Boston. It cost $950,000. It moved 3 km. It killed 9 people.",
    "c": "On April 2 a storm hit Denver. It cost €5. It moved 1 mile. It killed 120 people. "
    "It killed 7 people.",
    "=d": "On February 9 a storm hit New York. It moved 40 feet.",
}
THINGS = """cars boats houses trees roads bridges farms shops schools trucks towers barns fences ships planes
walls pipes poles trains buses parks docks mills dams tents""".split()


@pytest.fixture(scope="module")
def report(run, tmp_path_factory):
    def made(texts, attributes):
        folder = tmp_path_factory.mktemp("records")
        pd.DataFrame({"incident_id": list(texts), "text": list(texts.values())}).to_csv(folder / "in.csv")
        save_schema(Schema(tuple(attributes)), folder / "schema.json")
        run("schema", folder / "in.csv", "--out", folder / "out", "-p", "schema", folder / "schema.json")
        return (folder / "out/report.html").as_uri()

    return made


@pytest.fixture(scope="module")
def storms(report):
    columns = [
        Attribute("date", "date", {"(first date) [DATE]": 0.9}),
        Attribute("town", "place", {"(first place) [NAME]": 0.9}),
        Attribute("cost", "money", {"(first money) [MONEY]": 0.9}),
        Attribute("path", "measure", {"(first length) [LENGTH]": 0.9}),
        Attribute("dead", "count", {"kill [N] people": 0.9}),
    ]
    return report(STORMS, columns)


def shown(tab):
    return tab.locator(".records .rows tbody tr:not([hidden]) > :first-child").all_text_contents()


def printed(tab):
    """The words of the PDF that the browser prints, down to the end of the records."""
    pages = (page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(tab.pdf()))
    return " ".join(" ".join(pages).split()).partition("What each column means")[0]


def test_searching_filtering_and_the_download(tab, storms):
    tab.goto(storms)
    records = tab.locator(".records")
    search, count = records.locator(".search"), records.get_by_role("status")
    assert "7" not in records.locator(".rows").inner_text()
    for query, found in (("denver 7", ["c"]), ("12 BOGOTA", ["a"]), ('"york new"', []), ("likely", [])):
        search.fill(query)
        assert shown(tab) == found
        expect(count).to_contain_text(f"{len(found)} of 4 rows match")
    search.fill("")

    filters = [
        ("dead", "12", "a"), ("dead", ">= 12", "a c"), ("dead", "5-20", "a b"), ("dead", "=", "=d"),
        ("path", ">1 km", "b c"), ("path", "0.5..2 km", "a c"), ("cost", "> 1 million", "a"),
        ("cost", "<10 eur", "c"), ("date", "2019", "a"), ("date", ">2019", "b"), ("date", "april", "c"),
        ("date", "2019-02..2020-01", "a b"), ("town", "york new", "=d"), ("cost", "*", "a b c"),
    ]  # fmt: skip
    for column, typed, found in filters:
        records.get_by_label(f"Filter {column}").fill(typed)
        assert shown(tab) == found.split(), (column, typed)
        records.get_by_label(f"Filter {column}").fill("")

    def download():
        with tab.expect_download() as started:
            records.get_by_role("button", name="Download").click()
        return pd.read_csv(started.value.path(), dtype="str", keep_default_na=False, index_col=0)

    records.get_by_label("Filter town").fill("e")
    assert download()[["town", "dead"]].T.to_dict("list") == {"'=d": ["New York", ""], "c": ["Denver", "120"]}
    records.get_by_label("Filter town").fill("")

    cells = pd.read_csv(storms.removeprefix("file://").replace("report.html", "cells.csv")).query("rank == 1")
    middle = cells["confidence"].median()
    for low, high in ((middle, 1), (0, middle)):
        records.get_by_label("Confidence from").fill(str(low))
        records.get_by_label("to", exact=True).fill(str(high))
        kept = cells[cells["confidence"].between(low, high)]
        assert 0 < len(kept) < len(cells)
        assert sorted(filter(None, download().to_numpy().ravel())) == sorted(kept["value"])
        assert records.locator("td[data-c]:visible").count() == len(kept)


def test_sorting_and_choosing_by_the_keyboard(tab, storms):
    tab.set_viewport_size({"width": 1200, "height": 620})
    tab.goto(storms)
    orders = {
        "date": ("a b =d c", "b a c =d"),
        "cost": ("b a c =d", "a b c =d"),
        "path": ("=d a c b", "b c a =d"),
    }
    tab.locator(".records .download").focus()
    for column in ("incident_id", "date", "town", "cost", "path"):
        tab.keyboard.press("Tab")
        for order in orders.get(column, ()):
            tab.keyboard.press("Enter")
            assert shown(tab) == order.split(), column
    tab.get_by_label("Filter dead").press("Tab")
    tab.keyboard.press("ArrowUp")
    tab.keyboard.press("ArrowUp")
    tab.keyboard.press("ArrowUp")
    tab.keyboard.press("ArrowRight")
    expect(tab.locator(".records .proof")).to_contain_text("town of b")


def test_a_wide_table_prints_whole_and_its_evidence_opens_on_screen(tab, report):
    def destroyed(n):
        return {thing: 2 + (n + at) % 7 for at, thing in enumerate(THINGS)}

    texts = {
        f"i{n:03}": " ".join(f"It destroyed {k} {t}." for t, k in destroyed(n).items()) for n in range(300)
    }
    lemmas = (re.sub("(?<=bus)es$|s$", "", thing) for thing in THINGS)
    tab.set_viewport_size({"width": 1280, "height": 720})
    tab.goto(report(texts, [Attribute(f"{t}_destroyed", "count", {f"destroy [N] {t}": 0.9}) for t in lemmas]))
    tab.locator(".records td[tabindex]").nth(1).click()
    for part in (".proof", ".picked"):
        expect(tab.locator(f".records {part}")).to_be_in_viewport(ratio=0.95)

    rows = {name: [] for name in texts}
    for name, cells in re.findall(r"(i\d{3})((?: \d\b)+)", text := printed(tab)):
        rows[name] += map(int, cells.split())
    assert rows == {name: list(destroyed(n).values()) for n, name in enumerate(texts)}
    assert "The sentences behind the cells are not printed." in text
    assert text.count(" car_") >= 6  # on each page
    assert tab.locator(".band").count() == 0

    tab.get_by_label("Filter incident_id").fill("i29")
    assert "10 of 300 rows match: incident_id i29." in printed(tab)


def test_the_largest_table_can_be_searched_sorted_and_printed_and_says_what_it_lacks(tab, report):
    texts = {f"i{n:04}": f"It killed {n + 2} people." for n in range(MOST_ROWS + 5)}
    tab.goto(report(texts, [Attribute("dead", "count", {"kill [N] people": 0.9})]))
    text = printed(tab)
    assert "Only the 2,000 incidents with most reports are here, of 2,005" in text
    assert len(set(re.findall(r"i\d{4}", text))) == MOST_ROWS
    tab.get_by_label("Filter dead").fill("<=1001")
    expect(tab.locator(".records .count")).to_contain_text("1,000 of 2,000 rows")
    tab.locator(".records").get_by_role("button", name="dead").dblclick()
    assert shown(tab)[:2] == ["i0999", "i0998"]
