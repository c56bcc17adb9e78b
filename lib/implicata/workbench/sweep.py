"""Run one job over a grid of parameters, and compare the runs."""

import base64
import itertools
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from implicata.base import style
from implicata.base.progress import progress
from implicata.base.tables import write_csv
from implicata.text.analysis import TextAnalysis
from implicata.workbench import markup, report
from implicata.workbench.batch import describe
from implicata.workbench.output import OutputFolder
from implicata.workbench.page import render
from implicata.workbench.runner import write_record
from implicata.workbench.table import Cell
from implicata.workbench.table import table as table_html

MOST_PANELS = 6


def sweep(analysis: TextAnalysis[Any], grid: dict[str, list[Any]]) -> tuple[pd.DataFrame, list[str]]:
    """Each combination's parameters and measures, and the runs' cautions. Shared stages are computed once."""
    rows, cautions = [], list[str]()
    for values in progress(list(itertools.product(*grid.values())), "Sweeping"):
        analysis = analysis.replace(**dict(zip(grid, values, strict=True)))
        measures = {f"{name}_found" if name in grid else name: v for name, v in analysis.measures().items()}
        rows.append({name: getattr(analysis.parameters, name) for name in grid} | measures)
        cautions += analysis.cautions()
    return pd.DataFrame(rows), list(dict.fromkeys(cautions))


def plot_sweep(table: pd.DataFrame, swept: list[str]) -> Figure:
    """One panel for each measure, scores first, and one bar for each run."""
    measures = [name for name in table.columns if name not in swept]
    measures = sorted(measures, key=lambda name: (table[name].nunique() < 2, "f1" not in name.lower()))
    measures = measures[:MOST_PANELS]
    labels = [style.shorten(", ".join(map(str, row)), 44) for row in table[swept].astype("str").to_numpy()]
    width, height = 2.5 + 1.7 * len(measures), 1.4 + 0.27 * len(table)
    figure, axes = style.figure(width, min(height, 60), 1, len(measures), sharey=True, squeeze=False)
    for panel, name in zip(axes[0], measures, strict=True):
        bars = panel.barh(range(len(table)), table[name].astype(float))
        panel.bar_label(
            bars, fmt=lambda value: f"{value:,.0f}" if value >= 100 else f"{value:.3g}", padding=2
        )
        panel.set(xlabel=name.replace("_", " "), xticks=[])
        panel.margins(x=0.4)
    axes[0, 0].set(yticks=range(len(table)), yticklabels=labels, ylabel=", ".join(swept))
    axes[0, 0].invert_yaxis()
    figure.suptitle("How the results change with the parameters")
    return figure


def write_sweep(analysis: TextAnalysis[Any], grid: dict[str, list[Any]], draft: Path) -> dict[str, Any]:
    """Write sweep.csv, its figure, run.json and report.html, and return the record."""
    analysis = analysis.replace(**{name: values[0] for name, values in grid.items()})
    OutputFolder(draft).claim(analysis.job, "a sweep")
    table, cautions = sweep(analysis, grid)
    write_csv(table, draft / "sweep.csv")
    figure = plot_sweep(table, list(grid))
    images = render(figure)
    (draft / "figures").mkdir()
    for kind, image in images.items():
        (draft / "figures" / f"sweep.{kind}").write_bytes(image)
    summary = [f"{len(table)} runs over {', '.join(grid)}, compared in sweep.csv.", *cautions]
    if refusing := np.count_nonzero(table.get("corrections_not_applied", 0)):
        summary.append(f"In {refusing} of them some corrections do not apply: a single run names them.")
    record: dict[str, Any] = describe(analysis) | {"summary": summary, "grid": grid}
    record["parameters"] |= {name: ", ".join(map(str, values)) for name, values in grid.items()}
    del record["measures"]
    exact = table.assign(**{name: [_exact(value) for value in table[name].tolist()] for name in grid})
    content = [
        report.image(base64.b64encode(images["png"]).decode(), alt=figure.get_suptitle()),
        markup.block(table_html(exact, "One row a run", limit=1000, file="sweep.csv")),
    ]
    write_record(
        draft, record, report.page("A parameter sweep", [report.Part("runs", "Runs", content)], record)
    )
    return record


def _exact(value: Any) -> Any:
    """A parameter as it was given: a table rounds its other numbers."""
    return Cell(str(value), look="number") if isinstance(value, float) else value
