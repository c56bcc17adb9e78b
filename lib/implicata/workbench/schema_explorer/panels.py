"""The schema explorer's two panels: one attribute, and one cell of it."""

from collections.abc import Callable, Sequence

import ipywidgets as widgets
import pandas as pd
from markupsafe import Markup

from implicata.base.style import shorten
from implicata.base.words import counted
from implicata.schema.editing.corrections import Correction
from implicata.schema.values.lexicon import FAMILIES
from implicata.workbench.controls import DETAIL, LABELLED, LIST, WRAPPING, Status, button, html, row, show
from implicata.workbench.schema_explorer.session import Session
from implicata.workbench.schema_findings import citations, cited, marked
from implicata.workbench.table import table as table_html

MOST_LISTED, MOST_VALUES, MOST_REPORTS, LONGEST_REPORT = 1000, 5000, 20, 20_000


def matches(found: int, total: int) -> Markup:
    said = f"{found:,} of {counted(total, 'incident')} match" if found < total else counted(total, "incident")
    more = f"; the first {MOST_LISTED:,} are listed" * (found > MOST_LISTED)
    return Markup('<p class="note" role="status">{}{}.</p>').format(said, more)


class Menu:
    """A list to choose from, which keeps the choice when it is refilled and reports only the user's."""

    def __init__(self, rows: int, chosen: Callable[..., None], name: str) -> None:
        self.widget, self._chosen = widgets.Select(rows=rows, layout=LIST, tooltip=name), chosen
        self.widget.observe(chosen, "value")

    @property
    def value(self) -> str:
        return self.widget.value or ""

    def fill(self, options: Sequence[tuple[str, str]], *, prefer: str = "", first: bool = True) -> None:
        values = [value for _, value in options]
        wanted = next((value for value in (prefer, self.value, *values[:first]) if value in values), None)
        self.widget.unobserve(self._chosen, "value")
        with self.widget.hold_sync():
            self.widget.options = options
            self.widget.value = wanted
        self.widget.observe(self._chosen, "value")


class AttributePanel(widgets.HBox):
    """Browse each attribute's values; rename, merge or drop it."""

    def __init__(self, session: Session, status: Status, suggest: Callable[[], None]) -> None:
        self.session, self.listeners = session, list[Callable[[], None]]()
        self.menu = Menu(14, status.guard(self._show), "attributes")
        self.new_name = widgets.Text(description="name", layout={"width": "17em"}, **LABELLED)
        self.target = widgets.Dropdown(description="merge into", layout={"width": "17em"}, **LABELLED)
        self.rename = button(
            "Rename",
            "Give the attribute this name",
            status,
            lambda: self._edit("rename", self.new_name.value),
        )
        self.merge = button(
            "Merge",
            "Add its contexts to another attribute",
            status,
            lambda: self._edit("merge", self.target.value),
        )
        self.drop = button(
            "Drop", "Take the attribute out of the database", status, lambda: self._edit("drop", "")
        )
        self.target.observe(lambda change: setattr(self.merge, "disabled", not change["new"]), "value")
        self.suggest = button("Use this question", "Put it in the box above, to edit or ask", status, suggest)
        self.detail, self.question, self.suggestion = html(), html(), ""
        self._next: str | None = None  # what to choose after the edit in hand; after a drop, nothing
        edits = row([self.new_name, self.rename], [self.target, self.merge], [self.drop])
        parts = [edits, row([self.question, self.suggest]), self.detail]
        super().__init__([self.menu.widget, widgets.VBox(parts, layout=DETAIL)], layout=WRAPPING)
        session.listeners.append(self.refresh)

    def refresh(self) -> None:
        table = self.session.analysis.attributes
        labels = [
            f"{name}  ({share:.0%})" for name, share in zip(table["attribute"], table["share"], strict=True)
        ]
        self.menu.fill(
            list(zip(labels, table["attribute"], strict=True)),
            prefer=self._next or "",
            first=self._next is None,
        )
        self._show()

    def _edit(self, action: str, value: str | None) -> None:
        self._next = " ".join((value or "").split())
        try:
            self.session.correct(Correction(action, attribute=self.menu.value, value=self._next))
        finally:
            self._next = None

    def _show(self) -> None:
        name, database = self.menu.value, self.session.analysis.database
        families = dict(
            zip(database.attributes["attribute"], database.attributes["type"].map(FAMILIES), strict=True)
        )
        self.new_name.value = name
        self.target.options = [
            other for other in families if other != name and families[other] == families.get(name)
        ]
        self.target.index = None
        self.rename.disabled = self.drop.disabled = not name
        self.merge.disabled = True
        values = database.records[name].value_counts() if name else pd.Series(dtype="int64")
        table = table_html(
            values.rename_axis("value").reset_index(name="incidents"), "Values", limit=MOST_VALUES
        )
        show(self.detail, Markup('<div class="values">{}</div>').format(table) if name else "")
        attribute = next((a for a in self.session.analysis.schema.attributes if a.name == name), None)
        asked, self.suggestion = (attribute.question, attribute.suggestion) if attribute else ("", "")
        line = Markup("<b>{}</b> {}").format("Asked for" if asked else "Suggested", asked or self.suggestion)
        show(self.question, line if asked or self.suggestion else "")
        self.suggest.layout.display = "" if self.suggestion else "none"
        for listener in self.listeners:
            listener()


