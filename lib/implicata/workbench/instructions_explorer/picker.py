"""Choose the text to explore: one of the corpus, a pasted one, or one from an uploaded file."""

import tempfile
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

import ipywidgets as widgets
import pandas as pd

from implicata.base.cache import digest
from implicata.base.errors import InputError
from implicata.causal.analysis import CausalAnalysis
from implicata.workbench.controls import LABELLED, Status, row
from implicata.workbench.upload import Upload

OWN_COLUMNS = {"text_column": "", "id_column": "", "incident_column": ""}


class TextPicker(widgets.VBox):
    """Calls `chosen` with the analysis of the corpus that holds the text, and the text's doc_id."""

    def __init__(
        self, analysis: CausalAnalysis, status: Status, chosen: Callable[[CausalAnalysis, str], None]
    ) -> None:
        self._analysis, self._status, self._chosen = analysis, status, chosen
        self._entries: dict[str, tuple[CausalAnalysis, str]] = {}
        self._uploads = tempfile.TemporaryDirectory(prefix="implicata-")
        self.document = widgets.Dropdown(
            description="text", style={"description_width": "initial"}, layout={"width": "30.3em"}
        )
        self._uploaded: Path | None = None
        self.upload = Upload(self._uploads.name, status, self.read_folder)
        self.text_column = widgets.Text(
            description="text column", placeholder="of an uploaded table", continuous_update=False, **LABELLED
        )
        self.pasted = widgets.Textarea(
            placeholder="Or paste your own instructions here", rows=2, layout={"width": "30.3em"}
        )
        self.use = widgets.Button(description="Use this text", icon="check")
        self.document.observe(self._picked, "value")
        self.text_column.observe(status.guard(self._read_again), "value")
        self.use.on_click(status.guard(self._read_pasted))
        super().__init__(
            [row([self.document], [self.upload], [self.text_column]), row([self.pasted], [self.use])]
        )

    def offer(self, analysis: CausalAnalysis, first: str = "", labelled: Mapping[str, str] = {}) -> None:
        """Put a corpus's texts at the top of the list, and choose one of them.

        Those of the `labelled` texts that are not among them follow, under the names given with them.
        """
        added = self._named(analysis, self._entries)
        known = set(analysis.documents["text"])
        if others := {text: name for text, name in labelled.items() if text not in known}:
            names = _distinct(others.values(), added)
            table = pd.DataFrame({"doc_id": names, "text": list(others)})
            added |= self._named(self._as_written(table).replace(any_language=True), added)
        if first and first not in added:
            raise InputError(f"The corpus has no text {first!r}: choose one of analysis.documents['doc_id']")
        self._entries = added | self._entries
        self.document.unobserve(self._picked, "value")
        self.document.options = list(self._entries)
        self.document.value = first or next(iter(added))
        self.document.observe(self._picked, "value")
        self._chosen(*self._entries[self.document.value])

    def _named(self, analysis: CausalAnalysis, taken: Iterable[str]) -> dict[str, tuple[CausalAnalysis, str]]:
        doc_ids = analysis.documents["doc_id"].tolist()
        return {
            name: (analysis, doc_id) for name, doc_id in zip(_distinct(doc_ids, taken), doc_ids, strict=True)
        }

    def _picked(self, change: dict[str, str]) -> None:
        with self._status.working():
            self._chosen(*self._entries[change["new"]])

    def _read_pasted(self) -> None:
        text = self.pasted.value
        if not text.strip():
            raise InputError("The box is empty: paste some instructions into it first")
        doc_id = f"pasted-{digest(text)[:8]}"
        if doc_id in self._entries:
            self.document.value = doc_id
        else:
            table = pd.DataFrame({"doc_id": [doc_id], "text": [text]})
            self.offer(self._as_written(table))

    def _as_written(self, table: pd.DataFrame) -> CausalAnalysis:
        """Through JSON Lines, where a "<b>" stays text. In a DataFrame it would be read as HTML."""
        file = Path(tempfile.mkdtemp(dir=self._uploads.name), "texts.jsonl")
        table.to_json(file, orient="records", lines=True)
        return self._analysis.replace(source=file, **OWN_COLUMNS)

    def _read_again(self) -> None:
        if self._uploaded:
            self.read_folder(self._uploaded)

    def read_folder(self, folder: Path) -> None:
        self._uploaded, columns = folder, OWN_COLUMNS | {"text_column": self.text_column.value}
        uploaded = self._analysis.replace(source=folder, **columns)
        try:
            _ = uploaded.corpus
        except InputError as error:
            advice = str(error).replace("-p text_column NAME", "the box “text column”")
            raise InputError(advice.replace(str(folder), "the upload")) from error
        self.offer(uploaded)
        skipped = uploaded.corpus.skipped
        self._status.say(
            " ".join(f"Skipped {name}: {why}" for name, why in skipped[["name", "reason"]].to_numpy())
        )


def _distinct(names: Iterable[str], taken: Iterable[str]) -> list[str]:
    """The names, with a number after any that is in use."""
    used, found = set(taken), []
    for given in names:
        name, copy = given, 1
        while name in used:
            name = f"{given} ({(copy := copy + 1)})"
        used.add(name)
        found.append(name)
    return found
