"""The middle stages of the schema job, in order: incidents, values, contexts, sampling, schema."""

import json
from functools import partial
from typing import Any, Self

import numpy as np
import pandas as pd

from implicata.base.cache import cached
from implicata.base.stages import settled, stage
from implicata.schema.asking.questions import read_questions
from implicata.schema.attributes import Attribute, Schema
from implicata.schema.contexts.extended import path_contexts
from implicata.schema.contexts.phrases import phrase_contexts
from implicata.schema.editing.column_edits import starting_schema
from implicata.schema.editing.corrections import Corrections
from implicata.schema.editing.incident_edits import regroup
from implicata.schema.editing.recall import cited_ids, with_kept_pins
from implicata.schema.editing.workbook_edits import read_corrections
from implicata.schema.excerpts import Excerpt, first_of
from implicata.schema.exports.schema_file import schema_from_text, schema_text
from implicata.schema.filling import votes
from implicata.schema.incidents.assignment import group_reports, with_kept_names
from implicata.schema.incidents.terms import read_traces
from implicata.schema.model import clustering, models
from implicata.schema.model.learning import learn_schema
from implicata.schema.model.sampler import Chain, Observations, run_chain
from implicata.schema.model.vocabulary import Vocabulary
from implicata.schema.parameters import MILLION
from implicata.schema.reports import FOR_USAGE, Reports
from implicata.schema.values.pairing import pair_values

PAPER_ATTRIBUTES = 30
SAMPLING = "model attributes gamma_a gamma_v min_incidents chains burn_in sweeps thin seed".split()


