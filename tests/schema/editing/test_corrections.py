"""The corrections file, applied through the whole analysis."""

import pytest

import implicata
from implicata.base.errors import InputError
from implicata.schema import save_schema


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
    assert list(analysis.records) == ["incident_id", "injured"]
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
    assert analysis.schema == fires.schema


def test_a_saved_schema_is_not_edited_twice(fires, corrected, tmp_path):
    rows = "rename,,injured,hurt,", "rename,,town,injured,", "drop,,injured,,"
    save_schema(corrected(*rows).schema, tmp_path / "saved.json")
    again = corrected(*rows, of=fires.replace(schema=tmp_path / "saved.json"))
    assert (list(again.records), reasons(again)) == (["incident_id", "hurt"], ["", "", ""])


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
