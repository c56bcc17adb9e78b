"""An output folder that remembers which files are the workbench's, and never harms the others."""

import itertools
import json
import shutil
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from implicata.base.errors import InputError
from implicata.base.files import file_digest, naming_the_fix, replacing

MANIFEST = ".implicata"  # one line for the owner, and one for each file written: [name, SHA-256]
DRAFT = ".implicata-draft"
EARLIER = "earlier-"
SCHEMA_FILES = {"incidents.csv", "contexts.csv", "records.csv"}  # they tell the job where no owner is stated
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
        self.path = path
        self.kept: list[Path] = []  # results that someone had edited, moved aside
        with naming_the_fix(path):
            if path.exists() and not path.is_dir():
                raise InputError(f"The output folder {path} is a file: choose another name")
            self._read()

    def _read(self) -> None:
        self.written: dict[str, set[str]] = defaultdict(set)
        self.owner: dict[str, str] = {}  # the `job` whose results these are, and a hash of its `documents`
        self._manifest = self._manifest_now()
        for line in self._manifest.splitlines():
            with suppress(ValueError, TypeError, IndexError):  # the last line of a killed run
                if isinstance(entry := json.loads(line), dict):
                    self.owner = entry
                elif self._holds(entry[0]):
                    self.written[entry[0]].add(entry[1])

    def _manifest_now(self) -> str:
        with suppress(FileNotFoundError):
            return (self.path / MANIFEST).read_text(encoding="utf-8", errors="replace")
        return ""

    def check_job(self, job: str) -> None:
        """Both jobs write a report.html, so a folder holds the results of one."""
        other = "causal" if SCHEMA_FILES.isdisjoint(self.written) else "schema"
        with suppress(OSError, ValueError, KeyError, TypeError):
            other = self.owner.get("job") or json.loads((self.path / "run.json").read_bytes())["job"]
        if other != job and any((self.path / name).exists() for name in self.written):
            raise InputError(
                f"{self.path} holds the results of the {other} job: choose another output folder"
            )

    def claim(self, job: str, documents: str, *, in_use: Collection[Path] = ()) -> Path | None:
        """Make the folder this corpus's. Another's results move to a subfolder, which is returned.

        Those that are `in_use`, as a schema for the new corpus is, also stay where they are.
        """
        owner, aside = {"job": job, "documents": documents}, None
        with naming_the_fix(self.path):
            if self._manifest != self._manifest_now():  # another notebook has written since
                self._read()
            if self.owner == owner:
                return None
            self.check_job(job)
            if old := [name for name in self.written if (self.path / name).is_file()]:
                aside = self.path / f"{EARLIER}{self._last_earlier() + 1}"
                for name in (*old, MANIFEST):
                    (aside / name).parent.mkdir(parents=True, exist_ok=True)
                    stays = name == MANIFEST or any(map((self.path / name).samefile, in_use))
                    (shutil.copyfile if stays else shutil.move)(self.path / name, aside / name)
            self.path.mkdir(parents=True, exist_ok=True)
            staying = [(n, content) for n in old if (self.path / n).exists() for content in self.written[n]]
            (self.path / MANIFEST).write_text(_lines([owner, *staying]), encoding="utf-8")
            self._read()
        return aside

    @property
    def last_run(self) -> Path:
        """The folder with the latest records, which a notebook on new documents may have set aside."""
        here = "records.sqlite" in self.written
        return (self.path if here else self.path / f"{EARLIER}{self._last_earlier()}").absolute()

    def _last_earlier(self) -> int:
        numbers = (path.name.removeprefix(EARLIER) for path in self.path.glob(f"{EARLIER}*"))
        return max((int(number) for number in numbers if number.isdecimal()), default=0)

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
        with naming_the_fix(self.path / name), replacing(self.path / name) as draft:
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
        with naming_the_fix(self.path):
            draft.mkdir(parents=True, exist_ok=True)
        try:
            lock = FileLock(draft / "lock").acquire(timeout=0)
        except Timeout:
            raise InputError(
                f"Another run is writing to {self.path}: wait, or choose another folder"
            ) from None
        try:
            with lock, naming_the_fix(self.path):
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
        (draft / MANIFEST).write_text(_lines([OutputFolder(draft).owner, *new.items()]), encoding="utf-8")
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
            manifest.write(lines := _lines(contents.items()))
        self._manifest += lines
        for name, content in contents.items():
            self.written[name].add(content)

    def _keep_if_edited(self, name: str) -> None:
        """Notes typed into a result are the user's work."""
        path = self.path / name
        if path.is_file() and file_digest(path) not in self.written[name]:
            places = (path.with_stem(f"{path.stem}.edited-{n}") for n in itertools.count(1))
            self.kept.append(path.rename(next(place for place in places if not place.exists())))


def _lines(entries: Iterable[object]) -> str:
    return "".join(json.dumps(entry) + "\n" for entry in entries)


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()
