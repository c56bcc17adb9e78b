"""The table of records and the schema explorer, without a browser."""

import html
import shlex

import pytest

import implicata
from implicata.base.tables import write_csv
from implicata.workbench import schema_findings as findings
from implicata.workbench.schema_explorer import SchemaExplorer


@pytest.fixture
def explorer(fires, tmp_path):
    made = SchemaExplorer(fires, tmp_path / "saved")
    yield made
    for status in made.statuses:
        assert "Traceback" not in status.message.value


def test_every_cell_shown_carries_its_sentence_and_text_stays_text(fires):
    grid = findings.records_grid(fires.database)
    assert grid.count("<template>") == fires.records[["injured", "town"]].count().sum()
    assert 'A fire in Denver injured <mark class="value">three</mark> people' in grid
    assert "Less likely: <b class=rival>14" in grid
    assert "https://example.org/&lt;b&gt;" in grid


def test_the_table_says_what_it_leaves_out(fires):
    grid = findings.records_grid(fires.database, budget=1)
    assert "Denver" not in grid
    assert "of 3. All are in records.csv" in grid


def test_the_guide_shows_each_column_by_example(fires):
    guide = findings.column_guide(fires.database)
    assert "67%" in guide and "Boston" in guide
    assert 'injured <mark class="value">' in guide


def test_a_cell_shows_every_sentence_and_keeps_its_place_when_corrected(explorer):
    cells = explorer.cells
    cells.menu.widget.value = "a"
    assert cells.detail.value.count("<mark") == 3
    place = cells.menu.widget.index
    cells.confirm.click()
    assert (cells.menu.value, cells.menu.widget.index) == ("a", place)
    assert "confirmed" in cells.detail.value


def test_a_second_click_makes_no_second_edit_and_undo_takes_back_one(explorer, fires):
    explorer.cells.typed.value = "99"
    for button in (explorer.cells.set, explorer.attributes.rename, explorer.attributes.drop):
        button.click()
        button.click()
    assert [row.action for row in explorer.analysis.corrections] == ["set", "drop"]
    assert "applied: 1 of 2" in explorer.summary.value
    explorer.undo.click()
    assert "99" in explorer.analysis.records["injured"].tolist()
    explorer.undo.click()
    assert explorer.analysis.records.equals(fires.records)
    assert explorer.undo.disabled


def test_an_empty_cell_can_be_said_to_be_rightly_empty(explorer):
    explorer.cells.menu.widget.value = "=1+1"
    explorer.cells.clear.click()
    explorer.cells.clear.click()
    assert [(row.action, row.incident_now) for row in explorer.analysis.corrections] == [("clear", "=1+1")]


def test_undo_works_on_what_was_saved_and_loaded_again(explorer, fires, tmp_path):
    explorer.attributes.drop.click()
    explorer.save.click()
    files = {"schema": tmp_path / "saved/schema.json", "corrections": tmp_path / "saved/corrections.csv"}
    reloaded = SchemaExplorer(fires.replace(**files), tmp_path / "saved")
    assert "injured" not in reloaded.analysis.records
    reloaded.undo.click()
    assert reloaded.analysis.records.equals(fires.records)


def test_an_edit_that_a_version_1_schema_holds_is_not_said_to_be_undone(corrected, tmp_path):
    explorer = SchemaExplorer(corrected("rename,,people_injured,injured,"), tmp_path / "saved")
    explorer.undo.click()
    assert "Nothing was changed" in explorer.save_status.message.value
    assert len(explorer.analysis.corrections) == 1


@pytest.mark.parametrize("as_frame", [False, True])
def test_the_command_that_save_gives_makes_the_table_on_show(run, tmp_path, as_frame):
    reports = (
        implicata.discover_schema().documents.head(80)[["text", "date"]].rename(columns={"text": "the body"})
    )
    reports.loc[:9, "the body"] = "<p>" + reports["the body"][:10] + "</p>"
    reports.to_csv(tmp_path / "my reports.csv", index=False)
    source = reports if as_frame else tmp_path / "my reports.csv"
    explorer = SchemaExplorer(
        implicata.discover_schema(source, text_column="the body", workers=1), tmp_path / "s"
    )
    explorer.cells.clear.click()
    explorer.attributes.new_name.value = "mine"
    explorer.attributes.rename.click()
    explorer.controls["contexts"].value = "tsg"
    explorer.attributes.menu.widget.index = 1
    explorer.attributes.drop.click()
    explorer.save.click()
    program, *words = shlex.split(
        html.unescape(explorer.save_status.message.value.split('"command">')[1].split("<")[0])
    )
    run(*words, program=program)
    write_csv(explorer.analysis.records, tmp_path / "screen.csv")
    files = ("screen.csv", "s/records.csv", "s/results/records.csv")
    assert len({(tmp_path / name).read_bytes() for name in files}) == 1


