"""The stages of the causal job, and the only place where their order is written."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd

from implicata.base.memory import collector_paused
from implicata.base.pretrained import located
from implicata.base.stages import stage
from implicata.base.words import counted
from implicata.causal import combined
from implicata.causal.actions.document import code_blocks, split_documents
from implicata.causal.actions.events import Actions, by_rule, tabulate
from implicata.causal.actions.reading import Reading
from implicata.causal.checks import order_checks
from implicata.causal.evaluation.scoring import Gold, total_scores
from implicata.causal.flow.links import Link, relation_table
from implicata.causal.flow.lots import follow_things
from implicata.causal.flow.relations import flow_relations
from implicata.causal.graphs.graph import StepGraph, needs_table, step_graphs
from implicata.causal.paper.detection import adjust, granger_links
from implicata.causal.paper.families import FAMILIES, family_tests, untested_documents
from implicata.causal.paper.mentions import find_mentions
from implicata.causal.paper.patterns import pattern_links
from implicata.causal.paper.pooled import pooled_tests
from implicata.causal.paper.series import word_series
from implicata.causal.paper.stationarity import adf_tests, with_unit_root
from implicata.causal.paper.steps import split_steps
from implicata.causal.parameters import METHODS, CausalParameters
from implicata.causal.relations import concat_links, next_links
from implicata.causal.states import World, state_table
from implicata.text.analysis import TextAnalysis
from implicata.text.gold import Citations, read_gold


class CausalAnalysis(TextAnalysis[CausalParameters]):
    """Causal relations in instructions. Each stage is a table, computed when it is first asked for."""

    job = "causal"
    parameter_class = CausalParameters
    sample = "instructions"
    imperatives = True

    @stage
    def steps(self) -> pd.DataFrame:
        """One row a step, the time stamp of every series."""
        return split_steps(self.tokens, separators=self.parameters.separators)

    @stage
    def mentions(self) -> pd.DataFrame:
        """The paper's events and states, with their objects."""
        return find_mentions(self.tokens, self.steps)

    @stage
    def series(self) -> pd.DataFrame:
        """The four kinds of time series, as one row for each occurrence that they count."""
        return word_series(self.mentions)

    @stage
    def stationarity(self) -> pd.DataFrame:
        """The ADF test of each series."""
        return adf_tests(self.series, self.steps)

    def test_series(self, series: pd.DataFrame, *, families: Sequence[str] = FAMILIES) -> pd.DataFrame:
        """The F-tests of any series over these steps, such as shuffled ones, with these parameters."""
        given = self.parameters
        return family_tests(
            series,
            self.steps,
            lag=given.lag,
            object_lag=given.object_lag,
            state_lag=given.state_lag,
            families=families,
            differenced=with_unit_root(series, self.steps) if given.difference else (),
        )

    @stage
    def unadjusted_tests(self) -> pd.DataFrame:
        """The F-tests, which depend on neither `alpha` nor `correction`."""
        return self.test_series(self.series)

    @stage
    def untested(self) -> list[str]:
        """A sentence for each document that is too large for the Granger tests."""
        given = self.parameters
        return untested_documents(
            self.series, self.steps, lag=given.lag, object_lag=given.object_lag, state_lag=given.state_lag
        )

    @stage
    def tests(self) -> pd.DataFrame:
        """Every Granger test, with its p-value adjusted within its family."""
        return adjust(self.unadjusted_tests, correction=self.parameters.correction)

    @stage
    def pooled_tests(self) -> pd.DataFrame:
        """Every pair of events that is tested across the corpus."""
        given = self.parameters
        return pooled_tests(
            self.mentions, self.steps, lag=given.corpus_lag, shuffles=given.shuffles, seed=given.seed
        )

    @stage
    def corpus_relations(self) -> pd.DataFrame:
        """The pairs of events that are significant across the corpus."""
        return self.pooled_tests[self.pooled_tests["p_adjusted"] <= self.parameters.alpha]

    @stage
    def weights(self) -> combined.Weights:
        """The fitted model behind the actions and the `combined` method."""
        return combined.load_weights(self.parameters.weights)

    @stage
    def decisions(self) -> dict[str, combined.Decisions]:
        """The labels that the model was refitted on, for those of these texts that it knows, by doc_id."""
        return self.weights.decided(zip(self.documents["doc_id"], self.documents["text"], strict=True))

    @stage
    def texts(self) -> list[Reading]:
        """Each text's moods and blocks, and what the encoder makes of it unless actions are by `rules`."""
        with collector_paused():
            code = code_blocks(self.documents, self.corpus.blocks)
            texts = [Reading.of(doc) for doc in split_documents(self.tokens, code)]
        if self.parameters.actions == "rules" or not self.weights.encoder:
            return texts
        return self.weights.encoder.read(texts, base=self.parameters.encoder_model, pool=self.pool)

    @stage
    def readings(self) -> list[Reading]:
        """Each text with its actions: the one reading that the links, the checks and the exports share."""
        with collector_paused():
            if self.parameters.actions == "rules":
                return list(map(by_rule, self.texts))
            return combined.fitted_actions(self.texts, self.weights, self.decisions)

    @stage
    def worlds(self) -> list[World]:
        """Each text's state model."""
        return list(map(World.of, self.readings))

    @stage
    def actions(self) -> Actions:
        """The actions of the texts, with the things, lasting states and blocks around them."""
        return tabulate(self.readings, state_table(self.worlds))

    @stage
    def events(self) -> pd.DataFrame:
        """The actions to be carried out."""
        return self.actions.events

    @property
    def states(self) -> pd.DataFrame:
        """The states that hold from one action until another reverses them."""
        return self.actions.states

    @stage
    def granger_links(self) -> pd.DataFrame:
        """The links of the paper's time-series method."""
        return granger_links(self.tests, self.series, alpha=self.parameters.alpha)

    @stage
    def patterns_links(self) -> pd.DataFrame:
        """The links of the paper's grammatical baseline."""
        return pattern_links(self.tokens, self.mentions)

    @stage
    def next_links(self) -> pd.DataFrame:
        """Each action linked to the one after it."""
        return next_links(self.events)

    @stage
    def flows(self) -> list[list[Link]]:
        """For each text, the links that following its things gives."""
        return list(map(follow_things, self.readings))

    @stage
    def flow_links(self) -> pd.DataFrame:
        """Each action linked to the next that uses what it changed."""
        return flow_relations(self.worlds, self.flows)

    @stage
    def scored(self) -> list[list[Link]]:
        """For each text, the links that `combined` scores."""
        with collector_paused():
            return combined.score_links(self.readings, self.flows, self.weights)

    @stage
    def candidates(self) -> pd.DataFrame:
        """Every link that `combined` scores, before the threshold."""
        return relation_table(self.readings, self.scored, "combined")

    @stage
    def combined_links(self) -> pd.DataFrame:
        """The candidates of at least the chosen `confidence` that close no cycle, and the states' links."""
        return self._chosen(self.scored)

    @stage
    def links_without_encoder(self) -> pd.DataFrame:
        """The links of `combined` between the same actions, with the encoder's evidence withheld."""
        unread = [replace(reading, encoded=None) for reading in self.readings]
        return self._chosen(combined.score_links(unread, self.flows, self.weights))

    def _chosen(self, scored: list[list[Link]]) -> pd.DataFrame:
        confidence, states = self.parameters.confidence, self.weights.states
        return combined.combined_relations(
            self.worlds, scored, confidence=confidence, states=states, decisions=self.decisions
        )

    def links(self, method: str) -> pd.DataFrame:
        """One method's links. No other method is computed for them."""
        return concat_links([getattr(self, f"{method}_links")])

    @stage
    def relations(self) -> pd.DataFrame:
        """The links of the chosen `method`."""
        return self.links(self.parameters.method)

    @stage
    def relations_by_method(self) -> pd.DataFrame:
        """The links of all five methods."""
        return concat_links(map(self.links, METHODS))

    @stage
    def graphs(self) -> dict[str, StepGraph]:
        """Each text's graph, by doc_id."""
        tables = self.documents, self.tokens, self.events, self.relations
        return step_graphs(*tables, self.corpus.pages, self.worlds, self.checks)

    @stage
    def needs(self) -> pd.DataFrame:
        """What each action needs."""
        return needs_table(self.graphs)

    @stage
    def checks(self) -> pd.DataFrame:
        """Doubts about the order of each text."""
        return order_checks(self.worlds)

    @stage
    def gold_events(self) -> pd.DataFrame | None:
        """The labelled actions, if there are any."""
        return read_gold(self.corpus, "events")

    @stage
    def gold_relations(self) -> pd.DataFrame | None:
        """The labelled links, if there are any."""
        return read_gold(self.corpus, "relations")

    @stage
    def gold_rejected(self) -> pd.DataFrame | None:
        """The links that were rejected and the words that are no actions, if there are any."""
        return read_gold(self.corpus, "rejected")

    @stage
    def gold(self) -> Gold:
        """The labels as a judge of events and links."""
        return Gold(self.gold_events, self.gold_relations, self.tokens, self.gold_rejected)

    @stage
    def gold_notes(self) -> list[str]:
        """Sentences that name the labels which no longer fit their text, or may not."""
        return Citations(self.corpus).notes

    @stage
    def fitted_on(self) -> list[str]:
        """The labelled documents that the model learned from, so that its scores on them flatter it."""
        known = self.documents["doc_id"][self.weights.fitted_on(self.documents["text"])]
        return known[known.isin(self.gold.documents)].tolist()

    def models(self) -> dict[str, str]:
        name = self.parameters.encoder_model
        return {name: located(name, "encoder_model")[1]} if any(text.encoded for text in self.texts) else {}

    def summary(self) -> list[str]:
        measures = self.measures()
        sizes = {"document": self.documents, "step": self.steps, "action": self.events}
        lines = [
            ", ".join(counted(len(table), noun) for noun, table in sizes.items()),
            f"{counted(len(self.relations), 'link')} by the method {self.parameters.method}",
            f"{counted(len(self.corpus_relations), 'word pair')} significant across the corpus",
        ]
        if "f1" in measures:
            scores = "precision {precision:.2f}, recall {recall:.2f}, F1 {f1:.2f}".format_map(measures)
            lines.append(f"Against the gold {self.gold.kinds[0]} links: {scores}")
        return lines + self.cautions()

    def cautions(self) -> list[str]:
        lines = []
        if partly := self.gold.partly_labelled:
            lines.append(f"Open links are not counted in {counted(len(partly), 'partly labelled text')}.")
        if self.fitted_on:
            model = f"The model {Path(self.parameters.weights).name}".rstrip()
            lines.append(
                f"{model} was fitted on {len(self.fitted_on):,} of these documents, so it scores high."
            )
        return lines + self.gold_notes + self.untested

    def measures(self) -> dict[str, float]:
        measures: dict[str, float] = {
            "documents": len(self.documents),
            "steps": len(self.steps),
            "events": len(self.events),
            "links": len(self.relations),
            "corpus_pairs": len(self.corpus_relations),
        }
        if self.gold.events is not None:
            measures["event_f1"] = total_scores(self.gold.event_counts(self.events))["f1"]
        if self.gold.kinds:
            scores = total_scores(self.gold.link_counts(self.relations, kinds=self.gold.main_kinds))
            measures |= {name: scores[name] for name in ("precision", "recall", "f1")}
        return measures
