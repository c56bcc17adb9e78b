"""The last stages of the schema job, in order: questions, edits, filling, teaching, the database."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from typing import NamedTuple, Self

import pandas as pd

from implicata.base.cache import digest
from implicata.base.pretrained import located
from implicata.base.shares import joined
from implicata.base.stages import settled, stage
from implicata.base.words import counted
from implicata.schema import scoring
from implicata.schema.asking.examples import example_type, reviews_in
from implicata.schema.asking.questions import with_asked
from implicata.schema.asking.teaching import Taught
from implicata.schema.attributes import Attribute, Schema
from implicata.schema.editing.cell_edits import CorrectedCells
from implicata.schema.editing.column_edits import EditedColumns, edit_columns
from implicata.schema.editing.corrections import Corrections, outcome_lines, outcomes
from implicata.schema.editing.incident_edits import incidents_meant
from implicata.schema.editing.recall import keep_pins
from implicata.schema.excerpts import Excerpt
from implicata.schema.exports.database import Database, Part, assemble
from implicata.schema.exports.own_columns import with_own_columns
from implicata.schema.filled import Filler, Lessons
from implicata.schema.filling import cells as filling
from implicata.schema.parameters import MILLION
from implicata.schema.share_filling import ShareFilling
from implicata.text.gold import read_gold

BEST = ["incident_id", "attribute", "rank", "value", "confidence", "text"]


class _Corrected(NamedTuple):
    taught: Taught
    edited: CorrectedCells
    lessons: Lessons  # for the incidents that are not held
    warning: str  # if the pins cannot be kept


class SchemaAnalysis(Filler):
    """Reports in, a database out. Each stage is computed when it is first asked for.

    Questions and corrections are worked out on the incidents that are `held`: in a small corpus, all of them.
    """

    @settled
    def _cited(self) -> list[str]:
        return sorted({row.incident_now for row in self._regrouped[1] if row.subject == "cell"} - {""})

    @property
    def held(self) -> Self:
        """The analysis of the first incidents, and of those whose cells are corrected."""
        return self._reading(self._held) if self.is_large or self.added.any() else self

    @stage
    def _held(self) -> Excerpt:
        rows = self._first(self.parameters.held * MILLION) | self.incidents["incident_id"].isin(self._cited)
        known = {"incidents": self.incidents, "usage": self.learning.usage, "schema": self._found_schema}
        return self._excerpt(rows.to_numpy(), **known)

    @settled
    def unedited_schema(self) -> Schema:
        """The attributes that the corrections start from."""
        return with_asked(self._found_schema, self.asked).making_way()

    @stage
    def asked(self) -> tuple[Attribute, ...]:
        """The attributes that the parameter `columns` asks for."""
        return tuple(self.held.asker.typed(question) for question in self._questions)

    @stage
    def _unedited(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        return self.held._fill(self.unedited_schema)

    @stage
    def _edited_columns(self) -> EditedColumns:
        schema, rows, held = self.unedited_schema, self._regrouped[1], self.held
        new_type = partial(example_type, corrections=rows, values=held.values)
        return edit_columns(
            schema,
            rows,
            cells=self._unedited[1],
            reports=held.reports,
            new_type=new_type,
            fill=self._cells_of,
        )

    def _cells_of(self, attributes: tuple[Attribute, ...]) -> pd.DataFrame:
        """The cells that attributes outside the table would have."""
        if all(attribute in self.unedited_schema.runners_up for attribute in attributes):
            return self._runners_up_cells
        return self.held._fill(Schema(attributes))[1]

    @stage
    def _runners_up_cells(self) -> pd.DataFrame:
        return self.held._fill(Schema(self.unedited_schema.runners_up))[1]

    @settled
    def schema(self) -> Schema:
        """The attributes that the database is filled from: learned or saved, and then edited."""
        return self._edited_columns.schema

    @stage
    def _filled(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        return self._unedited if self.schema == self.unedited_schema else self.held._fill(self.schema)

    @stage
    def _corrected(self) -> _Corrected:
        rows, schema = self._edited_columns.corrections, self.schema
        # A `confirm` without a value means what the earlier runs' rows taught, and then is an example itself.
        seen = tuple(row for row, kept in zip(rows, self._kept[1], strict=True) if kept.pins)
        examples, reviews = seen if any(r.action == "confirm" and not r.value for r in rows) else rows, None
        while reviews != (reviews := reviews_in(examples, schema) if self.parameters.teach else {}):
            taught, edited = self.held._teach(schema, self._filled, Lessons(rows, reviews))
            pairs = zip(rows, edited.corrections, strict=True)
            rows = examples = tuple(replace(row, value=done.value) for row, done in pairs)
        learners = taught.accuracy.loc[taught.accuracy["learns"].astype(bool), "attribute"].tolist()
        is_taught = learners or any(attribute.is_users for attribute in schema.attributes)
        lessons = Lessons(rows, reviews, learners) if is_taught else Lessons()
        return _Corrected(
            taught, edited, lessons, keep_pins(self._written, edited.corrections, self._kept[0])
        )

    @property
    def found_cells(self) -> pd.DataFrame:
        """The held cells as the columns have learned to fill them, before the corrected ones are put in."""
        return self._corrected.taught.cells

    @property
    def accuracy(self) -> pd.DataFrame:
        """For each column that has learned, how many reviewed cells it gets right without seeing them."""
        return self._corrected.taught.accuracy

    @property
    def corrections(self) -> Corrections:
        """The rows of the corrections file, pinned to their columns, each with what became of it."""
        return self._corrected.edited.corrections

    @property
    def correction_outcomes(self) -> pd.DataFrame:
        """Each correction, whether it was applied, and where or why not."""
        return outcomes(self.corrections)

    @stage
    def _parts(self) -> Iterable[Part]:
        """The cells of all incidents with their evidence. Those of a large corpus wait on the disk."""
        own = self.held._part(self.schema, self._corrected.taught, self._corrected.edited)
        if self.held is self and self._is_small:
            return [Part(*joined([own]))]
        incidents, held = self.incidents["incident_id"], set(self.held.incidents["incident_id"])
        lessons, usage = self._corrected.lessons, self.learning.usage
        known = {"incidents": self.incidents, "usage": usage, "schema": self.schema, "is_share": True}
        reports = pd.DataFrame({"key": self.corpus.keys, "day": self.input_dates.published})
        job = ShareFilling(
            sizes=self._sizes.groupby(incidents).sum().to_dict(),
            contents=pd.util.hash_pandas_object(reports, index=False).groupby(incidents).sum().to_dict(),
            key=digest(usage.key, self._reader, self.schema, self.models()),
            excerpt=lambda names: self._excerpt(incidents.isin(names).to_numpy(), **known),
            parameters=self._parser | {"answer_model": self.parameters.answer_model},
            lessons=lessons,
            cited=self._cited,
        )
        return job.parts(own, held, self.pool, asks=bool(self.models()))

    @stage
    def best_cells(self) -> pd.DataFrame:
        """The best value of each cell, without its evidence."""
        return pd.concat(
            [part.cells.loc[part.cells["rank"] == 1, BEST] for part in self._parts], ignore_index=True
        )

    @property
    def cells(self) -> pd.DataFrame:
        """One row for each value of an incident and attribute; rank 1 is the best answer."""
        return self._corrected.edited.cells if self.held is self else self.database.cells

    @property
    def evidence(self) -> pd.DataFrame:
        """Every mention behind every cell."""
        return self._corrected.taught.evidence if self.held is self else self.database.evidence

    @property
    def together(self) -> pd.DataFrame:
        """The child table of values that were stated together."""
        return self.database.together

    @stage
    def records(self) -> pd.DataFrame:
        """The database: one row an incident, one column an attribute, and then the input's own columns."""
        found = filling.records(self.best_cells, self.schema, self.incidents)
        return with_own_columns(found, self.corpus.given, self.incidents, self.schema)

    @stage
    def attributes(self) -> pd.DataFrame:
        """One row a column of the database."""
        return filling.attribute_table(self.schema, self.best_cells, self.incidents)

    @stage
    def runners_up(self) -> pd.DataFrame:
        """The same for each column that was learned but is not shown, as the held incidents would fill it."""
        others = self.schema.runners_up
        return filling.attribute_table(Schema(others), self._cells_of(others), self.held.incidents)

    @stage
    def database(self) -> Database:
        """The tables of the output files, in which every value has its sentence and its source."""
        return assemble(
            self.documents,
            schema=self.schema,
            attributes=self.attributes,
            reports=self.reports,
            records=self.records,
            parts=self._parts,
            pins=self._edited_columns.pins,
            learned_from=self._marks[~self.added],
        )

    @stage
    def gold(self) -> pd.DataFrame | None:
        if (gold := read_gold(self.corpus, "records")) is None:
            return None
        found = incidents_meant(gold["incident_id"].unique(), self.incidents, self.corpus.ids)
        return gold.assign(incident_id=gold["incident_id"].replace(found))

    @stage
    def scores(self) -> pd.DataFrame | None:
        """One row a gold column, if there are gold records."""
        if (gold := self.gold) is None:
            return None
        # Incidents that were grouped in another way have other ids, and that is no score of zero.
        comparable = gold["incident_id"].isin(self.incidents["incident_id"]).any()
        return scoring.score_records(self.best_cells, gold if comparable else gold[:0])

    def models(self) -> dict[str, str]:
        name = self.parameters.answer_model
        return {name: located(name)[1]} if any(each.question for each in self.schema.attributes) else {}

    def measures(self) -> dict[str, float]:
        counts: dict[str, float] = {
            "reports": len(self.documents),
            "incidents": len(self.records),
            "attributes": len(self.schema.attributes),
            "cells": len(self.best_cells),
        }
        if self.corrections:
            counts["corrections_not_applied"] = sum(bool(row.reason) for row in self.corrections)
        return counts if self.scores is None or self.scores.empty else counts | scoring.overall(self.scores)

    def cautions(self) -> list[str]:
        is_helped = self.gold is not None and any(not row.reason for row in self.corrections)
        return ["The scores include your corrections."] * is_helped

    def summary(self) -> list[str]:
        found, names = self.measures(), [attribute.name for attribute in self.schema.attributes]
        sizes = (counted(found[f"{noun}s"], noun) for noun in ("report", "incident", "attribute", "cell"))
        nothing = "No columns were found: no way of stating a value recurs in several incidents."
        lines = ["{} on {}: {}, {} filled.".format(*sizes)]
        lines.append("First columns: " + ", ".join(names[:6]) if names else nothing)
        if self.is_large and not self.saved_schema:
            sample = counted(len(self.learning.documents), "report")
            lines.append(f"The columns were learned from a sample of {sample}.")
        if self.added.any() and not self.saved_schema:
            lines.append(
                f"The columns were learned without the {counted(self.added.sum(), 'added report')}; "
                "-p keep_columns false learns from all."
            )
        edited = {name for row in self.corrections if row.subject != "cell" for name in row.columns}
        if gone := [name for name in self._earlier.columns if name not in {*names, *edited}]:
            lines.append(f"Columns of the last run that this one lacks: {', '.join(gone)}.")
        if "f1" in found:
            rates = "precision {precision:.2f}, recall {recall:.2f}, F1 {f1:.2f}".format(**found)
            lines += [f"Against the gold records: {rates}.", *self.cautions()]
        made = [a.name for a in self.schema.attributes if a.is_users and not a.question]
        if made := [name for name in made if any(row.attribute_now == name for row in self.corrections)]:
            lines.append(f"Made from your examples: {', '.join(made)}.")
        if learning := self.accuracy.loc[self.accuracy["learns"].astype(bool), "attribute"].tolist():
            lines.append(f"Learned from the reviewed cells: {', '.join(learning)}.")
        if self.cites_positions:
            lines.append("The corrections cite rows by position. From now on use the ids in incidents.csv.")
        return lines + outcome_lines(self.corrections) + list(filter(None, [self._corrected.warning]))
