"""The corrections file, applied through the whole analysis."""

from dataclasses import replace
from pathlib import Path

import pytest

import implicata
from implicata.base.errors import InputError
from implicata.schema import save_schema, write_sqlite
from implicata.schema.attributes import Attribute
from implicata.schema.editing.corrections import Correction, write_corrections


def cell(analysis, incident, attribute="injured"):
    cells = analysis.cells
    return cells[(cells["incident_id"] == incident) & (cells["attribute"] == attribute)]


def reasons(analysis):
    return analysis.correction_outcomes["reason"].tolist()


def test_before_any_correction(fires):
    assert cell(fires, "a")["value"].tolist() == ["12", "14"]
    assert fires.correction_outcomes.empty


def test_set_promotes_a_rival_with_its_evidence(corrected):
    values = cell(corrected("set,a,injured,fourteen,"), "a")
    assert values[["rank", "value", "status", "doc_id"]].to_numpy().tolist()[0] == [1, "14", "set", "a2"]
    assert values["confidence"].iloc[0] == 1
    assert values["status"].iloc[1] == "rival"


def test_set_points_at_words_that_no_context_picked_out(corrected):
    database = corrected("set,007,injured,40,").database
    best = database.cells[database.cells["status"] == "set"].iloc[0]
    assert (best["text"].split()[0], best["doc_id"]) == ("40", "b1")
    assert "closed 40 shops" in best["sentence"]
    assert "40" in set(database.evidence["value"])


def test_set_a_value_that_no_report_holds_in_an_empty_cell(corrected):
    analysis = corrected("set,'=1+1,injured,0,")
    assert analysis.records.set_index("incident_id").loc["=1+1", "injured"] == "0"
    assert cell(analysis, "=1+1")["start"].isna().all()


def test_clear_empties_the_cell_and_its_evidence(corrected):
    analysis = corrected("clear,a,injured,,")
    assert cell(analysis, "a").empty
    assert analysis.database.evidence.query("incident_id == 'a'")["attribute"].unique().tolist() == ["town"]


def test_clear_with_a_value_removes_only_that_one(corrected):
    assert cell(corrected("clear,a,injured,12,"), "a")[["rank", "value"]].to_numpy().tolist() == [[1, "14"]]


def test_confirm_never_vouches_for_a_value_that_the_user_did_not_see(corrected):
    analysis = corrected("confirm,a,injured,12,", "confirm,007,injured,5,")
    assert cell(analysis, "a")["status"].iloc[0] == "confirmed"
    assert cell(analysis, "007")["status"].tolist() == ["best"]
    assert "no longer has the value '5': it holds '3'" in reasons(analysis)[1]


def test_the_last_word_on_a_cell_wins(corrected):
    analysis = corrected("set,a,injured,1,", "clear,a,injured,,", "set,a,injured,2,")
    assert cell(analysis, "a")["value"].tolist() == ["2"]


def test_corrections_that_do_not_apply_are_named_and_the_others_made(corrected):
    analysis = corrected(
        "set,gone,injured,1,", "set,a,injurd,1,", "split,,,,lost", "drop,,town,,", "merge,a,,z,"
    )
    assert reasons(analysis) == [
        "there is no incident 'gone'",
        "there is no attribute 'injurd'; did you mean 'injured'?",
        "there is no report 'lost'",
        "",
        "there is no incident 'z'",
    ]
    assert analysis.attributes["attribute"].tolist() == ["injured"]
    assert any("row 3 (set) does not apply" in line for line in analysis.summary())


def test_a_cell_correction_follows_later_renames_even_when_its_name_is_reused(corrected):
    analysis = corrected("set,a,injured,9,", "rename,,injured,hurt,", "rename,,town,injured,")
    row = analysis.records.set_index("incident_id").loc["a"]
    assert (row["hurt"], row["injured"]) == ("9", "Boston")


@pytest.mark.parametrize(
    "row", ["rename,,town,Injured,", "rename,,town,incident_id,", "merge,,town,injured,"]
)
def test_edits_that_would_damage_the_table_are_refused(fires, corrected, row):
    analysis = corrected(row)
    assert reasons(analysis) != [""]
    assert analysis.schema == fires.schema == analysis.replace().schema
    assert analysis.corrections[0].pins


def test_a_saved_schema_is_not_edited_twice(fires, corrected, tmp_path):
    rows = "rename,,injured,hurt,", "rename,,town,injured,", "drop,,injured,,"
    save_schema(corrected(*rows).schema, tmp_path / "saved.json")
    again = corrected(*rows, of=fires.replace(schema=tmp_path / "saved.json"))
    assert (again.attributes["attribute"].tolist(), reasons(again)) == (["hurt"], ["", "", ""])


