"""The real `stanza.Pipeline`, on a tiny model that is trained here."""

import json
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import implicata


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stanza")
    subprocess.run([sys.executable, Path(__file__).with_name("tiny_stanza.py"), folder], check=True)
    return folder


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
def test_both_jobs_run_on_stanza(run, model, tmp_path, job, table):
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
    )
    assert json.loads((tmp_path / "out/run.json").read_text())["versions"]["parser"].startswith("stanza")
    assert len(pd.read_csv(tmp_path / "out" / table)) > 10


def test_stanza_tags_entities(model):
    tokens = implicata.discover_schema().documents.head(20)
    tokens = implicata.discover_schema(tokens, parser="stanza", parser_model=model).tokens
    named = tokens[tokens["entity"] != ""]
    assert {"CARDINAL", "GPE"} <= set(named["entity"])
    assert named["entity_id"].between(named["token"] - 12, named["token"]).all()
