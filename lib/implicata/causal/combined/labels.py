"""Gold spans as labels of tokens."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass, field

import pandas as pd

from implicata.causal.actions.document import Document, rows_by_document
from implicata.causal.actions.moods import Mood
from implicata.causal.actions.reading import Reading
from implicata.causal.combined.decisions import Decisions
from implicata.causal.evaluation.extent import ACTION, BETWEEN_ACTIONS
from implicata.causal.evaluation.scoring import Gold
from implicata.causal.relations import KINDS

Span = tuple[int, int]
ENDS = ("cause_start", "cause_end", "effect_start", "effect_end")


@dataclass
class Example:
    """A labelled document. A gold action may cover several words, of which one is its head."""

    reading: Reading
    text: str
    decisions: Decisions = field(default_factory=Decisions)  # about heads
    head_of: dict[int, int] = field(default_factory=dict)  # for every token of a labelled span
    reviewed: bool = False  # in the explorer, rather than labelled as part of a corpus

    @property
    def heads(self) -> set[int]:
        return {token for token, holds in self.decisions.actions.items() if holds}

    @property
    def links(self) -> int:
        """The number of links between actions that hold."""
        return sum(holds for key, holds in self.decisions.links.items() if key[0] == BETWEEN_ACTIONS)

    @property
    def is_complete(self) -> bool:
        """Whether its actions, and its links if it has any, are labelled in full."""
        return self.decisions.complete >= ({ACTION, BETWEEN_ACTIONS} if self.links else {ACTION})


def label_documents(documents: pd.DataFrame, readings: list[Reading], gold: Gold) -> list[Example]:
    """The documents that have labels. Without gold events, the ends of the gold links are the actions."""
    events = with_offsets(gold.events, "start", "end")
    accepted = with_offsets(gold.relations, "kind", *ENDS)
    rejected = with_offsets(gold.rejected, "kind", *ENDS)
    texts = dict(zip(documents["doc_id"], documents["text"], strict=True))
    marked = [table for table in (gold.events, gold.relations) if table is not None and "complete" in table]
    reviewed = set(rejected).union(*(table["doc_id"][table["complete"] != ""] for table in marked))
    # Links that are plain word pairs, or that are missing where nobody looked, say nothing against any other.
    judged = set(accepted) | reviewed.difference(() if gold.relations is None else gold.relations["doc_id"])
    found = []
    for reading in readings:
        doc, doc_id = reading.doc, reading.doc.doc_id
        labels = [(ACTION, span, span, True) for span in events.get(doc_id, ())]
        for rows, holds in ((accepted, True), (rejected, False)):
            labels += [(row[0], row[1:3], row[3:], holds) for row in rows.get(doc_id, ())]
        spans = sorted({span for label in labels for span in label[1:3]})
        head = {span: head_word(reading, covered) for span in spans if (covered := tokens_in(doc, span))}
        actions: dict[int, bool] = {}
        links = {}
        for kind, cause, effect, holds in labels:
            if cause not in head or effect not in head:
                continue
            if kind != ACTION:
                links[kind, head[cause], head[effect]] = holds
            if holds or kind == ACTION:  # whoever accepts a link takes its ends for actions
                ends = zip(kind.split("-"), (cause, effect), strict=False)
                actions |= {head[span]: holds for role, span in ends if role == ACTION}
        kinds = [ACTION, *KINDS] if doc_id in judged else [ACTION]
        complete = {kind for kind in kinds if (doc_id, kind) in gold.complete}
        if gold.events is None and BETWEEN_ACTIONS in complete:
            complete.add(ACTION)
        if actions or links:
            head_of = {token: word for span, word in head.items() for token in tokens_in(doc, span)}
            decisions = Decisions(actions, links, frozenset(complete))
            found.append(Example(reading, texts[doc_id], decisions, head_of, doc_id in reviewed))
    return found


def with_offsets(labels: pd.DataFrame | None, *columns: str) -> dict[str, list[tuple]]:
    """Labels that are plain word pairs point at no word of the text, so they are left out."""
    if labels is None:
        return {}
    return rows_by_document(labels.reindex(columns=["doc_id", *columns]).dropna(), *columns)


def tokens_in(doc: Document, span: Span) -> range:
    return range(bisect_right(doc.end, span[0]), bisect_left(doc.start, span[1]))


def head_word(reading: Reading, covered: range) -> int:
    """The verb that says what is done: "soak" in "let soak", "bring" in "bring to the boil"."""
    doc = reading.doc
    verbs = [
        token for token in covered if doc.upos[token] == "VERB" and doc.word[token] not in ("-", "re", "pre")
    ]
    delegated = [token for token in verbs if reading.moods[token] is Mood.DELEGATED]
    return (
        delegated or verbs or [covered[-1] if "-" in doc.word[covered.start : covered.stop] else covered[0]]
    )[0]