def test_split_and_merge_incidents(corrected):
    analysis = corrected("split,,,,a2", "merge,007,,a,", "set,007,town,Reno,")
    assert analysis.incidents["incident_id"].tolist() == ["a", "a2", "a", "=1+1"]
    assert set(cell(analysis, "a")["value"]) == {"12", "3"}
    assert cell(analysis, "a", "town")["value"].iloc[0] == "Reno"


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("fix,a,town,x,", "Row 2 .* 'fix' is none of"),
        ("set,a,town,,", "needs value"),
        ("drop,a,town,,", "whole"),
    ],
)
def test_a_malformed_row_is_refused(corrected, row, message):
    with pytest.raises(InputError, match=message):
        _ = corrected(row).cells


def test_corrections_neither_sample_again_nor_change_what_is_learned(corrected):
    sample = implicata.discover_schema(workers=1)
    kept, added = sample.attributes.query("type == 'count'")["attribute"].head(2)
    first, second = sample.records["incident_id"].head(2)
    analysis = corrected(f"merge,,{added},{kept},", f"merge,{second},,{first},", of=sample)
    _ = sample.chains
    seconds = sample.stage_seconds["chains"]
    assert list(analysis.records) == [name for name in sample.records if name != added]
    assert sample.stage_seconds["chains"] == seconds
    before = sample.records.set_index("incident_id")[[kept, added]].drop(second).notna().any(axis=1)
    assert analysis.records[kept].count() > sample.records[kept].count()
    assert analysis.records[kept].count() >= 0.9 * before.sum()


def test_a_correction_to_a_dropped_column_stays_off_the_one_that_takes_its_name(corrected):
    analysis = corrected("set,a,town,Reno,", "drop,,town,,", "rename,,injured,town,")
    assert reasons(analysis) == ["its column is dropped by row 3", "", ""]
    assert cell(analysis, "a", "town")["value"].iloc[0] == "12"


def test_a_row_may_use_the_name_that_a_later_row_gives(corrected):
    analysis = corrected("set,a2,hurt,9,", "rename,,injured,hurt,", "split,,,,a2")
    assert cell(analysis, "a2", "hurt")["value"].iloc[0] == "9"


@pytest.fixture
def two_counts(fires, tmp_path):
    """The fires with a second column of counts, which holds the 40 shops of 007."""
    seen = fires.sightings.query("value == '40'")["context"]
    shops = Attribute("shops", "count", {context: 0.9 for context in seen if "shop" in context})
    save_schema(replace(fires.schema, attributes=(*fires.schema.attributes, shops)), tmp_path / "two.json")
    return fires.replace(schema=tmp_path / "two.json")


@pytest.mark.parametrize("reloaded", [False, True])
def test_a_clear_takes_only_its_own_values_out_of_a_merged_column(two_counts, corrected, tmp_path, reloaded):
    assert cell(two_counts, "007", "shops")["value"].tolist() == ["40"]
    analysis = corrected("clear,007,shops,,", "merge,,shops,injured,", of=two_counts)
    if reloaded:
        save_schema(analysis.schema, tmp_path / "merged.json")
        analysis = analysis.replace(schema=tmp_path / "merged.json")
    assert cell(analysis, "007")["value"].tolist() == ["3"]


def test_a_clear_spares_what_is_later_merged_into_its_cell(two_counts, corrected):
    analysis = corrected("clear,007,injured,,", "merge,,shops,injured,", of=two_counts)
    assert cell(analysis, "007")["value"].tolist() == ["40"]
    assert cell(corrected("clear,a,injured,,", "merge,007,,a,"), "a")["value"].tolist() == ["3"]


def test_a_row_keeps_its_column_when_its_value_is_mended_and_a_new_one_means_the_last_runs(
    corrected, tmp_path
):
    analysis = corrected("set,a,town,Reno,", "rename,,town,city,", "rename,,injured,town,")
    file, last = Path(analysis.parameters.corrections), saved_run(analysis, tmp_path / "last")
    file.write_text(file.read_text().replace("set,a,town,Reno,", "set,007,town,8,\nset,a,town,Nome,"))
    records = analysis.replace(previous=last).records.set_index("incident_id")
    assert (records.loc["a", "city"], records.loc["007", "town"]) == ("Nome", "8")


