"""The database's tables, records.sqlite and records.xlsx."""

import sqlite3
from contextlib import closing
from dataclasses import replace
from datetime import datetime
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

import implicata
from implicata.base.errors import InputError
from implicata.schema import read_sqlite, write_sqlite, write_workbook

VERSION_1 = Path(__file__).parents[1] / "formats/records-1.sql"  # frozen: later releases must still open it


def query(path, sql):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute(sql).fetchall()


def rows(sheet):
    header, *body = sheet.values
    return [dict(zip(header, row, strict=True)) for row in body]


def with_column(database, kind, values):
    attributes = pd.DataFrame({"attribute": ["x"], "type": kind})
    records = database.records[["incident_id"]].assign(x=pd.array(values, dtype="str"))
    return replace(database, attributes=attributes, records=records)


def test_sqlite_has_typed_columns_and_verbatim_text(fires, tmp_path):
    path = tmp_path / "records.sqlite"
    write_sqlite(fires.database, path)
    assert query(path, "SELECT * FROM records") == [
        ("007", 3, "Denver"),
        ("=1+1", None, None),
        ("a", 12, "Boston"),
    ]
    assert query(path, "SELECT outlet, source_Value, sentence FROM evidence WHERE value = 'Boston'") == [
        ("=SUM(A1)", "kept", "A fire in Boston injured 12 people.")
    ]
    assert query(path, "SELECT count(*) FROM evidence WHERE value = '12'") == [(2,)]


def test_sqlite_of_the_sample_keeps_its_keys_and_offsets(tmp_path):
    path = tmp_path / "records.sqlite"
    write_sqlite(implicata.discover_schema(workers=1).database, path)
    assert query(path, "PRAGMA foreign_key_check") == []
    assert {key[2] for key in query(path, "PRAGMA foreign_key_list(evidence)")} == {
        "records",
        "attributes",
        "reports",
    }
    for table in ("evidence", "cells", "item_values"):
        sliced = f"""SELECT DISTINCT substr(r.text, start + 1, "end" - start) = t.text
            FROM {table} t JOIN reports r USING (doc_id)"""
        assert query(path, sliced) == [(1,)]


def test_any_name_and_any_set_value_can_be_stored(corrected, tmp_path):
    analysis = corrected("set,a,injured,7,", 'rename,,injured,"x""); DROP TABLE records; --",')
    write_sqlite(analysis.database, tmp_path / "records.sqlite")
    assert read_sqlite(tmp_path / "records.sqlite")["records"].columns[1] == 'x"); DROP TABLE records; --'
    assert [row[1] for row in query(tmp_path / "records.sqlite", "SELECT * FROM records")] == [
        3,
        None,
        7,
    ]


def test_units_get_a_column_and_codes_stay_text(fires):
    measures = with_column(fires.database, "measure", ["5500 ft", None, "1.5 sq km"])
    typed = measures.typed(measures.records).dropna()
    assert (typed["x"].tolist(), typed["x_unit"].tolist()) == ([5500, 1.5], ["ft", "sq km"])
    codes = with_column(fires.database, "code", ["007", "1", "2"])
    assert codes.typed(codes.records)["x"].tolist() == ["007", "1", "2"]


def test_evidence_from_a_pdf_gives_its_page(fires):
    pages = pd.DataFrame({"doc_id": "a2", "page": [4, 5], "start": [0, 49]})
    database = fires.replace(source=replace(fires.corpus, origins=pages)).database
    paged = database.evidence.dropna(subset="page")
    assert paged[["doc_id", "value", "page"]].to_numpy().tolist() == [["a2", "12", 4], ["a2", "14", 5]]


def test_a_version_1_database_still_opens_and_a_newer_one_is_refused(fires, tmp_path):
    path = tmp_path / "old.sqlite"
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(VERSION_1.read_text(encoding="utf-8"))
    old = read_sqlite(path)
    assert old["records"]["injured"].dropna().tolist() == [3, 12]
    write_sqlite(fires.database, tmp_path / "new.sqlite")
    new = read_sqlite(tmp_path / "new.sqlite")
    assert all(set(old[name]) <= set(new[name]) for name in old), "users' queries rely on these columns"
    query(path, "PRAGMA user_version = 3")
    with pytest.raises(InputError, match="format version 3"):
        read_sqlite(path)
    with pytest.raises(InputError, match="Cannot read"):
        read_sqlite(VERSION_1)


def test_the_workbook_has_numbers_text_and_a_review_sheet(fires, tmp_path):
    write_workbook(fires.database, tmp_path / "records.xlsx")
    book = openpyxl.load_workbook(tmp_path / "records.xlsx")
    assert [row[:3] for row in book["records"].values][1:3] == [("007", 3, "Denver"), ("=1+1", None, None)]
    assert not [c for sheet in book for row in sheet for c in row if c.data_type == "f" or c.hyperlink]
    review = rows(book["review"])
    assert len(review) == 4
    assert [{row["attribute"] for row in turn} for turn in (review[:2], review[2:])] == [
        {"injured", "town"}
    ] * 2
    assert all(row["value"] in row["sentence"].replace("three", "3") for row in review)
    assert next(row for row in review if row["value"] == "12")["other_values"] == "14"


def test_the_workbook_keeps_what_looks_like_its_own_markup_and_dates(fires, tmp_path):
    write_workbook(
        with_column(fires.database, "date", ["2020-02-29", "1850-01-01", "<r><t>x</t></r>"]),
        tmp_path / "r.xlsx",
    )
    written = [row["x"] for row in rows(openpyxl.load_workbook(tmp_path / "r.xlsx")["records"])]
    assert written == [datetime(2020, 2, 29), "1850-01-01", "<r><t>x</t></r>"]


def test_a_reviewed_workbook_is_a_corrections_file_and_a_second_review_adds_to_the_first(fires, tmp_path):
    def reviewed(analysis, name, answers):
        write_workbook(analysis.database, tmp_path / name, corrections=analysis.correction_outcomes)
        book = openpyxl.load_workbook(tmp_path / name)
        for action, correction, _, _, _, value, *_ in book["review"]:
            if value.value in answers:
                action.value, correction.value = answers[value.value]
        book.save(tmp_path / name)
        return analysis.replace(corrections=tmp_path / name)

    once = reviewed(fires, "1.xlsx", {"12": ("clear", None), "3": (None, 4)})
    twice = reviewed(once, "2.xlsx", {"Boston": ("Confirm", None)})
    assert twice.records["injured"].fillna("").tolist() == ["4", "", ""]
    assert twice.cells.query("value == 'Boston'")["status"].tolist() == ["confirmed"]
    assert twice.correction_outcomes["applied"].tolist() == [True] * 3


@pytest.mark.parametrize("text", ["Hello.", "It injured 12 people in Boston."])
def test_a_database_with_nothing_in_it_is_still_written(tmp_path, text):
    database = implicata.discover_schema(pd.DataFrame({"text": [text]})).database
    write_sqlite(database, tmp_path / "r.sqlite")
    write_workbook(database, tmp_path / "r.xlsx")
    assert len(read_sqlite(tmp_path / "r.sqlite")["records"]) == 1
    assert rows(openpyxl.load_workbook(tmp_path / "r.xlsx")["review"]) == []


def test_words_that_run_into_the_next_sentence_are_shown_with_both(corrected):
    cells = corrected("set,a,town,people. The roof,").database.cells
    assert cells.query("status == 'set'")["sentence"].item() == (
        "A fire in Boston injured 12 people. The roof fell later."
    )
