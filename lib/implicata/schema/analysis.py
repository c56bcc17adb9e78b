"""The stages of the schema job, in order: incidents, values, contexts, sampling, schema, cells."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Self

import pandas as pd

from implicata.base.cache import cached
from implicata.base.errors import InputError
from implicata.base.pretrained import located
from implicata.base.stages import settled, stage
from implicata.base.words import counted
from implicata.schema import scoring
from implicata.schema.asking.examples import example_type, reviews_in
from implicata.schema.asking.questions import Asker, read_questions, with_asked
from implicata.schema.asking.spans import Spans
from implicata.schema.asking.teaching import Taught, teach
from implicata.schema.attributes import Attribute, Schema
from implicata.schema.contexts.extended import path_contexts
from implicata.schema.contexts.phrases import phrase_contexts
from implicata.schema.editing.cell_edits import CorrectedCells, correct_cells
from implicata.schema.editing.column_edits import EditedColumns, edit_columns, starting_schema
from implicata.schema.editing.corrections import Corrections, outcome_lines, outcomes
from implicata.schema.editing.incident_edits import incidents_meant, regroup
from implicata.schema.editing.recall import EarlierRun, cited_ids, keep_pins, with_kept_pins
from implicata.schema.editing.workbook_edits import read_corrections
from implicata.schema.exports.database import Database, assemble, sentence_bounds
from implicata.schema.exports.schema_file import load_schema
from implicata.schema.exports.sqlite import read_sqlite
from implicata.schema.filling import cells as filling
from implicata.schema.filling import votes
from implicata.schema.filling.together import stated_together
from implicata.schema.incidents.assignment import group_reports, with_kept_names
from implicata.schema.model import clustering, models
from implicata.schema.model.learning import learn_schema
from implicata.schema.model.sampler import Chain, Observations, run_chain
from implicata.schema.parameters import SchemaParameters
from implicata.schema.values.mentions import find_mentions
from implicata.schema.values.pairing import pair_values
from implicata.schema.values.people import learn_person_nouns
from implicata.schema.values.syntax import Syntax
from implicata.text.analysis import TextAnalysis
from implicata.text.gold import read_gold

PAPER_ATTRIBUTES = 30


class SchemaAnalysis(TextAnalysis[SchemaParameters]):
    """Reports in, a database out. Each stage is computed when it is first asked for."""

    job = "schema"
    parameter_class = SchemaParameters
    sample = "aircrashes"
    imperatives = False

    def continued(self, folder: Path) -> Self:
        if not self.parameters.previous:
            with suppress(InputError):  # results that are gone or damaged must not stop them being made again
                read_sqlite(folder / "records.sqlite", ["attributes"])
                load_schema(folder / "schema.json")
                return self.replace(previous=folder / "records.sqlite")
        return self

    @stage
    def _written(self) -> Corrections:
        return read_corrections(self.parameters.corrections)

    @settled
    def _kept(self) -> tuple[str, Corrections]:
        """The corrections file, and its rows as earlier runs have pinned them."""
        file = self.parameters.corrections
        return file, with_kept_pins(self._written, file)

    @stage
    def _questions(self) -> tuple[Attribute, ...]:
        return read_questions(self.parameters.columns) if self.parameters.columns else ()

    @stage
    def _earlier(self) -> EarlierRun:
        return EarlierRun(self.parameters.previous, self.corpus)

    @property
    def cites_positions(self) -> bool:
        """Whether the corrections are in format 1, which cites a row without an id by its position."""
        cited = {name for row in self._written for name in cited_ids(row).values()}
        return not cited.isdisjoint(self.corpus.ids.positions)

    @property
    def uncorrected(self) -> "SchemaAnalysis":
        """The analysis that the columns are learned from: corrections never change what is learned."""
        if self.cites_positions:  # they were made on the columns that the rows give in the file's order
            return self.replace(source=self.corpus.by_position(), corrections="", previous="")
        return self.replace(corrections="") if self.parameters.corrections else self

    @stage
    def found_incidents(self) -> pd.DataFrame:
        """The incidents before any correction."""
        given = self.parameters
        return group_reports(
            self.documents, self.tokens, self.mentions, method=given.grouping, pattern=given.incident_pattern
        )

    @stage
    def _regrouped(self) -> tuple[pd.DataFrame, Corrections]:
        found, earlier, ids = self.found_incidents, self._earlier, self.corpus.ids
        if (found["grouped_by"] == "similarity").any():
            namesakes = earlier.namesakes
            if not namesakes and self.cites_positions:
                namesakes = set(map(earlier.lasting_id, self.uncorrected.found_incidents["incident_id"]))
            found = with_kept_names(found, namesakes, ids)
        # These names are fixed by a file, whatever they meant in the last run.
        fixed = (*self._questions, *(self.saved_schema.attributes if self.saved_schema else ()))
        own_names, own_ids = {attribute.name for attribute in fixed}, set(found["incident_id"])
        rows = earlier.recalled(self._written, self._kept[1], own_names=own_names, own_ids=own_ids)
        return regroup(found, self.tokens, rows, ids)

    @settled
    def incidents(self) -> pd.DataFrame:
        """One row a report: its incident, and its `story`, which copies of one text share."""
        return self._regrouped[0]

    @stage
    def syntax(self) -> Syntax:
        """The tokens, with the nouns for people that the corpus or a saved schema gives."""
        syntax, saved = Syntax(self.tokens), self.saved_schema
        return syntax.with_person_nouns(saved.person_nouns if saved else learn_person_nouns(syntax))

    @stage
    def mentions(self) -> pd.DataFrame:
        """Every number, date, code and name, typed and normalised."""
        return find_mentions(self.documents, self.syntax, date_column=self.parameters.date_column)

    @stage
    def values(self) -> pd.DataFrame:
        """The mentions, paired with their incident. Those of one value share a `value_id`."""
        return pair_values(self.mentions, self.incidents)

    @stage
    def phrase_contexts(self) -> pd.DataFrame:
        """The paper's contexts: the phrase around each value."""
        return phrase_contexts(self.syntax, self.mentions)

    @stage
    def path_contexts(self) -> pd.DataFrame:
        """Dependency paths from each value up to its verb, and the labels beside it."""
        return path_contexts(self.syntax, self.values)

    @stage
    def tsg_contexts(self) -> pd.DataFrame:
        """The elementary trees around each value, from a grammar induced on the corpus."""
        from implicata.schema.contexts.grammar import grammar_contexts  # imports Numba

        if self.saved_schema:
            return self._known_contexts
        tokens, mentions = self.tokens, self.mentions
        return cached("grammar", [tokens, mentions], lambda: grammar_contexts(tokens, mentions))

    @stage
    def _known_contexts(self) -> pd.DataFrame:
        from implicata.schema.contexts.grammar import known_contexts

        attributes = (self.unedited_schema.before or self.unedited_schema).attributes
        return known_contexts(self.tokens, self.mentions, (c for each in attributes for c in each.contexts))

    @property
    def context_kind(self) -> str:
        given = self.parameters
        if saved := self.saved_schema:
            return saved.contexts
        if given.contexts != "auto":
            return given.contexts
        return "phrase" if given.model == "paper" else "path"

    @property
    def contexts(self) -> pd.DataFrame:
        """The contexts in use: one row for each context of each mention."""
        table: pd.DataFrame = getattr(self, f"{self.context_kind}_contexts")
        return table

    @stage
    def sightings(self) -> pd.DataFrame:
        """The contexts, each with the columns of its mention."""
        return models.sightings(self.values, self.contexts)

    @stage
    def common_contexts(self) -> pd.DataFrame:
        """The contexts that are seen often enough to be sampled."""
        given = self.parameters
        return models.common_contexts(self.sightings, model=given.model, min_incidents=given.min_incidents)

    @stage
    def observations(self) -> Observations:
        """The counts that the sampler sees."""
        observed = (
            models.paper_observations if self.parameters.model == "paper" else models.extended_observations
        )
        return observed(self.sightings, self.common_contexts, gamma_v=self.parameters.gamma_v)

    @stage
    def chains(self) -> list[Chain]:
        """Independent runs of the Gibbs sampler."""
        given = self.parameters
        run = partial(
            run_chain,
            self.observations,
            attributes=given.attributes or (PAPER_ATTRIBUTES if given.model == "paper" else 0),
            gamma_a=given.gamma_a,
            sweeps=given.sweeps,
            burn_in=given.burn_in,
            thin=given.thin,
        )
        return self.pool.map(run, [(given.seed, chain) for chain in range(given.chains)], label="Sampling")

    @stage
    def trace(self) -> pd.DataFrame:
        """One row for each sweep of each chain."""
        return clustering.trace_table(self.chains, burn_in=self.parameters.burn_in)

    @stage
    def agreement(self) -> pd.DataFrame:
        """How far each pair of chains agrees on the clusters."""
        return clustering.agreement_table(self.chains)

    @stage
    def ballots(self) -> dict[str, votes.Ballot]:
        return votes.ballots(self.sightings)

    @stage
    def _learned(self) -> tuple[Schema, pd.DataFrame]:
        given, table = self.parameters, clustering.cluster_table(self.common_contexts, self.chains)
        most = min(given.max_columns, given.attributes or given.max_columns)
        return learn_schema(
            table, self.ballots, self.syntax, model=given.model, contexts=self.context_kind, max_columns=most
        )

    @property
    def clusters(self) -> pd.DataFrame:
        """The paper's Table 2: each sampled context with its attribute, or "noise"."""
        return self._learned[1]

    @property
    def learned_schema(self) -> Schema:
        return self._learned[0]

    @stage
    def saved_schema(self) -> Schema | None:
        """The schema that the parameter `schema` names, which takes the place of sampling."""
        return load_schema(self.parameters.schema) if self.parameters.schema else None

    @settled
    def unedited_schema(self) -> Schema:
        """The attributes that the corrections start from."""
        asked, saved = self.asked, self.saved_schema
        found = starting_schema(saved, self._written) if saved else self.uncorrected.learned_schema
        return with_asked(found, asked)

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
    def _filling_ballots(self) -> dict[str, votes.Ballot]:
        # A grammar's contexts are looked up by their words, so that a saved schema fills the same cells.
        if self.context_kind == "tsg" and not self.saved_schema:
            return votes.ballots(models.sightings(self.values, self._known_contexts))
        return self.ballots

    @stage
    def _unedited(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        return filling.fill(self.unedited_schema, self._filling_ballots)

    @stage
    def _edited_columns(self) -> EditedColumns:
        schema, rows = self.unedited_schema, self._regrouped[1]
        new_type = partial(example_type, corrections=rows, values=self.values)
        return edit_columns(schema, rows, cells=self._unedited[1], reports=self._reports, new_type=new_type)

    @property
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
        return self._corrected[0].evidence

    @property
    def found_cells(self) -> pd.DataFrame:
        """The cells as the columns have learned to fill them, before the corrected ones are put in."""
        return self._corrected[0].cells

    @property
    def accuracy(self) -> pd.DataFrame:
        """For each column that has learned, how many reviewed cells it gets right without seeing them."""
        return self._corrected[0].accuracy

    @stage
    def _corrected(self) -> tuple[Taught, CorrectedCells, str]:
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
        return taught, corrected, keep_pins(self._written, corrected.corrections, self._kept[0])

    @property
    def cells(self) -> pd.DataFrame:
        """One row for each value of an incident and attribute; rank 1 is the best answer."""
        return self._corrected[1].cells

    @property
    def corrections(self) -> Corrections:
        """The rows of the corrections file, pinned to their columns, each with what became of it."""
        return self._corrected[1].corrections

    @property
    def correction_outcomes(self) -> pd.DataFrame:
        """Each correction, whether it was applied, and where or why not."""
        return outcomes(self.corrections)

    @stage
    def records(self) -> pd.DataFrame:
        """The database: one row an incident, one column an attribute."""
        return filling.records(self.cells, self.schema, self.incidents)

    @stage
    def together(self) -> pd.DataFrame:
        """The child table of values that were stated together."""
        return stated_together(self._corrected[1].with_displaced, self.values, self.schema)

    @stage
    def attributes(self) -> pd.DataFrame:
        """One row a column of the database."""
        return filling.attribute_table(self.schema, self.cells, self.incidents)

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
            blanks=self._corrected[0].blanks,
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

    def summary(self) -> list[str]:
        found, names = self.measures(), [attribute.name for attribute in self.schema.attributes]
        sizes = (counted(found[f"{noun}s"], noun) for noun in ("report", "incident", "attribute", "cell"))
        nothing = "No columns were found: no way of stating a value recurs in several incidents."
        lines = ["{} on {}: {}, {} filled.".format(*sizes)]
        lines.append("First columns: " + ", ".join(names[:6]) if names else nothing)
        if "f1" in found:
            rates = "precision {precision:.2f}, recall {recall:.2f}, F1 {f1:.2f}".format(**found)
            lines.append(f"Against the gold records: {rates}.")
        made = [a.name for a in self.schema.attributes if a.is_users and not a.question]
        if made := [name for name in made if any(row.attribute_now == name for row in self.corrections)]:
            lines.append(f"Made from your examples: {', '.join(made)}.")
        if learning := self.accuracy.loc[self.accuracy["learns"].astype(bool), "attribute"].tolist():
            lines.append(f"Learned from the reviewed cells: {', '.join(learning)}.")
        if self.cites_positions:
            lines.append("The corrections cite rows by position. From now on use the ids in incidents.csv.")
        return lines + outcome_lines(self.corrections) + list(filter(None, [self._corrected[2]]))
