"""Gold spans as labels of tokens."""

from bisect import bisect_left
from dataclasses import dataclass

import pandas as pd

from implicata.causal.actions.document import Document, rows_by_document, split_documents
from implicata.causal.actions.moods import Mood
from implicata.causal.actions.reading import Reading

Span = tuple[int, int]
EVIDENCE = ("method", "cause_start", "effect_start", "confidence", "reason")


@dataclass
class Example:
    """A labelled document. A gold action may cover several words, of which one is its head."""

    reading: Reading
    text: str
    heads: set[int]
    head_of: dict[int, int]  # for every token of a gold action
    links: set[tuple[int, int]]  # between heads; empty where the document's links are not labelled
    evidence: list[tuple]


def label_documents(
    documents: pd.DataFrame,
    tokens: pd.DataFrame,
    events: pd.DataFrame | None,
    relations: pd.DataFrame | None,
    evidence: pd.DataFrame,
) -> list[Example]:
    """The documents that have labels. Without gold events, the ends of the gold links are the actions."""
    spans = with_offsets(events, "start", "end")
    between_events = None if relations is None else relations[relations["kind"] == "event-event"]
    links = with_offsets(between_events, "cause_start", "cause_end", "effect_start", "effect_end")
    known = rows_by_document(evidence, *EVIDENCE)
    texts = dict(zip(documents["doc_id"], documents["text"], strict=True))
    found = []
    for doc in split_documents(tokens):
        pairs = [(link[:2], link[2:]) for link in links.get(doc.doc_id, ())]
        actions = sorted({*spans.get(doc.doc_id, ()), *(span for pair in pairs for span in pair)})
        if not any(tokens_in(doc, span) for span in actions):
            continue
        reading = Reading.of(doc)
        head = {span: head_word(reading, covered) for span in actions if (covered := tokens_in(doc, span))}
        head_of = {token: word for span, word in head.items() for token in tokens_in(doc, span)}
        linked = {(head[cause], head[effect]) for cause, effect in pairs if cause in head and effect in head}
        found.append(
            Example(
                reading, texts[doc.doc_id], set(head.values()), head_of, linked, known.get(doc.doc_id, [])
            )
        )
    return found


def with_offsets(labels: pd.DataFrame | None, *offsets: str) -> dict[str, list[tuple]]:
    """Labels that are plain word pairs point at no word of the text, so they are left out."""
    if labels is None:
        return {}
    return rows_by_document(labels.reindex(columns=["doc_id", *offsets]).dropna(), *offsets)


def tokens_in(doc: Document, span: Span) -> range:
    return range(bisect_left(doc.start, span[0]), bisect_left(doc.start, span[1]))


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
