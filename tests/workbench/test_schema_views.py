"""The table of records and the schema explorer, without a browser."""

import pytest

from implicata.workbench import schema_findings as findings
from implicata.workbench.schema_explorer import SchemaExplorer


@pytest.fixture
def explorer(fires, tmp_path):
    return SchemaExplorer(fires, tmp_path / "saved")


def test_every_cell_shown_carries_its_sentence_and_text_stays_text(fires):
    grid = findings.records_grid(fires.database)
    assert grid.count("<template>") == fires.records.iloc[:, 1:].count().sum()
    assert 'A fire in Denver injured <mark class="value">three</mark> people' in grid
    assert "Less likely: 14" in grid
    assert "https://example.org/&lt;b&gt;" in grid


def test_the_table_says_what_it_leaves_out(fires):
    grid = findings.records_grid(fires.database, budget=1)
    assert "Denver" not in grid
    assert "of 3. All are in records.csv" in grid


def test_the_guide_shows_each_column_by_example(fires):
    guide = findings.column_guide(fires.database)
    assert "67%" in guide
    assert 'injured <mark class="value">' in guide


def test_a_cell_shows_every_sentence_and_keeps_its_place_when_corrected(explorer):
    cells = explorer.cells
    cells.menu.widget.value = "a"
    assert cells.detail.value.count("<mark") == 3
    place = cells.menu.widget.index
    cells.confirm.click()
    assert (cells.menu.value, cells.menu.widget.index) == ("a", place)
    assert "confirmed" in cells.detail.value


def test_undo(explorer, fires):
    explorer.attributes.drop.click()
    explorer.attributes.drop.click()
    assert list(explorer.analysis.records) == ["incident_id"]
    explorer.undo.click()
    explorer.undo.click()
    assert explorer.analysis.records.equals(fires.records)
    assert explorer.undo.disabled


def test_a_bad_setting_is_shown_and_changes_nothing(explorer, fires):
    explorer.controls["gamma_v"].value = -1
    assert "gamma_v cannot be" in explorer.status.message.value
    assert explorer.analysis is fires


def test_the_saved_files_repeat_the_session_and_are_not_overwritten_unasked(explorer, fires, tmp_path):
    explorer.cells.typed.value = "=99"
    explorer.cells.set.click()
    explorer.attributes.new_name.value = "hurt"
    explorer.attributes.rename.click()
    explorer.save.click()
    files = {"schema": tmp_path / "saved/schema.json", "corrections": tmp_path / "saved/corrections.csv"}
    assert "=99" in explorer.analysis.records["hurt"].tolist()
    assert fires.replace(**files).records.equals(explorer.analysis.records)

    explorer.attributes.drop.click()
    explorer.save.click()
    assert "Nothing was saved" in explorer.save_status.message.value
    assert "hurt" in fires.replace(**files).records
    explorer.overwrite.value = True
    explorer.save.click()
    assert "hurt" not in fires.replace(**files).records
    assert not explorer.overwrite.value
