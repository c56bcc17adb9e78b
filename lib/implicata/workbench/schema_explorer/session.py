"""What the user of the schema explorer has chosen and corrected so far."""

import shlex
import shutil
import sysconfig
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

from implicata.base.errors import InputError
from implicata.base.files import file_digest, naming_the_fix, replacing
from implicata.base.tables import write_csv
from implicata.schema.analysis import SchemaAnalysis
from implicata.schema.asking.questions import question_fault
from implicata.schema.attributes import Attribute, name_fault
from implicata.schema.editing.corrections import UNREAD, Correction, write_corrections
from implicata.schema.editing.pins import Pin
from implicata.schema.exports.schema_file import save_schema
from implicata.schema.exports.sqlite import write_sqlite
from implicata.schema.parameters import MILLION
from implicata.text.corpus import FRAME_STEM
from implicata.text.readers.cells import unwrapped
from implicata.text.readers.records import read_frame
from implicata.workbench.output import check_apart
from implicata.workbench.schema_explorer.search import Search

MOST_HELD = 25  # million characters
TABLE_COLUMNS = ("text_column", "id_column", "incident_column")


class Session:
    """An analysis that changes. Edits go through a corrections file, so a later run repeats them exactly."""

    def __init__(self, analysis: SchemaAnalysis) -> None:
        # An edit reads all shares again, so a corpus that fits in memory is held there.
        size = analysis.documents["text"].str.len().sum() / MILLION
        is_cut = analysis.held is not analysis
        self.analysis = analysis.replace(held=MOST_HELD) if is_cut and size <= MOST_HELD else analysis
        self.listeners: list[Callable[[], None]] = []
        self._scratch = TemporaryDirectory(prefix="implicata-")
        self._drafts = 0
        self._search: Search | None = None

    @property
    def corrections(self) -> list[Correction]:
        return [row for row in self.analysis.corrections if row.action != UNREAD]

    def search(self, query: str) -> list[str]:
        if self._search is None or self._search.database is not self.analysis.database:
            self._search = Search(self.analysis.database)
        return self._search(query)

    def change(self, **parameters: Any) -> None:
        """Sample again with other parameters. A row whose column is unknown must not find one by its name."""
        rows = [
            row if row.pins else replace(row, pins=" ".join(str(Pin.lost(name)) for name in row.columns))
            for row in self.corrections
        ]
        questions = self._questions(self.analysis.unedited_schema.attributes)
        self._adopt(self._with(rows).replace(schema="", columns=questions, **parameters))

    def ask(self, name: str, question: str) -> None:
        """Add a column that answers a question, or put another question to one that does."""
        asked = Attribute(" ".join(name.split()), "", {}, question=" ".join(question.split()))
        attributes = self.analysis.unedited_schema.attributes
        earlier = {each.question: each for each in attributes if each.question}
        now = {each.name: each.question for each in self.analysis.schema.attributes}
        old = earlier.get(now.get(asked.name, ""))  # under the name that it had before any renaming
        used = {name for row in self.corrections for name in row.columns}
        if fault := question_fault(asked, () if old else now):
            raise InputError(f"Nothing was changed: {fault}.")
        if not old and asked.name in used:
            raise InputError(f"Nothing was changed: your corrections use {asked.name!r} for another column.")
        if asked.question in earlier and earlier[asked.question] != old:
            raise InputError(f"Nothing was changed: {earlier[asked.question].name!r} has that question.")
        asked = replace(asked, name=old.name) if old else asked
        questions = self._questions(({each.name: each for each in attributes} | {asked.name: asked}).values())
        self._adopt(self.analysis.replace(columns=questions))

    def _questions(self, attributes: Iterable[Attribute]) -> Path | str:
        if not (rows := [(each.name, each.question, each.type) for each in attributes if each.question]):
            return ""
        write_csv(pd.DataFrame(rows, columns=["name", "question", "type"]), draft := self._draft(".csv"))
        return draft

    def correct(self, correction: Correction) -> None:
        """Add a correction, unless it cannot be applied or would change nothing."""
        pins = self.analysis.database.pins
        others = set(self.analysis.attributes["attribute"])
        others -= {correction.attribute} if correction.action == "rename" else set()
        if fault := correction.fault() or (correction.new_name and name_fault(correction.new_name, others)):
            raise InputError(f"Nothing was changed: {fault}.")
        pinned = replace(correction, pins=" ".join(pins[name] for name in correction.columns))
        corrected = self._with([*self.corrections, pinned])
        if reason := corrected.corrections[-1].reason:
            raise InputError(f"Nothing was changed: {reason}.")
        made, last = corrected.corrections[-1], self.corrections[-1:]
        is_repeated = [replace(row, pins="").stored for row in last] == [replace(made, pins="").stored]
        if not is_repeated and not (made.action == "rename" and made.value == made.attribute):
            self._adopt(corrected)

    def undo(self) -> None:
        *rest, last = self.corrections
        undone = self._with(rest)
        if last.subject == "attribute" and not last.reason and undone.schema == self.analysis.schema:
            raise InputError(
                f"Nothing was changed: the saved schema has this {last.action} in it, and not what was there "
                "before. Sample again, and then undo."
            )
        self._adopt(undone)

    def save(self, folder: Path, *, overwrite: bool = False) -> str:
        """Write what is on show, and give the command that makes it again. No file is replaced unasked."""
        analysis, draft = self.analysis, self._draft("")
        source, given = analysis.source, analysis.parameters.changed() | {"previous": "", "columns": ""}
        given |= {"schema": folder / "schema.json", "corrections": folder / "corrections.csv"}
        save_schema(analysis.schema, draft / "schema.json")
        write_corrections(self.corrections, draft / "corrections.csv")
        write_csv(analysis.records, draft / "records.csv")
        # It holds the ids of the incidents, and which reports were learned from.
        if (analysis.incidents["grouped_by"] == "similarity").any() or analysis.added.any():
            write_sqlite(analysis.database, draft / "records.sqlite")
            given["previous"] = folder / "records.sqlite"
        if isinstance(source, Path):
            check_apart(folder, source)
        else:
            if isinstance(source, pd.DataFrame):
                reports = pd.DataFrame(read_frame(source).columns)
                # JSON Lines are read as they stand, so a cell's HTML has to become its text here.
                texts = reports.columns.difference(analysis.corpus.given.columns)
                reports[texts] = reports[texts].map(unwrapped)
            else:
                reports = analysis.documents.drop(columns=["file", "folder"])
                given |= dict.fromkeys(TABLE_COLUMNS, "")
            source = folder / f"{FRAME_STEM}.jsonl"  # so that rows without ids are named as they are now
            reports.to_json(draft / source.name, orient="records", lines=True)
        with naming_the_fix(folder):
            files = {folder / file.name: file for file in sorted(draft.iterdir())}
            for path, file in files.items():
                if not overwrite and path.exists() and file_digest(path) != file_digest(file):
                    raise InputError(
                        f"Nothing was saved: {path} exists. Choose another folder, or tick overwrite."
                    )
            for path, file in files.items():
                with replacing(path) as copy:
                    shutil.copyfile(file, copy)
        if (model := Path(given.get("parser_model", ""))).name and model.exists():
            given["parser_model"] = model.resolve()
        program = shutil.which("implicata", path=sysconfig.get_path("scripts")) or "implicata"
        options = (part for name, value in given.items() if value != "" for part in ("-p", name, value))
        return shlex.join(
            map(str, [program, "schema", source.absolute(), "--out", folder / "results", *options])
        )

    def _draft(self, suffix: str) -> Path:
        self._drafts += 1  # a new name each time, because the analysis in use still reads the last one
        return Path(self._scratch.name) / f"{self._drafts}{suffix}"

    def _with(self, corrections: list[Correction]) -> SchemaAnalysis:
        analysis, files = self.analysis, {"corrections": self._draft(".csv")}
        write_corrections(corrections, files["corrections"])
        if analysis.saved_schema or analysis.cites_positions:  # the columns must not depend on these rows
            files["schema"] = self._draft(".json")
            save_schema(analysis.unedited_schema, files["schema"])
        return analysis.replace(**files)

    def _adopt(self, analysis: SchemaAnalysis) -> None:
        _ = analysis.database  # computed first, so that a failure leaves everything as it was
        self.analysis = analysis
        for listener in self.listeners:
            listener()
