"""The whole job, on reports of fires that are made from a planted schema."""

import random

import pandas as pd
import pytest

import implicata
from implicata.schema.attributes import Attribute, Schema
from implicata.schema.exports.schema_file import save_schema

FIRST = "Mary John Susan Peter Laura David Karen James Helen Paul".split()
LAST = "Miller Carter Hughes Foster Barnes Palmer Turner Fisher Morgan Walsh Bennett Hayes".split()
TOWNS = "Chicago Boston Denver Seattle Dallas Atlanta Portland Detroit Houston Miami".split()
WORDINGS = [
    ["A fire broke out in {town}.", "A warehouse burned down in {town}.", "The blaze started in {town}."],
    ["The fire killed {dead} people.", "{dead} people died.", "Officials said {dead} people were killed."],
    ["It injured {hurt} people.", "{hurt} people were hurt.", "Another {hurt} people were injured."],
    ["Crews rescued {saved}, {saved_age}, from the roof.", "{saved}, {saved_age}, was rescued."],
    ["Police arrested {held}, {held_age}, at home.", "{held}, {held_age}, was charged with arson."],
]


def fires(incidents, reports):
    draw, rows, truth = random.Random(0), [], {}
    for number in range(incidents):
        saved, held = (
            f"{first} {last}" for first, last in zip(draw.sample(FIRST, 2), draw.sample(LAST, 2), strict=True)
        )
        figures = dict(
            zip(
                ("dead", "hurt", "saved_age", "held_age"),
                map(str, draw.sample(range(18, 90), 4)),
                strict=True,
            )
        )
        facts = truth[f"fire-{number:02}"] = {
            "town": draw.choice(TOWNS),
            "saved": saved,
            "held": held,
            **figures,
        }
        for report in range(reports):
            text = " ".join(map(draw.choice, WORDINGS)).format(**facts)
            rows.append({"doc_id": f"{number:02}-{report}", "incident_id": f"fire-{number:02}", "text": text})
    return pd.DataFrame(rows), pd.DataFrame.from_dict(truth, orient="index")


def matches(analysis, truth):
    """For each true column, the learned one that is most like it and the share that it has right."""
    records = analysis.records.set_index("incident_id")
    shares = {name: records.eq(truth[name], axis=0).mean() for name in truth}
    return {name: (share.idxmax(), share.max()) for name, share in shares.items()}


@pytest.fixture(scope="module")
def planted():
    documents, truth = fires(20, 3)
    return implicata.discover_schema(documents), truth


@pytest.fixture(scope="module")
def columns(planted):
    return {name: column for name, (column, _) in matches(*planted).items()}


@pytest.fixture(scope="module")
def apply(planted, tmp_path_factory):
    """Fill the planted schema from new reports of one incident."""
    path = tmp_path_factory.mktemp("schema") / "schema.json"
    save_schema(planted[0].schema, path)

    def apply(*texts, **extra):
        documents = pd.DataFrame(
            {"doc_id": list("abcd")[: len(texts)], "text": texts, "incident_id": "new", **extra}
        )
        return implicata.discover_schema(documents, schema=path)

    return apply


def cell(analysis, attribute):
    rows = analysis.cells[analysis.cells["attribute"] == attribute]
    return list(zip(rows["value"], rows["status"], strict=True))


def test_the_planted_schema_is_recovered_with_no_other_column(planted, columns):
    analysis, truth = planted
    assert min(share for _, share in matches(analysis, truth).values()) >= 0.95
    assert sorted(columns.values()) == sorted(analysis.attributes["attribute"])


def test_an_attribute_joins_wordings_with_no_word_in_common(planted, columns):
    attribute_of = planted[0].clusters.set_index("context")["attribute"]
    assert attribute_of["kill [N] people"] == attribute_of["[N] people die"] == columns["dead"]
    assert attribute_of["injure [N] people"] == attribute_of["hurt [N] people"] == columns["hurt"]


def test_columns_are_named_from_their_contexts(columns):
    assert (columns["town"], columns["dead"], columns["hurt"]) == ("place", "people_killed", "people_injured")
    assert (columns["saved"], columns["saved_age"]) == ("person_rescued", "person_rescued_age")


def test_single_reports_are_enough():
    documents, truth = fires(60, 1)
    found = matches(implicata.discover_schema(documents), truth)
    assert len({column for column, _ in found.values()}) == len(found)
    assert min(share for _, share in found.values()) >= 0.9


def test_every_cell_points_at_its_characters(planted):
    analysis = planted[0]
    texts = analysis.documents.set_index("doc_id")["text"]
    for table in (analysis.cells, analysis.evidence, analysis.together):
        assert len(table) > 50
        assert all(texts[row.doc_id][row.start : row.end] == row.text for row in table.itertuples())


