import json

from playwright.sync_api import expect

import implicata

TEXT = "Shut off the water. Cut the <b>pipe</b> for $5 to $10. Fit the new valve."


def test_exploring_and_labelling_in_jupyterlab(lab, tab, tmp_path):
    lab.run(tab, "04_causal_graph.ipynb")
    explorer = tab.locator(".instructions-explorer")
    graph, p_values = explorer.locator(".step-graph"), explorer.locator("img").last

    before = p_values.get_attribute("src")
    explorer.get_by_label("correction").select_option("none")
    expect(p_values).not_to_have_attribute("src", before)

    expect(graph).not_to_contain_text("it is the next action")
    explorer.get_by_label("method").select_option("next")
    expect(graph).to_contain_text("it is the next action")

    explorer.get_by_placeholder("paste your own").fill(TEXT)
    explorer.get_by_role("button", name="Use this text").click()
    expect(graph).to_contain_text("the <b>pipe</b> for $5 to $10.")
    expect(explorer.locator(".doubt")).to_contain_text("leaves the water off")

    explorer.locator(".widget-select select").select_option(index=0)
    explorer.get_by_text("Reject", exact=True).dblclick(delay=60)
    expect(explorer.locator("mark.effect").first).to_have_text("Fit")
    tab.wait_for_timeout(1000)
    expect(explorer).to_contain_text("0 accepted, 1 rejected")
    explorer.get_by_text("Accept", exact=True).click()
    expect(explorer).to_contain_text("1 accepted, 1 rejected")
    explorer.get_by_role("button", name="Save labels").click()
    expect(explorer).to_contain_text("Saved in")
    gold = implicata.discover_relations(lab.root / "labels").gold_relations
    assert gold[["cause_start", "effect_start"]].to_numpy().tolist() == [
        [TEXT.index("Cut"), TEXT.index("Fit")]
    ]

    # By the keyboard alone.
    links = explorer.locator(".widget-select select")
    explorer.get_by_label("confidence").focus()
    tab.keyboard.press("Tab")
    expect(links).to_be_focused()
    tab.keyboard.press("Home")
    expect(explorer.locator("mark.effect").first).to_have_text("Cut")
    tab.keyboard.press("u")
    expect(explorer).to_contain_text("1 accepted, 0 rejected")
    tab.keyboard.press("ArrowDown")
    expect(explorer.locator("mark.effect").first).to_have_text("Fit")
    tab.keyboard.press("Tab")
    tab.keyboard.press("Tab")
    tab.keyboard.press("Enter")
    expect(explorer).to_contain_text("0 accepted, 1 rejected")
    explorer.locator(".doubt a").press("Enter")
    expect(explorer.locator(".meant").first).to_contain_text("Shut off the water.")

    row = {"text": "Boil the kettle. Warm the teapot.", "picture": "x" * 12_000_000}
    (tmp_path / "tea.jsonl").write_text(json.dumps(row), encoding="utf-8")
    with tab.expect_file_chooser() as chooser:
        explorer.get_by_role("button", name="Upload").click()
    chooser.value.set_files(tmp_path / "tea.jsonl")
    expect(graph).to_contain_text("Warm the teapot")

    explorer.get_by_label("alpha").fill("7")
    explorer.get_by_label("alpha").press("Enter")
    expect(explorer.get_by_role("alert")).to_contain_text("alpha cannot be 7")

    explorer.get_by_label("alpha").fill("0.05")
    explorer.get_by_label("alpha").press("Enter")
    tab.get_by_role("tab", name="File Browser").click()
    tab.set_viewport_size({"width": 420, "height": 800})
    for part in (explorer.locator(".evidence"), graph.locator("small").last):
        expect(part).to_be_visible()
        assert (box := part.bounding_box())["x"] + box["width"] <= 420


def test_the_exercise_on_separators_changes_its_figure(lab, tab):
    lab.run(tab, "02_series.ipynb")
    explorer = tab.locator(".implicata-explorer")
    picture = explorer.locator("img")
    pixels = "async image => (await (await fetch(image.src)).arrayBuffer()).byteLength"
    before = picture.get_attribute("src"), picture.evaluate(pixels)
    explorer.get_by_label("separators").fill("; and then")
    explorer.get_by_label("separators").press("Enter")
    expect(picture).not_to_have_attribute("src", before[0])
    assert picture.evaluate(pixels) != before[1]
