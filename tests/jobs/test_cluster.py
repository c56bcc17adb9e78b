"""A real Dask scheduler and two worker processes on loopback, each in a folder of its own."""

import json
import time
from contextlib import ExitStack
from itertools import count

import pandas as pd
import pytest
from distributed import Client

import implicata
from implicata.base import pool
from implicata.base.errors import InputError
from implicata.base.pretrained import answer_scores
from implicata.schema import reports
from implicata.text import parsing


@pytest.fixture(scope="module")
def cluster(start, tmp_path_factory):
    with ExitStack() as stack:

        def dask(*arguments):
            home = tmp_path_factory.mktemp("dask")
            local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
            quiet = {"DASK_LOGGING__DISTRIBUTED": "critical", "IMPLICATA_CACHE": str(home / "unused")}
            process = start(*arguments, *local, program="dask", cwd=home, **quiet)
            stack.callback(process.communicate)
            stack.callback(process.kill)
            return process, home

        scheduler, home = dask("scheduler", "--port", "0", "--scheduler-file", "address.json")
        while not (home / "address.json").exists() or not (home / "address.json").read_text():
            assert scheduler.poll() is None
            time.sleep(0.1)
        address = json.loads((home / "address.json").read_text())["address"]
        workers = [dask("worker", address, "--nthreads", "1", "--no-nanny")[0] for _ in range(2)]
        client = stack.enter_context(Client(address, set_as_default=False))
        client.wait_for_workers(2, timeout=120)
        yield address, client, workers


def tasks_done(client):
    return sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values())


def test_the_schema_job_gives_the_local_tables(cluster, run, sample_run, tables, tmp_path):
    address, client, _ = cluster
    before = tasks_done(client)
    run(
        "schema",
        "--out",
        tmp_path / "out",
        "-p",
        "scheduler",
        address,
        IMPLICATA_CACHE=str(tmp_path / "cache"),
    )
    assert tables(tmp_path / "out") == tables(sample_run("schema"))
    assert tasks_done(client) - before > 4  # the parsing and each chain


def test_the_shares_of_a_large_corpus_are_filled_on_the_workers(cluster, monkeypatch, tmp_path):
    address, client, _ = cluster
    monkeypatch.setattr(reports, "SHARE", 15_000)
    local = implicata.discover_schema(sample=0.04, held=0.01)
    expected = local.cells, local.evidence, local.records
    monkeypatch.setenv("IMPLICATA_CACHE", str(tmp_path))
    remote = implicata.discover_schema(sample=0.04, held=0.01, scheduler=address)
    assert remote.schema == local.schema
    before = tasks_done(client)
    for one, other in zip((remote.cells, remote.evidence, remote.records), expected, strict=True):
        pd.testing.assert_frame_equal(one, other, check_exact=True)
    assert tasks_done(client) - before > 2


def test_questions_are_answered_on_the_workers(cluster, monkeypatch, tmp_path):
    address, client, _ = cluster
    pairs = [("What sank?", "A grain barge sank near the lock.")]
    model = implicata.discover_schema().parameters.answer_model
    expected = answer_scores(model, pairs)
    monkeypatch.setenv("IMPLICATA_CACHE", str(tmp_path))
    before = tasks_done(client)
    assert (
        answer_scores(model, pairs, pool=pool.Pool(scheduler=address))[0].tobytes() == expected[0].tobytes()
    )
    assert tasks_done(client) > before


@pytest.mark.parametrize("kind", [FileNotFoundError, TimeoutError, ValueError, InputError])
def test_a_tasks_own_error_reaches_the_caller(cluster, kind):
    def fail(message):
        raise kind(message)

    with pytest.raises(kind, match="of its own"):
        pool.Pool(scheduler=cluster[0]).map(fail, ["an error of its own"])


def test_the_causal_job_survives_a_killed_worker(cluster, monkeypatch, tmp_path):
    address, client, workers = cluster
    local = implicata.discover_relations()
    expected = local.tokens, local.relations_by_method, local.tests, local.checks
    monkeypatch.setenv("IMPLICATA_CACHE", str(tmp_path))
    monkeypatch.setattr(parsing, "CHARACTERS_PER_TASK", 1000)
    remote = implicata.discover_relations(scheduler=address)
    store, stored = parsing.cache.store, count()
    monkeypatch.setattr(
        parsing.cache, "store", lambda new: (next(stored) == 2 and workers[0].kill(), store(new))
    )
    found = remote.tokens, remote.relations_by_method, remote.tests, remote.checks
    assert len(client.nthreads()) == 1
    for one, other in zip(found, expected, strict=True):
        pd.testing.assert_frame_equal(one, other, check_exact=True)