def test_a_saved_schema_gives_the_same_cells_without_sampling(planted, tmp_path):
    save_schema(planted[0].schema, tmp_path / "schema.json")
    again = implicata.discover_schema(planted[0].source, schema=tmp_path / "schema.json")
    pd.testing.assert_frame_equal(again.cells, planted[0].cells)
    assert "chains" not in again.stage_seconds


def test_the_order_of_reports_and_the_number_of_workers_change_nothing(planted):
    shuffled = implicata.discover_schema(planted[0].source.sample(frac=1, random_state=0), workers=1)
    pd.testing.assert_frame_equal(shuffled.cells, planted[0].cells)


def test_another_seed_or_prior_keeps_values_and_contexts(planted):
    analysis = planted[0]
    other = analysis.replace(seed=1, gamma_v=0.2)
    assert other.values is analysis.values
    assert other.contexts is analysis.contexts
    assert other.chains is not analysis.chains


def test_contexts_beyond_the_last_column_are_noise(planted):
    few = planted[0].replace(max_columns=2)
    assert set(few.clusters["attribute"]) == {*few.attributes["attribute"], "noise"}
    assert len(few.attributes) == 2


def test_a_blank_is_not_zero(apply, columns):
    record = apply("A fire broke out in Boston. No people were injured.").records.iloc[0]
    assert record[columns["hurt"]] == "0"
    assert pd.isna(record[columns["dead"]])


def test_a_later_toll_supersedes_an_earlier_one(apply, columns):
    texts = "The fire killed 47 people.", "Officials said 47 people died.", "By noon 49 people had died."
    dated = apply(*texts, published=["2021-01-05", "2021-01-05", "2021-01-07"])
    assert cell(dated, columns["dead"]) == [("49", "best"), ("47", "rival")]
    assert cell(apply(*texts), columns["dead"]) == [("47", "best"), ("49", "rival")]


def test_a_figure_that_a_report_revises_gives_way(apply, columns):
    early = "The fire killed 47 people.", "Officials said 47 people died."
    revised = apply(*early, "Officials raised the toll from 47 to 88.")
    assert cell(revised, columns["dead"]) == [("88", "best"), ("47", "rival")]
    assert cell(revised, columns["hurt"]) == []
    assert cell(apply(*early, "It took from 47 to 88 hoses."), columns["dead"]) == [("47", "best")]


def test_a_lower_bound_gives_way_to_a_larger_figure(apply, columns):
    early = "The fire killed at least 20 people.", "Officials said at least 20 people died."
    assert cell(apply(*early, "By noon 49 people had died."), columns["dead"])[0] == ("49", "best")
    assert cell(apply(*early, "By noon 9 people had died."), columns["dead"])[0] == ("20", "best")


def test_a_total_that_rose_joins_the_count_that_it_revises():
    documents, truth = fires(12, 2)
    risen = truth["dead"].astype(int) + 2
    updates = pd.DataFrame({"doc_id": truth.index, "incident_id": truth.index})
    updates["text"] = [f"The toll rose to {number}." for number in risen]
    analysis = implicata.discover_schema(pd.concat([documents, updates]))
    assert matches(analysis, risen.astype(str).to_frame())["dead"][1] == 1
    assert analysis.attributes["type"].eq("count").sum() == 2


@pytest.mark.parametrize("seed", range(4))
def test_a_total_that_rose_stays_out_of_a_column_that_it_never_meets(seed):
    texts = {}
    for number in range(10, 30):
        update = f"It injured {number + 60} people." if number % 2 else f"The toll rose to {number + 2}."
        texts[str(number)] = [f"The fire killed {number} people.", update]
    documents = pd.Series(texts).explode().rename_axis("incident_id").reset_index(name="text")
    records = implicata.discover_schema(documents, seed=seed).records
    assert records["people_injured"].notna().tolist() == [False, True] * 10
    assert records["people_killed"].tolist()[:2] == ["12", "11"]


def test_agreement_raises_confidence_and_a_rival_lowers_it(apply, columns):
    def confidence(*texts):
        cells = apply("The fire killed 47 people.", *texts).cells
        return cells.loc[cells["attribute"] == columns["dead"], "confidence"].iloc[0]

    assert (
        confidence("By noon 49 people had died.") < confidence() < confidence("By noon 47 people had died.")
    )


def test_copies_of_a_story_count_once(apply, columns):
    wire = "A fire broke out in Boston late in the evening, and the fire killed 47 people, officials said."
    alone, copied = (apply(*[wire] * copies).cells[["value", "confidence", "reports"]] for copies in (1, 3))
    pd.testing.assert_frame_equal(alone, copied)


