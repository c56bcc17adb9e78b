from dataclasses import dataclass
from pathlib import Path

import pytest

from implicata.base.parameters import Parameters, parameter
from implicata.base.stages import Stages, settled, stage


@dataclass(frozen=True, kw_only=True)
class Settings(Parameters):
    size: int = parameter(2, "size")
    factor: int = parameter(3, "factor")
    file: str = parameter("", "file", file=True)


@pytest.fixture
def job():
    class Job(Stages[Settings]):
        parameter_class = Settings
        calls = []  # noqa: RUF012

        @stage
        def base(self):
            self.calls.append("base")
            return list(range(self.parameters.size))

        @stage
        def scaled(self):
            self.calls.append("scaled")
            return [n * self.parameters.factor for n in self.base]

        @stage
        def doubled(self):
            return self.replace(factor=2).scaled

        @settled
        def is_even(self):
            return len(self.base) % 2 == 0

        @stage
        def parity(self):
            self.calls.append("parity")
            return "even" if self.is_even else "odd"

        @stage
        def text(self):
            return Path(self.parameters.file).read_text()

    return Job


def test_replace_keeps_only_the_stages_that_the_change_does_not_touch(job):
    first = job()
    assert first.scaled == [0, 3]
    second = first.replace(factor=5)
    assert second.scaled == [0, 5]
    assert second.base is first.base
    assert second.replace(factor=3).scaled is first.scaled
    assert job.calls == ["scaled", "base", "scaled"]
    assert first.replace(size=3).scaled == [0, 3, 6]


def test_a_stage_depends_on_what_a_derived_analysis_read(job):
    first = job()
    assert first.doubled == [0, 2]
    assert first.replace(size=3).doubled == [0, 2, 4]


def test_a_stage_is_kept_while_the_settled_value_that_it_reads_stays_the_same(job):
    first = job()
    assert [first.parity, first.replace(size=4).parity, first.replace(size=5).parity] == [
        "even",
        "even",
        "odd",
    ]
    assert job.calls.count("parity") == 2


def test_a_file_that_changed_is_read_again(job, tmp_path):
    path = tmp_path / "notes.txt"
    path.write_text("old")
    first = job(file=path)
    assert first.text == "old"
    path.write_text("new")
    assert first.replace().text == "new"
