"""The schema explorer and the table of records, in a real JupyterLab."""

import json
import re

from playwright.sync_api import expect


def test_explore_correct_and_save(lab, tab):
    lab.run(tab, "08_database.ipynb")

    # The table of records shows the sentence behind the cell that is clicked.
    cell = tab.locator(".records td[tabindex]").nth(3)
    cell.click()
    expect(tab.locator(".records .proof b").first).to_have_text(
        cell.evaluate("c => c.firstChild.textContent").strip()
    )
    expect(tab.locator(".records .proof mark")).to_be_in_viewport()
    before = tab.locator(".records .about").inner_text()
    tab.keyboard.press("ArrowDown")
    expect(tab.locator(".records .about")).not_to_have_text(before)

    for order, sign in (("ascending", 1), ("descending", -1)):
        heading = tab.locator(".records thead th").first
        heading.get_by_role("button").press("Enter")
        expect(heading).to_have_attribute("aria-sort", order)
        incidents = tab.locator(".records tbody td:first-child").all_inner_texts()
        assert incidents == sorted(incidents)[::sign]

    explorer = tab.locator(".jp-CodeCell").last
    summary, evidence = explorer.locator(".summary"), explorer.locator(".proof")
    attributes = explorer.locator(".widget-select select").first

    def press(label):
        tab.wait_for_timeout(500)  # or two presses of one button would be a double click
        explorer.get_by_role("button", name=label, exact=True).dblclick()

    def enter(label, text):
        explorer.get_by_label(label, exact=True).fill(text)

    expect(summary).to_contain_text("path contexts")
    before = attributes.inner_text()
    explorer.get_by_label("contexts", exact=True).select_option("phrase")
    expect(summary).to_contain_text("phrase contexts")
    expect(attributes).not_to_have_text(before, use_inner_text=True)
    press("Sample again")
    expect(summary).to_contain_text("Seed 1")

    attributes.select_option(index=1)
    second = attributes.locator("option").nth(1).inner_text().split()[0]
    expect(evidence).to_contain_text(f"{second} of ")
    expect(evidence.locator("mark").first).to_be_visible()

    hostile = "<img src=x> $5 to $10"
    enter("name", hostile)
    press("Rename")
    expect(evidence).to_contain_text(f"{hostile} of ")
    enter("name", "incident_id")
    press("Rename")
    expect(explorer.get_by_role("alert")).to_contain_text("already a column")

    enter("value", "#NAME?")
    press("Set")
    expect(explorer.get_by_role("alert").filter(has_text="#NAME?")).to_contain_text("error of a formula")
    press("Confirm")
    expect(evidence).to_contain_text("(confirmed")
    press("Clear")
    expect(summary).to_contain_text("applied: 3 of 3")
    press("Undo")
    expect(evidence).to_contain_text("(confirmed")
    assert explorer.locator("img").count() == 0

    press("Save")
    expect(explorer).to_contain_text(re.compile(r"Saved\. .*implicata schema .* -p corrections"))
    saved = lab.root / "results/schema/saved/schema.json"
    first_save = saved.read_text(encoding="utf-8")
    assert json.loads(first_save)["attributes"][1]["name"] == hostile
    assert len((saved.parent / "corrections.csv").read_text(encoding="utf-8").splitlines()) == 1 + 2
    press("Drop")
    expect(attributes).not_to_contain_text("img")
    expect(summary).to_contain_text("its column is dropped by row 4")
    press("Save")
    expect(explorer.get_by_role("alert")).to_contain_text("Nothing was saved")
    assert saved.read_text(encoding="utf-8") == first_save


def test_wordings_runners_up_and_suggested_questions(lab, tab, floods, tmp_path):
    floods.source.to_csv(tmp_path / "floods.csv", index=False)
    notebook = (lab.root / "08_database.ipynb").read_text(encoding="utf-8")
    for name, path in (
        ("source", tmp_path / "floods.csv"),
        ("schema", floods.parameters.schema),
        ("out", "floods"),
    ):
        notebook = notebook.replace(f'"{name} = \\"\\"', f"\"{name} = '{path}'")
    (lab.root / "floods.ipynb").write_text(notebook, encoding="utf-8")
    lab.run(tab, "floods.ipynb")
    expect(tab.get_by_text("Also learned, but not shown: town, homes.")).to_be_visible()

    explorer = tab.locator(".jp-CodeCell").last
    attributes = explorer.locator(".widget-select select").first
    wordings = explorer.locator("select[multiple]")

    def press(label):
        tab.wait_for_timeout(500)
        explorer.get_by_role("button", name=label, exact=True).first.dblclick()

    expect(explorer).to_contain_text("Suggested How many <b>people</b>?")
    press("Use this question")
    expect(explorer.get_by_label("question", exact=True)).to_have_value("How many <b>people</b>?")

    expect(wordings.locator("option").first).to_contain_text(re.compile(r"kill.*\(2\scells\).*«"))
    wordings.select_option(index=0)
    explorer.get_by_label("move to new column").fill("dead")
    press("Split")
    expect(attributes.locator("option")).to_have_text(["people (50%)", "dead (50%)"])
    wordings.select_option(index=1)
    press("Take out")
    expect(attributes.locator("option")).to_have_text(["people (25%)", "dead (50%)"])

    expect(explorer.locator(".line").first).to_have_text("town (50%) Boston; Denver")
    press("Add")
    expect(attributes.locator("option").last).to_have_text("town (50%)")
    press("Undo")
    expect(explorer.locator(".summary")).to_contain_text("applied: 2 of 2")
    expect(explorer.locator(".line")).to_have_count(2)

    explorer.get_by_placeholder("Find the other incident").fill("homes water")
    expect(explorer).to_contain_text("1 of 3 incidents match")
    explorer.locator(".widget-select select").last.select_option(index=0)
    press("Merge all its reports here")
    expect(explorer).to_contain_text("c has 2 reports")
    press("Split off")
    expect(explorer.locator(".summary")).to_contain_text("4 reports on 4 incidents")
