"""Score a refit on labelled texts that it did not learn from."""

from collections.abc import Callable
from typing import NamedTuple

import pandas as pd

from implicata.base.progress import progress
from implicata.base.words import counted
from implicata.causal.actions.events import tabulate
from implicata.causal.combined.inference import combined_relations, fitted_actions, score_links
from implicata.causal.combined.labels import Example
from implicata.causal.combined.splits import assign_folds
from implicata.causal.combined.weights import Weights
from implicata.causal.evaluation.extent import ACTION
from implicata.causal.evaluation.scoring import COUNTS, Gold, total_scores
from implicata.causal.flow.lots import follow_things
from implicata.causal.relations import KINDS
from implicata.causal.states import World, state_table

FEWEST_LABELS = 10
PARTS = ("actions", "links between actions", "state links")


class Labelled(NamedTuple):
    """The labelled texts of one corpus."""

    examples: list[Example]
    gold: Gold


def held_out_counts(
    corpora: list[Labelled],
    base: Weights,
    learn: Callable[[list[list[Example]]], Weights],
    *,
    confidence: float,
    rounds: int,
) -> pd.DataFrame:
    """`COUNTS` by part, of `base` and of what is learned from the other folds, for at most so many folds.

    A text that `base` has learned from would flatter it, and is not scored.
    """
    texts = [example.text for corpus in corpora for example in corpus.examples]
    folds = assign_folds(texts, texts, even=True).tolist()
    fold_of = dict(zip(texts, folds, strict=True))
    unseen = {text for text, seen in zip(texts, base.fitted_on(texts), strict=True) if not seen}
    scored = sorted({fold_of[text] for text in unseen})[:rounds] if len(set(folds)) > 1 else []
    rows = []
    for fold in progress(scored, "Scoring on texts that are left out"):
        model = learn([[e for e in corpus.examples if fold_of[e.text] != fold] for corpus in corpora])
        for corpus in corpora:
            left_out = [e for e in corpus.examples if fold_of[e.text] == fold and e.text in unseen]
            if doc_ids := [example.reading.doc.doc_id for example in left_out]:
                for name, weights in (("before", base), ("after", model)):
                    counts = _counts(corpus, doc_ids, weights, confidence)
                    rows += [(part, name, *row) for part, row in zip(PARTS, counts, strict=True)]
    return pd.DataFrame(rows, columns=["part", "model", *COUNTS, "labels"]).groupby(["part", "model"]).sum()


def _counts(corpus: Labelled, doc_ids: list[str], weights: Weights, confidence: float) -> list[list[int]]:
    gold, bare = corpus.gold, [e.reading for e in corpus.examples if e.reading.doc.doc_id in doc_ids]
    worlds = list(map(World.of, readings := fitted_actions(bare, weights, {})))
    events = tabulate(readings, state_table(worlds)).events
    candidates = score_links(readings, list(map(follow_things, readings)), weights)
    links = combined_relations(worlds, candidates, confidence=confidence, states=weights.states, decisions={})
    tables = [gold.event_counts(events), *(gold.link_counts(links, kinds=k) for k in (KINDS[:1], KINDS[1:]))]
    rows = []
    for table, kinds in zip(tables, ([ACTION], KINDS[:1], KINDS[1:]), strict=True):
        right, predicted, wanted = table.loc[doc_ids, COUNTS].sum().tolist()
        refused = gold.rejected["doc_id"].isin(doc_ids) & gold.rejected["kind"].isin(kinds)
        rows.append([right, predicted, wanted, wanted + int(refused.sum())])
    return rows


def mistakes(counts: pd.DataFrame, part: str, model: str) -> int:
    """Whatever was found although it is wrong, and whatever was missed."""
    right, predicted, gold = counts.loc[(part, model), COUNTS].tolist()  # type: ignore[index]
    return predicted + gold - 2 * right


def describe_scores(counts: pd.DataFrame) -> list[str]:
    """`held_out_counts` in words."""
    lines = []
    for part in PARTS:
        labels = int(counts["labels"].get((part, "after"), 0))
        if labels >= FEWEST_LABELS:
            before, after = (total_scores(counts.loc[[(part, name)]]) for name in ("before", "after"))
            f1 = f"F1 {before['f1']:.2f} before, {after['f1']:.2f} after; " if after["gold"] else ""
            wrong = counted(mistakes(counts, part, "before"), "mistake")
            lines.append(
                f"  {part} ({labels:,} labels): {f1}{wrong} before, {mistakes(counts, part, 'after'):,} after"
            )
        elif labels:
            lines.append(f"  {part} ({counted(labels, 'label')}): too few to score")
    if not (counts["labels"] >= FEWEST_LABELS).any():
        return [
            f"Too few labels to leave some out and score the refit: that takes {FEWEST_LABELS} of one kind, "
            "in two or more different texts that the model has not learned from."
        ]
    return ["Scores on labels that were left out, a whole text at a time:", *lines]
