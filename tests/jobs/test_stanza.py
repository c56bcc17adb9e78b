"""The real `stanza.Pipeline`, on a tiny model that is trained here."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import implicata
from implicata.base.errors import InputError
from implicata.base.files import shipped
from implicata.text import stanza_parser


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stanza")
    subprocess.run([sys.executable, Path(__file__).with_name("tiny_stanza.py"), folder], check=True)
    return folder


@pytest.fixture(scope="module")
def without_spacy(tmp_path_factory):
    """An environment in which a notebook that fell back on spaCy would fail."""
    folder = tmp_path_factory.mktemp("no-spacy")
    (folder / "spacy.py").write_text("raise ImportError('spaCy is not to be used')")
    paths = filter(None, [str(folder), os.environ.get("PYTHONPATH")])
    return {"PYTHONPATH": os.pathsep.join(paths), "IMPLICATA_CACHE": str(folder / "cache")}


def test_the_words_of_one_token_have_offsets_of_their_own(model):
    text, parser = "Don't boil the water.", stanza_parser.Parser(str(model))
    assert len(parser.pipeline(text).sentences[0].tokens[0].words) == 2
    assert [text[word.start : word.end] for word in parser([text])[0][:3]] == ["Do", "n't", "boil"]


def test_a_named_package_finds_entities_in_a_notebook(run, model, without_spacy, tmp_path):
    implicata.discover_schema().documents.head(20).to_json(
        tmp_path / "in.jsonl", orient="records", lines=True
    )
    notebook, given = shipped("notebooks") / "06_contexts.ipynb", "source: in.jsonl\nout: out\n"
    given += "parser: stanza\nparser_model: treebank"
    environment = without_spacy | {"STANZA_RESOURCES_DIR": str(model)}
    run(notebook, "out.ipynb", "-y", given, program="papermill", cwd=tmp_path, **environment)
    program = "import implicata; a = implicata.discover_schema('in.jsonl', parser='stanza', "
    program += "parser_model='treebank'); print(*a.tokens['entity'].unique())"
    assert "GPE" in run("-c", program, program="python", cwd=tmp_path, **environment).split()


def test_a_folder_without_an_entity_tagger_is_refused(model, tmp_path):
    resources = json.loads((model / "resources.json").read_text())
    del resources["en"]["packages"]["default"]["ner"]
    (tmp_path / "resources.json").write_text(json.dumps(resources))
    (tmp_path / "en").symlink_to(model / "en")
    with pytest.raises(InputError, match="has no ner"):
        stanza_parser.Parser(str(tmp_path))


def test_stanza_gives_the_token_table(model):
    text = "Don't boil the water.\n2. Add the salt."
    tokens = implicata.discover_relations(
        pd.DataFrame({"text": [text]}), parser="stanza", parser_model=model
    ).tokens
    assert [text[t.start : t.end] for t in tokens.itertuples()] == tokens["form"].tolist()
    last = tokens[tokens["marker"] == "2"]
    assert last[["lemma", "deprel"]].to_numpy().tolist()[:3] == [
        ["add", "root"],
        ["the", "det"],
        ["salt", "obj"],
    ]


@pytest.mark.parametrize(("job", "table"), [("causal", "relations.csv"), ("schema", "cells.csv")])
def test_both_jobs_run_on_stanza(run, model, without_spacy, tmp_path, job, table):
    documents = (implicata.discover_relations if job == "causal" else implicata.discover_schema)().documents
    documents.head(3 if job == "causal" else 60).to_json(tmp_path / "in.jsonl", orient="records", lines=True)
    run(
        job,
        tmp_path / "in.jsonl",
        "--out",
        tmp_path / "out",
        "-p",
        "parser",
        "stanza",
        "-p",
        "parser_model",
        model,
        **without_spacy,
    )
    assert json.loads((tmp_path / "out/run.json").read_text())["versions"]["parser"].startswith("stanza")
    assert len(pd.read_csv(tmp_path / "out" / table)) > 10


def test_stanza_tags_entities(model):
    tokens = implicata.discover_schema().documents.head(20)
    tokens = implicata.discover_schema(tokens, parser="stanza", parser_model=model).tokens
    named = tokens[tokens["entity"] != ""]
    assert {"CARDINAL", "GPE"} <= set(named["entity"])
    assert named["entity_id"].between(named["token"] - 12, named["token"]).all()
