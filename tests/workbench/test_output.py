import errno
from pathlib import Path

import pytest

from implicata import InputError
from implicata.workbench.output import MANIFEST, OutputFolder, check_apart


def publish(out, **files):
    folder = OutputFolder(out)
    with folder.replaced() as draft:
        for name, text in files.items():
            path = draft / (name.replace("__", "/") + ".csv")
            path.parent.mkdir(exist_ok=True)
            path.write_text(text)
    return folder


def contents(out):
    files = (path for path in out.rglob("*") if path.is_file() and path.name != MANIFEST)
    return {path.relative_to(out).as_posix(): path.read_text() for path in files}


def test_a_second_run_leaves_nothing_stale_and_nothing_of_the_users_harmed(tmp_path):
    publish(tmp_path, a="1", figures__old="1", graphs__old="1")
    (tmp_path / "figures" / "mine.txt").write_text("mine")
    publish(tmp_path, a="2")
    assert contents(tmp_path) == {"a.csv": "2", "figures/mine.txt": "mine"}
    assert not (tmp_path / "graphs").exists()


def test_a_file_of_the_users_with_a_results_name_stops_the_run(tmp_path):
    (tmp_path / "b.csv").write_text("mine")
    with pytest.raises(InputError, match=r"b\.csv is in the way"):
        publish(tmp_path, a="1", b="1")
    with pytest.raises(InputError, match="in the way"), OutputFolder(tmp_path).writing("b.csv"):
        pass
    assert contents(tmp_path) == {"b.csv": "mine"}


def test_a_result_that_was_edited_is_kept_beside_the_new_one(tmp_path):
    publish(tmp_path, a="1")
    (tmp_path / "a.csv").write_text("my notes")
    assert publish(tmp_path, a="2").kept == [tmp_path / "a.edited-1.csv"]
    publish(tmp_path, a="3")
    assert contents(tmp_path) == {"a.csv": "3", "a.edited-1.csv": "my notes"}


def test_a_failed_run_changes_nothing(tmp_path):
    publish(tmp_path / "used", a="1")
    for out in (tmp_path / "used", tmp_path / "new"):
        with (
            pytest.raises(InputError, match=r"No space.*free some space"),
            OutputFolder(out).replaced() as draft,
        ):
            (draft / "a.csv").write_text("half")
            raise OSError("No space left on device")
    assert contents(tmp_path) == {"used/a.csv": "1"}
    assert not (tmp_path / "new").exists()


def test_two_runs_do_not_share_a_folder(tmp_path):
    with OutputFolder(tmp_path).replaced() as draft:
        (draft / "a.csv").write_text("first")
        with pytest.raises(InputError, match="Another run"):
            publish(tmp_path, a="second")
    assert contents(tmp_path) == {"a.csv": "first"}


def test_a_manifest_cannot_claim_files_outside_its_folder(tmp_path):
    (tmp_path / "mine.txt").write_text("mine")
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / MANIFEST).write_text('["../mine.txt", ""]\n["cut off')
    publish(tmp_path / "out", a="1")
    assert contents(tmp_path) == {"mine.txt": "mine", "out/a.csv": "1"}


def test_input_and_output_stay_apart(tmp_path):
    publish(tmp_path / "out", a="1")
    check_apart(tmp_path, tmp_path / "texts")
    for out, source in (
        (tmp_path / "out", tmp_path),
        (tmp_path, tmp_path),
        (tmp_path / "out", tmp_path / "out/a.csv"),
    ):
        with pytest.raises(InputError, match="choose"):
            check_apart(out, source)


def notebook(out, documents, *names, job="schema", **options):
    folder = OutputFolder(out)
    aside = folder.claim(job, documents, **options)
    for name in names:
        with folder.writing(name) as path:
            path.write_text(documents)
    return aside


def test_one_job_leaves_the_others_results_alone(tmp_path):
    notebook(tmp_path, "manuals", "events.csv", job="causal")
    with pytest.raises(InputError, match="results of the causal job"):
        notebook(tmp_path, "manuals", "records.csv")
    assert contents(tmp_path) == {"events.csv": "manuals"}


@pytest.mark.parametrize("files", [{"records.csv": ""}, {"run.json": '{"job": "schema"}'}])
def test_a_folder_that_states_no_owner_is_known_by_its_files(tmp_path, files):
    for name, text in files.items():
        with OutputFolder(tmp_path).writing(name) as path:
            path.write_text(text)
    OutputFolder(tmp_path).check_job("schema")
    with pytest.raises(InputError, match="schema job"):
        OutputFolder(tmp_path).check_job("causal")


def test_notebooks_on_another_corpus_set_the_earlier_results_aside(tmp_path):
    notebook(tmp_path, "fires", "figures/a.png", "schema.json")
    assert notebook(tmp_path, "fires", "records.sqlite") is None
    (tmp_path / "mine.txt").write_text("mine")
    assert notebook(tmp_path, "floods", "b.csv", in_use=[tmp_path / "schema.json"]) == tmp_path / "earlier-1"
    earlier = {f"earlier-1/{name}": "fires" for name in ("figures/a.png", "schema.json", "records.sqlite")}
    assert contents(tmp_path) == earlier | {"b.csv": "floods", "schema.json": "fires", "mine.txt": "mine"}
    assert OutputFolder(tmp_path).last_run == tmp_path / "earlier-1"


def test_a_read_only_folder_gets_a_plain_line(tmp_path, monkeypatch):
    def refuse(path, **_):  # permissions do not bind root, as whom tests may run
        raise PermissionError(errno.EACCES, "Permission denied", path)

    monkeypatch.setattr(Path, "mkdir", refuse)
    for attempt in (lambda: publish(tmp_path, a="1"), lambda: notebook(tmp_path, "fires", "a.csv")):
        with pytest.raises(InputError, match=r"Cannot write .*: the folder is read-only"):
            attempt()
