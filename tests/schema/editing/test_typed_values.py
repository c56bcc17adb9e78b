"""A typed value is normalised, or refused with its reason, and never breaks an export."""

from contextlib import suppress

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import implicata
from implicata.schema import read_sqlite, write_sqlite, write_workbook
from implicata.schema.attributes import TYPES
from implicata.schema.editing.corrections import Correction, Refusal, write_corrections
from implicata.schema.editing.typed_values import Expected, read_typed
from implicata.workbench.schema_findings import column_guide, items_table, records_grid

PIECES = (
    "0|007|12|1,000|1.5|-5|1e999|999999999999999|½|٣|$|%|km|years|people|million|forty-nine|Friday|Feb. 30|"
    "2021-03-04|31/12/99|24:61|2 a.m.|John Smith|O'Hara|İzmir|NA|=SUM(A1)|<b>|<r>x</r>|\"|\n|\U0001f525"
).split("|")
typed = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), min_size=1, max_size=2).map(" ".join)
typed = typed.map(str.strip).filter(bool)


@pytest.mark.parametrize(
    ("text", "kind", "found", "value"),
    [
        ("$7.5 million", "money", [], "7500000 USD"),
        ("7,500", "money", ["20 EUR"], "7500 EUR"),
        ("-300 USD", "money", [], "-300 USD"),
        ("3 miles", "measure", ["2 km"], "3 mi"),
        ("27.300", "measure", ["2 km"], "27.3 km"),
        ("-12 °C", "measure", [], "-12 °C"),
        ("12%", "percent", [], "12"),
        ("49 people", "count", ["3"], "49"),
        ("6.5", "count", ["7", "5.9"], "6.5"),
        ("31 years", "age", [], "31"),
        ("3:21 pm", "time", [], "15:21"),
        ("15:21:00", "time", [], "15:21"),
        ("March 2, 2021", "date", [], "2021-03-02"),
        ("2021/3/2", "date", [], "2021-03-02"),
        ("2021-03-02 00:00:00", "date", [], "2021-03-02"),
        ("2021", "date", [], "2021"),
        ("13/03/2019", "date", [], "2019-03-13"),
        ("04/03/2019", "date", ["25/12/2018"], "2019-03-04"),
        ("04/03/2019", "date", ["12/25/2018"], "2019-04-03"),
        ("$2-3 million", "money", [], "2000000 to 3000000 USD"),
        ("from 2 to 3", "measure", ["1 to 2 km"], "2 to 3 km"),
        ("between 20 and 30 people", "count", ["3"], "20 to 30"),
        ("Sept. 3-5, 2019", "date", [], "2019-09-03 to 2019-09-05"),
        ("2019-05 to 2019-06", "date", [], "2019-05 to 2019-06"),
        ("10:42:15 pm", "time", [], "22:42:15"),
        ("007", "code", [], "007"),
    ],
)
def test_typed_values_are_normalised(text, kind, found, value):
    assert read_typed(text, Expected.of(kind, found, found))["value"] == value


@pytest.mark.parametrize(
    ("text", "kind", "found", "reason"),
    [
        ("31 February 2019", "date", [], "is no date"),
        ("2019-02-31", "date", [], "is no date"),
        ("04/03/2019", "date", ["March 3"], "2019-03-04 or 2019-04-03"),
        ("04/03/2019", "date", ["25/12/2018", "12/25/2018"], "do not tell"),
        ("4.3.2019", "date", [], "do not tell"),
        ("Friday 4 March 2019", "date", [], "is no Friday"),
        ("-5 minutes", "measure", [], "no duration"),
        ("25:61", "time", [], "is no time"),
        ("-4", "count", [], "no count in this column"),
        ("2.5", "count", ["3"], "no count in this column"),
        ("27.300", "count", ["3"], "thousands or a fraction"),
        ("27.000 people", "count", ["3"], "thousands or a fraction"),
        ("$27.300", "money", [], "thousands or a fraction"),
        ("27,3", "count", [], "is no count"),
        ("12 or 13", "count", [], "is no count"),
        ("30-20", "count", [], "is no count"),
        ("2 thousands", "count", [], "is no count"),
        ("$5", "count", [], "is no count"),
        ("unknown", "count", [], "clear the cell"),
        ("340", "age", [], "no age in this column"),
        ("5", "measure", ["2 km", "3 mi"], "needs its unit"),
        ("5 kg", "measure", ["2 km"], "measures something else"),
        ("#NAME?", "place", [], "error of a formula"),
        ("a\x00b", "place", [], "control character"),
        pytest.param("a" * 40_000, "place", [], "more than", id="long"),
    ],
)
def test_what_cannot_be_of_the_type_or_may_be_two_things_is_refused(text, kind, found, reason):
    with pytest.raises(Refusal, match=reason):
        read_typed(text, Expected.of(kind, found, found))


@pytest.mark.parametrize("kind", TYPES)
@settings(max_examples=60)
@given(typed)
def test_a_normal_form_is_stable(kind, text):
    value = None
    with suppress(Refusal):
        value = read_typed(text, Expected(kind))["value"]
    assert value is None or read_typed(value, Expected(kind))["value"] == value != ""


@pytest.fixture(scope="module")
def sample():
    learned = implicata.discover_schema(workers=1)
    few = learned.documents.head(12).drop(columns=["file", "folder"])
    return learned.schema, few


@settings(max_examples=12)
@given(st.data())
def test_any_typed_value_goes_through_every_export_or_is_named(sample, tmp_path_factory, data):
    (schema, reports), out = sample, tmp_path_factory.mktemp("typed")
    implicata.schema.save_schema(schema, out / "schema.json")
    incident = data.draw(st.sampled_from(sorted(set(reports["incident_id"]))))
    rows = [
        Correction("set", incident, a.name, data.draw(st.just("John Smith") | typed))
        for a in schema.attributes
    ]
    write_corrections(rows, out / "c.csv")
    analysis = implicata.discover_schema(reports, schema=out / "schema.json", corrections=out / "c.csv")
    database, outcomes = analysis.database, analysis.correction_outcomes
    write_sqlite(database, out / "r.sqlite")
    write_workbook(database, out / "r.xlsx", corrections=outcomes)
    assert "<b> " not in records_grid(database) + column_guide(database)
    assert len(items_table(database)) == len(database.items)
    cells = read_sqlite(out / "r.sqlite")["cells"].query("status == 'set'")
    assert sorted(cells["attribute"]) == sorted(outcomes.loc[outcomes["applied"], "attribute"]) != []
    assert openpyxl.load_workbook(out / "r.xlsx")["corrections"].max_row == len(rows) + 1
    again = analysis.replace(corrections=out / "r.xlsx")
    assert again.records.equals(analysis.records) and len(again.corrections) == len(rows)
