"""Ranges, and values that are kept as their words, from the report to every file and back."""

import openpyxl
import pandas as pd
import pytest

import implicata
from implicata.schema import read_sqlite, save_schema, write_sqlite, write_workbook
from implicata.schema.attributes import Attribute, Schema
from implicata.workbench.schema_explorer import SchemaExplorer
from implicata.workbench.schema_findings import records_grid

REPORTS = [
    ("a", "Police said between 20 and 30 people were injured. Damage was estimated at $2-3 million."),
    ("b", "The fire injured 12 people. Damage was estimated at $500,000."),
    ("c", "The fire injured several hundred people."),
    ("d", "The fire injured dozens of people."),
    ("d", "A blaze at the mill injured 41 people."),
    ("e", "The fire injured 20 to 30 people."),
    ("e", "A blaze at the mill injured 27 people."),
]


@pytest.fixture(scope="module")
def ranged(tmp_path_factory):
    path = tmp_path_factory.mktemp("ranges") / "schema.json"
    injured = Attribute("injured", "count", {"injure [N] people": 0.9, "injure [N]": 0.9})
    save_schema(Schema((injured, Attribute("damage", "money", {"estimate damage at [MONEY]": 0.9}))), path)
    return implicata.discover_schema(pd.DataFrame(REPORTS, columns=["incident_id", "text"]), schema=path)


def test_a_range_fills_a_cell_unless_a_report_has_the_figure(ranged):
    assert ranged.records["injured"].tolist() == ["20 to 30", "12", "several hundred", "41", "27"]
    assert ranged.records["damage"][0] == "2000000 to 3000000 USD"
    assert "between 20 and 30" in set(ranged.cells["text"])
    assert ">20 to 30<" in records_grid(ranged.database)


def test_sqlite_keeps_numbers_apart_from_ranges_and_words(ranged, tmp_path):
    write_sqlite(ranged.database, tmp_path / "r.sqlite")
    records = read_sqlite(tmp_path / "r.sqlite")["records"].astype(object).fillna("")
    assert records.filter(like="injured").to_numpy().tolist()[:3] == [
        ["", 20, 30, "20 to 30"],
        [12, 12, 12, ""],
        ["", "", "", "several hundred"],
    ]
    assert records.loc[0, ["damage_low", "damage_high", "damage_unit"]].tolist() == [2e6, 3e6, "USD"]


@pytest.mark.parametrize("has_twins", [True, False])
def test_the_workbook_shows_a_range_and_takes_one(ranged, tmp_path, has_twins):
    write_workbook(ranged.database, tmp_path / "r.xlsx")
    book = openpyxl.load_workbook(tmp_path / "r.xlsx")
    sheet = book["records"]
    assert list(sheet.values)[1:3] == [
        ("a", "20 to 30", "2000000 to 3000000", "USD"),
        ("b", 12, 500000, "USD"),
    ]
    sheet["B3"], sheet["C3"], sheet["D2"] = "10-15", "400000 to 600000", "EUR"
    for name in book.sheetnames:
        if name.endswith("as written") and not has_twins:
            del book[name]
    book.save(tmp_path / "r.xlsx")
    again = ranged.replace(corrections=tmp_path / "r.xlsx")
    assert again.correction_outcomes["applied"].tolist() == [True] * 3
    assert again.records.to_numpy().tolist()[:2] == [
        ["a", "20 to 30", "2000000 to 3000000 EUR"],
        ["b", "10 to 15", "400000 to 600000 USD"],
    ]


def test_words_can_be_confirmed_and_a_typed_range_finds_its_evidence(ranged, corrected):
    cells = corrected("confirm,c,injured,several hundred", "set,e,injured,20-30", of=ranged).cells
    best = cells[cells["confidence"] == 1]
    assert best[["value", "text"]].to_numpy().tolist() == [["several hundred"] * 2, ["20 to 30"] * 2]


def test_the_explorer_takes_a_range(ranged, tmp_path):
    explorer = SchemaExplorer(ranged, tmp_path)
    explorer.cells.typed.value = "between 50 and 60"
    explorer.cells.set.click()
    assert "50 to 60" in set(explorer.analysis.records["injured"])
