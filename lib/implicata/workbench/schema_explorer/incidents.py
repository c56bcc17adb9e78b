"""The schema explorer's means to regroup the reports of the chosen cell's incident."""

import ipywidgets as widgets

from implicata.base.style import shorten
from implicata.base.words import counted
from implicata.schema.editing.corrections import Correction
from implicata.workbench.controls import Status, button, html, row, show
from implicata.workbench.schema_explorer.panels import MOST_LISTED, CellPanel, Menu, matches
from implicata.workbench.schema_explorer.session import Session

HALF = {"flex": "1 1 21em", "min_width": "0"}


class IncidentPanel(widgets.HBox):
    """On the left its reports, and on the right the other incidents."""

    def __init__(self, session: Session, status: Status, cells: CellPanel) -> None:
        self.session, self.cells = session, cells
        self.reports, self.others = Menu(6, self._enable, "its reports"), Menu(5, self._enable, "others")
        self.reports.widget.layout = self.others.widget.layout = widgets.Layout(width="auto")
        self.search = widgets.Text(placeholder="Find the other incident", layout={"width": "auto"})
        self.search.observe(status.guard(self.refresh), "value")
        self.title, self.count = html(), html()
        self.split = button("Split off", "Make the report an incident of its own", status, self._split)
        self.move = button("Move the report here", "To the incident chosen above", status, self._move)
        self.merge = button("Merge all its reports here", "Into the incident above", status, self._merge)
        own = widgets.VBox([self.title, self.reports.widget, row([self.split])], layout=HALF)
        other = [self.search, self.others.widget, row([self.move], [self.merge], [self.count])]
        super().__init__([own, widgets.VBox(other, layout=HALF)], layout={"flex_flow": "row wrap"})
        cells.listeners.append(self.refresh)

    def refresh(self) -> None:
        incident, reports = self.cells.menu.value, self.session.analysis.database.reports
        own = reports.loc[reports["incident_id"] == incident, ["doc_id", "text"]].to_numpy().tolist()
        show(self.title, f"{incident} has {counted(len(own), 'report')}" if incident else "")
        self.reports.fill([(f"{doc_id}: {shorten(text[:200], 90)}", doc_id) for doc_id, text in own])
        found = [other for other in self.session.search(self.search.value) if other != incident]
        listed = reports[reports["incident_id"].isin(found[:MOST_LISTED])].drop_duplicates("incident_id")
        openings = sorted(listed[["incident_id", "text"]].to_numpy().tolist())
        self.others.fill(
            [(f"{name}: {shorten(text[:200], 90)}", name) for name, text in openings], first=False
        )
        show(self.count, matches(len(found), len(self.session.analysis.records) - bool(incident)))
        self._enable()

    def _enable(self, *_: object) -> None:
        self.split.disabled = len(self.reports.widget.options) < 2
        self.move.disabled = self.merge.disabled = not (self.reports.value and self.others.value)

    def _split(self) -> None:
        self.session.correct(Correction("split", doc_id=self.reports.value))

    def _move(self) -> None:
        self._join(Correction("split", value=self.others.value, doc_id=self.reports.value))

    def _merge(self) -> None:
        self._join(Correction("merge", self.cells.menu.value, value=self.others.value))

    def _join(self, correction: Correction) -> None:
        """Then show the incident that has grown."""
        self.session.correct(correction)
        self.cells.search.value = ""
        self.cells.refresh(correction.value)
