"""The input's own columns in the records, and in a workbook that comes back."""

import sqlite3
from contextlib import closing

import openpyxl
import pandas as pd
import pytest

from implicata.base.tables import write_csv
from implicata.schema import read_sqlite, write_sqlite, write_workbook

OWN = {
    "Ref No": ["01", "02", "007", "NA"],
    "case": ["a", "a", "b", "c"],
    "account": ["12345678901234567890", "", "=1+1", " "],
    "filed": ["04/03/2019", "04/03/2019 ", "2019-03-04", ""],
    "desk": ["x", "y", "", ""],
    "TOWN": ["Mine", "Mine", "", ""],
    "source_town": ["Also mine", "", "", ""],
    "Incident_ID": ["k1", "k1", "k2", "k3"],
    "injured_unit": ["ward", "ward", "", ""],
    # With these the records have as many headers of a corrections sheet as tell one.
    **dict.fromkeys(["action", "value", "reason", "attribute"], ("set", "set", "'=2\r\n3", "")),
}
HIDDEN = ("records as written", "together as written", "attributes as written")


@pytest.fixture(scope="module")
def owned(fires):
    reports = pd.DataFrame(OWN).assign(text=fires.documents["text"])
    return fires.replace(source=reports, id_column="Ref No", incident_column="case")


def test_they_follow_the_attributes_wherever_the_reports_agree(owned):
    assert list(owned.records.fillna("").to_dict("list").items())[:11] == [
        ("incident_id", ["a", "b", "c"]),
        ("injured", ["12", "3", ""]),
        ("town", ["Boston", "Denver", ""]),
        ("Ref No", ["", "007", "NA"]),
        ("case", ["a", "b", "c"]),
        ("account", ["12345678901234567890", "=1+1", ""]),
        ("filed", ["04/03/2019", "2019-03-04", ""]),
        ("source_TOWN_2", ["Mine", "", ""]),
        ("source_town", ["Also mine", "", ""]),
        ("source_Incident_ID", ["k1", "k2", "k3"]),
        ("source_injured_unit", ["ward", "", ""]),
    ]


def test_ids_that_the_owner_did_not_give_are_no_column(fires, tmp_path):
    for name, text in enumerate(fires.documents["text"]):
        (tmp_path / f"{name}.txt").write_text(text)
    for source in (tmp_path, fires.documents[["text"]], fires.documents[["incident_id", "text"]]):
        assert list(fires.replace(source=source).records) == ["incident_id", "injured", "town"]


def test_they_follow_corrections_to_incidents_and_names(owned, corrected):
    records = corrected("split,,,z,02", "rename,,town,city,", of=owned).records.set_index("incident_id")
    assert records.loc[["a", "z"], ["Ref No", "desk", "TOWN"]].to_numpy().tolist() == [
        ["01", "x", "Mine"],
        ["02", "y", "Mine"],
    ]


def test_every_file_has_them_as_text_and_queries_on_the_records_still_run(owned, tmp_path):
    write_csv(owned.records, tmp_path / "r.csv")
    assert '''"007","b","'=1+1"''' in (tmp_path / "r.csv").read_text()
    write_workbook(owned.database, tmp_path / "r.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "r.xlsx")["records"]
    assert [cell.value for cell in sheet[1]] == list(owned.records)
    assert [(cell.value, cell.data_type) for cell in sheet[3][3:7]] == [
        (value, "s") for value in ("007", "b", "=1+1", "2019-03-04")
    ]
    write_sqlite(owned.database, tmp_path / "r.sqlite")
    stored = read_sqlite(tmp_path / "r.sqlite")["own_columns"]
    assert stored.astype("str").equals(owned.records.drop(columns=["injured", "town"]))
    with closing(sqlite3.connect(tmp_path / "r.sqlite")) as database:
        assert database.execute(
            "SELECT filed, value FROM records JOIN evidence USING (incident_id)"
        ).fetchall()


@pytest.mark.parametrize("lost", [(), HIDDEN, ("attributes", "attributes as written")])
@pytest.mark.parametrize("typed", [{}, {"G2": "today"}, {"G2": None}, {"G4": "new"}, {"G1": "lodged"}])
def test_an_edit_in_one_is_named_and_the_others_apply(owned, tmp_path, lost, typed):
    write_workbook(owned.database, tmp_path / "r.xlsx")
    book = openpyxl.load_workbook(tmp_path / "r.xlsx")
    for place, value in (typed | {"B2": 77}).items():
        book["records"][place] = value
    for name in lost:
        del book[name]
    book.save(tmp_path / "r.xlsx")
    analysis = owned.replace(corrections=tmp_path / "r.xlsx")
    assert analysis.records.equals(owned.records.replace({"injured": {"12": "77"}}))
    reasons = [row.reason for row in analysis.corrections if row.reason]
    assert ["is a column of your input" in reason for reason in reasons] == [True] * len(typed)


@pytest.mark.parametrize("letter", ["x", "\U0001f525"])
def test_a_cell_that_is_too_long_for_excel_says_that_it_is_cut(fires, tmp_path, letter):
    analysis = fires.replace(source=fires.source.assign(raw=letter * 40_000))
    assert write_workbook(analysis.database, tmp_path / "r.xlsx") == ["raw"]
    cell = list(openpyxl.load_workbook(tmp_path / "r.xlsx")["records"].values)[1][-1]
    assert len(cell.encode("utf-16-le")) <= 2 * 32_767 and "[cut here" in cell
    assert not analysis.replace(corrections=tmp_path / "r.xlsx").corrections
