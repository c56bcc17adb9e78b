"""What the user of the schema explorer has chosen and corrected so far."""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from implicata.base.errors import InputError
from implicata.schema.analysis import SchemaAnalysis
from implicata.schema.editing.corrections import Correction, write_corrections
from implicata.schema.exports.schema_file import save_schema

SAVED = ("schema.json", "corrections.csv")


class Session:
    """An analysis that changes. Edits go through a corrections file, so a later run repeats them exactly."""

    def __init__(self, analysis: SchemaAnalysis) -> None:
        self.analysis = analysis
        self.listeners: list[Callable[[], None]] = []
        self._scratch = TemporaryDirectory(prefix="implicata-")
        self._drafts = 0

    def change(self, **parameters: Any) -> None:
        """Sample again with other parameters, keeping the corrections."""
        self._adopt(self.analysis.replace(schema="", **parameters))

    def correct(self, correction: Correction) -> None:
        """Add a correction, unless it cannot be applied."""
        if fault := correction.fault():
            raise InputError(f"Nothing was changed: {fault}.")
        corrected = self._with((*self.analysis.corrections, correction))
        if reason := corrected.correction_outcomes["reason"].iloc[-1]:
            raise InputError(f"Nothing was changed: {reason}.")
        self._adopt(corrected)

    def undo(self) -> None:
        self._adopt(self._with(self.analysis.corrections[:-1]))

    def save(self, folder: Path, *, overwrite: bool = False) -> tuple[Path, Path]:
        """Write the schema and the corrections; if either file exists, neither unless told to."""
        schema, corrections = (folder / name for name in SAVED)
        if not overwrite and (there := [str(path) for path in (schema, corrections) if path.exists()]):
            raise InputError(
                f"Nothing was saved: {there[0]} exists. Choose another folder, or tick overwrite."
            )
        save_schema(self.analysis.schema, schema)
        write_corrections(self.analysis.corrections, corrections)
        return schema, corrections

    def _with(self, corrections: tuple[Correction, ...]) -> SchemaAnalysis:
        self._drafts += 1  # a new name each time, because the analysis in use still reads the last one
        draft = Path(self._scratch.name) / f"{self._drafts}.csv"
        write_corrections(corrections, draft)
        return self.analysis.replace(corrections=draft)

    def _adopt(self, analysis: SchemaAnalysis) -> None:
        _ = analysis.database  # computed first, so that a failure leaves everything as it was
        self.analysis = analysis
        for listener in self.listeners:
            listener()
