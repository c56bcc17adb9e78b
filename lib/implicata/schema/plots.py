"""The figures of the schema job. Each takes a table and returns a figure."""

from typing import TYPE_CHECKING, Any

import pandas as pd

from implicata.base.style import COLOURS, GREY, figure, shorten

if TYPE_CHECKING:
    from matplotlib.figure import Figure

KIND_NAMES = {"phrase": "phrase (the paper)", "path": "dependency path", "tsg": "elementary tree"}
BANDS = {"0.8 or more": (0.8, COLOURS[0]), "0.5 to 0.8": (0.5, COLOURS[5]), "under 0.5": (0.0, COLOURS[1])}
MOST_BARS, COMMON_SHOWN = 40, 25
MOST_PERIODS, STRAY = 100, 0.03  # bars, and the share of the dates at either end that may be strays
CALIBRATION_BINS, LEAST_IN_BIN = 5, 5


def plot_reach(reach: pd.DataFrame) -> Figure:
    """Draw `overview.context_reach`."""
    drawn, axes = figure(7.5, 3.2)
    for (kind, name), marker in zip(KIND_NAMES.items(), "os^", strict=True):
        curve = reach[reach["kind"] == kind]
        axes.plot(curve["incidents"], 100 * curve["share"], marker=marker, markersize=4, label=name)
    axes.set(xlabel="seen in at least this many incidents", ylabel="mentions covered (%)", ylim=(0, 100))
    axes.set_title("Mentions with a context that has a content word and recurs")
    axes.grid(axis="y")
    axes.legend(loc="center left", bbox_to_anchor=(1, 0.5))
    return drawn


def plot_common(common: pd.DataFrame) -> Figure:
    """The contexts that are seen in most incidents."""
    first = common.head(COMMON_SHOWN)
    drawn, axes = figure(7.5, 1.2 + 0.2 * len(first))
    axes.barh(range(len(first)), first["incidents"])
    _name_rows(axes, first["context"].tolist())
    axes.set_xlabel("incidents")
    axes.set_title(f"The commonest of {len(common):,} contexts")
    return drawn


def plot_trace(trace: pd.DataFrame) -> Figure:
    """Each chain's log probability and number of clusters, sweep by sweep."""
    drawn, panels = figure(9, 3.2, columns=2)
    titles = {"log_probability": "Log probability of the labels", "attributes": "Clusters in use"}
    for axes, (column, title) in zip(panels, titles.items(), strict=True):
        for number, (_, chain) in enumerate(trace.groupby("chain"), start=1):
            label = f"chain {number}" if number <= len(COLOURS) else None
            axes.plot(chain["sweep"] + 1, chain[column], linewidth=1.2, marker=".", markersize=3, label=label)
        if burn_in := trace.loc[trace["burn_in"], "sweep"].nunique():
            axes.axvspan(0.5, burn_in + 0.5, color=GREY, alpha=0.12, linewidth=0, label="burn-in")
        axes.set_title(title)
        axes.set(xlabel="sweep", ylabel="clusters" if column == "attributes" else "nats, up to a constant")
        axes.locator_params(integer=True, nbins=6, min_n_ticks=1)
        axes.ticklabel_format(axis="y", useOffset=False, style="plain")
    panels[1].legend(loc="center left", bbox_to_anchor=(1, 0.5))
    return drawn


def plot_over_time(days: pd.Series, incidents: int) -> Figure:
    """Draw `overview.incident_days` by day, month or year. A stray date does not squeeze the others."""
    low, high = days.quantile([STRAY, 1 - STRAY], interpolation="nearest").to_numpy() // 10_000
    near = days[(days // 10_000).between(low - (high - low), high + (high - low))]
    parts = {"year": near // 10_000, "month": near // 100 % 100, "day": near % 100}
    stamps = pd.to_datetime(pd.DataFrame(parts).clip(lower=1))
    for unit in reversed(parts):
        periods, is_known = pd.period_range(stamps.min(), stamps.max(), freq=unit[0].upper()), parts[unit] > 0
        if len(periods) <= MOST_PERIODS and is_known.mean() > 0.8:
            break
    counts = stamps[is_known].dt.to_period(periods.freq).value_counts().reindex(periods, fill_value=0)
    drawn, axes = figure(8, 2.6)
    axes.bar(range(len(counts)), counts, width=0.85)
    step = -(-len(counts) // 7)
    axes.set_xticks(range(0, len(counts), step), map(str, periods[::step]))
    axes.locator_params(axis="y", integer=True)
    axes.set_xlabel(
        f"{unit}, by {shorten(str(days.name), 50)}: {counts.sum():,} of the {incidents:,} incidents"
    )
    axes.set(title="Incidents over time", ylabel="incidents")
    axes.grid(axis="y")
    return drawn


def plot_filling(cells: pd.DataFrame, records: pd.DataFrame) -> Figure:
    """The share of incidents that have a value in each column, by confidence."""
    names = list(records.columns[1 : MOST_BARS + 1])
    best = cells[cells["rank"] == 1]
    drawn, axes = figure(8, 1.3 + 0.19 * len(names))
    left = [0.0] * len(names)
    for label, (least, colour) in BANDS.items():
        counts = (
            best.loc[best["confidence"] >= least, "attribute"].value_counts().reindex(names, fill_value=0)
        )
        right = (100 * counts / len(records)).tolist()
        axes.hlines(range(len(names)), left, right, color=colour, linewidth=9, label=label)
        left = right
    _name_rows(axes, names)
    axes.set(xlim=(0, 100), xlabel="incidents with a value (%)")
    axes.set_title("How full each column is, and how sure")
    axes.legend(title="confidence", loc="upper left", bbox_to_anchor=(1, 1), handlelength=1)
    return drawn


def plot_scores(scores: pd.DataFrame, judged: pd.DataFrame) -> Figure:
    """Precision and recall of each gold column, and whether confidence tracks accuracy."""
    scores = scores.head(MOST_BARS)
    drawn, (columns, calibration) = figure(9, max(3.2, 1.3 + 0.25 * len(scores)), columns=2)
    for measure, marker in (("precision", "o"), ("recall", "x")):
        columns.plot(scores[measure], range(len(scores)), marker, label=measure, clip_on=False)
    _name_rows(columns, scores["column"].tolist())
    columns.set(xlim=(0, 1), xlabel="share")
    columns.set_title("Each gold column")
    columns.grid(axis="y")
    columns.legend(loc="upper center", bbox_to_anchor=(0.5, -0.18), ncols=2)

    band = (judged["confidence"] * CALIBRATION_BINS).clip(upper=CALIBRATION_BINS - 1) // 1
    bands = judged.groupby(band).agg(
        confidence=("confidence", "mean"), right=("right", "mean"), cells=("right", "size")
    )
    bands = bands[bands["cells"] >= LEAST_IN_BIN]
    calibration.plot([0, 1], [0, 1], color=GREY, linestyle=":", label="right as often as it says")
    calibration.plot(
        bands["confidence"], bands["right"], "o-", color=COLOURS[0], label="scored cells", clip_on=False
    )
    calibration.set(xlim=(0, 1), ylim=(0, 1), xlabel="confidence", ylabel="share of cells that are right")
    calibration.set_title("Confidence against accuracy")
    calibration.legend(loc="upper center", bbox_to_anchor=(0.5, -0.18), ncols=2)
    return drawn


def _name_rows(axes: Any, names: list[str]) -> None:
    axes.set_yticks(range(len(names)), [shorten(name, 32) for name in names])
    axes.set_ylim(max(len(names), 1) - 0.4, -0.6)
    axes.tick_params(axis="y", length=0)
