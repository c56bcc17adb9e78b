"""A corpus that is learned from a sample and filled in shares, and one that has grown, scaled down."""

import sqlite3
from contextlib import closing

import pandas as pd
import pytest

import implicata
from implicata.base import cache, shares
from implicata.base.files import shipped
from implicata.schema import discovery, reports, save_schema, share_filling, write_sqlite
from implicata.schema.exports.workbook import review_table
from implicata.schema.filled import Filler, Lessons
from implicata.text import parsing
from implicata.workbench.schema_explorer import SchemaExplorer

LARGE = {"sample": 0.04, "held": 0.01, "workers": 1}


@pytest.fixture(autouse=True)
def scaled_down(monkeypatch):
    monkeypatch.setattr(reports, "SHARE", 15_000)
    monkeypatch.setattr(reports, "SMALL", 5_000)
    monkeypatch.setattr(share_filling, "SHARES_IN_PART", 2)


@pytest.fixture(scope="module")
def crashes():
    return implicata.discover_schema().documents[["doc_id", "incident_id", "date", "text"]]


@pytest.fixture
def filled(monkeypatch):
    """The incidents of each share that is filled."""
    seen, fill = [], share_filling._fill
    monkeypatch.setattr(
        share_filling, "_fill", lambda task: seen.append(set(task[0].incidents["incident_id"])) or fill(task)
    )
    return seen


def assert_same(one, other):
    for a, b in zip(shares.joined(one.database.parts), shares.joined(other.database.parts), strict=True):
        pd.testing.assert_frame_equal(a, b)
    assert one.database.cells["incident_id"].tolist() == other.database.cells["incident_id"].tolist()
    pd.testing.assert_frame_equal(one.records, other.records)
    assert review_table(one.database).equals(review_table(other.database))


def finished(analysis, folder):
    write_sqlite(analysis.database, folder / "records.sqlite")
    save_schema(analysis.schema, folder / "schema.json")
    return analysis


@pytest.mark.parametrize("contexts", ["path", "phrase", "tsg"])
def test_shares_give_the_cells_that_memory_does(crashes, filled, contexts):
    analysis = implicata.discover_schema(crashes, contexts=contexts, seed=11, **LARGE)
    assert len(analysis.records) == crashes["incident_id"].nunique() and len(filled) > 2
    assert sum(map(len, filled)) + analysis.held.incidents["incident_id"].nunique() == len(analysis.records)
    sample = analysis.learning.incidents
    assert len(sample) == crashes["incident_id"].isin(sample["incident_id"]).sum() < len(crashes)
    assert f"sample of {len(sample)} reports" in " ".join(analysis.summary())
    assert_same(analysis, analysis.replace(held=9))


def test_a_sample_learns_nearly_as_well():
    assert (
        implicata.discover_schema(**LARGE).measures()["f1"]
        > implicata.discover_schema().measures()["f1"] - 0.1
    )


def test_no_report_is_swayed_by_its_neighbours(crashes):
    """Each is cut off at another word, so that it may end in a title, a sign or half a name."""
    cut = [" ".join(text.split(" ")[at % 5 : 8 + at % 23]) for at, text in enumerate(crashes["text"])]
    whole = implicata.discover_schema(crashes.assign(text=cut, incident_id=crashes["doc_id"]))
    columns, parts = ["doc_id", "start", "end", "type", "value", "context"], []
    for first in range(3):
        known = {"incidents": whole.incidents, "usage": whole.usage, "schema": whole.schema}
        parts.append(
            Filler.of_share(whole._excerpt(crashes.index % 3 == first, **known), {}).sightings[columns]
        )
    assert set(map(tuple, pd.concat(parts).to_numpy())) == set(
        map(tuple, whole.sightings[columns].to_numpy())
    )


def test_a_killed_run_goes_on_and_a_damaged_cache_is_made_good(crashes, filled, monkeypatch):
    fill = share_filling._fill
    with monkeypatch.context() as killing, pytest.raises(KeyboardInterrupt):
        killing.setattr(share_filling, "_fill", lambda task: fill(task) if len(filled) < 2 else _interrupt())
        _ = implicata.discover_schema(crashes, seed=12, **LARGE).records
    monkeypatch.setattr(parsing, "_parse_sentences", None)
    resumed = implicata.discover_schema(crashes, seed=12, **LARGE)
    assert len(resumed.records) and len(filled) > 2 and sum(map(len, filled)) == len(set().union(*filled))
    with closing(sqlite3.connect(cache.cache_folder() / "cache.sqlite")) as database, database:
        database.execute("DELETE FROM entries WHERE key LIKE '%-1'")
    assert_same(resumed, implicata.discover_schema(crashes, seed=12, **LARGE))


def _interrupt():
    raise KeyboardInterrupt


