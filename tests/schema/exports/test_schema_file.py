"""schema.json."""

import json
from pathlib import Path

import pytest

import implicata
from implicata.base.errors import InputError
from implicata.schema import load_schema, save_schema

VERSION_1 = Path(__file__).parents[1] / "formats/schema-1.json"  # frozen: later releases must still apply it


def test_a_version_1_schema_still_fills_a_table_without_sampling(fires):
    assert fires.records.iloc[:, :3].fillna("").to_numpy().tolist() == [
        ["007", "3", "Denver"],
        ["=1+1", "", ""],
        ["a", "12", "Boston"],
    ]
    assert "chains" not in fires.stage_seconds


@pytest.mark.parametrize("contexts", ["path", "phrase", "tsg"])
def test_a_saved_schema_gives_the_cells_of_the_run_that_learned_it(tmp_path, contexts):
    learned = implicata.discover_schema(contexts=contexts, workers=1)
    save_schema(learned.schema, tmp_path / "schema.json")
    applied = learned.replace(schema=tmp_path / "schema.json", contexts="auto", seed=9)
    assert applied.schema == learned.schema
    assert len(applied.cells) > 100
    assert applied.cells.equals(learned.cells)


def test_a_schema_that_was_changed_by_hand_keeps_the_change_when_its_edits_are_given_again(
    corrected, tmp_path
):
    path, renamed = tmp_path / "schema.json", corrected("rename,,town,city,")
    save_schema(renamed.schema, path)
    assert load_schema(path) == renamed.schema and load_schema(path).before
    content = json.loads(path.read_bytes())
    content["attributes"][0]["name"] = "hurt"
    path.write_text(json.dumps(content))
    assert list(renamed.replace(schema=path).records)[:3] == ["incident_id", "hurt", "city"]


def test_a_version_2_schema_keeps_what_it_was_before_its_edits():
    schema = load_schema(VERSION_1.with_name("schema-2.json"))
    assert [len(each.attributes) for each in (schema, schema.before)] == [1, 2]


def changed(**changes):
    return json.dumps(json.loads(VERSION_1.read_bytes()) | changes)


ATTRIBUTE = {"name": "a", "type": "count", "contexts": {}}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (VERSION_1.read_text(encoding="utf-8")[:200], "Cannot use"),
        ("[]", "no format_version"),
        ('{"format_version": 1}', "no 'attributes'"),
        (changed(format_version=4, attributes=None), "format version 4.*upgrade"),
        (changed(runners_up=[ATTRIBUTE, ATTRIBUTE]), "already a column"),
        (changed(contexts="words"), "unknown contexts"),
        (changed(attributes=[ATTRIBUTE, ATTRIBUTE | {"name": "A"}]), "already a column"),
        (changed(attributes=[ATTRIBUTE | {"type": "colour"}]), "unknown type"),
        (changed(attributes=[ATTRIBUTE | {"contexts": {"x": "high"}}]), "'contexts' of attribute 'a'"),
        (changed(attributes=[ATTRIBUTE | {"contexts": {"x": float("nan")}}]), "cannot be 'nan'"),
    ],
)
def test_a_damaged_or_newer_file_is_refused_in_one_line(tmp_path, content, message):
    (tmp_path / "schema.json").write_text(content, encoding="utf-8")
    with pytest.raises(InputError, match=message) as refusal:
        load_schema(tmp_path / "schema.json")
    assert "\n" not in str(refusal.value)
