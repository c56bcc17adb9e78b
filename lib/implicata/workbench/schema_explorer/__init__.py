"""The schema explorer: sample again, browse the attributes and cells, correct them and save."""

from pathlib import Path

import ipywidgets as widgets
from markupsafe import Markup

from implicata.base.words import counted
from implicata.schema.analysis import SchemaAnalysis
from implicata.text.readers.header import unused
from implicata.workbench.controls import LABELLED, Explorer, Status, button, control, html, row, show
from implicata.workbench.schema_explorer.incidents import IncidentPanel
from implicata.workbench.schema_explorer.panels import AttributePanel, CellPanel
from implicata.workbench.schema_explorer.runners_up import RunnersUpPanel
from implicata.workbench.schema_explorer.session import Session
from implicata.workbench.schema_explorer.wordings import WordingPanel
from implicata.workbench.schema_findings import accuracy_table
from implicata.workbench.table import table

SAMPLING = ("contexts", "model", "attributes", "max_columns", "gamma_a", "gamma_v", "seed")
PRIORS = "0 attributes learns their number; a larger gamma a gives more; a smaller gamma v trusts values more"


class SchemaExplorer(Explorer):
    """`explorer.analysis` is always the analysis on show, corrections included."""

    def __init__(self, analysis: SchemaAnalysis, folder: str | Path = "saved") -> None:
        self.session = Session(analysis)
        # Each part reports beside its own buttons, where the user is looking.
        self.statuses = [Status() for _ in range(7)]
        self.status, self.edit_status, self.wording_status = self.statuses[:3]
        self.cell_status, self.incident_status, self.add_status, self.save_status = self.statuses[3:]
        self.controls = {name: control(analysis.parameters, name) for name in SAMPLING}
        if saved := analysis.saved_schema:
            self.controls["contexts"].value, self.controls["model"].value = saved.contexts, saved.model
        self.controls["attributes"].observe(self._make_room, "value")
        for name, widget in self.controls.items():
            widget.layout.width = "11.5em" if name in ("contexts", "model", "max_columns") else "9.5em"
            widget.observe(self.status.guard(self._sample), "value")
        self.again = button("Sample again", "Sample with the next seed", self.status, self._next_seed)
        self.summary, self.history, self._suggested = html(), html(), ""
        self.attributes = AttributePanel(self.session, self.edit_status, self._suggest)
        self.wordings = WordingPanel(self.session, self.wording_status, self.attributes)
        self.runners_up = RunnersUpPanel(self.session, self.add_status)
        self._offer = _heading("Runners-up", "were learned too; with how full each would be, and some values")
        self.cells = CellPanel(self.session, self.cell_status, self.attributes)
        self.incidents = IncidentPanel(self.session, self.incident_status, self.cells)
        self.asked = widgets.Text(description="new column", layout={"width": "23em"}, **LABELLED)
        self.question = widgets.Text(
            description="question", placeholder="What caused it?", layout={"width": "32em"}, **LABELLED
        )
        self.ask = button("Ask", "Fill a column with the reports' answers", self.edit_status, self._ask)
        self.undo = button("Undo", "Take back the last correction", self.save_status, self.session.undo)
        self.folder = widgets.Text(
            str(folder), description="save to folder", layout={"width": "30em"}, **LABELLED
        )
        self.overwrite = widgets.Checkbox(description="overwrite", indent=False, layout={"width": "7em"})
        self.save = button("Save", "Write the schema, corrections and records", self.save_status, self._save)
        super().__init__(
            [
                *(
                    _heading("Sampling", PRIORS),
                    row(*([widget] for widget in [*self.controls.values(), self.again])),
                    self.status,
                    self.summary,
                ),
                *(
                    _heading("Attributes", "with the share of incidents that have a value"),
                    row([self.asked], [self.question, self.ask]),
                    self.edit_status,
                    self.attributes,
                ),
                *(
                    _heading("Wordings", "of the chosen attribute; Ctrl or Cmd chooses several"),
                    self.wording_status,
                    self.wordings,
                ),
                *(
                    _heading("Cells", "of the chosen attribute, least confident first"),
                    self.cell_status,
                    self.cells,
                ),
                *(_heading("Incident", "of the chosen cell"), self.incident_status, self.incidents),
                *(self._offer, self.add_status, self.runners_up),
                *(_heading("Your corrections", "are kept only when you save"), self.history),
                *(row([self.undo], [self.folder, self.overwrite, self.save]), self.save_status),
            ]
        )
        self.session.listeners.append(self._refresh)
        with self.status.working():
            for listener in self.session.listeners:
                listener()

    @property
    def analysis(self) -> SchemaAnalysis:
        return self.session.analysis

    def _sample(self) -> None:
        self.status.say("Sampling…")
        self.session.change(**{name: widget.value for name, widget in self.controls.items()})

    def _make_room(self, change: dict[str, int]) -> None:
        """Whoever asks for more attributes wants to see them."""
        self.controls["max_columns"].value = max(self.controls["max_columns"].value, change["new"])

    def _ask(self) -> None:
        self.session.ask(self.asked.value, self.question.value)
        self.attributes.menu.widget.value = " ".join(self.asked.value.split())

    def _suggest(self) -> None:
        """An asked column stands beside the discovered one, and so needs a name of its own."""
        self.question.value, names = self.attributes.suggestion, list(self.analysis.attributes["attribute"])
        if self.asked.value in ("", self._suggested, *names):
            self.asked.value = self._suggested = unused(f"{self.attributes.menu.value}_asked", names)

    def _next_seed(self) -> None:
        self.controls["seed"].value += 1

    def _refresh(self) -> None:
        analysis = self.analysis
        for status in self.statuses:
            status.say("")  # what went wrong earlier, or was saved earlier, is out of date
        origin = "A saved schema" if analysis.saved_schema else f"Seed {analysis.parameters.seed}"
        lines = [f"{origin}, {analysis.context_kind} contexts.", *analysis.summary()]
        if not analysis.saved_schema:
            clusters, others = analysis.learning.clusters["cluster"].nunique(), analysis.schema.runners_up
            lines.append(
                f"The sampler found {counted(clusters, 'cluster')}; the most useful are the columns, "
                f"and the next {len(others):,} are runners-up."
            )
        show(
            self.summary,
            Markup('<p class="summary">{}</p>').format(" ".join(line.rstrip(".") + "." for line in lines)),
        )
        made = analysis.correction_outcomes.drop(columns=["row", "sheet", "pins"]).iloc[::-1]
        accuracy = table(accuracy_table(analysis.accuracy)) if len(analysis.accuracy) else Markup()
        show(self.history, accuracy + table(made, "Latest first") if len(made) else "")
        self._offer.layout.display = "" if analysis.schema.runners_up else "none"
        self.undo.disabled = not self.session.corrections

    def _save(self) -> None:
        folder = Path(self.folder.value).expanduser().resolve()
        command = self.session.save(folder, overwrite=self.overwrite.value)
        self.overwrite.value = False
        saved = Markup('<p>Saved. This makes the same table, with its report:</p><p class="command">{}</p>')
        show(self.save_status.message, saved.format(command))


def _heading(title: str, note: str) -> widgets.HTML:
    return html(Markup('<p class="part"><b>{}</b> <span class="note">{}</span></p>').format(title, note))
