"""The last stages of the schema job, in order: questions, edits, filling, teaching, the database."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

import pandas as pd

from implicata.base.pretrained import located
from implicata.base.stages import settled, stage
from implicata.base.words import counted
from implicata.schema import scoring
from implicata.schema.asking.examples import example_type, reviews_in
from implicata.schema.asking.questions import Asker, with_asked
from implicata.schema.asking.spans import Spans
from implicata.schema.asking.teaching import Taught, teach
from implicata.schema.attributes import Attribute, Schema
from implicata.schema.discovery import Discovery
from implicata.schema.editing.cell_edits import CorrectedCells, correct_cells
from implicata.schema.editing.column_edits import EditedColumns, edit_columns
from implicata.schema.editing.corrections import Corrections, outcome_lines, outcomes
from implicata.schema.editing.incident_edits import incidents_meant
from implicata.schema.editing.recall import keep_pins
from implicata.schema.exports.database import Database, assemble, sentence_bounds
from implicata.schema.exports.own_columns import with_own_columns
from implicata.schema.filling import cells as filling
from implicata.schema.filling import votes
from implicata.schema.filling.together import stated_together
from implicata.schema.model import models
from implicata.text.gold import read_gold


class _Corrected(NamedTuple):
    taught: Taught
    edited: CorrectedCells
    warning: str  # if the pins cannot be kept


class SchemaAnalysis(Discovery):
    """Reports in, a database out. Each stage is computed when it is first asked for."""

    @settled
    def unedited_schema(self) -> Schema:
        """The attributes that the corrections start from."""
        return with_asked(self._found_schema, self.asked).making_way()

    @stage
    def asker(self) -> Asker:
        """Gives the options of each column that is asked for or taught."""
        spans = Spans(self.documents, self.syntax, self.values, self.incidents)
        return Asker(spans, self.documents, self.parameters.answer_model)

    @stage
    def asked(self) -> tuple[Attribute, ...]:
        """The attributes that the parameter `columns` asks for."""
        return tuple(self.asker.typed(question) for question in self._questions)

    @stage
    def filling_sightings(self) -> pd.DataFrame:
        """A grammar's contexts are looked up by their words, so that a saved schema fills the same cells."""
        if self.context_kind == "tsg" and not self.saved_schema:
            return models.sightings(self.values, self._known_contexts)
        return self.sightings

    @stage
    def _filling_ballots(self) -> dict[str, votes.Ballot]:
        return votes.ballots(self.filling_sightings) if self.context_kind == "tsg" else self.ballots

    @stage
    def _unedited(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        return filling.fill(self.unedited_schema, self._filling_ballots)

    @stage
    def _edited_columns(self) -> EditedColumns:
        schema, rows = self.unedited_schema, self._regrouped[1]
        new_type = partial(example_type, corrections=rows, values=self.values)
        cells, reports = self._unedited[1], self._reports
        return edit_columns(
            schema, rows, cells=cells, reports=reports, new_type=new_type, fill=self._cells_of
        )

    def _cells_of(self, attributes: tuple[Attribute, ...]) -> pd.DataFrame:
        """The cells that attributes outside the table would have."""
        if all(attribute in self.unedited_schema.runners_up for attribute in attributes):
            return self._runners_up_cells
        return filling.fill(Schema(attributes), self._filling_ballots)[1]

    @stage
    def _runners_up_cells(self) -> pd.DataFrame:
        return filling.fill(Schema(self.unedited_schema.runners_up), self._filling_ballots)[1]

    @stage
    def _reports(self) -> pd.DataFrame:
        return self.incidents.merge(self.documents[["doc_id", "text"]])

    @settled
    def schema(self) -> Schema:
        """The attributes that the database is filled from: learned or saved, and then edited."""
        return self._edited_columns.schema

    @stage
    def _filled(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        unchanged = self.schema == self.unedited_schema
        return self._unedited if unchanged else filling.fill(self.schema, self._filling_ballots)

    @property
    def evidence(self) -> pd.DataFrame:
        """Every mention behind every cell."""
        return self._corrected.taught.evidence

    @property
    def found_cells(self) -> pd.DataFrame:
        """The cells as the columns have learned to fill them, before the corrected ones are put in."""
        return self._corrected.taught.cells

    @property
    def accuracy(self) -> pd.DataFrame:
        """For each column that has learned, how many reviewed cells it gets right without seeing them."""
        return self._corrected.taught.accuracy

    @stage
    def _corrected(self) -> _Corrected:
        rows, schema = self._edited_columns.corrections, self.schema
        # A `confirm` without a value means what the earlier runs' rows taught, and then is an example itself.
        seen = tuple(row for row, kept in zip(rows, self._kept[1], strict=True) if kept.pins)
        examples, reviews = seen if any(r.action == "confirm" and not r.value for r in rows) else rows, None
        while reviews != (reviews := reviews_in(examples, schema) if self.parameters.teach else {}):
            taught = teach(schema, *self._filled, self.asker, reviews)
            corrected = correct_cells(
                taught.cells,
                rows,
                schema=schema,
                values=self.values,
                reports=self._reports,
                learned=taught.moved,
            )
            pairs = zip(rows, corrected.corrections, strict=True)
            rows = examples = tuple(replace(row, value=done.value) for row, done in pairs)
        return _Corrected(taught, corrected, keep_pins(self._written, corrected.corrections, self._kept[0]))

    @property
    def cells(self) -> pd.DataFrame:
        """One row for each value of an incident and attribute; rank 1 is the best answer."""
        return self._corrected.edited.cells

    @property
    def corrections(self) -> Corrections:
        """The rows of the corrections file, pinned to their columns, each with what became of it."""
        return self._corrected.edited.corrections

    @property
    def correction_outcomes(self) -> pd.DataFrame:
        """Each correction, whether it was applied, and where or why not."""
        return outcomes(self.corrections)

    @stage
    def records(self) -> pd.DataFrame:
        """The database: one row an incident, one column an attribute, and then the input's own columns."""
        found = filling.records(self.cells, self.schema, self.incidents)
        return with_own_columns(found, self.corpus.given, self.incidents, self.schema)

    @stage
    def together(self) -> pd.DataFrame:
        """The child table of values that were stated together."""
        return stated_together(self._corrected.edited.with_displaced, self.values, self.schema)

    @stage
    def attributes(self) -> pd.DataFrame:
        """One row a column of the database."""
        return filling.attribute_table(self.schema, self.cells, self.incidents)

    @stage
    def runners_up(self) -> pd.DataFrame:
        """The same for each column that was learned but is not shown, as it would be if it were added."""
        others = self.schema.runners_up
        return filling.attribute_table(Schema(others), self._cells_of(others), self.incidents)

    @stage
    def _sentences(self) -> pd.DataFrame:
        return sentence_bounds(self.tokens)

    @stage
    def database(self) -> Database:
        """The tables of the output files, in which every value has its sentence and its source."""
        return assemble(
            self.corpus,
            schema=self.schema,
            attributes=self.attributes,
            incidents=self.incidents,
            sentences=self._sentences,
            blanks=self._corrected.taught.blanks,
            records=self.records,
            cells=self.cells,
            evidence=self.evidence,
            together=self.together,
            pins=self._edited_columns.pins,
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
        return scoring.score_records(self.cells, gold if comparable else gold[:0])

    def models(self) -> dict[str, str]:
        name = self.parameters.answer_model
        return {name: located(name)[1]} if any(each.question for each in self.schema.attributes) else {}

    def measures(self) -> dict[str, float]:
        counts: dict[str, float] = {
            "reports": len(self.documents),
            "incidents": len(self.records),
            "attributes": len(self.schema.attributes),
            "cells": int((self.cells["rank"] == 1).sum()),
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
