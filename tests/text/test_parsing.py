import subprocess

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from implicata import InputError
from implicata.base.pool import Pool
from implicata.text import parsing
from implicata.text.parsing import parse
from implicata.text.spacy_parser import Parser
from implicata.text.tokens import COLUMNS, Word, head_rows
from implicata.text.universal import to_universal


def documents(*texts):
    return pd.DataFrame({"doc_id": [f"d{n}" for n in range(len(texts))], "text": texts})


def universal(sentence):
    """Convert `form/upos/head/label` words in spaCy's scheme, and give `form label head` for each."""
    rows = [word.split("/") for word in sentence.split()]
    lemmas = {"is": "be"}
    words = [Word(0, 0, f, lemmas.get(f, f), upos, "", int(head) - 1, label) for f, upos, head, label in rows]
    to_universal(words)
    return [f"{w.form} {w.deprel} {words[w.head].form if w.head >= 0 else ''}".strip() for w in words]


def test_the_noun_heads_its_preposition():
    found = universal("take/VERB/0/ROOT it/PRON/1/dobj out/ADP/1/prep of/ADP/3/prep pan/NOUN/4/pobj")
    assert found == ["take root", "it obj take", "out case pan", "of case pan", "pan obl take"]


def test_a_phrase_in_front_leaves_the_verb_its_place():
    found = universal("In/ADP/3/prep bowls/NOUN/1/pobj mix/VERB/0/ROOT eggs/NOUN/3/dobj")
    assert found == ["In case bowls", "bowls obl mix", "mix root", "eggs obj mix"]
    found = universal("Before/ADP/3/prep baking/VERB/1/pcomp grease/VERB/0/ROOT tins/NOUN/3/dobj")
    assert found == ["Before mark baking", "baking advcl grease", "grease root", "tins obj grease"]


def test_the_adjective_heads_its_copula():
    assert universal("pan/NOUN/2/nsubj is/AUX/0/ROOT hot/ADJ/2/acomp") == [
        "pan nsubj hot",
        "is cop hot",
        "hot root",
    ]


def test_conjuncts_hang_on_the_first():
    found = universal("salt/NOUN/0/ROOT oil/NOUN/1/conj and/CCONJ/2/cc rice/NOUN/2/conj")
    assert found == ["salt root", "oil conj salt", "and cc rice", "rice conj salt"]


@pytest.mark.parametrize(
    ("text", "verbs"),
    [
        ("Drain pasta.", ["Drain"]),
        ("Place leaves in a bowl.", ["Place"]),
        ("Preheat oven to 180 C.", ["Preheat"]),
        ("Thaw cells on ice.", ["Thaw"]),
        ("When the pan is hot, brown chicken pieces.", ["brown"]),
        ("Add salt and pepper, then cover and simmer for an hour.", ["Add", "cover", "simmer"]),
        ("Water boils at 100 C.", []),
        ("Power returns after a minute.", []),
        ("Drain pumps fail often.", []),
        ("Brown rice needs more water.", []),
        ("Teflon tape.", []),
    ],
)
def test_commands_are_verbs_and_statements_are_left_alone(parsed, text, verbs):
    tokens = parsed(text)
    assert tokens.loc[tokens["xpos"] == "VB", "form"].tolist() == verbs
    assert [text[t.start : t.end] for t in tokens.itertuples()] == tokens["form"].tolist()
    if not verbs:
        pd.testing.assert_frame_equal(tokens, parsed(text, imperatives=False))


def test_entities_have_a_label_and_a_first_token(parsed):
    tokens = parsed("It rained. The ship left New York.", imperatives=False)
    assert list(tokens.columns) == COLUMNS
    name = tokens[tokens["entity"] == "GPE"]
    assert (name["form"].tolist(), name["entity_id"].tolist()) == (["New", "York"], [6, 6])


@settings(max_examples=60)
@given(
    st.text()
    | st.lists(st.sampled_from("Mix it and , . ( ) - is of or then to ' \n İ the".split(" "))).map(" ".join)
)
def test_any_text_gives_trees_whose_words_are_at_their_offsets(parsed, text):
    tokens = parsed(text)
    for token in tokens.itertuples():
        if token.form.isascii() and token.form.isalnum() and token.end - token.start == len(token.form):
            assert text[token.start : token.end].lower() == token.form.lower()
    heads = head_rows(tokens)
    for row in range(len(tokens)):
        seen = set()
        while heads[row] >= 0:
            assert row not in seen and tokens["sentence"][heads[row]] == tokens["sentence"][row]
            seen.add(row)
            row = heads[row]


def test_only_new_documents_are_parsed(monkeypatch):
    seen, task = [], parsing._parse_task
    monkeypatch.setattr(
        parsing, "_parse_task", lambda *a: seen.extend(text for text, _ in a[-1].values()) or task(*a)
    )
    first = parse(documents("Wipe the first shelf.", "Wipe the second shelf."))
    second = parse(
        documents("Wipe the first shelf.", "Wipe the second shelf.", "Wipe the third shelf.")[::-1]
    )
    assert seen[2:] == ["Wipe the third shelf."]
    pd.testing.assert_frame_equal(second[: len(first)], first)


def test_processes_give_the_same_table(monkeypatch, tmp_path):
    texts = documents(*(f"Rinse {n} cups and dry them." for n in range(6)))
    alone = parse(texts)
    monkeypatch.setenv("IMPLICATA_CACHE", str(tmp_path))
    monkeypatch.setattr(parsing, "CHARACTERS_WORTH_PROCESSES", 0)
    monkeypatch.setattr(parsing, "CHARACTERS_PER_TASK", 50)
    pd.testing.assert_frame_equal(parse(texts, pool=Pool(2)), alone)


def test_a_model_that_cannot_be_had_is_never_replaced(monkeypatch):
    def offline(command, **_):
        raise subprocess.CalledProcessError(1, command)

    monkeypatch.setattr(subprocess, "run", offline)
    with pytest.raises(InputError, match=r"spacy download en_core_web_xl.*parser_model"):
        parse(documents("Stir."), model="en_core_web_xl")


@pytest.mark.parametrize("parser", ["spacy", "stanza"])
def test_a_folder_without_a_model_is_named(tmp_path, parser):
    with pytest.raises(InputError, match="parser_model"):
        parse(documents("Stir."), parser=parser, model=str(tmp_path))


def test_the_accelerated_model_computes_what_the_stock_one_does():
    import spacy

    texts = ["Don't stir the soup, stir the sauce.", "Ann Voss didn't see the ship, the one from Lisbon."]
    stock, fast = spacy.load("en_core_web_md"), Parser("en_core_web_md").nlp
    assert any(node.name == "distinct_words" for node in fast.get_pipe("ner").model.walk())
    for one, other in zip(stock.pipe(texts), fast.pipe(texts), strict=True):
        assert one.tensor == pytest.approx(other.tensor, abs=1e-4)
        assert one.to_json() == other.to_json()
