import csv
import sqlite3
from contextlib import closing

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from implicata import InputError
from implicata.base import cache
from implicata.base.files import replacing
from implicata.base.tables import as_text, from_text, write_csv


def test_formulas_get_an_apostrophe_and_numbers_do_not(tmp_path):
    table = pd.DataFrame({"=name": ["=SUM(A1)", "@x", "-5", "-5+A1", "a\rb", None], "n": [-1, 2, 3, 4, 5, 6]})
    write_csv(table, tmp_path / "t.csv")
    with (tmp_path / "t.csv").open(newline="", encoding="utf-8") as file:
        rows = list(csv.reader(file))
    assert [row[0] for row in rows] == ["'=name", "'=SUM(A1)", "'@x", "-5", "'-5+A1", "a\rb", ""]
    assert rows[1][1] == "-1"


@given(st.text("'=+-@ \t\na1."))
def test_the_apostrophe_comes_off_again(cell):
    assert from_text(as_text(pd.Series([cell], dtype="str"))[0]) == cell


def test_a_failed_write_leaves_the_old_file(tmp_path):
    path = tmp_path / "kept.txt"
    path.write_text("old")
    with pytest.raises(OSError, match="full"), replacing(path) as draft:
        draft.write_text("half")
        raise OSError("full")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_a_table_is_computed_once_for_the_same_content():
    calls = []

    def total(numbers):
        table = pd.DataFrame({"n": numbers})
        return cache.cached("total", [table], lambda: calls.append(1) or table.sum().to_frame("sum"))

    assert [total(n)["sum"].item() for n in ([1, 2], [1, 2], [1, 3])] == [3, 3, 4]
    assert len(calls) == 2


@pytest.mark.parametrize(
    "damage", ["x'00'", "NULL", "'words'", "substr(content, 1, 99) || 'x' || substr(content, 101)"]
)
def test_a_damaged_entry_is_computed_again(tmp_path, monkeypatch, damage):
    monkeypatch.setenv("IMPLICATA_CACHE", str(tmp_path))
    cache.store({"a": b"first" * 40, "b": b"second"})
    with closing(sqlite3.connect(tmp_path / "cache.sqlite")) as database, database:
        database.execute(f"UPDATE entries SET content = {damage} WHERE key = 'a'")
    assert cache.load(["a", "b"]) == {"b": b"second"}


@pytest.mark.parametrize("kept", [0, 5000])
def test_a_damaged_cache_is_begun_anew(tmp_path, monkeypatch, kept):
    monkeypatch.setenv("IMPLICATA_CACHE", str(tmp_path))
    cache.store({str(n): b"entry" * 400 for n in range(50)})
    path = tmp_path / "cache.sqlite"
    path.write_bytes(path.read_bytes()[:kept] + b"not a database" * 20)
    assert cache.load(["7"]) == {}
    cache.store({"7": b"again"})
    assert cache.load(["7"]) == {"7": b"again"}


def test_a_cache_that_cannot_be_written_is_named(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("IMPLICATA_CACHE", str(tmp_path / "file"))
    with pytest.raises(InputError, match="IMPLICATA_CACHE"):
        cache.load(["key"])
