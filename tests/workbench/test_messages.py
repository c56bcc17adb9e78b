"""What a notebook or a sweep says of its input."""

import json

import nbformat
import pandas as pd
import pytest

import implicata
from implicata.base.files import shipped
from implicata.workbench import page as page_module
from implicata.workbench.sweep import write_sweep

TWO_TEXTS = pd.DataFrame(
    {"en": ["Warm the big pot and then fill it."], "us": ["Heat the big pan and then oil it."]}
)


def test_every_notebooks_page_names_what_was_skipped(tmp_path, monkeypatch):
    shown = []
    monkeypatch.setattr(page_module, "display", lambda data, **_: shown.append(data["text/html"]))
    (tmp_path / "in").mkdir()
    (tmp_path / "in/tea.txt").write_text("Warm the pot.")
    (tmp_path / "in/scan.png").write_bytes(b"x")
    page_module.Page(implicata.discover_relations(tmp_path / "in"), tmp_path / "out")
    assert "scan.png" in shown[-1] and "run OCR" in shown[-1]


def test_a_missing_relative_path_says_where_it_was_sought(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for given in ({"source": "data/mine"}, {"schema": "schema.json"}):
        with pytest.raises(implicata.InputError, match=f"counts from {tmp_path}"):
            _ = implicata.discover_schema(**given).documents


@pytest.mark.parametrize(
    ("notebook", "option"),
    [("01_parsing", ["-y", "upstream: {text_column: us}"]), ("02_series", ["-p", "text_column", "us"])],
)
def test_the_advice_on_the_text_column_can_be_followed_in_a_notebook(run, tmp_path, notebook, option):
    with pytest.raises(implicata.InputError) as refusal:
        _ = implicata.discover_relations(TWO_TEXTS).documents
    assert 'upstream = {"text_column": "NAME"}' in refusal.value._render_traceback_()[1]
    TWO_TEXTS.to_csv(tmp_path / "in.csv", index=False)
    path = shipped("notebooks") / f"{notebook}.ipynb"
    run(path, "out.ipynb", "-p", "source", "in.csv", *option, program="papermill", cwd=tmp_path)
    assert "pan" in json.dumps(
        [cell.get("outputs") for cell in nbformat.read(tmp_path / "out.ipynb", 4).cells][3:]
    )


def test_a_sweep_shows_its_parameters_exactly_and_warns_of_training_texts(tmp_path, monkeypatch):
    monkeypatch.setattr(implicata.causal.combined.Weights, "fitted_on", lambda _, texts: [True] * len(texts))
    write_sweep(implicata.discover_relations(), {"alpha": [0.00125, 0.0014]}, tmp_path)
    report = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert ">0.00125</td>" in report and ">0.0014</td>" in report
    assert report.count("The model was fitted on") == 1
