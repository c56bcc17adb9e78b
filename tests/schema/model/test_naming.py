import numpy as np
import pandas as pd
import pytest

from implicata.schema.attributes import Attribute
from implicata.schema.model.columns import Column
from implicata.schema.model.naming import column_names
from implicata.schema.values.syntax import Syntax

WORDS = "crates/NNS/2/nsubj/crate stolen/VBN/0/root/steal from/IN/4/case permit/NN/2/obl"
AGENTS = "owners/NNS/2/nsubj/owner own/VBP/0/root and/CC/4/cc regulate/VBP/2/conj"


@pytest.fixture
def names(frozen):
    def names(*columns):
        clusters = pd.DataFrame(
            [{"context": context, "words": words, "incidents": 4} for _, context, words in columns]
        )
        winners = np.arange(4)
        made = [
            Column(Attribute("", kind, {}), [context], winners, winners, winners >= 0, 1.0, {}, "99")
            for kind, context, _ in columns
        ]
        return column_names(made, clusters, Syntax(frozen(WORDS, AGENTS)))

    return names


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
