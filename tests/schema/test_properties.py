"""Whatever the reports hold, every stage and export runs, offsets are true, and order is of no account."""

import openpyxl
import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st

import implicata
from implicata.schema import load_schema, read_sqlite, save_schema, write_sqlite, write_workbook
from implicata.workbench import schema_findings

PIECES = (
    "killed|injured|people|on|in|at|and|of|was|died|aged|Flight|,|.|:|-|(|)|\n|\n\n|$|%|°C|km|no one|both|"
    "a man|a dozen|forty-nine|million|half a|0|007|1,000|1.5|-5|99999999999999999999|1e999|½|²|٣|43rd|"
    "Friday|yesterday|Feb. 30|29 February|0000-00-00|31/12/99|2021-03-04|24:61|2 a.m.Then|A320|737-800|"
    "Ida Lund|Lund|Ida Lund, 31,|O'Hara|İzmir|Boston|Acme Inc.|NA|=SUM(A1)|<b>|{x}|\U0001f525"
).split("|")
salads = st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=25).map(" ".join)
corpora = st.lists(salads | st.text(max_size=60), min_size=1, max_size=4)
OPTIONS = [{}, {"model": "paper"}, {"contexts": "tsg"}, {"grouping": "similarity"}]


def reports(texts):
    """Each text twice, under a sentence that gives the sampler something to learn."""
    rows = [
        (f"d{n}", f"i{n // 2}", f"A fire in Boston injured {n + 2} people. {text}", "2020-02-29", text)
        for n, text in enumerate(texts * 2)
    ]
    return pd.DataFrame(rows, columns=["doc_id", "incident_id", "text", "date", "note"], dtype=object)


def analysed(table, **options):
    return implicata.discover_schema(table, any_language=True, workers=1, min_incidents=1, **options)


@settings(max_examples=15)
@given(corpora, st.sampled_from(OPTIONS))
def test_any_text_is_exported_and_every_offset_slices_back(tmp_path_factory, texts, options):
    analysis, out = analysed(reports(texts), **options), tmp_path_factory.mktemp("out")
    database, text_of = analysis.database, analysis.documents.set_index("doc_id")["text"].to_dict()
    assert len(analysis.mentions)
    for table in (analysis.mentions, database.cells, database.evidence, database.together):
        for row in table.itertuples():
            assert text_of[row.doc_id][row.start : row.end] == row.text != ""
    for row in database.evidence.itertuples():
        assert text_of[row.doc_id].startswith(row.sentence, row.sentence_start)
    assert not database.together.duplicated(["incident_id", "item", "attribute"]).any()
    assert analysis.cells["confidence"].between(0, 1).all()
    assert (analysis.cells.groupby(["incident_id", "attribute"])["rank"].min() == 1).all()

    write_sqlite(database, out / "r.sqlite")
    assert read_sqlite(out / "r.sqlite")["cells"]["value"].tolist() == database.cells["value"].tolist()
    write_workbook(database, out / "r.xlsx")
    assert openpyxl.load_workbook(out / "r.xlsx")["records"].max_row == len(database.records) + 1
    assert analysis.replace(corrections=out / "r.xlsx").corrections == ()
    save_schema(analysis.schema, out / "s.json")
    assert load_schema(out / "s.json") == analysis.schema
    assert "<b> " not in schema_findings.records_grid(database) + schema_findings.column_guide(database)


@settings(max_examples=8)
@given(corpora, st.sampled_from(OPTIONS), st.data())
def test_the_order_of_the_reports_changes_nothing(texts, options, data):
    table = reports(texts)
    shuffled = table.iloc[data.draw(st.permutations(range(len(table))))]
    first, second = analysed(table, **options), analysed(shuffled, **options)
    assert first.schema == second.schema
    for stage in ("incidents", "cells", "records", "together"):
        pd.testing.assert_frame_equal(getattr(first, stage), getattr(second, stage))
