"""The evaluation of Yordanova's paper (its sections 4 and 5), on any corpus."""

from collections import Counter
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from implicata.causal.evaluation.scoring import with_scores
from implicata.causal.paper.detection import adjust, detected, granger_links
from implicata.causal.paper.families import EVENT_FAMILIES
from implicata.causal.paper.pooled import shuffle_steps
from implicata.causal.paper.series import word_series

if TYPE_CHECKING:
    from implicata.causal.analysis import CausalAnalysis

EVENT_OBJECT = "granger, event-object pairs"
# As published, for 20 instructions that are not: the least, mean and greatest value per text.
PAPER_CORPUS = {
    "sentences": (5, 31, 111),
    "words per sentence": (5.7, 11.2, 17.4),
    "events per sentence": (1, 1.6, 2.23),
}
PAPER_RELATIONS = {"gold": 25.25, "granger": 20.9, "patterns": 4.15}
PAPER_RECALL = {"granger": 0.41, "patterns": 0.13}


def text_statistics(steps: pd.DataFrame, mentions: pd.DataFrame) -> pd.DataFrame:
    """One row a text, with the paper's measures of it. A sentence here ends at a full stop only."""
    texts = steps.groupby("doc_id").agg(
        sentences=("sentence", "nunique"), steps=("step", "size"), words=("words", "sum")
    )
    events = mentions["doc_id"][mentions["kind"] == "event"].value_counts().reindex(texts.index, fill_value=0)
    texts["words per sentence"] = texts.pop("words") / texts["sentences"]
    texts["events per sentence"] = events / texts["sentences"]
    return texts


def corpus_statistics(texts: pd.DataFrame) -> pd.DataFrame:
    """The least, mean and greatest of each of `text_statistics`, beside the paper's."""
    columns = ["least", "mean", "greatest"]
    ours = texts[list(PAPER_CORPUS)].agg(["min", "mean", "max"]).T.set_axis(columns, axis=1)
    paper = pd.DataFrame.from_dict(PAPER_CORPUS, orient="index", columns=columns)
    return ours.join(paper.add_prefix("paper's ")).rename_axis("per text").reset_index()


def relation_counts(analysis: CausalAnalysis) -> pd.DataFrame:
    """The paper's Figure 1: each text's word pairs in the gold labels, by method, by both and by either."""
    gold = analysis.gold
    granger, patterns = gold.word_pairs(analysis.granger_links), gold.word_pairs(analysis.patterns_links)
    found = {"granger": granger, "patterns": patterns, "both": granger & patterns, "all": granger | patterns}
    if gold.relations is not None:
        found = {"gold": gold.word_pairs(gold.relations)} | found
    doc_ids = analysis.documents["doc_id"].tolist()
    counters = {name: Counter(pair[0] for pair in pairs) for name, pairs in found.items()}
    columns = {name: [counter[doc_id] for doc_id in doc_ids] for name, counter in counters.items()}
    counts = pd.DataFrame(columns, index=pd.Index(doc_ids, name="doc_id"))
    if "gold" in counts:
        counts["gold"] = counts["gold"].where(counts.index.isin(gold.documents))
    return counts


def text_scores(analysis: CausalAnalysis) -> pd.DataFrame:
    """The paper's Figure 2: each labelled text's word pairs scored for each of the paper's methods."""
    given_object = analysis.tests[analysis.tests["family"] == "events given object"]
    methods = {
        "granger": analysis.granger_links,
        "patterns": analysis.patterns_links,
        EVENT_OBJECT: granger_links(given_object, analysis.series, alpha=analysis.parameters.alpha),
    }
    counts = {name: analysis.gold.link_counts(links, words=True) for name, links in methods.items()}
    scores = with_scores(pd.concat(counts, names=["method"]).reset_index())
    return scores.assign(fdr=1 - scores["precision"])


def beside_the_paper(scores: pd.DataFrame) -> pd.DataFrame:
    """The means of `text_scores` over texts, as the paper took them, and the published ones."""
    means = scores.groupby("method", sort=False)[["predicted", "precision", "fdr", "recall"]].mean()
    means.insert(1, "paper's relations", pd.Series(PAPER_RELATIONS))
    means["paper's recall"] = pd.Series(PAPER_RECALL)
    return means.rename(columns={"predicted": "relations", "fdr": "false discovery rate"}).reset_index()


def correlations(scores: pd.DataFrame, texts: pd.DataFrame) -> pd.DataFrame:
    """Pearson's r, with its two-sided p, between each method's scores and the kind of text."""
    from scipy.stats import pearsonr

    rows = []
    for method, table in scores.join(texts, on="doc_id").groupby("method", sort=False):
        for score in ("recall", "precision"):
            for measure in ("words per sentence", "events per sentence"):
                pairs = table[[score, measure]].dropna().round(12)
                defined = len(pairs) >= 3 and (pairs.nunique() > 1).all()
                r, p = pearsonr(pairs[score], pairs[measure]) if defined else (np.nan, np.nan)
                rows.append((method, score, measure, len(pairs), r, p))
    return pd.DataFrame(rows, columns=["method", "score", "against", "texts", "r", "p"])


def real_and_shuffled(analysis: CausalAnalysis, *, copies: int = 3) -> pd.DataFrame:
    """How many pairs of events the per-text test detects in the real texts, and with their steps shuffled."""
    given, generator = analysis.parameters, np.random.default_rng(analysis.parameters.seed)

    def count(tests: pd.DataFrame) -> pd.Series:
        pairs = detected(tests, alpha=given.alpha).drop_duplicates(["cause_series", "effect_series"])
        return pairs["family"].value_counts().reindex(EVENT_FAMILIES)

    counts = {"real": count(analysis.tests)}
    for copy in range(1, copies + 1):
        series = word_series(shuffle_steps(analysis.mentions, analysis.steps, generator))
        tests = analysis.test_series(series, families=EVENT_FAMILIES)
        counts[f"shuffled {copy}"] = count(adjust(tests, correction=given.correction))
    return pd.DataFrame(counts).T.rename_axis(index="texts", columns=None)
