"""Both reports in a real browser, also for texts and names that look like code."""

import csv
import json
import sqlite3
from contextlib import closing

import nbformat
import openpyxl
import pytest

import implicata
from implicata.workbench.jobs import JOBS

SCRIPT = "<script>window.hacked=1</script>"
IMAGE = "<img src=x onerror=window.hacked=1>"
NAMES = ["=SUM(A1)", IMAGE, "$5 to $10", "{x} {{y}} %s", 'O\'Neil "quoted" \\', "007", "../up", "@x"]
FOLDER = "a {b} $c$ 'd' \"e\" <i>"


def opened(tab, report):
    """Open a report, and give the requests and complaints that this caused."""
    events = []
    tab.on("request", lambda request: request.url == report.as_uri() or events.append(request.url))
    tab.on("console", lambda message: events.append(message.text))
    tab.on("pageerror", lambda error: events.append(str(error)))
    tab.goto(report.as_uri())
    tab.evaluate("document.querySelectorAll('details').forEach(folded => folded.open = true)")
    return events


@pytest.mark.parametrize("job", JOBS)
def test_a_report_stands_alone_and_starts_with_its_findings(tab, sample_run, job):
    events = opened(tab, sample_run(job) / "report.html")
    assert tab.locator("h2").all_inner_texts() == ["Findings", "Method", "Evaluation", "This run"]
    assert tab.locator("section").first.locator("details.code").count() == 0
    assert tab.locator("section").first.locator("mark").count() > 0
    for link in tab.locator("nav a").all():
        assert tab.locator(link.get_attribute("href")).count() == 1
    assert tab.locator("math").count() > 0
    assert tab.evaluate("[...document.images].every(image => image.naturalWidth && image.alt)")

    table = tab.locator(".table:has(input)").first
    rows = table.locator("tbody tr:visible")
    assert rows.count() > 1
    table.locator(".search").fill("no row says this")
    assert rows.count() == 0
    assert events == []

    tab.set_viewport_size({"width": 375, "height": 700})
    assert tab.evaluate("document.documentElement.scrollWidth") == 375


@pytest.mark.parametrize("job", JOBS)
def test_text_stays_text(tab, run, tmp_path, job):
    documents = (implicata.discover_relations if job == "causal" else implicata.discover_schema)().documents
    rows = documents.head(len(NAMES) if job == "causal" else 60).filter(["doc_id", "incident_id", "text"])
    rows["text"] = rows["text"].str.replace(" the ", f" the {SCRIPT} =SUM(A1) $5 to $10 {{x}} ", n=2)
    for column in rows.columns.drop("text"):
        rows[column] = rows[column].replace(dict(zip(rows[column].unique(), NAMES, strict=False)))
    source, out = tmp_path / FOLDER / "in", tmp_path / FOLDER / "out"
    source.mkdir(parents=True)
    rows.assign(outlet="=1+1").to_json(source / "texts.jsonl", orient="records", lines=True)
    (source / f"{IMAGE}.txt").touch()
    run(job, source, "--out", out)

    events = opened(tab, out / "report.html")
    shown = tab.locator("main").text_content()
    assert all(text in shown for text in (SCRIPT, f"{IMAGE}.txt", "$5 to $10"))
    assert tab.evaluate("window.hacked") is None and events == []
    assert {path.name for path in (tmp_path / FOLDER).iterdir()} == {"in", "out"}

    for path in out.glob("*.csv"):
        with path.open(newline="", encoding="utf-8") as file:
            assert not [cell for row in csv.reader(file) for cell in row if cell.startswith(("=", "@", "+"))]
    saved = [json.loads(line) for line in (out / "documents.jsonl").read_text().splitlines()]
    assert {row["doc_id"] for row in saved} >= set(NAMES)
    notebook = nbformat.read(out / "notebooks" / JOBS[job].notebooks[0].name, 4)
    assert notebook.metadata.papermill.parameters["source"] == str(source)
    if job == "schema":
        cells = [c for sheet in openpyxl.load_workbook(out / "records.xlsx") for row in sheet for c in row]
        assert "=SUM(A1)" in [c.value for c in cells] and not [c for c in cells if c.data_type == "f"]
        with closing(sqlite3.connect(out / "records.sqlite")) as database:
            assert {row[0] for row in database.execute("SELECT incident_id FROM records")} >= set(NAMES)