def test_a_clear_takes_only_its_own_values_out_of_a_merged_incident(corrected):
    assert cell(corrected("clear,007,injured,,", "merge,007,,a,"), "a")["value"].tolist() == ["12", "14"]


def test_of_two_answers_that_a_merge_brings_together_the_earlier_is_named(two_counts, corrected):
    columns = corrected("set,a,injured,1,", "set,a,shops,2,", "merge,,shops,injured,", of=two_counts)
    incidents = corrected("set,a,injured,1,", "set,007,injured,2,", "merge,007,,a,")
    for analysis in (columns, incidents):
        assert reasons(analysis) == ["its cell is now also that of row 3, which differs", "", ""]
        assert cell(analysis, "a")["value"].iloc[0] == "2"


def revised(fires):
    reports = fires.documents[["doc_id", "incident_id", "text"]]
    return reports.assign(text=reports["text"].str.replace("three people", "five people"))


def test_a_confirm_without_a_value_vouches_for_the_first_that_it_met(fires, corrected):
    analysis = corrected("confirm,007,injured,,")
    assert cell(analysis, "007")["status"].tolist() == ["confirmed"]
    later = implicata.discover_schema(revised(fires), **analysis.parameters.changed())
    assert cell(later, "007")[["value", "status"]].to_numpy().tolist() == [["5", "best"]]
    assert "no longer has the value '3'" in reasons(later)[0]


def saved_run(analysis, folder):
    write_sqlite(analysis.database, folder / "records.sqlite")
    save_schema(analysis.schema, folder / "schema.json")
    return folder / "records.sqlite"


def test_a_new_confirm_vouches_for_what_the_last_run_showed(fires, corrected, tmp_path):
    later = fires.replace(source=revised(fires), previous=saved_run(fires, tmp_path / "last"))
    assert "no longer has the value '3'" in reasons(corrected("confirm,007,injured,,", of=later))[0]


@pytest.mark.parametrize("known_by", ["pins", "previous"])
def test_a_name_means_its_column_whatever_that_is_called_under_other_settings(corrected, tmp_path, known_by):
    sample = implicata.discover_schema(workers=1)
    names = sample.attributes["attribute"].tolist()
    analysis = corrected(*(f"rename,,{name},my_{name}," for name in names), of=sample)
    if known_by == "pins":
        assert set(reasons(analysis)) == {""}
    else:
        analysis = analysis.replace(previous=saved_run(sample, tmp_path / "last"))
    other = analysis.replace(contexts="phrase", seed=1)
    found = [name for name, reason in zip(names, reasons(other), strict=True) if not reason]
    assert len(set(found) - set(other.learning.records)) >= 5
    for name in found:
        assert (other.records[f"my_{name}"] == sample.records[name]).sum() > sample.records[name].count() / 2
    assert all(
        f"was {name!r} is not in this run" in " ".join(reasons(other)) for name in set(names) - set(found)
    )


def test_a_row_that_is_copied_and_given_another_column_leaves_its_pin_behind(fires, tmp_path):
    copied = Correction("set", "a", "town", "Reno", pins=fires.database.pins["injured"])
    write_corrections([copied], tmp_path / "c.csv")
    assert cell(fires.replace(corrections=tmp_path / "c.csv"), "a", "town")["value"].iloc[0] == "Reno"


def test_incidents_keep_their_ids_when_reports_join_them(fires, tmp_path):
    reports = implicata.discover_schema().documents[["text", "date"]].head(90)
    first = fires.replace(source=reports[reports.index % 4 > 0])
    anew = first.replace(source=reports)
    continued = anew.replace(previous=saved_run(first, tmp_path))

    def changed(later):
        both = first.incidents.merge(later.incidents, on="doc_id")
        alone = both.groupby("incident_id_y")["incident_id_x"].transform("nunique") == 1
        alone &= both.groupby("incident_id_x")["incident_id_y"].transform("nunique") == 1
        return (both["incident_id_x"] != both["incident_id_y"])[alone].sum()

    assert changed(continued) == 0 < changed(anew)


def test_pins_that_are_damaged_or_cannot_be_kept_are_named(corrected):
    analysis = corrected("confirm,a,injured,,")
    pins = Path(analysis.parameters.corrections + ".pins")
    pins.mkdir()
    assert "Cannot write" in analysis.summary()[-1]
    pins.rmdir()
    pins.write_text("{")
    with pytest.raises(InputError, match="is damaged: delete it"):
        _ = analysis.replace().cells
