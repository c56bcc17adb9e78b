"""Values and contexts, on frozen parses."""

import pandas as pd
import pytest

from implicata.base.errors import InputError
from implicata.schema.contexts.extended import FIRST, path_contexts
from implicata.schema.contexts.phrases import phrase_contexts
from implicata.schema.values.mentions import find_mentions
from implicata.schema.values.pairing import pair_values
from implicata.schema.values.published import input_dates
from implicata.schema.values.syntax import Syntax

PAIR = (
    "Ann/NNP/2/compound//PERSON Voss/NNP/12/nsubj//PERSON ,/,/2/punct 31/CD/2/appos//DATE ,/,/2/punct "
    "and/CC/8/cc Tom/NNP/8/compound//PERSON Reel/NNP/2/conj//PERSON ,/,/8/punct 24/CD/8/appos//DATE "
    ",/,/8/punct resigned/VBD/0/root/resign ././12/punct"
)
SERVICE = (
    "Northern/NNP/2/compound//ORG Rail/NNP/3/compound//ORG Service/NNP/5/nsubj 3407/CD/3/nummod//DATE "
    "stopped/VBD/0/root/stop near/IN/7/case Hexham/NNP/5/obl//PERSON ,/,/7/punct England/NNP/7/appos//GPE"
)


@pytest.fixture
def read(frozen):
    def read(*sentences, date_column="", things=False, **columns):
        tokens = frozen(*sentences)
        documents = pd.DataFrame([{"doc_id": "doc", "text": " ".join(tokens["form"]), **columns}])
        syntax = Syntax(tokens)
        mentions, _ = find_mentions(
            documents, syntax, published=input_dates(documents, date_column).published
        )
        incidents = pd.DataFrame([{"doc_id": "doc", "incident_id": "one", "story": "doc"}])
        return syntax, pair_values(mentions if things else mentions[mentions["type"] != "text"], incidents)

    return read


def typed(values):
    return list(zip(values["type"], values["value"], strict=True))


def contexts_of(contexts, values):
    worded = contexts[~contexts["context"].str.startswith(FIRST)]
    return {(values["value"][row.mention], row.context) for row in worded.itertuples()}


def test_ages_are_not_dates_and_stay_with_their_names(read):
    syntax, values = read(PAIR)
    assert typed(values) == [("person", "Ann Voss"), ("age", "31"), ("person", "Tom Reel"), ("age", "24")]
    assert values["host"].tolist() == [-1, 0, -1, 2]
    assert ("24", "[AGE] resign") in contexts_of(path_contexts(syntax, values), values)


def test_a_label_belongs_neither_to_its_number_nor_to_the_name_before_it(read):
    syntax, values = read(SERVICE)
    assert typed(values) == [
        ("organisation", "Northern Rail"),
        ("code", "3407"),
        ("place", "Hexham"),
        ("place", "England"),
    ]
    assert {
        ("Northern Rail", "[NAME] service (code)"),
        ("3407", "service [CODE]"),
        ("Hexham", "stop near [NAME]"),
        ("England", "(place) , [NAME]"),
    } <= contexts_of(path_contexts(syntax, values), values)
    assert ("3407", "Service [N]") in contexts_of(phrase_contexts(syntax, values), values)


def test_a_phrase_masks_digits_inside_a_token(read):
    syntax, values = read("The/DT/3/det Airbus/NNP/3/compound//ORG A320/NNP/4/nsubj left/VBD/0/root/leave")
    assert ("A320", "The Airbus A[N]") in contexts_of(phrase_contexts(syntax, values), values)


@pytest.mark.parametrize(
    ("sentence", "value"),
    [
        ("Two/CD/2/nummod men/NNS/4/nsubj:pass/man were/VBD/4/aux:pass hurt/VBN/0/root", "2"),
        ("It/PRP/2/nsubj hurt/VBD/0/root 2/CD/4/nummod women/NNS/2/obj/woman", "2"),
        ("It/PRP/2/nsubj left/VBD/0/root/leave 4/CD/4/nummod people/NNS/2/obj hurt/VBN/2/xcomp", "4"),
        ("A/DT/2/det man/NN/4/nsubj:pass was/VBD/4/aux:pass hurt/VBN/0/root", "1"),
        ("His/PRP/2/nmod:poss wife/NN/4/nsubj:pass was/VBD/4/aux:pass hurt/VBN/0/root", "1"),
        ("No/DT/2/det workers/NNS/4/nsubj:pass/worker were/VBD/4/aux:pass hurt/VBN/0/root", "0"),
        (
            "The/DT/2/det driver/NN/7/nsubj:pass and/CC/5/cc two/CD/5/nummod boys/NNS/2/conj/boy "
            "were/VBD/7/aux:pass hurt/VBN/0/root",
            "3",
        ),
    ],
)
def test_voices_and_counts_without_a_numeral_give_one_path(read, sentence, value):
    syntax, values = read(sentence)
    found = contexts_of(path_contexts(syntax, values), values)
    assert {stated for stated, context in found if context == "hurt [N] people"} == {value}


