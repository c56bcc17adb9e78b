"""Both jobs, through papermill, on the samples."""

import json
import shutil
from dataclasses import fields

import nbformat
import pandas as pd
import pytest

from implicata.base.files import shipped
from implicata.workbench.jobs import JOBS
from implicata.workbench.runner import declared_parameters

RELATION = "doc_id kind method cause effect cause_start cause_end effect_start effect_end confidence reason"
COLUMNS = {
    "causal": {
        "events.csv": "doc_id start end lemma object step",
        "relations.csv": RELATION,
        "relations_by_method.csv": RELATION,
        "granger_tests.csv": "doc_id family object cause effect lag status support sign f p p_adjusted",
        "checks.csv": "doc_id check start end message",
        "corpus_relations.csv": "cause effect support p_adjusted",
    },
    "schema": {
        "incidents.csv": "doc_id incident_id",
        "cells.csv": "incident_id attribute rank value confidence doc_id start end text",
        "records.csv": "incident_id",
    },
}
SAMPLES = {"causal": "instructions", "schema": "aircrashes"}


def read(path):
    return pd.read_csv(path, keep_default_na=False)


@pytest.mark.parametrize("job", JOBS)
def test_each_parameter_is_declared_in_one_notebook_with_its_default(job):
    declared = [("text_column", "")]
    for path in JOBS[job].notebooks:
        own = declared_parameters(nbformat.read(path, as_version=4))
        assert [own.pop(name) for name in ("source", "out", "text_column", "upstream")] == ["", "", "", {}]
        declared += own.items()
    assert sorted(declared) == sorted((f.name, f.default) for f in fields(JOBS[job].parameter_class))


def test_notebooks_are_stored_clean():
    notebooks = [nbformat.read(path, as_version=4) for path in shipped("notebooks").glob("*.ipynb")]
    assert len(notebooks) == 9
    assert {notebook.metadata.kernelspec.name for notebook in notebooks} == {"implicata"}
    assert not any(cell.get("outputs") for notebook in notebooks for cell in notebook.cells)


@pytest.mark.parametrize("job", JOBS)
def test_a_run_writes_the_promised_files(sample_run, job):
    out = sample_run(job)
    for name, columns in COLUMNS[job].items():
        assert set(columns.split()) <= set(read(out / name).columns), name
    record = json.loads((out / "run.json").read_text())
    assert record["parameters"]["seed"] == 0 and record["inputs"] and record["stage_seconds"]["tokens"] > 0
    assert "en_core_web_md" in record["versions"]["parser"]
    pictures = {path.stem for path in out.glob("figures/*.png")}
    assert pictures and pictures == {path.stem for path in out.glob("figures/*.svg")}
    for path in JOBS[job].notebooks:
        cells = [c for c in nbformat.read(out / "notebooks" / path.name, 4).cells if c.cell_type == "code"]
        assert all(cell.execution_count for cell in cells)
        assert [o.text for cell in cells for o in cell.outputs if o.get("name") == "stderr"] == []


def test_offsets_point_into_the_saved_documents(sample_run):
    out = sample_run("schema")
    texts = {row["doc_id"]: row["text"] for row in map(json.loads, (out / "documents.jsonl").open())}
    cells = read(out / "cells.csv")
    assert len(cells) > 300
    assert [texts[c.doc_id][c.start : c.end] for c in cells.itertuples()] == cells["text"].astype(
        str
    ).tolist()


def test_every_method_finds_links(sample_run):
    links = read(sample_run("causal") / "relations_by_method.csv")
    assert set(links["method"]) == {"granger", "patterns", "next", "flow", "combined"}
    assert set(links["kind"]) == {"event-event", "event-state", "state-event"}


@pytest.mark.parametrize("job", JOBS)
def test_tables_depend_on_no_hash_seed_order_or_number_of_workers(sample_run, run, tables, tmp_path, job):
    source = shutil.copytree(shipped("data") / SAMPLES[job], tmp_path / "in")
    for table in source.glob("*.jsonl"):
        table.write_bytes(b"\n".join(reversed(table.read_bytes().splitlines())))
    fresh = {"PYTHONHASHSEED": "2", "IMPLICATA_CACHE": str(tmp_path / "cache")}
    run(job, source, "--out", tmp_path / "out", "-p", "workers", "1", **fresh)
    assert tables(tmp_path / "out") == tables(sample_run(job))


@pytest.mark.parametrize(
    ("job", "notebook", "table"),
    [("causal", "03_granger", "granger_tests.csv"), ("schema", "08_database", "cells.csv")],
)
def test_a_notebook_runs_by_itself_under_plain_papermill(sample_run, run, tmp_path, job, notebook, table):
    run(shipped("notebooks") / f"{notebook}.ipynb", "out.ipynb", program="papermill", cwd=tmp_path)
    assert (tmp_path / "results" / job / table).read_bytes() == (sample_run(job) / table).read_bytes()


def test_a_run_in_shares_writes_what_one_in_memory_does(run, tables, tmp_path):
    for name, held in (("shares", 0.01), ("memory", 9)):
        printed = run("schema", "--out", tmp_path / name, "-p", "sample", 0.04, "-p", "held", held)
    assert "learned from a sample" in printed
    shares, memory = (
        {name: sorted(content.splitlines()) for name, content in tables(tmp_path / folder).items()}
        for folder in ("shares", "memory")
    )
    assert shares == memory


def test_a_long_manual_gets_a_small_table_of_tests_and_keeps_them_all(run, tmp_path):
    verbs = "add mix stir chop fry boil pour wash dry cut lift turn push pull".split()
    verbs += "press open close heat cool fold".split()
    texts = [
        " ".join(f"{verb.title()} it." for verb in verbs[n % 20 :] + verbs[: n % 20]) for n in range(280)
    ]
    pd.DataFrame({"text": texts, "doc_id": range(280)}).to_csv(tmp_path / "in.csv", index=False)
    run(
        shipped("notebooks") / "03_granger.ipynb",
        "o.ipynb",
        "-p",
        "source",
        "in.csv",
        program="papermill",
        cwd=tmp_path,
    )
    written = pd.read_csv(tmp_path / "results/causal/granger_tests.csv", dtype={"doc_id": "str"})
    every = pd.read_parquet(tmp_path / "results/causal/granger_tests.parquet")
    assert len(every) > 100_000 > 10 * len(written) > 0 and list(every) == list(written)
    assert len(written) == ((every["support"] > 0) & every["p"].notna()).sum()
    sizes = every.dropna(subset="p").groupby(["doc_id", "family"], observed=True).size()
    assert written["family_size"].tolist() == sizes[written.set_index(["doc_id", "family"]).index].tolist()


def test_the_notebook_on_asking_and_teaching_runs_and_draws_its_curve(run, tmp_path):
    run(shipped("notebooks") / "09_ask_and_teach.ipynb", "out.ipynb", program="papermill", cwd=tmp_path)
    curve = read(tmp_path / "results/asking/teaching_curve.csv").set_index("reviewed")
    assert curve["asked"].min() > 0.8
    assert curve["unasked"].iloc[-1] > curve["unasked"].iloc[1] + 0.1
    assert (tmp_path / "results/asking/figures/teaching_curve.png").exists()
