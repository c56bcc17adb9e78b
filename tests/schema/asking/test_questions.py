"""Columns that are asked for, with the real model."""

import importlib.util
import json

import pandas as pd
import pytest

import implicata
from implicata import InputError
from implicata.base import pretrained
from implicata.schema import read_sqlite, save_schema, write_sqlite, write_workbook
from implicata.schema.asking.passages import LONGEST, passages
from implicata.schema.exports.workbook import review_table
from implicata.workbench.schema_explorer import SchemaExplorer

HEADER = ("name", "question", "type")
FILLER = "The committee met again in the spring and went through the minutes of its last meeting. "


def answers(table, texts, *questions, **columns):
    reports = pd.DataFrame({"doc_id": [f"d{n}" for n in range(len(texts))], "text": texts, **columns})
    grouping = "column" if "incident_id" in columns else "none"
    return implicata.discover_schema(reports, columns=table(questions, HEADER), grouping=grouping, workers=1)


def test_they_come_first_with_their_types_and_their_words(recalls, tmp_path):
    names = ["company", "product", "hazard", "units", "remedy"]
    assert list(recalls.records)[1:6] == names
    first = recalls.records.iloc[0]
    assert first[["company", "product", "units"]].tolist() == [
        "Brindlewood Home",
        "electric kettles",
        "12400",
    ]
    assert [attribute.type for attribute in recalls.asked] == ["text", "text", "text", "count", "text"]
    database, texts = recalls.database, recalls.documents.set_index("doc_id")["text"]
    for rows in (database.cells, database.evidence):
        for row in rows[rows["attribute"].isin(names)].itertuples():
            assert texts[row.doc_id][row.start : row.end] == row.text != "" and row.text in row.sentence
    assert not database.cells.duplicated(["incident_id", "attribute", "rank"]).any()
    write_sqlite(database, tmp_path / "r.sqlite")
    assert read_sqlite(tmp_path / "r.sqlite")["records"]["units"][0] == 12400
    write_workbook(database, tmp_path / "r.xlsx")
    assert recalls.replace(corrections=tmp_path / "r.xlsx").corrections == ()
    assert len(next(iter(recalls.models().values()))) == 40


def test_a_question_that_the_reports_do_not_answer_leaves_its_column_blank(recalls, table):
    asked = recalls.replace(columns=table([("winner", "Who won the election?", "")], HEADER))
    assert asked.records["winner"].count() <= 2


def test_one_report_is_answered_where_it_can_be(table):
    text = "A ferry ran aground off Skerry Point on Monday because its steering failed. Nobody was hurt."
    questions = ("where", "Where did the ferry run aground?", ""), ("fine", "How large was the fine?", "")
    record = answers(table, [text], *questions).records.fillna("").iloc[0]
    assert (record["where"], record["fine"]) == ("Skerry Point", "")


def test_a_long_report_and_one_in_capitals_are_read_whole(table):
    ending = "The warehouse fire was started by a faulty heater."
    texts = [FILLER * 70 + ending, ending.upper(), "word " * 900 + ". " + ending]
    analysis = answers(table, texts, ("cause", "What started the fire?", ""))
    assert analysis.records["cause"].tolist() == ["faulty heater", "FAULTY HEATER", "faulty heater"]
    cut = passages(analysis.documents, analysis.tokens)
    assert cut["text"].str.len().max() <= LONGEST
    assert (cut["last"] - cut["first"] + 1).sum() == len(analysis.tokens)


def test_reports_vote_and_a_typed_answer_is_normalised(table):
    texts = [f"The flood on March 4, 2021 destroyed {count} houses." for count in ("twelve", "12", "nine")]
    texts[1] = "Officials said that 12 houses were destroyed when the river rose."
    questions = ("houses", "How many houses were destroyed?", ""), ("day", "When was the flood?", "Date")
    analysis = answers(table, texts, *questions, incident_id="flood")
    assert analysis.records[["houses", "day"]].iloc[0].tolist() == ["12", "2021-03-04"]
    houses = analysis.cells.query("attribute == 'houses'")
    assert houses[["value", "status", "reports"]].to_numpy().tolist() == [
        ["12", "best", 2],
        ["9", "rival", 1],
    ]


def test_a_saved_schema_asks_again_and_nothing_is_read_twice(recalls, tmp_path, monkeypatch):
    save_schema(recalls.schema, tmp_path / "schema.json")
    assert (
        json.loads((tmp_path / "schema.json").read_bytes())["attributes"][2]["question"]
        == "What is the danger?"
    )
    monkeypatch.delattr(pretrained, "_answerer")
    again = implicata.discover_schema(recalls.source, schema=tmp_path / "schema.json")
    assert again.records.equals(recalls.records)