def test_two_people_are_both_true_and_keep_their_ages(apply, columns):
    analysis = apply(
        "Crews rescued Mary Carter, 31, from the roof. John Hughes, 24, was rescued.",
        "Crews rescued Hughes from the roof.",
    )
    assert cell(analysis, columns["saved"]) == [("John Hughes", "best"), ("Mary Carter", "also")]
    assert cell(analysis, columns["saved_age"]) == [("24", "best"), ("31", "also")]
    items = analysis.together.groupby("item")["value"].agg(tuple)
    assert set(items) == {("Mary Carter", "31"), ("John Hughes", "24")}


def test_a_record_never_pairs_a_name_with_anothers_age(apply, columns):
    record = apply(
        "Crews rescued John Hughes from the roof. Mary Carter, 31, was rescued.",
        "Crews rescued John Hughes from the roof.",
    ).records.iloc[0]
    assert (record[columns["saved"]], record[columns["saved_age"]]) == ("Mary Carter", "31")


def test_an_age_beside_a_name_elsewhere_goes_to_no_other_name(apply, columns):
    analysis = apply(
        "Crews rescued John Hughes from the roof. A 40-year-old man was rescued. Peter Walsh, 40, sang."
    )
    assert cell(analysis, columns["saved"]) == [("John Hughes", "best")]
    assert cell(analysis, columns["saved_age"]) == []


def test_a_count_of_none_needs_a_wording_of_the_column(tmp_path):
    hurt = Attribute("hurt", "count", {"[N] survivor": 0.7}, words={"survivor": 0.4, "injure>": 0.6})
    save_schema(Schema((hurt,)), tmp_path / "schema.json")
    texts = ["There were no survivors.", "There were 12 survivors.", "No survivors were injured."]
    documents = pd.DataFrame({"doc_id": list("abc"), "incident_id": list("abc"), "text": texts})
    records = implicata.discover_schema(documents, schema=tmp_path / "schema.json").records
    assert records["hurt"].fillna("").tolist() == ["", "12", "0"]


def test_a_saved_schema_keeps_the_nouns_learned_for_people(tmp_path):
    documents = fires(20, 3)[0]
    documents["text"] = documents["text"].mask(
        documents.index % 3 == 0, documents["text"].str.replace("people", "tenants")
    )
    schema = implicata.discover_schema(documents).schema
    assert schema.person_nouns == ("tenant",)
    save_schema(schema, tmp_path / "schema.json")
    new = pd.DataFrame({"doc_id": ["a"], "text": ["The fire injured a tenant."]})
    assert implicata.discover_schema(new, schema=tmp_path / "schema.json").cells["value"].tolist() == ["1"]


def test_an_age_without_a_name_is_given_to_neither_of_two_people(apply, columns):
    unnamed = "Crews rescued John Hughes from the roof. A 40-year-old man was rescued."
    assert cell(apply(unnamed), columns["saved_age"]) == [("40", "best")]
    assert cell(apply(unnamed, "Mary Carter was rescued."), columns["saved_age"]) == []


def test_the_chances_of_rivals_do_not_exceed_one(apply, columns):
    cells = apply("The fire killed 47 people.", "By noon 12 people had died.", "3 people were killed.").cells
    assert len(cells) == 3
    assert cells["confidence"].sum() <= 1


def test_the_papers_model_joins_phrases_by_their_values():
    draw = random.Random(0)
    wordings = [
        "It cost {0} lives.",
        "They mourned the {0} victims.",
        "It burned {1} houses.",
        "{1} homes fell.",
    ]
    figures = [draw.sample(range(20, 900), 2) for _ in range(12)]
    texts = [" ".join(wordings).format(*pair) for pair in figures]
    analysis = implicata.discover_schema(pd.DataFrame({"text": texts}), model="paper", grouping="none")
    groups = analysis.clusters.groupby("attribute")["context"].agg(frozenset)
    assert set(groups) == {
        frozenset({"[N] lives", "the [N] victims"}),
        frozenset({"[N] houses", "[N] homes"}),
    }


@pytest.mark.parametrize("model", ["extended", "paper"])
@pytest.mark.parametrize(
    "texts", [["Nothing happened."], ["7"], ["Ann Voss, 31, left Leeds."], ["It rained.", "So."]]
)
def test_too_little_text_gives_empty_tables(texts, model):
    analysis = implicata.discover_schema(pd.DataFrame({"text": texts}), model=model)
    assert analysis.cells.empty and analysis.together.empty and analysis.clusters.empty
    assert {"incident_id", "attribute", "rank", "value", "confidence"} <= set(analysis.cells)
    assert analysis.records.shape == (len(texts), 1)
    assert analysis.agreement["agreement"].eq(1).all()
    assert "No columns were found" in analysis.summary()[1]
