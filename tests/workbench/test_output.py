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
