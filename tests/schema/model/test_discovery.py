"""Columns of things and of roles, on reports that are made from a planted table."""

import random

import pandas as pd
import pytest

import implicata
from implicata.schema.exports.schema_file import save_schema

FOODS = "cheese beef lettuce salmon yogurt spinach pork shrimp butter almonds".split()
ILLS = "nausea fever diarrhea dizziness headaches cramps vomiting rashes".split()
FIRMS = [f"{a}{b} Corp" for a in ("Bel", "Cor", "Dal", "Fen", "Gar", "Hol") for b in ("tex", "mont", "wick")]
OUTBREAKS = [
    ["The agency recalled the {food}.", "Inspectors seized the {food}.", "Shops withdrew the {food}."],
    ["Diners suffered {ill}.", "Guests complained of {ill}.", "It caused {ill}."],
]
DEALS = [
    "{buyer} said it agreed to buy {firm} from {seller}.",
    "{seller} said it agreed to sell {firm} to {buyer}.",
    "{buyer} said it bought {firm}.",
    "{seller} said it sold {firm}.",
]


def planted(draw_facts, draw_text):
    draw, rows = random.Random(0), []
    for number in range(60):
        facts = draw_facts(draw)
        text = draw_text(draw).format(**facts)
        stated = {name: value for name, value in facts.items() if value in text}
        rows.append({"incident_id": f"case-{number:02}", "text": text, **stated})
    table = pd.DataFrame(rows)
    return implicata.discover_schema(table[["incident_id", "text"]]), table.drop(
        columns=["incident_id", "text"]
    )


def holder(analysis, truth):
    """The column that is most like the truth, and the share of its cells, blanks too, that are right."""
    shares = (
        analysis.records.fillna("").map(lambda cell: cell.rstrip(".")).eq(truth.fillna(""), axis=0).mean()
    )
    return shares.idxmax(), shares.max()


def applied(analysis, path, *texts):
    save_schema(analysis.schema, path / "schema.json")
    reports = pd.DataFrame({"incident_id": list("abcd")[: len(texts)], "text": texts})
    return implicata.discover_schema(reports, schema=path / "schema.json")


@pytest.fixture(scope="module")
def outbreaks():
    return planted(
        lambda draw: {"food": draw.choice(FOODS), "ill": draw.choice(ILLS)},
        lambda draw: " ".join(map(draw.choice, OUTBREAKS)),
    )


def test_wordings_that_never_meet_are_one_column_by_what_their_things_mean(outbreaks):
    analysis, truth = outbreaks
    (food, foods), (ill, ills) = (holder(analysis, truth[name]) for name in ("food", "ill"))
    assert food != ill and min(foods, ills) >= 0.9


def test_a_saved_schema_knows_new_things_in_new_wordings(outbreaks, tmp_path):
    analysis, truth = outbreaks
    record = applied(analysis, tmp_path, "Two people got migraines after they ate the sausages.").records
    assert [record[holder(analysis, truth[name])[0]][0] for name in ("food", "ill")] == [
        "sausages",
        "migraines",
    ]


def test_a_report_alone_gets_the_cells_that_it_gets_among_others(outbreaks, tmp_path):
    analysis = outbreaks[0]
    first = analysis.documents.query("incident_id == 'case-00'")["text"].item()
    shown = ["attribute", "value", "confidence"]
    among_others = analysis.cells.query("incident_id == 'case-00'")[shown].to_numpy().tolist()
    assert (
        among_others and applied(analysis, tmp_path, first).cells[shown].to_numpy().tolist() == among_others
    )


def test_columns_past_the_limit_are_runners_up_and_each_has_a_question(outbreaks):
    whole, few = outbreaks[0].schema, outbreaks[0].replace(max_columns=1).schema
    assert (*few.attributes, *few.runners_up)[: len(whole.attributes)] == whole.attributes
    assert all(attribute.suggestion.endswith("?") for attribute in (*few.attributes, *few.runners_up))


def test_buyer_and_seller_stay_apart_although_either_may_speak_first():
    analysis, truth = planted(
        lambda draw: dict(zip(("buyer", "seller", "firm"), draw.sample(FIRMS, 3), strict=True)),
        lambda draw: draw.choice(DEALS),
    )
    found = [holder(analysis, truth[name]) for name in ("buyer", "seller", "firm")]
    assert len({name for name, _ in found}) == 3 and min(share for _, share in found) >= 0.9


@pytest.fixture(scope="module")
def floods():
    wordings = [
        ["The flood killed {dead} people.", "There were {dead} fatalities.", "{dead} people died."],
        ["It injured {hurt} people.", "{hurt} people were hurt."],
    ]
    draw, rows = random.Random(0), []
    for number in range(30):
        dead, hurt = draw.sample(range(2, 90), 2)
        for _ in range(3):
            text = " ".join(map(draw.choice, wordings)).format(dead=dead, hurt=hurt)
            calm = "There were no fatalities. There were no injuries."
            rows.append({"incident_id": str(number), "text": text if number % 3 else calm})
    return implicata.discover_schema(pd.DataFrame(rows))


def test_a_count_of_people_takes_any_people_and_no_things(floods, tmp_path):
    texts = "The flood killed 14 fishermen.", "The flood killed 105 trees."
    name = next(a.name for a in floods.schema.attributes if a.contexts.get("kill [N] people", 0) > 0.5)
    assert applied(floods, tmp_path, *texts).records[name].fillna("").tolist() == ["14", ""]


def test_no_fatalities_says_nothing_of_the_injured(floods, tmp_path):
    name = next(a.name for a in floods.schema.attributes if a.contexts.get("injure [N] people", 0) > 0.5)
    assert applied(floods, tmp_path, "There were no fatalities.").records[name].isna().all()
