"""Whole runs of the command line, as a user starts them."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

PROGRAMS = Path(sys.executable).parent


@pytest.fixture(scope="session")
def decoy(tmp_path_factory):
    """A user's Jupyter folder whose `python3` kernel is broken."""
    folder = tmp_path_factory.mktemp("jupyter")
    (folder / "kernels/python3").mkdir(parents=True)
    (folder / "kernels/python3/kernel.json").write_text(
        '{"argv": ["false", "{connection_file}"], "display_name": "Decoy", "language": "python"}'
    )
    return {"JUPYTER_DATA_DIR": str(folder), "JUPYTER_PREFER_ENV_PATH": "0"}


@pytest.fixture(scope="session")
def start(decoy):
    def started(*arguments, program="implicata", cwd=None, **environment):
        return subprocess.Popen(
            [PROGRAMS / program, *map(str, arguments)],
            cwd=cwd,
            env=os.environ | decoy | environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    return started


@pytest.fixture(scope="session")
def run(start):
    """Run a command that must succeed, and give what it printed."""

    def succeeded(*arguments, **options):
        process = start(*arguments, **options)
        printed, errors = process.communicate(timeout=600)
        assert process.returncode == 0, errors
        return printed

    return succeeded


@pytest.fixture(scope="session")
def sample_run(run, tmp_path_factory):
    """The output folder of a job on its samples, made once."""
    folders = {}

    def folder(job):
        if job not in folders:
            folders[job] = tmp_path_factory.mktemp(job)
            run(job, "--out", folders[job], PYTHONHASHSEED="1")
        return folders[job]

    return folder


@pytest.fixture(scope="session")
def tables():
    """The bytes of an output folder's CSV files."""
    return lambda out: {path.name: path.read_bytes() for path in sorted(out.glob("*.csv"))}
