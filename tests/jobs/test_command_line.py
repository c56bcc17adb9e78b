import json
import subprocess
import sys
import time
from dataclasses import fields

import pandas as pd
import psutil
import pytest

from implicata.workbench.cli import main
from implicata.workbench.jobs import JOBS

TEXT = "Boil the water. Pour it on the tea. Stir the tea, then serve it."


@pytest.fixture
def texts(tmp_path):
    (tmp_path / "texts").mkdir()
    (tmp_path / "texts" / "tea.txt").write_text(TEXT)
    return tmp_path / "texts"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("causal texts --out out -p alhpa 0.1", "did you mean 'alpha'"),
        ("causal texts --out out -p alpha 3", "from 0.0 to 1.0"),
        ("causal texts --out out --sweep method next nxet", "one of granger"),
        ("causal texts --out out -f none.yaml", "Cannot read the parameters file"),
        ("causal texts --out out -f texts/tea.txt", "name: value"),
        ("schema missing --out out", "does not exist"),
        ("schema empty --out out", "empty"),
        ("causal texts --out texts/out", "inside the input"),
        ("causal texts --out texts.yaml", "is a file"),
        ("causal texts --out out -p parser_model ./nowhere", "parser_model"),
        ("schema texts --out out -p scheduler tcp://127.0.0.1:1", "dask scheduler"),
        ("causal texts", "--out"),
    ],
)
def test_a_mistake_gives_one_line_and_leaves_nothing(start, texts, tmp_path, arguments, message):
    (tmp_path / "empty").mkdir()
    (tmp_path / "texts.yaml").touch()
    before = sorted(tmp_path.rglob("*"))
    process = start(*arguments.split(), cwd=tmp_path)
    printed, errors = process.communicate(timeout=300)
    assert process.returncode != 0 and printed == ""
    assert errors.count("\n") == 1 and message in errors
    assert sorted(tmp_path.rglob("*")) == before


def test_help_lists_every_parameter_without_loading_the_libraries():
    program = "import sys, atexit; atexit.register(lambda: print(*sys.modules))\n"
    program += "from implicata.workbench.cli import main; main(['--help'])"
    printed = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, check=True
    ).stdout
    for declared in (declared for job in JOBS.values() for declared in fields(job.parameter_class)):
        assert f"{declared.name} = {declared.default!r}" in printed
    assert not {"pandas", "numpy", "papermill"} & set(printed.splitlines()[-1].split())


def test_a_warm_run_loads_no_parser(texts):
    program = (
        f"import sys, implicata; implicata.discover_relations({str(texts)!r}).relations; print(*sys.modules)"
    )
    for _ in ("cold", "warm"):
        loaded = subprocess.run(
            [sys.executable, "-c", program], capture_output=True, text=True, check=True
        ).stdout
    assert not {"spacy", "torch"} & set(loaded.split())


def test_init_copies_the_notebooks_once(tmp_path, capsys):
    assert main(["init", str(tmp_path)]) == 0
    assert len(list(tmp_path.glob("notebooks/*.ipynb"))) == 9 and (tmp_path / "data/instructions").is_dir()
    assert main(["init", str(tmp_path)]) != 0
    assert "already exists" in capsys.readouterr().err


def test_a_sweep_compares_every_combination(texts, tmp_path):
    (tmp_path / "grid.yaml").write_text("method: [next, patterns]\nlag: 2\nseed: 5\n")
    options = ["-f", str(tmp_path / "grid.yaml"), "--sweep", "alpha", "0.01", "0.5", "-p", "seed", "7"]
    assert main(["causal", str(texts), "--out", str(tmp_path / "out"), *options]) == 0
    table = pd.read_csv(tmp_path / "out/sweep.csv")
    assert table[["method", "alpha"]].to_numpy().tolist() == [
        [m, a] for m in ("next", "patterns") for a in (0.01, 0.5)
    ]
    assert table["links"][0] == 3 != table["links"][2]
    parameters = json.loads((tmp_path / "out/run.json").read_text())["parameters"]
    assert (parameters["lag"], parameters["seed"]) == (2, 7)
    assert (tmp_path / "out/figures/sweep.png").exists() and (tmp_path / "out/report.html").exists()


def test_a_killed_run_spares_the_last_one_and_the_next_clears_up(run, start, texts, tables, tmp_path):
    out = tmp_path / "out"
    (texts / "empty.txt").touch()
    printed = run("causal", texts, "--out", out)
    assert "empty.txt" in printed and str(out / "report.html") in printed
    assert "empty.txt" in (out / "report.html").read_text() and "empty.txt" in (out / "run.json").read_text()
    before = tables(out), (out / "report.html").read_bytes()

    process = start("causal", texts, "--out", out, "-p", "method", "next")
    while not any(out.glob(".*/*/documents.jsonl")):
        assert process.poll() is None
        time.sleep(0.02)
    children = psutil.Process(process.pid).children(recursive=True)
    process.kill()
    process.communicate(timeout=60)
    assert all(child.status() == psutil.STATUS_ZOMBIE for child in psutil.wait_procs(children, timeout=3)[1])
    assert (tables(out), (out / "report.html").read_bytes()) == before

    run("causal", texts, "--out", out, "-p", "method", "next")
    assert set(pd.read_csv(out / "relations.csv")["method"]) == {"next"}
    assert [path.name for path in out.glob(".*")] == [".implicata"]

    before = tables(out)
    assert main(["schema", str(texts), "--out", str(out)]) == 2
    assert tables(out) == before


@pytest.mark.parametrize("job", JOBS)
def test_a_text_with_nothing_to_find_still_gives_a_report(run, tmp_path, job):
    (tmp_path / "bare.txt").write_text("Such a quiet day.")
    run(job, tmp_path / "bare.txt", "--out", tmp_path / "out")
    assert pd.read_csv(tmp_path / "out" / ("relations.csv" if job == "causal" else "cells.csv")).empty
    findings = (tmp_path / "out/report.html").read_text().split('id="findings"')[1].split("</section>")[0]
    assert "nothing to" in findings.lower() or "no columns" in findings.lower()
