"""Files that users have stored, with the tables that the first release made of them. They are frozen."""

import shutil
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

import implicata
from implicata.base.files import shipped

FORMATS = Path(__file__).parents[1] / "formats"


@pytest.fixture
def stored(tmp_path):
    return Path(shutil.copytree(FORMATS / "release-1", tmp_path / "stored"))


def run(stored, schema="schema.json", corrections="corrections.csv", **more):
    files = {"schema": stored / schema, "corrections": stored / corrections}
    return implicata.discover_schema(stored / "articles.csv", **files, **more)


def by_report(analysis, texts):
    table = analysis.documents.merge(analysis.incidents).merge(
        analysis.records, on="incident_id", suffixes=("_", "")
    )
    return table.set_index("text").loc[texts, analysis.attributes["attribute"]].fillna("").to_dict("records")


def released(stored, name):
    """The texts, and the record that the release gave each."""
    articles, incidents, records = (
        pd.read_csv(stored / file, dtype="str", keep_default_na=False)
        for file in ("articles.csv", "incidents.csv", name)
    )
    rows = incidents[["incident_id"]].merge(records, how="left").drop(columns="incident_id")
    return articles["text"].tolist(), rows.to_dict("records")


def add_on_top(stored):
    articles = pd.read_csv(stored / "articles.csv", dtype="str")
    added = pd.DataFrame({"text": ["A glider came down near Tromso, and nobody was hurt."]})
    pd.concat([added, articles]).to_csv(stored / "articles.csv", index=False)


@pytest.mark.parametrize(
    ("schema", "corrections", "records"),
    [
        ("unedited.json", "corrections.csv", "records.csv"),
        ("schema.json", "corrections.csv", "records.csv"),
        ("schema.json", "reviewed.xlsx", "reviewed.csv"),
    ],
)
def test_they_give_the_same_table_and_go_on_doing_so_when_a_row_is_added(
    stored, schema, corrections, records
):
    texts, expected = released(stored, records)
    for _ in ("unchanged", "with a row on top"):
        analysis = run(stored, schema, corrections)
        assert set(analysis.correction_outcomes["reason"]) == {""}
        assert by_report(analysis, texts) == expected
        add_on_top(stored)


def test_the_old_output_tells_which_rows_were_meant_if_the_input_has_already_changed(stored):
    texts, expected = released(stored, "records.csv")
    add_on_top(stored)
    assert by_report(run(stored, previous=stored / "records.sqlite"), texts) == expected


def test_positions_are_refused_where_the_rows_are_known_to_have_moved(stored):
    _ = run(stored).cells
    add_on_top(stored)
    with (stored / "corrections.csv").open("a") as file:
        file.write("set,articles-01,maker,ATR,\nset,articles-12,maker,Saab,\n")
    first, *_, known, unknown = run(stored).corrections
    assert (known.incident_now, known.reason) == (first.incident_now, "")
    assert "rows have moved" in unknown.reason
    typed = run(stored, corrections="reviewed.xlsx").correction_outcomes.query("sheet == 'records'")
    assert typed["reason"].str.contains("rows have moved").tolist() == [True, True]


def test_gold_records_find_their_incidents(stored):
    analysis = run(stored)
    incident_of = analysis.incidents.set_index("doc_id")["incident_id"]
    namesakes = [analysis.corpus.ids.find(f"articles-{number}") for number in ("01", "05", "11")]
    assert analysis.gold["incident_id"].tolist() == incident_of[namesakes].tolist()


def test_without_their_schema_they_meet_the_columns_that_the_rows_gave_in_their_order(tmp_path):
    reports = pd.read_json(shipped("data") / "aircrashes/documents.jsonl", lines=True)[["text"]]
    numbered = reports.assign(doc_id=[f"row-{n:03}" for n in range(1, len(reports) + 1)])
    seen = implicata.discover_schema(numbered, workers=1).records.drop(columns="doc_id")
    rows = pd.DataFrame({"action": "clear", "incident_id": "row-001", "attribute": list(seen)[1:]})
    rows.to_csv(tmp_path / "old.csv", index=False)
    analysis = implicata.discover_schema(reports, corrections=tmp_path / "old.csv", workers=1)
    assert analysis.correction_outcomes["applied"].all()
    cleared = analysis.records.set_index("incident_id").loc[analysis.corpus.ids.find("row-001")]
    assert list(cleared.index) == list(seen)[1:] and cleared.isna().all()


def test_frozen_pins_find_columns_that_have_other_names_and_contexts_in_a_changed_input(stored):
    shutil.copytree(FORMATS / "pins-1", stored, dirs_exist_ok=True)
    schema = implicata.schema.load_schema(stored / "unedited.json")
    relearned = (
        replace(a, name=f"x_{a.name}", contexts=a.contexts | {"new": 0.5}) for a in schema.attributes
    )
    implicata.schema.save_schema(replace(schema, attributes=tuple(relearned)), stored / "other.json")
    texts = released(stored, "records.csv")[0]
    add_on_top(stored)
    analysis = run(stored, "other.json")
    assert [row.attribute_now for row in analysis.corrections] == [
        "x_people_killed",
        "x_operator",
        "crash_site",
    ]
    assert by_report(analysis, texts)[0]["x_people_killed"] == "64"
