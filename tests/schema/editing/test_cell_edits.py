"""Corrected values are normalised like found ones, and never leave a name beside another's age."""

import openpyxl
import pandas as pd
import pytest

import implicata
from implicata.schema import save_schema, write_workbook
from implicata.schema.attributes import Attribute, Schema

TEXT = (
    "Crews rescued Mary Carter, 31, from the roof. Crews rescued John Hughes, 24, from a shed. "
    "Crews rescued Peter Walsh from a car. The fire cost $2 million."
)
MARY, JOHN, PETER = ("Mary Carter", "31"), ("John Hughes", "24"), ("Peter Walsh", "")


@pytest.fixture(scope="module")
def rescue(tmp_path_factory):
    reports = pd.DataFrame({"doc_id": ["r"], "incident_id": ["a"], "text": [TEXT]})
    seen = implicata.discover_schema(reports).sightings

    def wordings(kind):
        return {c: 0.9 for c in seen.loc[seen["type"] == kind, "context"] if not c.startswith("(")}

    attributes = (
        Attribute("name", "person", wordings("person"), several=True, group="name"),
        Attribute("age", "age", wordings("age"), several=True, group="name"),
        Attribute("cost", "money", wordings("money")),
        Attribute("hero", "person", {}, several=True),
    )
    path = tmp_path_factory.mktemp("rescue") / "schema.json"
    save_schema(Schema(attributes), path)
    return implicata.discover_schema(reports, schema=path)


def pairs(table, name="name"):
    return set(table[[name, "age"]].fillna("").itertuples(index=False, name=None))


@pytest.mark.parametrize(
    ("rows", "record", "others"),
    [
        ([], MARY, {JOHN, PETER}),
        (["set,a,name,John Hughes,"], JOHN, {MARY, PETER}),
        (["set,a,name,Peter Walsh,"], PETER, {MARY, JOHN}),
        (["set,a,name,Peter Walsh,", "set,a,name,John Hughes,"], JOHN, {MARY, PETER}),
        (["set,a,name,Peter Walsh,", "set,a,age,50,"], ("Peter Walsh", "50"), {JOHN, MARY}),
        (["set,a,name,Zoe Unheard,"], ("Zoe Unheard", ""), {JOHN, PETER}),
        (["set,a,name,Zoe Unheard,", "set,a,age,9,"], ("Zoe Unheard", "9"), {JOHN, PETER}),
        (["set,a,name,Mary Jane Carter,"], ("Mary Jane Carter", "31"), {JOHN, PETER}),
        (["set,a,name,Jon Hughes,"], ("Jon Hughes", "24"), {MARY, PETER}),
        (["clear,a,name,Mary Carter,"], JOHN, {PETER}),
        (["confirm,a,age,31,", "set,a,name,John Hughes,"], JOHN, {MARY, PETER}),
        (["set,a,age,32,"], ("Mary Carter", "32"), {JOHN, PETER}),
        (["clear,a,age,31,"], ("Mary Carter", ""), {JOHN, PETER}),
    ],
)
def test_a_name_keeps_its_own_age(rescue, corrected, rows, record, others):
    analysis = corrected(*rows, of=rescue)
    assert pairs(analysis.records) == {record}
    assert pairs(analysis.database.items) == {record, *others}


def test_names_that_are_merged_into_another_column_take_their_ages_along(rescue, corrected):
    assert pairs(corrected("merge,,name,hero,", of=rescue).database.items, "hero") == {MARY, JOHN, PETER}


def test_a_respelt_name_keeps_its_evidence(rescue, corrected):
    evidence = corrected("set,a,name,Jon Hughes,", of=rescue).database.evidence
    assert evidence.query("value == 'Jon Hughes'")["text"].tolist() == ["John Hughes"]


def edited_workbook(analysis, path, sheet, **cells):
    write_workbook(analysis.database, path, corrections=analysis.correction_outcomes)
    book = openpyxl.load_workbook(path)
    for place, value in cells.items():
        book[sheet][place] = value
    book.save(path)
    return analysis.replace(corrections=path)


def test_typing_over_the_records_sheet_is_a_correction(rescue, tmp_path):
    assert edited_workbook(rescue, tmp_path / "0.xlsx", "records").corrections == ()
    once = edited_workbook(rescue, tmp_path / "1.xlsx", "records", C2=None, D2=3000)
    twice = edited_workbook(once, tmp_path / "2.xlsx", "records", E2="EUR", F2="Ida Lund")
    assert twice.records.fillna("").iloc[0, :5].tolist() == ["a", "Mary Carter", "", "3000 EUR", "Ida Lund"]


def test_a_value_typed_beside_confirm_is_set(rescue, tmp_path):
    analysis = edited_workbook(rescue, tmp_path / "1.xlsx", "review", A2="confirm", B2="77")
    assert [(c.action, c.value) for c in analysis.corrections] == [("set", "77")]