def test_a_learned_column_makes_way_for_an_asked_one_of_its_name(recalls, table, tmp_path):
    name = recalls.learned_schema.attributes[0].name
    asked = recalls.replace(columns=table([(name, "What is the danger?", "")], HEADER))
    assert list(asked.records)[1:3] == [name, f"{name}_2"]
    found = recalls.replace(columns="")
    write_sqlite(found.database, tmp_path / "records.sqlite")
    save_schema(found.schema, tmp_path / "schema.json")
    corrected = asked.continued(tmp_path).replace(corrections=table([("set", "recall-01", name, "Steam")]))
    assert corrected.parameters.previous and corrected.records[name][0] == "Steam"


def test_the_review_lists_doubtful_blanks(recalls):
    review = review_table(recalls.database)
    blanks = review[review["value"] == ""]
    assert len(blanks) and (blanks["other_values"] != "").all() and blanks["sentence"].notna().all()
    filled = recalls.cells.set_index(["incident_id", "attribute"]).index
    assert not blanks.set_index(["incident_id", "attribute"]).index.isin(filled).any()


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([("a", "Who?", ""), ("b", "", "")], "Row 3 .* 'b' has no question"),
        ([("a", "Who?", ""), ("A", "What?", "")], "Row 3 .* already a column 'A'"),
        ([("a", "Who?", "colour")], "Row 2 .* 'colour' is none of"),
        ([("", "Who?", "")], "Row 2 .* no name"),
        ([], "has no rows"),
    ],
)
def test_a_faulty_columns_file_gets_one_line(recalls, table, rows, message):
    with pytest.raises(InputError, match=message):
        _ = recalls.replace(columns=table(rows, HEADER)).records


def test_a_model_that_cannot_be_had_gets_one_line_and_no_stand_in(recalls, tmp_path, monkeypatch):
    for name, message in ((tmp_path, "cannot be loaded"), (tmp_path / "no/such", "cannot be downloaded")):
        with pytest.raises(InputError, match=message) as refusal:
            _ = recalls.replace(answer_model=name).records
        assert "\n" not in str(refusal.value)
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None)
    with pytest.raises(InputError, match=r"pip install .*\[ask\]"):
        _ = recalls.replace(answer_model="another").records


def test_the_explorer_takes_a_question_and_keeps_it_through_sampling_and_saving(recalls, tmp_path):
    explorer = SchemaExplorer(recalls.replace(columns=""), tmp_path)
    explorer.asked.value = "danger"
    explorer.ask.click()
    assert "has no question" in explorer.edit_status.message.value
    explorer.question.value = "What is the danger?"
    explorer.ask.click()
    assert explorer.attributes.menu.value == "danger" and "<mark" in explorer.cells.detail.value
    explorer.cells.typed.value = "frostbite"
    explorer.cells.set.click()
    explorer.again.click()
    explorer.save.click()
    shown = explorer.analysis.records
    assert list(shown)[1] == "danger" and "frostbite" in shown["danger"].tolist()
    files = {"schema": tmp_path / "schema.json", "corrections": tmp_path / "corrections.csv"}
    assert implicata.discover_schema(recalls.source, **files).records.equals(shown)


def test_a_correction_follows_its_question_or_its_name_and_is_refused_without_either(recalls, table):
    corrected = recalls.replace(corrections=table([("set", "recall-01", "hazard", "steam")]))
    assert corrected.records["hazard"][0] == "steam"
    for name, question in (("Hazard", "What is the danger?"), ("hazard", "What product is being recalled?")):
        changed = corrected.replace(columns=table([(name, question, "")], HEADER))
        assert changed.records[name][0] == "steam"
        assert [a.name for a in changed.schema.attributes if a.is_users] == [name]
    unasked = corrected.replace(columns="")
    assert "hazard" not in unasked.records and "not in this run" in unasked.corrections[0].reason


def test_the_explorer_rewords_a_renamed_question_and_gives_no_used_name_to_another(recalls, tmp_path):
    explorer = SchemaExplorer(recalls, tmp_path)
    explorer.attributes.new_name.value = "firm"
    explorer.attributes.rename.click()
    explorer.question.value = "Who made it?"
    for name, message in (("company", "for another column"), ("firm", "")):
        explorer.asked.value = name
        explorer.ask.click()
        assert message in explorer.edit_status.message.value
    first = explorer.analysis.schema.attributes[0]
    assert (first.name, first.question) == ("firm", "Who made it?")
