from collections import defaultdict
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from implicata.schema.attributes import Attribute
from implicata.schema.model.columns import Column
from implicata.schema.model.naming import column_names
from implicata.schema.model.vocabulary import Vocabulary
from implicata.schema.values.syntax import Syntax

WORDS = (
    "crates/NNS/3/nsubj:pass/crate were/VBD/3/aux:pass stolen/VBN/0/root/steal from/IN/5/case permit/NN/3/obl"
)
AGENTS = "owners/NNS/2/nsubj/owner own/VBP/0/root and/CC/4/cc regulate/VBP/2/conj"


@pytest.fixture
def offers(frozen):
    def offers(*columns):
        rows = [
            {"context": context, "words": words, "incidents": 4, "role": ""} for _, context, words in columns
        ]
        winners = np.arange(4)
        made = [
            Column(
                Attribute("", kind, {}), [context], winners, winners, winners >= 0, 1.0, {}, "99", frozenset()
            )
            for kind, context, _ in columns
        ]
        ballot = SimpleNamespace(values=pd.DataFrame({"value": ["Voss Ltd"] * 4}))
        return column_names(
            made,
            pd.DataFrame(rows),
            defaultdict(lambda: ballot),
            Vocabulary.of(Syntax(frozen(WORDS, AGENTS))),
        )

    return offers


@pytest.fixture
def names(offers):
    return lambda *columns: offers(*columns)[0]


@pytest.mark.parametrize(
    ("column", "name"),
    [
        (("count", "steal [N] crate", "crate steal>"), "crates_stolen"),
        (("place", "steal from [NAME]", "steal from"), "place_stolen_from"),
        (("code", "permit [CODE]", "permit"), "permit_number"),
        (("date", "date of issue : [DATE]", "date of issue"), "date_of_issue"),
        (("count", "[N] °", "°"), "count"),
    ],
)
def test_a_name_comes_from_the_contexts(names, column, name):
    assert names(column) == [name]


def test_names_are_distinct_and_never_a_key(names):
    assert names(("count", "[N]", ""), ("count", "all [N]", "")) == ["number", "number_2"]
    assert "item" not in names(("name", "item : [NAME]", "item"))


def test_who_does_a_thing_is_named_by_the_agent_noun(names):
    assert names(("organisation", "[NAME] regulate", "<regulate")) == ["regulator"]
    assert names(("person", "[NAME] own", "<own")) == ["owner_name"]


@pytest.mark.parametrize(
    ("column", "question"),
    [
        (("count", "steal [N] crate", "crate steal>"), "How many crates were stolen?"),
        (("place", "steal from [NAME]", "steal from"), "Which place was it stolen from?"),
        (("date", "regulate on [DATE]", "regulate on"), "When did it regulate?"),
        (("person", "[NAME] own", "<own"), "Who is the owner?"),
        (("date", "date of issue : [DATE]", "date of issue"), "What is the date of issue?"),
    ],
)
def test_a_question_asks_for_what_the_name_says(offers, column, question):
    assert offers(column)[1] == [question]
