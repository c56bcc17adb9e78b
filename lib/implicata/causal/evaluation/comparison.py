"""All methods against the gold labels: intervals, curves, sweeps and calibration."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from implicata.base.files import shipped
from implicata.causal.evaluation.scoring import COUNTS, Gold, total_scores, with_scores
from implicata.causal.paper.detection import granger_links

if TYPE_CHECKING:
    from implicata.causal.analysis import CausalAnalysis

RESAMPLES = 1000
INTERVAL = (0.025, 0.975)
SCORE_COLUMNS = ["predicted", "gold", "precision", "recall", "f1"]


def bootstrap_scores(counts: Mapping[str, pd.DataFrame], *, seed: int = 0) -> pd.DataFrame:
    """Score each named table of per-document counts, with a 95% interval for F1 from resampled documents.

    All are scored on the same resamples, so `gain` over the first has an interval too.
    """
    names, stacked = list(counts), np.array([table[COUNTS] for table in counts.values()], dtype=float)
    documents, generator = stacked.shape[1], np.random.default_rng(seed)
    draws = (
        np.bincount(generator.integers(documents, size=documents), minlength=documents)
        for _ in range(RESAMPLES)
    )
    right, predicted, gold = np.array([times @ stacked for times in draws]).T
    f1 = 2 * right / np.maximum(predicted + gold, 1)
    if documents < 2:  # every resample is the same text, which would look like certainty
        f1[:] = np.nan
    scores = pd.DataFrame(map(total_scores, counts.values()))[SCORE_COLUMNS]
    scores.insert(0, "method", names)
    scores[["f1_low", "f1_high"]] = np.quantile(f1, INTERVAL, axis=1).T
    scores["gain"] = scores["f1"] - scores["f1"].iloc[0]
    scores[["gain_low", "gain_high"]] = np.quantile(f1 - f1[0], INTERVAL, axis=1).T
    return scores


def method_scores(
    gold: Gold, links: Mapping[str, pd.DataFrame], *, without: Sequence[str] = (), seed: int = 0
) -> pd.DataFrame:
    """`bootstrap_scores` of each method's links of the main kind, `without` some documents."""
    counts = {name: gold.link_counts(table, kinds=gold.main_kinds) for name, table in links.items()}
    return bootstrap_scores(
        {name: table.drop(index=list(without)) for name, table in counts.items()}, seed=seed
    )


def describe_labels(analysis: CausalAnalysis) -> list[str]:
    """What a reader must know about the labels before believing any score."""
    gold, fitted_on = analysis.gold, analysis.fitted_on
    tables = (table for table in (gold.events, gold.relations) if table is not None)
    left_out = sum(table.attrs.get("left_out", 0) for table in tables)
    notes = [f"Labels left out because their document was not read: {left_out:,}."] if left_out else []
    if not gold.kinds:
        return [
            *notes,
            "No gold_relations.csv with links lies beside these documents, so no link is scored. "
            "The instructions explorer in notebook 4 saves the links that you accept as such a file.",
        ]
    notes += [
        f"Labelled documents: {len(gold.documents):,} of {len(analysis.documents):,}. Only they are scored, "
        f"and only the kinds of link that their labels use: {', '.join(gold.kinds)}."
    ]
    if partly := gold.partly_labelled:
        notes.append(
            f"Partly labelled: {len(partly):,} of them. There only what was accepted or rejected counts, "
            "so the scores are higher than full labels would give, most for the method that was reviewed."
        )
    if not gold.has_offsets:
        notes.append("Some labels have no offsets, so every score is for word pairs.")
    if fitted_on:
        notes.append(
            f"The model was fitted on {len(fitted_on):,} of these documents. Scores of combined, "
            "and of next and flow over its actions, are higher on them than they will be on new texts."
        )
    if isinstance(analysis.source, Path) and analysis.source.resolve() == shipped("data") / analysis.sample:
        notes.append(
            "These are the samples, model-written and model-labelled: scores on them are illustrations."
        )
    return notes


def describe_gain(row: pd.Series) -> str:
    """A row of `bootstrap_scores` in words: is its gain over the first row more than luck?"""
    change = f"F1 changes by {row['gain']:+.3f}"
    if pd.isna(row["gain_low"]):
        return f"{change}, and one document gives no interval."
    clear = row["gain_low"] > 0 or row["gain_high"] < 0
    verdict = "more than the choice of documents explains" if clear else "which cannot be told from nothing"
    return f"{change} (95% interval {row['gain_low']:+.3f} to {row['gain_high']:+.3f}), {verdict}."


def scores_by_kind(gold: Gold, links: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """Each method's scores for each labelled kind of link, between occurrences and as word pairs."""
    units = {"occurrences": False, "word pairs": True} if gold.has_offsets else {"word pairs": True}
    rows = [
        {"kind": kind, "unit": unit, "method": name}
        | total_scores(gold.link_counts(table, words=words, kinds=[kind]))
        for kind in gold.kinds
        for unit, words in units.items()
        for name, table in links.items()
    ]
    return pd.DataFrame(rows, columns=["kind", "unit", "method", *SCORE_COLUMNS])


def precision_recall_curve(gold: Gold, links: pd.DataFrame) -> pd.DataFrame:
    """The scores of the links of at least each confidence that occurs, from the most confident down."""
    judged = gold.judge(links, kinds=gold.main_kinds)
    levels = judged.groupby("confidence")["right"].agg(right="sum", predicted="size")
    total = gold.link_counts(links.iloc[:0], kinds=gold.main_kinds)["gold"].sum()
    return with_scores(levels.iloc[::-1].cumsum().assign(gold=total)).reset_index()


def reliability(gold: Gold, links: pd.DataFrame, *, bins: int = 10) -> pd.DataFrame:
    """For links in bins of confidence: their number, mean confidence, and the share that is right."""
    judged = gold.judge(links, kinds=gold.main_kinds)
    binned = judged.groupby((judged["confidence"] * bins).astype(int).clip(upper=bins - 1))
    table = binned.agg(links=("right", "size"), confidence=("confidence", "mean"), right=("right", "mean"))
    return table.reset_index(drop=True)


def lag_sweep(
    analysis: CausalAnalysis,
    *,
    lags: Sequence[int] = (1, 2, 3, 5),
    alphas: Sequence[float] = (0.001, 0.05, 0.5),
) -> pd.DataFrame:
    """The scores of `granger` for each longest lag of events without their object, and each alpha."""
    rows = []
    for lag in lags:
        tests = analysis.replace(lag=lag).tests
        for alpha in alphas:
            links = granger_links(tests, analysis.series, alpha=alpha)
            counts = analysis.gold.link_counts(links, kinds=analysis.gold.main_kinds)
            rows.append({"lag": lag, "alpha": alpha} | total_scores(counts))
    return pd.DataFrame(rows)[["lag", "alpha", *SCORE_COLUMNS]]
