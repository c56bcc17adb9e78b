"""The schema explorer's list of one column's wordings, which can be taken out or split off."""

import ipywidgets as widgets

from implicata.base.words import counted
from implicata.schema.editing.corrections import Correction
from implicata.schema.editing.wordings import written
from implicata.schema.overview import wording_table
from implicata.workbench.controls import LABELLED, Status, button, row
from implicata.workbench.schema_explorer.panels import AttributePanel
from implicata.workbench.schema_explorer.session import Session


class WordingPanel(widgets.VBox):
    """Choose some wordings of the chosen attribute, each by its number of cells and an example."""

    def __init__(self, session: Session, status: Status, attributes: AttributePanel) -> None:
        self.session, self.attributes = session, attributes
        self.menu = widgets.SelectMultiple(rows=8, layout={"width": "auto"})
        self.new_name = widgets.Text(description="move to new column", layout={"width": "24em"}, **LABELLED)
        self.exclude = button(
            "Take out", "Values in these wordings leave the column", status, lambda: self._edit("exclude", "")
        )
        self.split = button(
            "Split",
            "Make a column of these wordings",
            status,
            lambda: self._edit("split", self.new_name.value),
        )
        super().__init__([self.menu, row([self.exclude], [self.new_name, self.split])])
        self.menu.observe(self._enable, "value")
        attributes.listeners.append(self.refresh)

    def refresh(self) -> None:
        table = wording_table(self.session.analysis, self.attributes.menu.value)
        self.menu.value = ()
        self.menu.options = [
            (f"{wording}  ({counted(cells, 'cell')})  {example}", wording)
            for wording, cells, example in table.itertuples(index=False)
        ]
        self._enable()

    def _enable(self, *_: object) -> None:
        self.exclude.disabled = self.split.disabled = not self.menu.value

    def _edit(self, action: str, name: str) -> None:
        name, wordings = " ".join(name.split()), written(self.menu.value)
        self.session.correct(Correction(action, "", self.attributes.menu.value, name, wordings=wordings))
        self.new_name.value = ""
