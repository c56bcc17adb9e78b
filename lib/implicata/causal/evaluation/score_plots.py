"""Figures of the evaluation."""

from collections.abc import Mapping
from itertools import cycle
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from implicata.base.style import COLOURS, GREY, figure, shorten
from implicata.causal.evaluation.tables import EVENT_OBJECT
from implicata.causal.parameters import METHODS
from implicata.causal.plots import MOST_LABELS, whole_ticks

if TYPE_CHECKING:
    from matplotlib.figure import Figure

METHOD_COLOURS = dict(zip(METHODS, COLOURS, strict=False))
METHOD_MARKERS = dict(zip(METHODS, "^Dsvo", strict=True))
# The markers are those of the paper's Figure 1.
MARKS: dict[str, dict[str, Any]] = {
    "gold": {"marker": "o", "color": "black"},
    "all": {"marker": "s", "color": COLOURS[2]},
    "granger": {"marker": "^", "color": METHOD_COLOURS["granger"]},
    "patterns": {"marker": "D", "color": METHOD_COLOURS["patterns"]},
    "both": {"marker": "s", "facecolors": "none", "edgecolors": COLOURS[3]},
    EVENT_OBJECT: {"marker": "s", "facecolors": "none", "edgecolors": COLOURS[2]},
}
SHARE = (-0.03, 1.03)


def _by_sentence_length(doc_ids: pd.Index, texts: pd.DataFrame) -> pd.Index:
    return texts["words per sentence"].reindex(doc_ids).sort_values(kind="stable").index


def _text_axis(axes: Any, doc_ids: pd.Index) -> None:
    axes.set(xlabel="Texts, from short sentences to long", xlim=(-0.7, len(doc_ids) - 0.3))
    if len(doc_ids) <= MOST_LABELS:
        axes.set_xticks(range(len(doc_ids)), [shorten(doc_id, 24) for doc_id in doc_ids], rotation=90)


def _dots(axes: Any, values: pd.Series, name: str) -> None:
    many = len(values) > MOST_LABELS
    axes.scatter(range(len(values)), values, s=9 if many else 30, linewidths=0.8, label=name, **MARKS[name])
    axes.grid(True, axis="y")


def plot_relation_counts(counts: pd.DataFrame, texts: pd.DataFrame) -> Figure:
    """The paper's Figure 1, from `relation_counts` and `text_statistics`."""
    order = _by_sentence_length(counts.index, texts)
    made, axes = figure(8, 5)
    for name in (name for name in MARKS if name in counts):
        _dots(axes, counts[name].reindex(order), name)
    axes.set(title="Relations found in each text (the paper's Figure 1)", ylabel="Word pairs")
    _text_axis(axes, order)
    whole_ticks(axes.yaxis)
    made.legend(loc="outside right upper")
    return made


def plot_text_scores(scores: pd.DataFrame, texts: pd.DataFrame) -> Figure:
    """The paper's Figure 2, from `text_scores` and `text_statistics`."""
    order = _by_sentence_length(pd.Index(scores["doc_id"].unique()), texts)
    made, panels = figure(8, 6.5, rows=2, sharex=True)
    for axes, score in zip(panels, ("recall", "precision"), strict=True):
        for method, table in scores.groupby("method", sort=False):
            _dots(axes, table.set_index("doc_id")[score].reindex(order), str(method))
        axes.set(ylabel=score.capitalize(), ylim=SHARE)
    panels[0].set_title("Recall and precision of word pairs in each text (the paper's Figure 2)")
    _text_axis(panels[1], order)
    made.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=3)
    return made


def plot_methods(scores: pd.DataFrame, curves: Mapping[str, pd.DataFrame]) -> Figure:
    """Each method's F1 with its interval, and its precision and recall along its curve, if it has one."""
    made, (left, right) = figure(9, 4, columns=2)
    for row, score in enumerate(scores.to_dict("records")):
        method = score["method"]
        mark = {"color": METHOD_COLOURS[method], "marker": METHOD_MARKERS[method], "linestyle": ""}
        left.hlines(row, score["f1_low"], score["f1_high"], color=mark["color"])
        left.plot(score["f1"], row, **mark)
        left.text(score["f1"], row - 0.18, f"{score['f1']:.2f}", ha="center")
        right.plot(score["recall"], score["precision"], label=method, zorder=3, **mark)
        if method in curves:
            right.plot(
                curves[method]["recall"], curves[method]["precision"], color=mark["color"], linewidth=1
            )
    left.set_yticks(range(len(scores)), scores["method"])
    left.set(title="F1, with its 95% interval", xlabel="F1", ylabel="Method")
    left.set(xlim=SHARE, ylim=(len(scores) - 0.5, -0.6))
    right.set(title="Precision and recall", xlabel="Recall", ylabel="Precision", xlim=SHARE, ylim=SHARE)
    left.grid(axis="x")
    right.grid()
    made.legend(loc="outside right upper")
    return made


def plot_sweeps(lags: pd.DataFrame, curve: pd.DataFrame, *, confidence: float) -> Figure:
    """The F1 of `granger` over a `lag_sweep`, and the scores of `combined` along its curve."""
    made, (left, right) = figure(9, 3.8, columns=2)
    for (alpha, table), marker in zip(lags.groupby("alpha"), cycle("osv^D")):
        left.plot(table["lag"], table["f1"], marker=marker, label=f"alpha {alpha}")
    left.set(title="granger, by lag and alpha", xlabel="Longest lag of events without object", ylabel="F1")
    left.set_ylim(0, max(lags["f1"].max(), 0.1) * 1.15)
    whole_ticks(left.xaxis)
    for score, dashes in (("f1", "-"), ("precision", "--"), ("recall", ":")):
        right.plot(curve["confidence"], curve[score], dashes, label="F1" if score == "f1" else score)
    right.axvline(confidence, color=GREY, linewidth=0.8, label="this run")
    right.set(
        title="combined, by threshold", xlabel="Least confidence", ylabel="Score", xlim=SHARE, ylim=SHARE
    )
    for axes in (left, right):
        axes.grid()
        axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.17), ncols=4, columnspacing=1)
    return made


def plot_reliability(bins: pd.DataFrame) -> Figure:
    """The share of right links against their confidence, from `reliability`."""
    made, (left, right) = figure(9, 3.6, columns=2)
    left.plot([0, 1], [0, 1], "--", color=GREY, linewidth=0.8, label="perfect calibration")
    left.plot(
        bins["confidence"], bins["right"], marker="o", color=METHOD_COLOURS["combined"], label="combined"
    )
    left.set(
        title="Does confidence mean what it says?",
        xlabel="Confidence",
        ylabel="Share of links that are right",
    )
    left.set(xlim=SHARE, ylim=SHARE)
    left.legend(loc="upper left")
    left.grid()
    bars = right.bar(bins["confidence"], bins["links"], width=0.04, color=METHOD_COLOURS["combined"])
    right.bar_label(bars, [f"{count:,}" for count in bins["links"]], fontsize=7.5, rotation=90, padding=3)
    right.set(title="Links behind each point", xlabel="Confidence", ylabel="Candidate links", xlim=SHARE)
    right.set_ylim(0, np.max(bins["links"].to_numpy(), initial=1) * 1.25)
    return made
