"""The schema explorer's list of the columns that were learned but are not shown."""

from functools import partial

import ipywidgets as widgets
from markupsafe import Markup

from implicata.schema.editing.corrections import Correction
from implicata.workbench.controls import Status, button, html, show
from implicata.workbench.schema_explorer.session import Session

LINE = Markup('<div class="line"><b>{}</b> ({:.0%}) &ensp;{}</div>')


class RunnersUpPanel(widgets.GridBox):
    """One line a runner-up, with how full it would be, some values, and a button that adds it."""

    def __init__(self, session: Session, status: Status) -> None:
        self.session, self.status = session, status
        # A button keeps its place when the list moves up, so that a double click adds one column.
        self.lines: list[tuple[widgets.Button, widgets.HTML]] = []
        super().__init__(
            layout={"grid_template_columns": "repeat(auto-fill, 4em minmax(min(22em, 70%), 1fr))"}
        )
        session.listeners.append(self.refresh)

    def refresh(self) -> None:
        table = self.session.analysis.runners_up
        for at in range(len(self.lines), len(table)):
            self.lines.append(
                (button("Add", "Make it a column", self.status, partial(self._add, at)), html())
            )
        for (_, line), each in zip(self.lines, table.itertuples(), strict=False):
            show(line, LINE.format(each.attribute, each.share, str(each.examples).replace(" | ", "; ")))
        self.children = [widget for line in self.lines[: len(table)] for widget in line]

    def _add(self, at: int) -> None:
        self.session.correct(Correction("add", attribute=self.session.analysis.schema.runners_up[at].name))
