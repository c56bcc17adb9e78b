"""Figures of time series and of their tests."""

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from implicata.base.style import COLOURS, GREY, figure, shorten
from implicata.base.words import counted
from implicata.causal.paper.detection import detected
from implicata.causal.paper.series import series_label

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_LABELS = 35
LABEL_LENGTH = 28
ROW_HEIGHT = 0.2  # inches
SMALLEST_P = 1e-6


def empty_plot(title: str, reason: str) -> Figure:
    """A figure that says why there is nothing to draw."""
    made, axes = figure(7, 1)
    axes.set_title(title)
    axes.text(0, 0.5, reason, color=GREY)
    axes.set_axis_off()
    return made


def whole_ticks(*axes: Any) -> None:
    """Tick these x or y axes at whole numbers only."""
    for axis in axes:
        axis.get_major_locator().set_params(integer=True, min_n_ticks=1)


def _labels(names: Any) -> list[str]:
    return [shorten(name, LABEL_LENGTH) for name in names]


def plot_series(counts: pd.DataFrame, *, title: str = "Events, step by step") -> Figure:
    """One line for each column of `series_counts`, with a dot in each step where the word occurs."""
    if counts.empty:
        return empty_plot(title, "This text has no such series.")
    shown = counts.iloc[:, np.sort(np.argsort(-counts.sum().to_numpy(), kind="stable")[:MOST_LABELS])]
    if shown.shape != counts.shape:
        title += f"\nThe {MOST_LABELS} most frequent of {counts.shape[1]:,} series"
    made, axes = figure(8, 1.3 + ROW_HEIGHT * shown.shape[1])
    steps, words = np.nonzero(shown.to_numpy())
    size = np.clip(3000 / len(shown), 5, 30)
    axes.scatter(steps, words, s=size * shown.to_numpy()[steps, words], linewidths=0)
    axes.set_yticks(range(shown.shape[1]), _labels(shown.columns))
    axes.set(title=title, xlabel="Step", ylabel="Series")
    axes.set(xlim=(-0.5 - len(shown) / 100, len(shown) * 1.01 - 0.5), ylim=(shown.shape[1] - 0.4, -0.6))
    axes.grid(axis="y")
    whole_ticks(axes.xaxis)
    return made


def plot_p_values(
    tests: pd.DataFrame, *, family: str = "events", alpha: float = 0.05, title: str = "Granger tests"
) -> Figure:
    """One document's tests of one family as a matrix: each pair's least adjusted p, and its link if any."""
    from matplotlib.colors import LogNorm

    tests = tests[(tests["family"] == family) & tests["p_adjusted"].notna()]
    if tests.empty:
        return empty_plot(title, "No pair can be tested: that takes two series and five steps.")
    # Naming every test of a long manual would be slow, and only the strongest series are shown.
    strongest = tests.sort_values("p_adjusted", kind="stable")[["cause_series", "effect_series"]]
    numbers = pd.unique(strongest.to_numpy().ravel())
    kept = numbers[:MOST_LABELS]
    tests = tests[tests["cause_series"].isin(kept) & tests["effect_series"].isin(kept)]
    if len(numbers) > len(kept):
        title += f"\nThe {len(kept)} of {len(numbers):,} series with the least p"
    tests = tests.assign(
        **{
            role: list(map(series_label, tests[role], tests["object"], strict=True))
            for role in ("cause", "effect")
        }
    )
    matrix = tests.groupby(["cause", "effect"])["p_adjusted"].min().unstack()

    made, axes = figure(
        max(6.5, 2.8 + ROW_HEIGHT * matrix.shape[1]), max(3.2, 1.9 + ROW_HEIGHT * len(matrix))
    )
    image = axes.imshow(
        matrix.clip(lower=SMALLEST_P), cmap="Blues_r", norm=LogNorm(SMALLEST_P, 1), aspect="auto"
    )
    links = detected(tests, alpha=alpha)
    places = (
        matrix.columns.get_indexer(pd.Index(links["effect"])),
        matrix.index.get_indexer(pd.Index(links["cause"])),
    )
    axes.scatter(*places, s=22, color=COLOURS[1], edgecolors="black", linewidths=0.5)
    axes.set_xticks(range(matrix.shape[1]), _labels(matrix.columns), rotation=90)
    axes.set_yticks(range(len(matrix)), _labels(matrix.index))
    axes.set(
        title=title,
        xlabel="Effect (a dot marks a link; grey is untested)",
        ylabel="Cause",
        facecolor="#D1D5DB",
    )
    ticks = [SMALLEST_P, 1e-4, 0.01, 1]
    bar = made.colorbar(image, label="Adjusted p", aspect=30)
    bar.set_ticks(ticks, labels=["≤ 0.000001", "0.0001", "0.01", "1"])
    bar.minorticks_off()
    return made


def plot_shuffled(counts: pd.DataFrame) -> Figure:
    """Stacked bars of `real_and_shuffled`."""
    made, axes = figure(8, 1.4 + 0.35 * len(counts))
    left = np.zeros(len(counts))
    for family in counts:
        bars = axes.barh(counts.index, counts[family], left=left, label=family)
        left += counts[family].to_numpy()
    axes.bar_label(bars, [f"{total:,.0f}" for total in left], padding=3)
    axes.set(
        title="Detections in real and in shuffled texts", xlabel="Pairs of events detected", ylabel="Texts"
    )
    axes.set_xlim(0, max(left.max(), 1) * 1.1)
    axes.invert_yaxis()
    whole_ticks(axes.xaxis)
    made.legend(loc="outside right upper", title="Family")
    return made


def plot_corpus_relations(relations: pd.DataFrame) -> Figure:
    """The strongest `corpus_relations`: how often each pair occurs, beside how often it would by chance."""
    title = "What generally leads to what"
    if relations.empty:
        return empty_plot(title, "No pair of events follows each other more often than chance allows.")
    shown = relations.head(MOST_LABELS).sort_values("support", ascending=False, kind="stable")
    if len(shown) < len(relations):
        title += f": the strongest {len(shown)} of {len(relations):,} pairs"
    made, axes = figure(8, 1.6 + 0.23 * len(shown))
    rows = np.arange(len(shown))
    axes.hlines(rows, shown["expected"], shown["support"], color="#D1D5DB", linewidth=2, zorder=1)
    axes.scatter(shown["support"], rows, label="in the texts")
    axes.scatter(shown["expected"], rows, label="with the steps shuffled", color="white", edgecolors=GREY)
    pairs = zip(_labels(shown["cause"]), _labels(shown["effect"]), shown["lag"], strict=True)
    axes.set_yticks(
        rows, [f"{cause} → {effect}, within {counted(lag, 'step')}" for cause, effect, lag in pairs]
    )
    axes.set(
        title=title,
        xlabel="Times that the second event follows the first",
        ylabel="Pair",
    )
    axes.set(xlim=(0, None), ylim=(len(shown) - 0.4, -0.6))
    axes.grid(axis="x")
    whole_ticks(axes.xaxis)
    made.legend(loc="outside lower center", ncols=2)
    return made
