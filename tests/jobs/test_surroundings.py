"""The folders that a run starts in and keeps its temporary files in."""

import subprocess
import sys

import pytest

from implicata.base.errors import InputError
from implicata.text import spacy_parser


def test_a_long_temporary_folder_does_no_harm(run, tmp_path):
    long = tmp_path / ("é" * 60) / ("x" * 120)
    long.mkdir(parents=True)
    (tmp_path / "fire.txt").write_text("A fire injured 12 people.")
    run("schema", tmp_path / "fire.txt", "--out", tmp_path / "out", TMPDIR=str(long))
    assert (tmp_path / "out/report.html").exists()


def test_the_download_of_a_model_runs_no_file_of_the_users(monkeypatch, tmp_path):
    for name in ("spacy", "pip"):
        (tmp_path / f"{name}.py").write_text("open('ran', 'w')")
    really_run = subprocess.run

    def offline(command, **options):
        """Start spaCy as the download does, and pip as spaCy does, but ask them only for help."""
        for started in (command[:-1], [sys.executable, "-m", "pip"]):
            really_run([*started, "--help"], **options | {"check": False})
        raise subprocess.CalledProcessError(1, command)

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(subprocess, "run", offline)
    with pytest.raises(InputError, match="-P -m spacy download"):
        spacy_parser.version("en_core_web_xl")
    assert not (tmp_path / "ran").exists()