def test_a_bad_setting_is_shown_and_changes_nothing(explorer, fires):
    explorer.controls["gamma_v"].value = -1
    assert "gamma_v cannot be" in explorer.status.message.value
    assert explorer.analysis is fires


def test_the_saved_files_repeat_the_session_and_are_not_overwritten_unasked(explorer, fires, tmp_path):
    explorer.cells.typed.value = "99"
    explorer.cells.set.click()
    explorer.attributes.new_name.value = "hurt"
    explorer.attributes.rename.click()
    for _ in range(2):
        explorer.save.click()
        assert "Saved." in explorer.save_status.message.value
    files = {"schema": tmp_path / "saved/schema.json", "corrections": tmp_path / "saved/corrections.csv"}
    assert "99" in explorer.analysis.records["hurt"].tolist()
    assert fires.replace(**files).records.equals(explorer.analysis.records)

    explorer.attributes.drop.click()
    explorer.save.click()
    assert "Nothing was saved" in explorer.save_status.message.value
    assert "hurt" in fires.replace(**files).records
    explorer.overwrite.value = True
    explorer.save.click()
    assert "hurt" not in fires.replace(**files).records
    assert not explorer.overwrite.value


def test_wordings_and_runners_up_are_listed_edited_and_undone(floods, tmp_path):
    explorer = SchemaExplorer(floods, tmp_path)
    wordings, lines = explorer.wordings, explorer.runners_up.lines
    assert [label.split("  ")[:2] for label, _ in wordings.menu.options] == [
        ["kill [N] people", "(2 cells)"],
        ["injure [N] people", "(1 cell)"],
        ["displace [N] people", "(1 cell)"],
    ]
    assert "Denver injured «7" in wordings.menu.options[1][0] and wordings.split.disabled
    wordings.menu.index, wordings.new_name.value = (0, 1), "People"
    wordings.split.click()
    assert "already a column" in explorer.wording_status.message.value
    wordings.new_name.value = "harmed"
    wordings.split.click()
    assert "<b>homes</b> (50%) &ensp;40; 9" in lines[1][1].value
    lines[1][0].click()
    assert explorer.analysis.records.count().to_dict() == {
        "incident_id": 4,
        "people": 1,
        "harmed": 3,
        "homes": 2,
    }
    explorer.undo.click()
    explorer.undo.click()
    assert explorer.analysis.schema == floods.schema


def test_a_suggested_question_goes_into_the_ask_box_and_spares_a_typed_name(floods, tmp_path):
    explorer = SchemaExplorer(floods, tmp_path)
    assert "&lt;b&gt;people" in explorer.attributes.question.value
    explorer.attributes.suggest.click()
    assert (explorer.asked.value, explorer.question.value) == ("people_asked", "How many <b>people</b>?")
    explorer.asked.value = "mine"
    explorer.attributes.suggest.click()
    assert explorer.asked.value == "mine"


def test_the_search_reads_other_values_and_several_words_and_counts_its_matches(explorer):
    cells = explorer.cells
    for query, found in (
        ("14", ["a"]),
        ("SHOPS denver", ["007"]),
        ('"shops denver"', []),
        ("o'hara", ["=1+1"]),
    ):
        cells.search.value = query
        assert [incident for _, incident in cells.menu.widget.options] == found
        assert f"{len(found)} of 3 incidents match" in cells.count.value


def test_incidents_are_split_moved_merged_and_undone(explorer, fires):
    panel = explorer.incidents

    def groups():
        return sorted(explorer.analysis.incidents.groupby("incident_id")["doc_id"].agg(" ".join))

    explorer.cells.menu.widget.value = "a"
    panel.reports.widget.value = "a2"
    assert panel.merge.disabled
    panel.split.click()
    assert groups() == ["a1", "a2", "b1", "c1"] and panel.split.disabled
    panel.search.value = "denver"
    panel.others.widget.index = 0
    panel.move.click()
    assert groups() == ["a1 b1", "a2", "c1"] and explorer.cells.menu.value == "007"
    panel.search.value = "smoke"
    panel.others.widget.index = 0
    panel.merge.click()
    assert groups() == ["a1 b1 c1", "a2"]
    for _ in range(3):
        explorer.undo.click()
    assert explorer.analysis.records.equals(fires.records)


def test_the_number_of_attributes_follows_the_controls(tmp_path):
    explorer = SchemaExplorer(implicata.discover_schema(max_columns=6), tmp_path)
    counts = [len(explorer.attributes.menu.widget.options)]
    for name, value in (("attributes", 40), ("max_columns", 4)):
        explorer.controls[name].value = value
        counts.append(len(explorer.attributes.menu.widget.options))
        assert f"{counts[-1]} attributes" in explorer.summary.value
    assert counts[1] > counts[0] > counts[2] == 4
