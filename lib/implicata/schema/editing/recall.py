"""What a correction meant when it was written: from the pins beside its file, or else from the last run.

A row that was written by hand has only names, and perhaps no value to confirm. The first run that applies
it completes it, and keeps the completed row in FILE.pins. The user's own file is never changed.
"""

import json
import re
from collections import defaultdict
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from implicata.base.errors import InputError
from implicata.base.files import replacing
from implicata.schema.editing.column_edits import edit_columns
from implicata.schema.editing.corrections import STORED, Correction, Corrections
from implicata.schema.exports.schema_file import load_schema
from implicata.schema.exports.sqlite import read_sqlite
from implicata.schema.incidents.assignment import ALONE
from implicata.text.corpus import Corpus
from implicata.text.ids import text_key

PINS_VERSION = 2
POSITION = re.compile(r"-\d+$")


def with_kept_pins(written: Corrections, file: str) -> Corrections:
    """Each row as an earlier run completed it."""
    path = Path(f"{file}.pins")
    kept: dict[tuple[str, ...], list[dict[str, Any]]] = defaultdict(list)
    if not written or not path.is_file():
        return written
    try:
        content = json.loads(path.read_bytes())
        if content["format_version"] > PINS_VERSION:
            raise InputError(f"{path} is of a later release: upgrade implicata")
        for before, after in content["rows"]:
            lacking = [""] * (len(before) == len(STORED) - 1)  # version 1 has no wordings
            kept[(*before, *lacking)].append(dict(zip(STORED, map(str, after + lacking), strict=True)))
    except (OSError, ValueError, KeyError, TypeError) as error:
        if isinstance(error, InputError):
            raise
        raise InputError(f"{path} is damaged: delete it, and check where the corrections land") from error
    rows = [replace(row, **same.pop(0)) if (same := kept[tuple(row.stored)]) else row for row in written]
    # A row whose value was mended is still about the same column.
    mended = {(before[1], before[2]): after[0]["pins"] for before, after in kept.items() if after}
    return tuple(
        replace(row, pins=row.pins or mended.get((row.incident_id, row.attribute), "")) for row in rows
    )


def keep_pins(written: Corrections, completed: Corrections, file: str) -> str:
    """Write FILE.pins. Gives what to tell the user if that cannot be done."""
    path = Path(f"{file}.pins")
    rows = [(before.stored, after.stored) for before, after in zip(written, completed, strict=True)]
    if not file or not (path.exists() or any(before != after for before, after in rows)):
        return ""
    content = json.dumps({"format_version": PINS_VERSION, "rows": rows}).encode()
    try:
        if not path.exists() or path.read_bytes() != content:
            with replacing(path) as draft:
                draft.write_bytes(content)
    except OSError as error:
        return (
            f"Cannot write {path} ({error.strerror}), which ties the corrections to their columns: "
            "from now on give the records.xlsx of this run as the corrections."
        )
    return ""


def cited_ids(edit: Correction) -> dict[str, str]:
    """The ids of reports and incidents in a correction, by field."""
    fields = ["incident_id", "doc_id", *(["value"] if edit.subject == "incident" else [])]
    return {name: getattr(edit, name) for name in fields}


