"""One text as the explorer shows it: what the method found, with the user's labels laid over it."""

from dataclasses import dataclass, replace
from functools import cached_property

import pandas as pd
from markupsafe import Markup

from implicata.causal.analysis import CausalAnalysis
from implicata.causal.graphs.graph import LINK_COLUMNS, Link, Node, StepGraph, step_graphs
from implicata.causal.graphs.layout import Layout
from implicata.workbench import markup
from implicata.workbench.causal_findings import what_it_needs
from implicata.workbench.graph_html import graph_html
from implicata.workbench.instructions_explorer.labels import Labels, LinkKey, Span, Text, Verdict
from implicata.workbench.instructions_explorer.store import LabelStore

WINDOW = 150  # actions on screen at once
MARKS = {"accepted": "✓", "rejected": "✗", "": "○"}
CHOOSABLE = ("VERB", "ADJ", "NOUN", "PROPN", "ADV", "ADP")
CONTEXT, LONGEST_CONTEXT = 18, 200  # characters beside a word, in a list and in the evidence
YOURS = "you labelled this link; the method does not give it"


@dataclass(frozen=True)
class View:
    analysis: CausalAnalysis
    doc_id: str
    pages: pd.DataFrame
    store: LabelStore
    first: int = 1

    def own(self, table: pd.DataFrame) -> pd.DataFrame:
        return table[table["doc_id"] == self.doc_id]

    @cached_property
    def text(self) -> Text:
        events = self.own(self.analysis.events)
        found = list(zip(events["start"].tolist(), events["end"].tolist(), strict=True))
        return Text(self.doc_id, self.own(self.analysis.documents)["text"].item(), found)

    @cached_property
    def labels(self) -> Labels:
        return self.store.labels(self.text)

    @cached_property
    def graph(self) -> StepGraph:
        """The method's actions and links, and those that the user added. Rejected links are still in it."""
        doc_id, text = self.doc_id, self.text.text
        events, relations = self.own(self.analysis.events), self.own(self.analysis.relations)
        known = set(events["start"])
        if actions := [span for span in self.labels.sure_actions if span[0] not in known]:
            rows = [(doc_id, start, end, text[start:end].lower()) for start, end in actions]
            events = pd.concat([events, pd.DataFrame(rows, columns=["doc_id", "start", "end", "lemma"])])
        if links := self.labels.accepted:
            ends = [(kind, text[slice(*a)].lower(), *a, text[slice(*b)].lower(), *b) for kind, a, b in links]
            added = pd.DataFrame(ends, columns=LINK_COLUMNS).assign(
                doc_id=doc_id, confidence=1.0, reason=YOURS, basis="stated", thing=""
            )
            relations = pd.concat([relations, added])
        tables = self.own(self.analysis.documents), self.own(self.analysis.tokens), events, relations
        return step_graphs(*tables, self.pages, self.analysis.worlds, self.own(self.analysis.checks))[doc_id]

    @cached_property
    def layout(self) -> Layout:
        return Layout(self.graph)

    @cached_property
    def kept(self) -> StepGraph:
        return replace(
            self.graph, links=[link for link in self.graph.links if self.verdict(link) != "rejected"]
        )

    @cached_property
    def links(self) -> dict[LinkKey, Link]:
        """The links of the actions on screen."""
        shown = set(self.graph.actions[self.first - 1 :][:WINDOW])
        return {LinkKey.of(link): link for link in self.graph.links if not shown.isdisjoint(link[:2])}

    def verdict(self, link: Link) -> Verdict:
        return self.labels.verdict(LinkKey.of(link))

    def link_options(self) -> list[tuple[str, LinkKey]]:
        return [
            (f"{MARKS[self.verdict(link)]} {self._name(link.cause)} → {self._name(link.effect)}", key)
            for key, link in self.links.items()
        ]

    def window_name(self, first: int) -> str:
        shown = self.graph.actions[first - 1 :][:WINDOW]
        return f"{self.layout.step_of(shown[0])}–{self.layout.step_of(shown[-1])}"

    def word_options(self) -> list[tuple[str, Span]]:
        """The actions, and then the other words on screen that could be an action or a state."""
        actions, text, tokens = self.graph.actions, self.text.text, self.own(self.analysis.tokens)
        options = {(action.start, action.end): self._name(action) for action in actions}
        opens = actions[self.first - 2].end if self.first > 1 else 0
        closes = actions[self.first - 1 + WINDOW].start if len(actions) >= self.first + WINDOW else len(text)
        words = tokens[tokens["upos"].isin(CHOOSABLE) & tokens["start"].between(opens, closes)]
        for start, end in zip(words["start"].tolist(), words["end"].tolist(), strict=True):
            context = " ".join(text[max(start - CONTEXT, 0) : end + CONTEXT].split())
            options.setdefault((start, end), f"{text[start:end]}   (…{context}…)")
        return [(name, span) for span, name in options.items()]

    def drawing(self, chosen: Link | None) -> Markup:
        dropped = {node.number for node in self.graph.actions if node.start in self.labels.no_actions}
        return graph_html(
            self.kept, first=self.first, count=WINDOW, chosen=chosen, dropped=dropped, place="explorer"
        )

    def evidence(self, link: Link | None) -> Markup:
        """The sentences of a link with its two words marked, and the reason for it."""
        if link is None:
            return Markup("<p>No links. Try another method or a lower confidence, or add one below.</p>")
        graph, passages = self.graph, []
        marks = {link.cause: "cause", link.effect: "effect"}
        for start, end in sorted({graph.sentence_at(node.start) for node in marks}):
            inside = [node for node in marks if start <= node.start < end]
            spans = [(node.start - start, node.end - start, marks[node]) for node in inside]
            words = markup.highlight(graph.text[start:end], spans, around=LONGEST_CONTEXT)
            passages.append(
                Markup('<p>{} <span class="note">{}</span></p>').format(words, self._place(start))
            )
        return Markup(
            '<div class="evidence">{}<p><b>Why:</b> {} (basis: {}; confidence {:.2f})</p>'
            '<p class="note">{}</p></div>'
        ).format(
            Markup().join(passages),
            link.reason,
            link.basis,
            link.confidence,
            what_it_needs(self.kept, link.action.number),
        )

    def _place(self, offset: int) -> str:
        step = self.layout.rows[self.layout.row_at(offset)].step
        parts = {"step": self.layout.steps[step] if step >= 0 else "", "page": self.graph.page_at(offset)}
        return ", ".join(f"{name} {number}" for name, number in parts.items() if number)

    def _name(self, node: Node) -> str:
        return self.layout.name(node) if node.kind == "event" else f"[{node.label}]"