@pytest.mark.parametrize("sizes", [LARGE, {"held": 0.01, "workers": 1}])
def test_a_few_more_reports_keep_the_columns_and_only_their_incidents_are_filled(
    crashes, filled, tmp_path, monkeypatch, sizes
):
    new = crashes.iloc[5::40]
    first = finished(implicata.discover_schema(crashes.drop(new.index), seed=13, **sizes), tmp_path)
    filled.clear()
    with monkeypatch.context() as patched:
        patched.setattr(discovery, "run_chain", None)
        grown = implicata.discover_schema(crashes, seed=13, **sizes).continued(tmp_path)
        assert grown.schema == first.schema and len(grown.records) >= len(first.records)
        assert set() < set().union(*filled) <= set(new["incident_id"])
        assert f"without the {len(new)} added reports" in " ".join(grown.summary())
        assert set(new["doc_id"]) & set(grown.evidence["doc_id"])
        assert grown.incidents.equals(implicata.discover_schema(crashes).incidents)
        assert_same(grown, grown.replace(held=9))
        again = implicata.discover_schema(crashes, seed=13, **sizes).continued(
            finished(grown, tmp_path) and tmp_path
        )
        assert again.added.sum() == len(new)
    edited = crashes.assign(text=crashes["text"].mask(crashes.index == 0, "A plane crashed."))
    moved = crashes.assign(incident_id=crashes["incident_id"].mask(crashes.index == 0, "another"))
    for change in ({"keep_columns": False}, {"source": edited}, {"source": moved}):
        assert not grown.replace(**change).added.any()


def test_rows_without_ids_keep_their_columns_in_another_file_and_beside_a_reprint(crashes, tmp_path):
    rows = crashes[["incident_id", "text"]].assign(outlet="wire")
    rows[:-2].to_csv(tmp_path / "may.csv", index=False)
    pd.concat([rows, rows[:1].assign(outlet="paper")]).to_csv(tmp_path / "june.csv", index=False)
    first = finished(implicata.discover_schema(tmp_path / "may.csv"), tmp_path)
    grown = implicata.discover_schema(tmp_path / "june.csv").continued(tmp_path)
    assert grown.added.sum() == 3
    assert [a.name for a in grown.schema.attributes] == [a.name for a in first.schema.attributes]
    assert not any("lacks" in line for line in grown.summary())
    lacking = next(line for line in grown.replace(max_columns=3).summary() if "this one lacks" in line)
    assert first.schema.attributes[-1].name in lacking and first.schema.attributes[0].name not in lacking


def test_a_corpus_that_has_grown_by_over_a_tenth_is_learned_anew(crashes, tmp_path):
    finished(implicata.discover_schema(crashes[: len(crashes) * 8 // 10]), tmp_path)
    assert not implicata.discover_schema(crashes).continued(tmp_path).added.any()


def test_corrections_reach_every_incident(crashes, tmp_path):
    analysis = implicata.discover_schema(crashes, **LARGE)
    a, b, c = sorted(set(crashes["incident_id"]) - set(analysis.learning.incidents["incident_id"]))[:3]
    name = next(each.name for each in analysis.schema.attributes if each.type == "count")
    rows = [("set", a, name, "77"), ("rename", "", name, "mine"), ("merge", b, "", c)]
    pd.DataFrame(rows, columns=["action", "incident_id", "attribute", "value"]).to_csv(
        tmp_path / "c.csv", index=False
    )
    corrected = analysis.replace(corrections=tmp_path / "c.csv")
    records = corrected.records.set_index("incident_id")
    assert corrected.correction_outcomes["applied"].all() and b not in records.index
    assert records.loc[a, "mine"] == "77" and records["mine"].count() >= analysis.records[name].count() - 1
    assert_same(corrected, corrected.replace(held=9))


def test_asked_and_taught_columns_are_filled_in_every_share(tmp_path, filled, monkeypatch):
    monkeypatch.setattr(reports, "SHARE", 3000)
    asked = {"source": shipped("data") / "recalls", "columns": shipped("data") / "recall_questions.csv"}
    whole = implicata.discover_schema(**asked)
    gold = whole.gold.query("stated == 1 and column == @whole.asked[0].name").head(8)
    rows = gold.assign(action="set", attribute=gold["column"], value=gold["answers"].str.partition("|")[0])
    rows[["action", "incident_id", "attribute", "value"]].to_csv(tmp_path / "c.csv", index=False)
    whole = whole.replace(corrections=tmp_path / "c.csv")
    shared = whole.replace(sample=0.005, held=0.002, workers=1)
    names = [attribute.name for attribute in whole.asked]
    assert (shared.records[names].fillna("") == whole.records[names].fillna("")).to_numpy().mean() > 0.9
    assert filled and all(share >= set(gold["incident_id"]) for share in filled)
    assert shared.correction_outcomes["applied"].all() and shared.accuracy["reviewed"].tolist() == [8]
    assert shared._corrected.lessons != Lessons()


def test_reports_without_ids_are_grouped_across_shares(crashes):
    loose = crashes.drop(columns="incident_id")
    assert implicata.discover_schema(loose, **LARGE).incidents.equals(
        implicata.discover_schema(loose).incidents
    )


def test_the_explorer_holds_a_corpus_that_fits(crashes, tmp_path, filled):
    explorer = SchemaExplorer(implicata.discover_schema(crashes, **LARGE), tmp_path)
    explorer.attributes.drop.click()
    explorer.save.click()
    assert "-p held 25" in explorer.save_status.message.value and not filled
    assert not any("alert" in status.message.value for status in explorer.statuses)
