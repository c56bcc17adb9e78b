"""The first stages of the schema job, in order: incidents, values, contexts, sampling, schema."""

from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Self

import pandas as pd

from implicata.base.cache import cached
from implicata.base.errors import InputError
from implicata.base.stages import settled, stage
from implicata.schema.asking.questions import read_questions
from implicata.schema.attributes import Attribute, Schema
from implicata.schema.contexts.extended import path_contexts
from implicata.schema.contexts.phrases import phrase_contexts
from implicata.schema.editing.column_edits import starting_schema
from implicata.schema.editing.corrections import Corrections
from implicata.schema.editing.incident_edits import regroup
from implicata.schema.editing.recall import EarlierRun, cited_ids, with_kept_pins
from implicata.schema.editing.workbook_edits import read_corrections
from implicata.schema.exports.schema_file import load_schema
from implicata.schema.exports.sqlite import read_sqlite
from implicata.schema.filling import votes
from implicata.schema.incidents.assignment import group_reports, with_kept_names
from implicata.schema.model import clustering, models
from implicata.schema.model.learning import learn_schema
from implicata.schema.model.sampler import Chain, Observations, run_chain
from implicata.schema.parameters import SchemaParameters
from implicata.schema.values.lexicon import TEXT
from implicata.schema.values.mentions import find_mentions
from implicata.schema.values.pairing import pair_values
from implicata.schema.values.people import learn_person_nouns
from implicata.schema.values.published import InputDates, input_dates
from implicata.schema.values.syntax import Syntax
from implicata.text.analysis import TextAnalysis

PAPER_ATTRIBUTES = 30


class Discovery(TextAnalysis[SchemaParameters]):
    """Reports in, columns out. Each stage is computed when it is first asked for."""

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
    def uncorrected(self) -> Self:
        """The analysis that the columns are learned from: corrections never change which there are."""
        if self.cites_positions:  # they were made on the columns that the rows give in the file's order
            return self.replace(source=self.corpus.by_position(), corrections="", previous="")
        return self.replace(corrections="") if self.parameters.corrections else self

    @stage
    def input_dates(self) -> InputDates:
        """The input's columns of dates, and each report's date of publication."""
        return input_dates(self.documents, self.parameters.date_column)

    @stage
    def found_incidents(self) -> pd.DataFrame:
        """The incidents before any correction."""
        given = self.parameters
        return group_reports(
            self.documents,
            self.tokens,
            self._entities,
            self.input_dates,
            method=given.grouping,
            pattern=given.incident_pattern,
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
        saved = self.saved_schema or Schema(())
        fixed = (*self._questions, *saved.attributes, *saved.runners_up)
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
        """Every number, date, code, name and thing, typed and normalised."""
        return find_mentions(self.documents, self.syntax, published=self.input_dates.published)

    @stage
    def _entities(self) -> pd.DataFrame:
        return self.mentions[self.mentions["type"] != TEXT]

    @stage
    def values(self) -> pd.DataFrame:
        """The mentions, paired with their incident. Those of one value share a `value_id`."""
        return pair_values(self.mentions, self.incidents)

    @stage
    def phrase_contexts(self) -> pd.DataFrame:
        """The paper's contexts: the phrase around each value."""
        return phrase_contexts(self.syntax, self._entities)

    @stage
    def path_contexts(self) -> pd.DataFrame:
        """Dependency paths from each value up to its verb, and the labels beside it."""
        saved = self.saved_schema
        return path_contexts(self.syntax, self.values, follows_names=not saved or saved.follows_names)

    @stage
    def tsg_contexts(self) -> pd.DataFrame:
        """The elementary trees around each value, from a grammar induced on the corpus."""
        from implicata.schema.contexts.grammar import grammar_contexts  # imports Numba

        if self.saved_schema:
            return self._known_contexts
        tokens, mentions = self.tokens, self._entities
        return cached("grammar", [tokens, mentions], lambda: grammar_contexts(tokens, mentions))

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
    def _found_schema(self) -> Schema:
        saved = self.saved_schema
        return starting_schema(saved, self._written) if saved else self.uncorrected.learned_schema