class CellPanel(widgets.HBox):
    """Pick a cell of the chosen attribute, read every sentence behind it, and correct it."""

    def __init__(self, session: Session, status: Status, attributes: AttributePanel) -> None:
        self.session, self.attributes, self.listeners = session, attributes, list[Callable[[], None]]()
        self.search = widgets.Text(placeholder="Find an incident by any words", layout=LIST)
        self.search.observe(status.guard(self.refresh), "value")
        self.menu = Menu(12, status.guard(self._show), "cells")
        self.typed = widgets.Text(description="value", layout={"width": "17em"}, **LABELLED)
        self.set = button(
            "Set", "Put this value in the cell", status, lambda: self._edit("set", self.typed.value)
        )
        self.confirm = button(
            "Confirm", "The cell is right as it is", status, lambda: self._edit("confirm", self._best)
        )
        self.clear = button("Clear", "The cell should be empty", status, lambda: self._edit("clear", ""))
        self.detail, self.count, self._best, self._listed = html(), html(), "", ""
        self._ordered: object = None
        self._order: list[str] = []
        chooser = widgets.VBox([self.search, self.menu.widget, self.count], layout={"max_width": "100%"})
        edits = row([self.typed, self.set], [self.confirm, self.clear])
        super().__init__([chooser, widgets.VBox([edits, self.detail], layout=DETAIL)], layout=WRAPPING)
        attributes.listeners.append(self.refresh)

    def refresh(self, chosen: str = "") -> None:
        name, analysis = self.attributes.menu.value, self.session.analysis
        found, cells = (
            table[(table["attribute"] == name) & (table["rank"] == 1)]
            for table in (analysis.found_cells, analysis.best_cells)
        )
        found = pd.concat([found, cells]).drop_duplicates("incident_id")
        # The order holds while the column is reviewed, so that the user keeps their place in the list.
        if (key := (name, analysis.unedited_schema)) != self._ordered:
            self._ordered, self._order = (
                key,
                found.sort_values("confidence", kind="stable")["incident_id"].tolist(),
            )
        labels = {i: f"empty  ({i})" for i in [*self._order, *analysis.records["incident_id"]]}
        for incident, value, confidence in cells[["incident_id", "value", "confidence"]].to_numpy():
            labels[incident] = f"{confidence:.2f}  {value}  ({incident})"
        wanted = set(self.session.search(self.search.value))
        listed = [incident for incident in labels if incident in wanted][:MOST_LISTED]
        listed += [chosen] * (chosen in wanted.difference(listed))
        show(self.count, matches(len(wanted), len(analysis.records)))
        first = chosen or (listed[0] if listed and name != self._listed else "")
        self.menu.fill([(shorten(labels[incident], 90), incident) for incident in listed], prefer=first)
        self._listed = name
        self._show()

    def _edit(self, action: str, value: str) -> None:
        self.session.correct(Correction(action, self.menu.value, self.attributes.menu.value, value.strip()))

    def _show(self) -> None:
        incident, name, database = self.menu.value, self.attributes.menu.value, self.session.analysis.database
        cells, evidence = (
            table[(table["incident_id"] == incident) & (table["attribute"] == name)]
            for table in (database.cells, database.evidence)
        )
        self._best = self.typed.value = cells["value"].iloc[0] if len(cells) else ""
        self.set.disabled = self.clear.disabled = not (incident and name)
        self.confirm.disabled = cells.empty
        reports = database.reports[database.reports["incident_id"] == incident]
        citation = citations(database.sources.loc[reports.index])
        parts = [Markup("<p><b>{}</b> of {}</p>").format(name, incident)] if incident else []
        for cell in cells.itertuples():
            parts.append(
                Markup("<p><b>{}</b> ({}, confidence {:.2f})</p>").format(
                    cell.value, cell.status, cell.confidence
                )
            )
            for said in evidence[evidence["value"] == cell.value].itertuples():
                quote = Markup("<q>{}</q><cite>{}</cite>")
                parts.append(quote.format(marked(said, around=300), cited(said, citation)))
        if incident:
            texts = Markup().join(
                Markup('<cite>{}</cite><p class="text">{}</p>').format(
                    citation[doc_id], text[:LONGEST_REPORT]
                )
                for doc_id, text in reports[["doc_id", "text"]].head(MOST_REPORTS).itertuples(index=False)
            )
            title = f"Read {counted(min(len(reports), MOST_REPORTS), 'report')} on this incident"
            parts.append(
                Markup("<details {}><summary>{}</summary>{}</details>").format(
                    "open" * cells.empty, title, texts
                )
            )
        show(
            self.detail,
            Markup('<div class="proof every">{}</div>').format(Markup().join(parts)) if parts else "",
        )
        for listener in self.listeners:
            listener()
