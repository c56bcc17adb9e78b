"""Precision and recall against gold labels, for links between occurrences and for word pairs."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property

import numpy as np
import pandas as pd

from implicata.causal.evaluation.extent import ACTION, fully_labelled
from implicata.causal.relations import KINDS, RELATION_COLUMNS

COUNTS = ["right", "predicted", "gold"]
ROLES = ("cause", "effect")
INFLECTED = re.compile(r"(\w{2,}?)(?:ing|ed|es|s)")
Span = tuple[str, int, int]


def with_scores(counts: pd.DataFrame) -> pd.DataFrame:
    """Add precision, recall and F1 to rows of `COUNTS`. A share of nothing is missing, not 0."""
    right, predicted, gold = (counts[name].astype(float) for name in COUNTS)
    return counts.assign(precision=right / predicted, recall=right / gold, f1=2 * right / (predicted + gold))


def total_scores(counts: pd.DataFrame) -> dict[str, float]:
    """The counts and scores of all documents together. Here a share of nothing is 0."""
    return with_scores(pd.DataFrame([counts[COUNTS].sum()])).fillna(0).to_dict("records")[0]  # type: ignore[return-value]


class Gold:
    """The labels of a corpus, as the judge of events and links.

    Only documents that have labels are scored, and only kinds of link that the labels use. In a partly
    labelled one, what is neither accepted nor rejected is open, and counts neither way. A predicted word
    stands for the labelled span that its first character falls in.
    """

    def __init__(
        self,
        events: pd.DataFrame | None,
        relations: pd.DataFrame | None,
        tokens: pd.DataFrame,
        rejected: pd.DataFrame | None = None,
        found: Mapping[str, int] | None = None,
    ) -> None:
        self.events = None if events is None or events.empty else events
        self.relations, self._tokens = relations, tokens
        self.rejected = pd.DataFrame(columns=RELATION_COLUMNS) if rejected is None else rejected
        self.complete = fully_labelled(events, relations, rejected, found)
        tables = [table for table in (events, relations, rejected) if table is not None]
        self.documents: list[str] = sorted(
            {doc_id for table in tables for doc_id in table["doc_id"].unique()}
        )
        labelled = set() if relations is None else set(relations["kind"])
        self.kinds = [kind for kind in KINDS if kind in labelled]
        # Headline scores are for event-event links wherever they are labelled.
        self.main_kinds = self.kinds[:1]
        offsets = [f"{role}_{edge}" for role in ROLES for edge in ("start", "end")]
        # Labels that are plain word pairs cannot judge single occurrences.
        self.has_offsets = relations is None or bool(
            relations.reindex(columns=offsets).notna().all(axis=None)
        )
        self._no_actions = set(_spans(self.rejected[self.rejected["kind"] == ACTION], "cause_"))
        self._keys_of_gold: dict[bool, set[tuple]] = {}

    @property
    def partly_labelled(self) -> list[str]:
        """The documents in which links of the main kind may be open."""
        kinds = self.main_kinds
        return [doc_id for doc_id in self.documents for kind in kinds if (doc_id, kind) not in self.complete]

    def event_counts(self, events: pd.DataFrame) -> pd.DataFrame:
        """`COUNTS` of events for each labelled document."""
        gold = set() if self.events is None else set(_spans(self.events))
        found = {
            span
            for span in self._owned(events)
            if span in gold or span in self._no_actions or (span[0], ACTION) in self.complete
        }
        return self._counts(*([span[0] for span in spans] for spans in (found & gold, found, gold)))

    def judge(
        self, links: pd.DataFrame, *, words: bool = False, kinds: Sequence[str] | None = None
    ) -> pd.DataFrame:
        """One row for each distinct link or word pair that can be scored: doc_id, kind, confidence, right."""
        links = links[links["doc_id"].isin(self.documents) & links["kind"].isin(kinds or self.kinds)]
        links = links.sort_values("confidence", kind="stable")
        keys, gold = self._keys(links, words), self._gold_keys(words)
        wrong = set(self._keys(self.rejected, words))
        for side, role in enumerate(ROLES if self._no_actions else ()):
            ends = zip(keys, self._owned(links, f"{role}_"), strict=True)
            wrong |= {
                key for key, end in ends if end in self._no_actions and key[1].split("-")[side] == ACTION
            }
        rows = [
            (*key[:2], confidence, key in gold)
            for key, confidence in dict(zip(keys, links["confidence"].tolist(), strict=True)).items()
            if key[:2] in self.complete or key in gold or key in wrong
        ]
        types = {"doc_id": "str", "kind": "str", "confidence": "float64", "right": "bool"}
        return pd.DataFrame(rows, columns=list(types)).astype(types)

    def link_counts(
        self, links: pd.DataFrame, *, words: bool = False, kinds: Sequence[str] | None = None
    ) -> pd.DataFrame:
        """`COUNTS` for each labelled document: of links between occurrences, or of pairs of `words`."""
        judged = self.judge(links, words=words, kinds=kinds)
        gold = [key[0] for key in self._gold_keys(words) if key[1] in (kinds or self.kinds)]
        return self._counts(judged["doc_id"][judged["right"]].tolist(), judged["doc_id"].tolist(), gold)

    def word_pairs(self, links: pd.DataFrame) -> set[tuple]:
        """The distinct (doc_id, kind, cause, effect) in lemmas; if there are labels, of their kinds only."""
        return set(self._keys(links[links["kind"].isin(self.kinds or KINDS)], words=True))

    def _counts(self, *doc_ids: Iterable[str]) -> pd.DataFrame:
        counters = dict(zip(COUNTS, map(Counter, doc_ids), strict=True))
        columns = {name: [counter[doc_id] for doc_id in self.documents] for name, counter in counters.items()}
        return pd.DataFrame(columns, index=pd.Index(self.documents, name="doc_id"), dtype="int64")

    def _gold_keys(self, words: bool) -> set[tuple]:
        if words not in self._keys_of_gold:
            self._keys_of_gold[words] = (
                set() if self.relations is None else set(self._keys(self.relations, words))
            )
        return self._keys_of_gold[words]

    def _keys(self, links: pd.DataFrame, words: bool) -> list[tuple]:
        """What two links must share to be the same: document, kind, and both ends."""
        ends: list[list] = []
        for role in ROLES:
            spans = self._owned(links, f"{role}_")
            if words or not self.has_offsets:
                ends.append(list(map(self._lemma, spans, links[role].tolist(), strict=True)))
            else:
                ends.append(spans)
        return list(zip(links["doc_id"].tolist(), links["kind"].tolist(), *ends, strict=True))

    def _owned(self, table: pd.DataFrame, prefix: str = "") -> list[Span]:
        return [self._owners.get(span[:2], span) for span in _spans(table, prefix)]

    def _lemma(self, span: Span, word: str) -> str:
        """Labels give words as written ("stirring"), so both sides are reduced to the parser's lemmas."""
        at_start, of_form = self._lemmas
        first = next(iter(re.findall(r"[\w'-]+", word.lower())), word)
        in_text = (of_form.get((span[0], form)) for form in _base_forms(first))
        return at_start.get(span[:2]) or next(filter(None, in_text), first)

    @cached_property
    def _lemmas(self) -> tuple[dict[tuple[str, int], str], dict[tuple[str, str], str]]:
        tokens = self._tokens[self._tokens["upos"] != "PUNCT"]
        doc_ids, lemmas = tokens["doc_id"].tolist(), tokens["lemma"].str.lower().tolist()
        at_start = zip(doc_ids, tokens["start"].tolist(), strict=True)
        of_form: dict[tuple[str, str], str] = {}
        for spellings in (lemmas, tokens["form"].str.lower().tolist()):
            of_form.update(zip(zip(doc_ids, spellings, strict=True), lemmas, strict=True))
        return dict(zip(at_start, lemmas, strict=True)), of_form

    @cached_property
    def _owners(self) -> dict[tuple[str, int], Span]:
        """The labelled span at each character. Events come last, so that they win where spans overlap."""
        spans = []
        for links in (self.rejected, self.relations):
            if links is not None:
                spans += sorted({span for role in ROLES for span in _spans(links, f"{role}_")})
        if self.events is not None:
            spans += sorted(set(_spans(self.events)))
        return {(span[0], at): span for span in spans for at in range(span[1], span[2])}


def _base_forms(word: str) -> Iterator[str]:
    """The word, and what it may be an inflection of: a label may say "chopped" where the text has "Chop"."""
    yield word
    if match := INFLECTED.fullmatch(word):
        stem = match[1]
        yield from (stem + "e", stem)
        if stem[-1] == stem[-2]:
            yield stem[:-1]
        elif stem[-1] == "i":
            yield stem[:-1] + "y"


def _spans(table: pd.DataFrame, prefix: str = "") -> list[Span]:
    """Each row's document and offsets, which are -1 where it has none."""
    edges = table.reindex(columns=[f"{prefix}start", f"{prefix}end"]).fillna(-1).to_numpy(dtype=np.int64)
    return list(zip(table["doc_id"].tolist(), *edges.T.tolist(), strict=True))
