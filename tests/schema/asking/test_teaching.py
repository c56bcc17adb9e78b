"""Corrections are examples."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import implicata
from implicata.schema import save_schema
from implicata.schema.asking.choice import Choices
from implicata.schema.attributes import Attribute, Schema
from implicata.workbench.schema_findings import accuracy_table

GOODS = "timber cement barley copper wool gravel paper sugar glass rubber salt cotton".split()
COUNT = 36


def goods(n, shift=0):
    return GOODS[(n + shift) % len(GOODS)]


@pytest.fixture(scope="module")
def voyages(tmp_path_factory):
    """Each report gives two loads and two counts. The column `crew` takes the passengers, wrongly."""
    texts = [
        f"The ship carried {n + 100} passengers. It unloaded {goods(n)} and then loaded {goods(n, 5)}. "
        f"The owner employed {n + 2} sailors."
        for n in range(COUNT)
    ]
    reports = pd.DataFrame({"incident_id": [f"v{n:02}" for n in range(COUNT)], "text": texts})
    seen = implicata.discover_schema(reports).sightings
    contexts = {context: 0.9 for context in seen["context"] if "carry" in context}
    path = tmp_path_factory.mktemp("voyages") / "schema.json"
    save_schema(Schema((Attribute("crew", "count", contexts),)), path)
    return implicata.discover_schema(reports, schema=path)


def setting(name, value, count):
    return [("set", f"v{n:02}", name, str(value(n))) for n in range(count)]


def test_a_discovered_column_learns_from_its_reviewed_cells_unless_told_not_to(voyages, table):
    assert voyages.records["crew"].tolist() == [str(n + 100) for n in range(COUNT)]
    taught = voyages.replace(corrections=table(setting("crew", lambda n: n + 2, 8)))
    assert taught.records["crew"].tolist() == [str(n + 2) for n in range(COUNT)]
    assert taught.database.cells.query("rank == 1")["sentence"].str.contains("sailors").all()
    assert taught.accuracy.iloc[0].tolist() == ["crew", 8, 0, 8, True]
    assert accuracy_table(taught.accuracy)["between"][0] == "68% and 100%"
    assert taught.replace(teach=False).records["crew"][8:].equals(voyages.records["crew"][8:])


def test_mending_a_few_exceptions_does_not_turn_the_whole_column(voyages, table):
    mended = voyages.replace(corrections=table(setting("crew", lambda n: n + 2, COUNT)[::7]))
    assert (mended.records["crew"] != voyages.records["crew"]).sum() == len(mended.corrections)


def test_a_set_on_a_new_name_makes_a_column_from_its_examples(voyages, table, tmp_path):
    rows = setting("unloaded", goods, 6) + setting("hands", lambda n: n + 2, 6)
    taught = voyages.replace(corrections=table(rows))
    assert list(taught.records) == ["incident_id", "unloaded", "hands", "crew"]
    assert taught.records["unloaded"].tolist() == [goods(n) for n in range(COUNT)]
    assert taught.records["hands"].tolist() == [str(n + 2) for n in range(COUNT)]
    assert taught.attributes["type"].tolist() == ["text", "count", "count"]
    assert "Made from your examples: unloaded, hands." in taught.summary()
    save_schema(taught.schema, tmp_path / "schema.json")
    assert taught.replace(schema=tmp_path / "schema.json").records.equals(taught.records)


def test_notes_that_no_report_holds_fill_no_other_cell(voyages, table):
    noted = voyages.replace(corrections=table(setting("note", lambda n: f"ask Bo about {n}", 6)))
    assert noted.records["note"].count() == 6


def test_a_value_that_teaching_gave_can_be_confirmed_and_the_next_run_is_the_same(voyages, table):
    rows = [
        *setting("unloaded", goods, 6),
        ("confirm", "v20", "unloaded", ""),
        ("rename", "", "unloaded", "cargo"),
    ]
    first = voyages.replace(corrections=table(rows))
    assert first.corrections[6].value == goods(20) and first.correction_outcomes["applied"].all()
    second = implicata.discover_schema(voyages.source, **first.parameters.changed())
    assert second.cells.equals(first.cells) and second.accuracy.equals(first.accuracy)


def test_examples_settle_what_a_vague_question_means(voyages, table):
    asked = voyages.replace(columns=table([("cargo", "What was the cargo?")], ("name", "question")))
    for shift in (0, 5):
        taught = asked.replace(corrections=table(setting("cargo", lambda n, s=shift: goods(n, s), 14)))
        assert (taught.records["cargo"] == [goods(n, shift) for n in range(COUNT)]).mean() > 0.9


def test_the_fit_recovers_planted_weights():
    generator, planted = np.random.default_rng(0), np.array([1.5, -1.0, 0.0])
    table = Choices(sparse.csr_array(generator.normal(size=(12_000, 3))), np.repeat(np.arange(3000), 4))
    noisy = (table.features @ planted + generator.gumbel(size=12_000)).reshape(-1, 4)
    right = (noisy == noisy.max(axis=1, keepdims=True)).ravel()
    assert table.fit(right, np.zeros(3), np.ones(3)) == pytest.approx(planted, abs=0.1)


@pytest.mark.parametrize("count", [2, 6])
def test_values_in_the_users_own_words_do_not_empty_an_asked_column(recalls, table, count):
    rows = [("set", f"recall-{n:02}", "product", "some goods") for n in range(1, count + 1)]
    corrected = recalls.replace(corrections=table([*rows, ("clear", "recall-03", "hazard", "")]))
    assert corrected.records["product"].count() >= recalls.records["product"].count() - 1
    assert corrected.records["hazard"].count() >= recalls.records["hazard"].count() - 2


def test_a_confirm_without_a_value_means_what_was_there_before_the_rows_beside_it_taught(voyages, table):
    rows = [*setting("crew", lambda n: n + 2, 8), ("confirm", "v20", "crew", "")]
    assert voyages.replace(corrections=table(rows)).records["crew"][20] == voyages.records["crew"][20]


def test_a_value_of_another_type_is_refused_in_a_column_of_examples(voyages, table):
    rows = [
        *setting("hands", lambda n: n + 2, 6),
        ("set", "v07", "hands", "-4"),
        ("confirm", "v08", "hands", "owner"),
    ]
    taught = voyages.replace(corrections=table(rows))
    assert taught.correction_outcomes["applied"].tolist() == [True] * 6 + [False] * 2
    assert taught.attributes["type"][0] == "count"


@pytest.mark.parametrize("renames", [["ab"], ["ac", "ca"]])
def test_new_columns_that_are_renamed_come_out_the_same_in_the_next_run(voyages, table, renames):
    rows = [("set", "v01", "a", "x"), ("set", "v02", "b", "y"), *(("rename", "", *pair) for pair in renames)]
    first = voyages.replace(corrections=table(rows))
    assert first.correction_outcomes["applied"].all()
    assert implicata.discover_schema(voyages.source, **first.parameters.changed()).records.equals(
        first.records
    )