class EarlierRun:
    """The table that the user last saw: a records.sqlite, and the schema.json beside it. `file` may be ""."""

    def __init__(self, file: str, corpus: Corpus) -> None:
        self._file, self._corpus = file, corpus

    @cached_property
    def _reports(self) -> pd.DataFrame:
        """Its reports, or none if it was about another corpus."""
        if not self._file:
            return pd.DataFrame(columns=["doc_id", "incident_id", "grouped_by", "text"])
        reports = read_sqlite(self._file, ["reports"])["reports"]
        before, now = (set(table["text"].tolist()) for table in (reports, self._corpus.documents))
        return reports if 2 * len(before & now) >= min(len(before), len(now)) else reports[:0]

    @property
    def learned_from(self) -> np.ndarray:
        """A hash of each of the reports that it learned from, or would have without a saved schema."""
        table = read_sqlite(self._file, ["learned_from"]).get("learned_from") if self._file else None
        return np.array([] if table is None else table["key"], np.int64).view(np.uint64)

    @property
    def columns(self) -> list[str]:
        if not len(self._reports):
            return []
        return read_sqlite(self._file, ["attributes"])["attributes"]["attribute"].tolist()

    @cached_property
    def _texts(self) -> dict[str, str]:
        return dict(self._corpus.documents[["doc_id", "text"]].to_numpy().tolist())

    @cached_property
    def _by_position(self) -> dict[str, str]:
        """The id from its content of each row that was known by its position."""
        found, texts = dict(self._corpus.ids.positions), self._texts
        for name, text in self._reports[["doc_id", "text"]].to_numpy().tolist() if found else ():
            if POSITION.search(name) and name not in texts and texts.get(found.get(name, "")) != text:
                found[name] = POSITION.sub(f"-{text_key(text)}", name)
        return {position: doc_id for position, doc_id in found.items() if position not in texts}

    def lasting_id(self, name: str) -> str:
        stem = name.partition(ALONE)[0]
        return self._by_position.get(stem, stem) + name.removeprefix(stem)

    @property
    def namesakes(self) -> set[str]:
        """The reports that its incidents were named after."""
        similar = self._reports.loc[self._reports["grouped_by"] == "similarity", "incident_id"]
        return {self.lasting_id(name) for name in similar.unique()}

    def recalled(
        self, written: Corrections, kept: Corrections, *, own_names: set[str], own_ids: set[str]
    ) -> Corrections:
        """Complete the rows that no run has completed yet. The user's own names and ids stay as they are."""
        rows = kept
        if any(row.columns and not (row.pins or row.reason) for row in kept) and len(self._reports):
            rows = self._as_seen(kept, own_names)
        if not self._corpus.ids.positions:
            return rows
        pairs = (
            zip(cited_ids(a).values(), cited_ids(b).values(), strict=True)
            for a, b in zip(written, kept, strict=True)
        )
        known = {name: lasting for pair in pairs for name, lasting in pair if name and name != lasting}
        moved = any(self.lasting_id(name) != lasting for name, lasting in known.items())
        return tuple(self._lasting(row, known, own_ids, moved=moved) for row in rows)

    def _lasting(
        self, row: Correction, known: dict[str, str], own_ids: set[str], *, moved: bool
    ) -> Correction:
        """The row with ids from content for positions, unless something shows that the rows have moved."""
        cited = {field: name for field, name in cited_ids(row).items() if name not in own_ids}
        ids: dict[str, Any] = {
            field: known.get(name) or self.lasting_id(name) for field, name in cited.items()
        }
        if any(name not in known and ids[field] != name for field, name in cited.items()):
            if row.witness:
                text = self._texts.get(self._corpus.ids.find(self.lasting_id(row.witness[0])), "")
                moved = "".join(row.witness[1].split()) not in "".join(text.split())
            if moved:
                return row.refused(
                    "it cites a row by its position, and the rows have moved; give the old run's "
                    "records.sqlite with -p previous, or the id that incidents.csv has now"
                )
        return replace(row, **ids)

    def _as_seen(self, corrections: Corrections, own_names: set[str]) -> Corrections:
        schema = load_schema(Path(self._file).with_name("schema.json"))
        cells = read_sqlite(self._file, ["cells"])["cells"]
        best = cells[cells["rank"] == 1].set_index(["incident_id", "attribute"])["value"].to_dict()
        # The rows that are pinned were there before the others, wherever they stand.
        order = sorted(range(len(corrections)), key=lambda at: not corrections[at].pins)
        seen = edit_columns(
            schema, tuple(corrections[at] for at in order), cells=cells, reports=self._reports
        )
        found = dict(zip(order, seen.corrections, strict=True))
        rows, touched = [], set()
        renamed = {row.new_name for row in corrections if row.pins}
        for at, row in enumerate(corrections):
            cell, there = (row.incident_id, row.attribute), found[at]
            if row.action == "confirm" and not row.value and there.pins and cell not in touched:
                row = replace(row, value=best.get(cell, ""))
            touched.add(cell)
            is_fixed = not own_names.difference(renamed).isdisjoint(row.columns)
            rows.append(row if row.pins or is_fixed else replace(row, pins=there.pins))
        return tuple(rows)
