"""Columns of things and of roles, on reports that are made from a planted table."""

import json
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
    texts = (
        "The flood killed 14 fishermen.",
        "The flood killed 105 rifles.",
        "It killed 40 horses and 2 people.",
    )
    name = next(a.name for a in floods.schema.attributes if a.contexts.get("kill [N] people", 0) > 0.5)
    assert applied(floods, tmp_path, *texts).records[name].fillna("").tolist() == ["14", "", "2"]


def test_no_fatalities_says_nothing_of_the_injured(floods, tmp_path):
    name = next(a.name for a in floods.schema.attributes if a.contexts.get("injure [N] people", 0) > 0.5)
    assert applied(floods, tmp_path, "There were no fatalities.").records[name].isna().all()


def test_clearing_the_first_cells_of_a_column_does_not_empty_it(outbreaks, tmp_path):
    analysis, truth = outbreaks
    name, path = holder(analysis, truth["food"])[0], tmp_path / "corrections.csv"
    rows = analysis.records[["incident_id"]].head(6).assign(action="clear", attribute=name)
    rows.to_csv(path, index=False)
    filled = analysis.replace(corrections=path).records[name].notna()
    assert not filled[:6].any() and filled[6:].mean() > 0.7


def test_a_schema_of_version_1_that_counted_dlrs_and_pct_still_fills_them(tmp_path):
    attributes = [
        {
            "name": "price",
            "type": "count",
            "contexts": {"pay [N] dlrs": 0.8, "pay [N] _": 0.8},
            "shapes": {"99": 1},
        },
        {"name": "stake", "type": "count", "contexts": {"[N] pct": 0.7}},
        {"name": "hurt", "type": "count", "contexts": {"hurt [N] people": 0.7}},
    ]
    (tmp_path / "old.json").write_text(json.dumps({"format_version": 1, "attributes": attributes}))
    reports = pd.DataFrame(
        {"text": ["The bank paid 60 mln dlrs. It now owns 12 pct. The crowd hurt two officers."]}
    )
    records = implicata.discover_schema(reports, schema=tmp_path / "old.json").records
    assert records.loc[0, ["price", "stake", "hurt"]].tolist() == ["60000000 USD", "12", "2"]
