"""Things, titles and names without capitals, on frozen parses."""

import pandas as pd
import pytest

from implicata.schema.contexts.extended import path_contexts
from implicata.schema.values.meanings import human, rarity, vectors
from implicata.schema.values.mentions import find_mentions
from implicata.schema.values.pairing import pair_values
from implicata.schema.values.syntax import Syntax


@pytest.fixture
def seen(frozen):
    """Each value's type and contexts. A hyphen is glued to its neighbours."""

    def seen(*sentences):
        tokens = frozen(*(f"{sentence} ././1/punct" for sentence in sentences))
        hyphens = tokens["form"] == "-"
        shift = (hyphens.astype(int) + hyphens.shift(fill_value=False)).cumsum()
        text = " ".join(tokens["form"]).replace(" - ", "-")
        syntax = Syntax(tokens.assign(start=tokens["start"] - shift, end=tokens["end"] - shift))
        mentions, _ = find_mentions(pd.DataFrame([{"doc_id": "doc", "text": text}]), syntax)
        values = pair_values(
            mentions, pd.DataFrame([{"doc_id": "doc", "incident_id": "one", "story": "doc"}])
        )
        assert [text[a:b] for a, b in zip(values["start"], values["end"], strict=True)] == list(
            values["text"]
        )
        table = values.merge(path_contexts(syntax, values), how="left")
        return table.groupby(["type", "value"])["context"].agg(set).to_dict()

    return seen


def test_a_thing_has_the_words_that_narrow_it_and_no_article_or_number(seen):
    found = seen(
        "The/DT/3/det faulty/JJ/3/amod valve/NN/4/nsubj flooded/VBD/0/root/flood two/CD/6/nummod "
        "cellars/NNS/4/obj/cellar"
    )
    assert found["text", "faulty valve"] == {"[THING] flood"}
    assert found["text", "cellars"] == {"flood [THING]"}


def test_a_cause_before_a_hyphen_is_a_thing_of_its_own(seen):
    found = seen(
        "Rust/NN/3/obl -/HYPH/3/punct induced/VBN/5/amod/induce pipe/NN/5/compound failure/NN/0/root"
    )
    assert found["text", "Rust"] == {"[THING] induce"}
    assert found["text", "pipe failure"] == {"induce [THING]"}
    assert "[THING] failure" in found["text", "pipe"]


def test_a_category_is_what_someone_is(seen):
    found = seen(
        "Voss/NNP/5/nsubj//PERSON is/VBZ/5/cop/be a/DT/5/det Danish/JJ/5/amod//NORP potter/NN/0/root"
    )
    assert found["text", "Danish potter"] == {"be [THING]"}
    assert "(first nationality) [THING]" in found["text", "Danish"]


def test_a_bare_noun_is_the_fuller_thing_that_the_incident_has(seen):
    found = seen(
        "A/DT/3/det gas/NN/3/compound boiler/NN/4/nsubj leaked/VBD/0/root/leak",
        "The/DT/2/det boiler/NN/3/nsubj burst/VBD/0/root",
    )
    assert (
        found["text", "gas boiler"] == {"[THING] leak", "[THING] burst"} and ("text", "boiler") not in found
    )


def test_a_label_and_a_unit_are_no_things(seen):
    found = seen("Route/NN/3/nsubj 66/CD/1/nummod is/VBZ/0/root/be 12/CD/5/nummod miles/NNS/3/obl/mile")
    assert set(found) == {("code", "66"), ("measure", "12 mi")}


def test_names_without_capitals_are_found(seen):
    found = seen(
        "john/NNP/2/compound//PERSON smith/NNP/8/nsubj//PERSON ,/,/2/punct 34/CD/2/appos//DATE ,/,/2/punct "
        "of/IN/7/case dayton/NNP/2/nmod//GPE resigned/VBD/0/root/resign"
    )
    assert set(found) == {("person", "john smith"), ("age", "34"), ("place", "dayton")}


@pytest.mark.parametrize("title", ["Sgt.", "Coach", "Midwife", "Sheriff", "Dr"])
def test_a_title_is_no_part_of_a_name(seen, title):
    found = seen(
        f"{title}/NNP/3/compound Ann/NNP/3/compound//PERSON Voss/NNP/4/nsubj//PERSON left/VBD/0/root"
    )
    assert [value for kind, value in found if kind == "person"] == ["Ann Voss"]


def test_a_noun_for_a_person_may_be_a_name(seen):
    assert ("person", "Hunter Baker") in seen(
        "Hunter/NNP/2/compound//PERSON Baker/NNP/3/nsubj//PERSON left/VBD/0/root"
    )
    assert ("name", "Baker") in seen("They/PRP/2/nsubj hired/VBD/0/root/hire Baker/NNP/2/obj")


def test_a_firm_does_what_it_says_that_it_agreed_to_do(seen):
    found = seen(
        "Voss/NNP/4/compound//ORG and/CC/4/cc Reel/NNP/4/compound//ORG Ltd/NNP/5/nsubj//ORG "
        "said/VBD/0/root/say it/PRP/7/nsubj agreed/VBD/5/ccomp/agree to/TO/9/mark sell/VB/7/xcomp"
    )
    assert {"[NAME] say", "[NAME] agree", "[NAME] sell"} <= found["organisation", "Voss and Reel Ltd"]


def test_a_word_that_the_table_lacks_is_known_by_its_beginning_and_ending():
    unknown, illness, vehicle = vectors(["osteomyelopathitis", "disease", "truck"])
    assert unknown @ illness > unknown @ vehicle + 0.2
    assert rarity(["way"]) < rarity(["kettle"]) <= rarity(["osteomyelopathitis"])
    assert human(["fisherman", "rifle", "hughes", ""]).tolist() == [1, 0, -1, -1]


def test_a_regions_short_form_and_a_noun_before_a_firm_are_no_titles(seen):
    found = seen(
        "The/DT/2/det maker/NN/4/nsubj Voss/NNP/2/appos//ORG left/VBD/0/root Tampa/NNP/4/obj//GPE "
        ",/,/5/punct Fla./NNP/5/appos//GPE Monday/NNP/4/obl//DATE"
    )
    assert {("organisation", "Voss"), ("place", "Fla.")} <= set(found)


def test_a_firms_name_ends_with_its_sentence(frozen):
    tokens = frozen("They/PRP/2/nsubj met/VBD/0/root Voss/NNP/2/obj//ORG", "Association/NNP/0/root//ORG")
    documents = pd.DataFrame([{"doc_id": "doc", "text": " ".join(tokens["form"])}])
    assert "Voss Association" not in set(find_mentions(documents, Syntax(tokens))[0]["value"])


def test_the_ends_of_a_span_of_dates_are_told_apart(seen):
    found = seen(
        "Voss/NNP/0/root//PERSON (/-LRB-/3/punct 1901/CD/1/appos –/SYM/3/punct 1980/CD/3/conj )/-RRB-/3/punct"
    )
    assert "[DATE] - (date)" in found["date", "1901"] and "(date) - [DATE]" in found["date", "1980"]
