"""The controls, and the series, p-values and graph that follow them."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import ipywidgets as widgets
import pandas as pd
from markupsafe import Markup

from implicata.causal.analysis import CausalAnalysis
from implicata.causal.paper.series import series_counts
from implicata.causal.plots import plot_p_values, plot_series
from implicata.workbench.controls import WRAPPING, Explorer, Status, control, html
from implicata.workbench.instructions_explorer.picker import OWN_COLUMNS, TextPicker
from implicata.workbench.instructions_explorer.review import Review
from implicata.workbench.instructions_explorer.store import store_of
from implicata.workbench.instructions_explorer.view import View
from implicata.workbench.page import render

LINK_CONTROLS = ("parser", "method", "confidence")
TEST_CONTROLS = ("separators", "lag", "alpha", "correction")
TESTS_NOTE = Markup(
    '<p><b>Series and Granger tests.</b> <span class="note">These settings also change the graph when the '
    "method is “granger”.</span></p>"
)


class InstructionsExplorer(Explorer):
    """Explore one text at a time, beginning with `doc_id`. Labels are saved in the folder `labels`."""

    def __init__(self, analysis: CausalAnalysis, doc_id: str = "", *, labels: str | Path = "labels") -> None:
        self._given, self._origin, self.analysis, self.doc_id = analysis.parameters, analysis, analysis, ""
        self._pictured: dict[widgets.Image, list[Any]] = {}
        self.store = store_of(Path(labels).expanduser().resolve())
        self.status, self.review = Status(), Review()
        self.picker = TextPicker(analysis, self.status, self._open)
        self.controls = {name: control(self._given, name) for name in (*LINK_CONTROLS, *TEST_CONTROLS)}
        self.controls["separators"].placeholder = "; and then"
        for widget in self.controls.values():
            widget.observe(self.status.guard(self._follow), "value")
        half = {
            "flex": "1 1 20em",
            "min_width": "0",
            "height": "auto",
            "object_fit": "contain",
            "margin": "0",
        }
        self.series, self.p_values = widgets.Image(layout=half), widgets.Image(layout=half)
        self.figures = widgets.HBox(
            [self.series, self.p_values], layout=WRAPPING | {"align_items": "flex-start"}
        )
        # Each row of controls stands above what it changes.
        link_row, test_row = (
            widgets.HBox([self.controls[name] for name in row], layout=WRAPPING)
            for row in (LINK_CONTROLS, TEST_CONTROLS)
        )
        super().__init__(
            [self.picker, link_row, self.status, self.review, html(TESTS_NOTE), test_row, self.figures]
        )
        self.add_class("instructions-explorer")
        with self.review.status.working():
            self.store.read()
        with self.status.working():
            self.picker.offer(analysis, doc_id, self.store.texts)

    def _open(self, origin: CausalAnalysis, doc_id: str) -> None:
        self._origin, self.doc_id, self.analysis = origin, doc_id, origin
        # A text is analysed by itself, unless its parse came with it and cannot be made again.
        if not origin.corpus.tokens["doc_id"].eq(doc_id).any():
            self.analysis = origin.replace(source=origin.corpus.only([doc_id]), **OWN_COLUMNS)
        with self.review.status.working():
            self.store.read()
        self._follow()

    def _follow(self) -> None:
        # If this fails, the results of other settings must not pass for those of the settings on screen.
        try:
            self._redraw()
        except Exception:
            self.review.layout.display = self.figures.layout.display = "none"
            raise
        self.review.layout.display = self.figures.layout.display = ""

    def _redraw(self) -> None:
        values = {name: widget.value for name, widget in self.controls.items()}
        # A model belongs to its parser.
        model = self._given.parser_model if values["parser"] == self._given.parser else ""
        self.analysis = analysis = self.analysis.replace(**values, parser_model=model)
        before = self.review.view
        first = before.first if before and before.doc_id == self.doc_id else 1
        view = View(analysis, self.doc_id, self._origin.corpus.pages, self.store, first)
        self.review.show(view)
        series, steps, tests, alpha = analysis.series, analysis.steps, analysis.tests, values["alpha"]
        self._picture(self.series, [series], lambda: plot_series(series_counts(series, steps, self.doc_id)))
        self._picture(self.p_values, [tests, alpha], lambda: plot_p_values(view.own(tests), alpha=alpha))

    def _picture(self, image: widgets.Image, inputs: list[Any], plot: Callable[[], Any]) -> None:
        """Drawing takes longer than any stage, so a figure is kept while its tables are the same objects."""
        inputs = [self.doc_id, *inputs]
        if image not in self._pictured or not all(map(_same, inputs, self._pictured[image], strict=True)):
            image.value = render(plot(), ("png",))["png"]
            self._pictured[image] = inputs


def _same(one: Any, other: Any) -> bool:
    return one is other if isinstance(one, pd.DataFrame) else one == other