@pytest.mark.parametrize(
    ("subject", "value"),
    [("No/DT/2/det one/NN/4/nsubj:pass", "0"), ("Then/RB/4/advmod both/DT/4/nsubj:pass", "2")],
)
def test_pronouns_count(read, subject, value):
    assert typed(read(f"{subject} was/VBD/4/aux:pass hurt/VBN/0/root")[1]) == [("count", value)]


def test_a_yearly_figure_is_not_the_incidents(read):
    syntax, values = read("61/CD/2/nsubj died/VBD/0/root/die last/JJ/4/amod year/NN/2/obl")
    assert contexts_of(path_contexts(syntax, values), values) == {("61", "[N] (in another period)")}


def test_short_and_long_forms_are_one_value(read):
    _, values = read(
        PAIR,
        "Voss/NNP/2/nsubj//ORG owed/VBD/0/root/owe forty-nine/CD/2/obj",
        "They/PRP/2/nsubj paid/VBD/0/root/pay 49/CD/2/obj",
    )
    texts = values.groupby("value_id")["text"].agg(list).tolist()
    assert ["Ann Voss", "Voss"] in texts
    assert ["forty-nine", "49"] in texts


def test_fields_label_their_values_and_terms(read):
    syntax, values = read(
        "Case/NNP/2/compound Number/NNP/0/root :/:/2/punct 54123/CD/2/appos",
        "Cause/NN/0/root :/:/1/punct metal/NN/4/compound fatigue/NN/1/appos",
    )
    assert typed(values) == [("code", "54123"), ("name", "metal fatigue")]
    found = contexts_of(path_contexts(syntax, values), values)
    assert {("54123", "case number : [CODE]"), ("metal fatigue", "cause : [NAME]")} <= found


def test_a_weekday_is_resolved_against_the_inputs_date_alone(read):
    sentence = "It/PRP/2/nsubj sank/VBD/0/root/sink Friday/NNP/2/obl"
    assert typed(read(sentence)[1]) == [("date", "Friday")]
    assert typed(read(sentence, Published="2021-01-05")[1]) == [("date", "2021-01-01")]
    assert typed(read(sentence, date_column="day", day="2021-01-12")[1]) == [("date", "2021-01-08")]
    with pytest.raises(InputError, match="date_column"):
        read(sentence, date_column="day")
    with pytest.raises(InputError, match="no complete date"):
        read(sentence, date_column="url", url="example.org")


@pytest.mark.parametrize(
    ("sentence", "pairs"),
    [
        (
            "Ann/NNP/0/root//PERSON and/CC/3/cc Tom/NNP/1/conj//PERSON ,/,/1/punct 31/CD/1/appos "
            "and/CC/7/cc 24/CD/5/conj ,/,/1/punct",
            {"31": "Ann", "24": "Tom"},
        ),
        (
            "Ann/NNP/0/root//PERSON ,/,/1/punct 24/CD/4/nummod years/NNS/5/obl/year old/JJ/6/amod "
            "Tom/NNP/1/conj//PERSON",
            {"24": "Tom"},
        ),
        (
            "In/IN/2/case Leeds/NNP/0/root//GPE ,/,/2/punct a/DT/8/det 24/CD/6/nummod year/NN/7/obl "
            "old/JJ/8/amod nurse/NN/2/nsubj ,/,/8/punct Tom/NNP/8/appos//PERSON",
            {"24": "Tom"},
        ),
    ],
)
def test_an_age_never_goes_to_the_wrong_neighbour(read, sentence, pairs):
    values = read(sentence)[1]
    ages = values[values["type"] == "age"]
    assert {age.value: values["value"].get(age.host) for age in ages.itertuples()} == pairs


def test_an_article_tells_a_maker_from_a_label(read):
    _, values = read(
        "Route/NNP/3/nsubj//ORG 66/CD/1/nummod had/VBD/0/root/have a/DT/5/det Siemens/NNP/3/obj//ORG "
        "350/CD/5/nummod"
    )
    assert typed(values) == [("code", "66"), ("organisation", "Siemens"), ("code", "350")]
    assert values["text"].tolist() == ["66", "Siemens", "Siemens 350"]


@pytest.mark.parametrize(
    ("when", "resolved"),
    [
        ("Two/CD/2/nummod days/NNS/3/obl/day ago/RB/5/advmod", ["2021-01-03"]),
        ("A/DT/2/det day/NN/3/obl ago/RB/5/advmod", ["2021-01-04"]),
        ("Twenty-one/CD/2/nummod days/NNS/3/obl/day ago/RB/5/advmod", ["2020-12-15"]),
        ("Late/RB/3/advmod last/JJ/3/amod night/NN/5/obl", ["2021-01-04"]),
        ("Two/CD/2/nummod years/NNS/3/obl/year ago/RB/5/advmod", []),
    ],
)
def test_a_time_ago_is_a_date_or_nothing_and_never_a_duration(read, when, resolved):
    sentence = f"{when} it/PRP/5/nsubj sank/VBD/0/root/sink"
    assert typed(read(sentence)[1]) == []
    assert typed(read(sentence, published="2021-01-05")[1]) == [("date", day) for day in resolved]
