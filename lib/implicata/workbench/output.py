"""An output folder that remembers which files are the workbench's, and never harms the others."""

import itertools
import json
import shutil
import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from implicata.base.errors import InputError
from implicata.base.files import file_digest, replacing

MANIFEST = ".implicata"  # one line for each file written: [name, SHA-256]
DRAFT = ".implicata-draft"
SIGNS_OF_COMPLETION = ("run.json", "report.html")


def check_apart(out: Path, source: Path) -> None:
    """Results inside the input would pollute it, and input among the results would be replaced."""
    out, source = out.resolve(), source.resolve()
    if out.is_relative_to(source):
        raise InputError(f"The output folder {out} is inside the input: choose one outside {source}")
    if source.is_relative_to(out) and source.relative_to(out).as_posix() in OutputFolder(out).written:
        raise InputError(f"The input {source} is a result in the output folder: choose another output folder")


class OutputFolder:
    def __init__(self, path: Path) -> None:
        if path.exists() and not path.is_dir():
            raise InputError(f"The output folder {path} is a file: choose another name")
        self.path = path
        self.kept: list[Path] = []  # results that someone had edited, moved aside
        self.written: dict[str, set[str]] = defaultdict(set)
        with suppress(FileNotFoundError):
            for line in (path / MANIFEST).read_text(encoding="utf-8", errors="replace").splitlines():
                with suppress(ValueError, TypeError):  # the last line of a killed run
                    name, content = json.loads(line)
                    if self._holds(name):
                        self.written[name].add(content)

    def check_free(self, name: str) -> None:
        target = self.path / name
        if not self._holds(name):
            raise InputError(f"{target} leads out of the output folder: choose another output folder")
        blocked = any(parent.is_file() for parent in target.parents)
        if blocked or target.is_dir() or (target.exists() and name not in self.written):
            raise InputError(
                f"{target} is in the way and not implicata's: move it, or choose another output folder"
            )

    @contextmanager
    def writing(self, name: str) -> Iterator[Path]:
        """Yield the path to write one file to."""
        self.check_free(name)
        with _naming_the_fix(name), replacing(self.path / name) as draft:
            yield draft
            self._keep_if_edited(name)
            self._record({name: file_digest(draft)})

    @contextmanager
    def replaced(self) -> Iterator[Path]:
        """Yield an empty folder. If the block ends well, its files take the place of the last run's."""
        from filelock import FileLock, Timeout

        for name in (*SIGNS_OF_COMPLETION, "documents.jsonl"):
            self.check_free(name)
        draft, new = self.path / DRAFT, not self.path.exists()
        with _naming_the_fix(self.path):
            draft.mkdir(parents=True, exist_ok=True)
        try:
            lock = FileLock(draft / "lock").acquire(timeout=0)
        except Timeout:
            raise InputError(
                f"Another run is writing to {self.path}: wait, or choose another folder"
            ) from None
        try:
            with lock, _naming_the_fix(self.path):
                shutil.rmtree(draft / "files", ignore_errors=True)  # what a killed run left
                (draft / "files").mkdir()
                yield draft / "files"
                self._publish(draft / "files")
        finally:
            shutil.rmtree(draft, ignore_errors=True)
            if new:
                _remove_if_empty(self.path)

    def _publish(self, draft: Path) -> None:
        """Only renames follow the checks and the manifest, so a full disk cannot stop this midway."""
        files = (path for path in sorted(draft.rglob("*")) if path.is_file() and path.name != MANIFEST)
        new = {path.relative_to(draft).as_posix(): file_digest(path) for path in files}
        for name in new:
            self.check_free(name)
        for name in new:
            (self.path / name).parent.mkdir(parents=True, exist_ok=True)
        (draft / MANIFEST).write_text(_lines(new), encoding="utf-8")
        old = list(self.written)
        for name in old:
            self._keep_if_edited(name)
        self._record(new)
        for name in old:
            if name in SIGNS_OF_COMPLETION or name not in new:
                (self.path / name).unlink(missing_ok=True)
        for name in [*sorted(new, key=SIGNS_OF_COMPLETION.__contains__), MANIFEST]:
            (draft / name).replace(self.path / name)
        for folder in sorted({parent for name in old for parent in Path(name).parents[:-1]}, reverse=True):
            _remove_if_empty(self.path / folder)

    def _holds(self, name: str) -> bool:
        return (self.path / name).resolve().is_relative_to(self.path.resolve())

    def _record(self, contents: dict[str, str]) -> None:
        with (self.path / MANIFEST).open("a", encoding="utf-8") as manifest:
            manifest.write(_lines(contents))
        for name, content in contents.items():
            self.written[name].add(content)

    def _keep_if_edited(self, name: str) -> None:
        """Notes typed into a result are the user's work."""
        path = self.path / name
        if path.is_file() and file_digest(path) not in self.written[name]:
            places = (path.with_stem(f"{path.stem}.edited-{n}") for n in itertools.count(1))
            self.kept.append(path.rename(next(place for place in places if not place.exists())))


@contextmanager
def _naming_the_fix(target: Path | str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        # Libraries wrap a full disk in errors of their own.
        cause = error.__context__ if isinstance(error.__context__, OSError) else error
        if isinstance(error, InputError) or not isinstance(cause, OSError | sqlite3.OperationalError):
            raise
        raise InputError(
            f"Cannot write {target} ({cause}): free some space, or choose another output folder"
        ) from error


def _lines(contents: dict[str, str]) -> str:
    return "".join(json.dumps(entry) + "\n" for entry in contents.items())


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()
