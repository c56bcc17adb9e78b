"""The stages of the schema job, in order: incidents, values, contexts, sampling, schema, cells."""

from collections.abc import Hashable
from functools import cached_property, partial

import pandas as pd

from implicata.base.cache import cached
from implicata.base.stages import stage
from implicata.base.words import counted
from implicata.schema import scoring
from implicata.schema.attributes import Schema
from implicata.schema.contexts.extended import path_contexts
from implicata.schema.contexts.phrases import phrase_contexts
from implicata.schema.editing.cell_edits import CorrectedCells, correct_cells
from implicata.schema.editing.corrections import (
    Correction,
    Faults,
    about,
    outcome_lines,
    outcomes,
    read_corrections,
)
from implicata.schema.editing.edits import edit_schema, regroup
from implicata.schema.exports.database import Database, assemble
from implicata.schema.exports.schema_file import load_schema
from implicata.schema.filling import cells as filling
from implicata.schema.filling import votes
from implicata.schema.filling.together import stated_together
from implicata.schema.incidents.assignment import group_reports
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
CORRECTIONS_TO = "corrections to "


class SchemaAnalysis(TextAnalysis[SchemaParameters]):
    """Reports in, a database out. Each stage is computed when it is first asked for."""

    job = "schema"
    parameter_class = SchemaParameters
    sample = "aircrashes"
    imperatives = False

    @cached_property
    def corrections(self) -> tuple[Correction, ...]:
        """The rows of the corrections file. Stages read them through `_corrections_to`."""
        return read_corrections(self._parameters.corrections)

    def _corrections_to(self, *subjects: str) -> tuple[Correction, ...]:
        # A stage depends on these rows alone, so correcting a cell does not group or sample again.
        self._memory.note(*(CORRECTIONS_TO + subject for subject in subjects))
        return tuple(correction for correction in self.corrections if correction.subject in subjects)

    def _fingerprint(self, name: str) -> Hashable:
        if name.startswith(CORRECTIONS_TO):
            return about(name.removeprefix(CORRECTIONS_TO), self.corrections)
        return super()._fingerprint(name)

    @stage
    def found_incidents(self) -> pd.DataFrame:
        """The incidents before any correction."""
        given = self.parameters
        return group_reports(
            self.documents, self.tokens, self.mentions, method=given.grouping, pattern=given.incident_pattern
        )

    @stage
    def _regrouped(self) -> tuple[pd.DataFrame, Faults]:
        edits = self._corrections_to("incident")
        return regroup(self.found_incidents, self.tokens, edits)

    @property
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
        from implicata.schema.contexts.grammar import grammar_contexts, known_contexts  # these import Numba

        if saved := self.saved_schema:
            known = (context for attribute in saved.attributes for context in attribute.contexts)
            return known_contexts(self.tokens, self.mentions, known)
        tokens, mentions = self.tokens, self.mentions
        return cached("grammar", [tokens, mentions], lambda: grammar_contexts(tokens, mentions))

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

    @stage
    def _edited_schema(self) -> tuple[Schema, Faults]:
        # Learned without the corrections, or merging two incidents could rename the columns that they cite.
        unedited = self.saved_schema or self.replace(corrections="").learned_schema
        return edit_schema(unedited, self._corrections_to("attribute"))

    @property
    def schema(self) -> Schema:
        """The attributes that the database is filled from: learned or saved, and then edited."""
        return self._edited_schema[0]

    @stage
    def evidence(self) -> pd.DataFrame:
        """Every mention behind every cell."""
        return filling.weigh_evidence(self.schema, self.ballots)

    @stage
    def found_cells(self) -> pd.DataFrame:
        """The cells before any correction."""
        return filling.fill_cells(self.evidence, self.schema)

    @stage
    def _corrected_cells(self) -> CorrectedCells:
        edits = self._corrections_to("cell", "attribute", "incident")
        return correct_cells(
            self.found_cells, edits, schema=self.schema, incidents=self.incidents, values=self.values
        )

    @property
    def cells(self) -> pd.DataFrame:
        """One row for each value of an incident and attribute; rank 1 is the best answer."""
        return self._corrected_cells.cells

    @property
    def correction_outcomes(self) -> pd.DataFrame:
        """Each correction, whether it was applied, and if not why."""
        return outcomes(
            self.corrections, self._regrouped[1] | self._edited_schema[1] | self._corrected_cells.faults
        )

    @stage
    def records(self) -> pd.DataFrame:
        """The database: one row an incident, one column an attribute."""
        return filling.records(self.cells, self.schema, self.incidents)

    @stage
    def together(self) -> pd.DataFrame:
        """The child table of values that were stated together."""
        return stated_together(self._corrected_cells.with_displaced, self.values, self.schema)

    @stage
    def attributes(self) -> pd.DataFrame:
        """One row a column of the database."""
        return filling.attribute_table(self.schema, self.cells, self.incidents)

    @stage
    def database(self) -> Database:
        """The tables of the output files, in which every value has its sentence and its source."""
        return assemble(
            self.corpus,
            schema=self.schema,
            attributes=self.attributes,
            incidents=self.incidents,
            values=self.values,
            records=self.records,
            cells=self.cells,
            evidence=self.evidence,
            together=self.together,
        )

    @stage
    def gold(self) -> pd.DataFrame | None:
        return read_gold(self.corpus, "records")

    @stage
    def scores(self) -> pd.DataFrame | None:
        """One row a gold column, if there are gold records."""
        if (gold := self.gold) is None:
            return None
        # Incidents that were grouped in another way have other ids, and that is no score of zero.
        comparable = gold["incident_id"].isin(self.incidents["incident_id"]).any()
        return scoring.score_records(self.cells, gold if comparable else gold[:0])

    def measures(self) -> dict[str, float]:
        counts: dict[str, float] = {
            "reports": len(self.documents),
            "incidents": len(self.records),
            "attributes": len(self.schema.attributes),
            "cells": int((self.cells["rank"] == 1).sum()),
        }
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
        return lines + outcome_lines(self.correction_outcomes)