class Discovery(Reports):
    """Reports in, columns out. Each stage is computed when it is first asked for.

    The stages from `values` on hold their whole corpus, so a run on a large one asks `learning` for them.
    """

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

    @property
    def cites_positions(self) -> bool:
        """Whether the corrections are in format 1, which cites a row without an id by its position."""
        cited = {name for row in self._written for name in cited_ids(row).values()}
        return not cited.isdisjoint(self.corpus.ids.positions)

    @property
    def _uncorrected(self) -> Self:
        if self.cites_positions:  # they were made on the columns that the rows give in the file's order
            return self.replace(source=self.corpus.by_position(), corrections="", previous="")
        return self.replace(corrections="") if self.parameters.corrections else self

    @property
    def learning(self) -> Self:
        """The analysis that the columns are learned from: of a sample, and before any correction."""
        basis = self._uncorrected._basis
        return basis._reading(basis._sample) if basis.is_large else basis

    @stage
    def _sample(self) -> Excerpt:
        size = self.parameters.sample * MILLION
        # A saved schema leaves only the corpus's usage to be learned.
        return self._excerpt(
            self._first(min(size, FOR_USAGE) if self.saved_schema else size), incidents=self.incidents
        )

    def _first(self, size: float) -> np.ndarray:
        """Which reports belong to the first incidents, which have about this many characters."""
        return first_of(self.incidents["incident_id"], self._order, self._sizes, size)

    @stage
    def found_incidents(self) -> pd.DataFrame:
        """The incidents before any correction."""
        if self.excerpt and self.excerpt.incidents is not None:
            return self.excerpt.incidents
        documents, dates = self.documents, self.input_dates
        way: dict[str, Any] = {
            "method": self.parameters.grouping,
            "pattern": self.parameters.incident_pattern,
        }
        group = partial(group_reports, documents, lambda: read_traces(self._traces()), dates, **way)
        if self.added.any():
            group = partial(group, known=self._basis.found_incidents)
        basis = self.added if self.is_large else None
        return self.stored("incidents", group, documents.drop(columns="text"), dates.publication, way, basis)

    @stage
    def _regrouped(self) -> tuple[pd.DataFrame, Corrections]:
        found, earlier, ids = self.found_incidents, self._earlier, self.corpus.ids
        if (found["grouped_by"] == "similarity").any():
            namesakes = earlier.namesakes
            if not namesakes and self.cites_positions:
                namesakes = set(map(earlier.lasting_id, self._uncorrected.found_incidents["incident_id"]))
            found = with_kept_names(found, namesakes, ids)
        # These names are fixed by a file, whatever they meant in the last run.
        saved = self.saved_schema or Schema(())
        fixed = (*self._questions, *saved.attributes, *saved.runners_up)
        own_names, own_ids = {attribute.name for attribute in fixed}, set(found["incident_id"])
        rows = earlier.recalled(self._written, self._kept[1], own_names=own_names, own_ids=own_ids)
        return regroup(found, self.documents["text"], rows, ids)

    @settled
    def incidents(self) -> pd.DataFrame:
        """One row a report: its incident, and its `story`, which copies of one text share."""
        return self._regrouped[0]

    @stage
    def values(self) -> pd.DataFrame:
        """The mentions, paired with their incident. Those of one value share a `value_id`."""
        return self.stored("values", lambda: pair_values(self.mentions, self.incidents), self.incidents)

    @stage
    def phrase_contexts(self) -> pd.DataFrame:
        """The paper's contexts: the phrase around each value."""
        return phrase_contexts(self.syntax, self._entities)

    @stage
    def path_contexts(self) -> pd.DataFrame:
        """Dependency paths from each value up to its verb, and the labels beside it."""
        follows = not self.saved_schema or self.saved_schema.follows_names

        def walk() -> pd.DataFrame:
            return path_contexts(self.syntax, self.values, verbs=self.usage.verbs, follows_names=follows)

        return self.stored("paths", walk, self.incidents, follows)

    @stage
    def tsg_contexts(self) -> pd.DataFrame:
        """The elementary trees around each value, from a grammar induced on the corpus."""
        from implicata.schema.contexts.grammar import grammar_contexts  # imports Numba

        if self.saved_schema:
            return self._known_contexts
        return cached("grammar", [self._content], lambda: grammar_contexts(self.tokens, self._entities))

    @stage
    def _known_contexts(self) -> pd.DataFrame:
        from implicata.schema.contexts.grammar import known_contexts

        schema = self._found_schema.before or self._found_schema
        attributes = schema.attributes + schema.runners_up
        return known_contexts(self.tokens, self._entities, (c for each in attributes for c in each.contexts))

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
        limits: dict[str, Any] = {"model": given.model, "min_incidents": given.min_incidents}
        return self.stored(
            "common", lambda: models.common_contexts(self.sightings, **limits), *self._seen, limits
        )

    @property
    def _seen(self) -> tuple[object, ...]:
        return self.incidents, self.context_kind, self.saved_schema

    @property
    def _sampled(self) -> tuple[object, ...]:
        """What the chains depend on, besides the reports."""
        return *self._seen, *(getattr(self.parameters, name) for name in SAMPLING)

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
        burn_in = self.parameters.burn_in
        return self.stored(
            "trace", lambda: clustering.trace_table(self.chains, burn_in=burn_in), *self._sampled
        )

    @stage
    def agreement(self) -> pd.DataFrame:
        """How far each pair of chains agrees on the clusters."""
        return self.stored("agreement", lambda: clustering.agreement_table(self.chains), *self._sampled)

    @stage
    def ballots(self) -> dict[str, votes.Ballot]:
        return votes.ballots(self.sightings)

    @stage
    def _learned(self) -> tuple[Schema, pd.DataFrame]:
        given, table = self.parameters, clustering.cluster_table(self.common_contexts, self.chains)
        most = min(given.max_columns, given.attributes or given.max_columns)
        words = json.loads(self._stored_text("vocabulary", lambda: json.dumps(Vocabulary.of(self.syntax))))
        return learn_schema(
            table,
            self.ballots,
            Vocabulary(*words),
            person_nouns=self.usage.person_nouns,
            model=given.model,
            contexts=self.context_kind,
            max_columns=most,
            workers=self.pool.workers,
        )

    @stage
    def clusters(self) -> pd.DataFrame:
        """The paper's Table 2: each sampled context with its attribute, or "noise"."""
        return self.stored("clusters", lambda: self._learned[1], *self._sampled, self.parameters.max_columns)

    @stage
    def learned_schema(self) -> Schema:
        key = *self._sampled, self.parameters.max_columns
        return schema_from_text(self._stored_text("schema", lambda: schema_text(self._learned[0]), *key))

    @settled
    def _found_schema(self) -> Schema:
        saved = self.saved_schema
        return starting_schema(saved, self._written) if saved else self.learning.learned_schema
