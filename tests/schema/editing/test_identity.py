"""Random edits, reports, seeds, saves and reloads: every correction stays in its place, or is named."""

import shlex
import tempfile
from dataclasses import replace
from functools import cache
from pathlib import Path

import pandas as pd
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

import implicata
from implicata.base.files import shipped
from implicata.schema.editing.corrections import COLUMNS, Correction
from implicata.workbench.schema_explorer.session import Session

FIRST, ADDED = 110, 4  # reports
picks = st.integers(0, 999)


@cache
def articles():
    """The sample without its ids, in an order in which later reports join the incidents of earlier ones."""
    table = pd.read_json(shipped("data") / "aircrashes/documents.jsonl", lines=True, dtype=False)
    return table[["text", "date"]].drop_duplicates("text").head(170).sample(frac=1, random_state=0)


def by_text(analysis, cells):
    """Each column's best value for each report, by the report's text."""
    reports = analysis.incidents.merge(analysis.documents[["doc_id", "text"]])[["incident_id", "text"]]
    best = cells.loc[cells["rank"] == 1, ["incident_id", "attribute", "value"]].merge(reports)
    return {
        name: dict(zip(rows["text"], rows["value"], strict=True)) for name, rows in best.groupby("attribute")
    }


class Reviewing(RuleBasedStateMachine):
    """A user who types rows into a file, or makes them in the explorer. `meant` is what they had in view."""

    @initialize()
    def begin(self):
        self.scratch = tempfile.TemporaryDirectory()
        self.folder, self.count, self.meant, self.saves = Path(self.scratch.name), FIRST, [], 0
        self.file = self.folder / "corrections.csv"
        self.file.write_text(",".join(COLUMNS) + "\n")
        articles().head(FIRST).to_csv(self.folder / "articles.csv", index=False)
        options = {"corrections": self.file, "workers": 1, "chains": 1, "max_columns": 12}
        self.analysis = implicata.discover_schema(self.folder / "articles.csv", **options)

    def make(self, correction, by_hand, **meant):
        seen = by_text(self.analysis, self.analysis.found_cells)
        if by_hand:
            table = pd.read_csv(self.file, dtype="str")
            row = pd.DataFrame([correction.stored[: len(COLUMNS)]], columns=COLUMNS)
            pd.concat([table, row]).to_csv(self.file, index=False)
            self.analysis = self.analysis.replace()
        else:
            session = Session(self.analysis)
            try:
                session.correct(correction)
            except implicata.InputError:
                return
            if session.analysis is self.analysis:
                return
            self.reload(session)
        self.meant.append(meant | {"column": seen.get(correction.attribute)})

    def reload(self, session):
        self.saves += 1
        words = shlex.split(session.save(self.folder / f"saved-{self.saves}"))
        options = {words[at + 1]: words[at + 2] for at, word in enumerate(words) if word == "-p"}
        self.file, self.analysis = Path(options["corrections"]), self.analysis.replace(**options)
        assert self.analysis.records.equals(session.analysis.records)

    def pick(self, table, at):
        return table.iloc[at % len(table)]

    def reports_on(self, incident):
        reports = self.analysis.incidents.merge(self.analysis.documents[["doc_id", "text"]])
        return reports.loc[reports["incident_id"] == incident, "text"].tolist()

    @rule(at=picks, action=st.sampled_from(["set", "set", "confirm", "clear"]), by_hand=st.booleans())
    def correct_a_cell(self, at, action, by_hand):
        cells = self.analysis.cells.query("rank == 1 and type in ('count', 'place', 'organisation', 'code')")
        cell = self.pick(cells, at * 7)
        value = str(900_000 + len(self.meant)) if action == "set" else ""
        correction = Correction(action, cell["incident_id"], cell["attribute"], value)
        self.make(
            correction, by_hand, reports=self.reports_on(cell["incident_id"]), value=value or cell["value"]
        )

    @rule(
        at=picks,
        to=picks,
        action=st.sampled_from(["rename", "reuse", "merge", "drop"]),
        by_hand=st.booleans(),
    )
    def edit_a_column(self, at, to, action, by_hand):
        attributes = self.analysis.attributes
        column = self.pick(attributes, at)
        former = [row.attribute for row in self.analysis.corrections if row.attribute] or ["mine"]
        value = {
            "rename": f"mine_{len(self.meant)}",
            "reuse": former[to % len(former)],
            "merge": self.pick(attributes[attributes["type"] == column["type"]], to)["attribute"],
        }
        edit = Correction(action.replace("reuse", "rename"), "", column["attribute"], value.get(action, ""))
        self.make(edit, by_hand)

    @rule(at=picks, to=picks, split=st.booleans())
    def regroup(self, at, to, split):
        one, other = (self.pick(self.analysis.incidents, each) for each in (at, to))
        merge = Correction("merge", one["incident_id"], value=other["incident_id"])
        self.make(Correction("split", doc_id=one["doc_id"]) if split else merge, by_hand=True)

    @precondition(lambda self: self.count < len(articles()))
    @rule(order=picks, added=st.sampled_from([0, ADDED]))
    def add_and_reorder_reports(self, order, added):
        before, self.count = self.analysis, self.count + added
        table = articles().head(self.count).sample(frac=1, random_state=order)
        table.to_csv(self.folder / "articles.csv", index=False)
        self.analysis = before.replace()
        assert added or self.analysis.records.equals(before.records)

    @rule(
        seed=st.integers(0, 5), contexts=st.sampled_from(["path", "path", "phrase"]), shift=st.integers(0, 3)
    )
    def sample_again(self, seed, contexts, shift):
        """In real corpora a name often passes to another column. In the sample it needs a `shift`."""
        self.analysis = self.analysis.replace(schema="", seed=seed, contexts=contexts)
        if shift:
            learned, self.saves = self.analysis.unedited_schema, self.saves + 1
            donors = learned.attributes[shift:] + learned.attributes[:shift]
            shifted = (
                replace(a, name=donor.name) for a, donor in zip(learned.attributes, donors, strict=True)
            )
            path = self.folder / f"schema-{self.saves}.json"
            implicata.schema.save_schema(replace(learned, attributes=tuple(shifted)), path)
            self.analysis = self.analysis.replace(schema=path)

    @rule()
    def save_and_reload(self):
        self.reload(Session(self.analysis))

    @precondition(lambda self: self.meant)
    @rule()
    def undo(self):
        session = Session(self.analysis)
        session.undo()
        self.meant.pop()
        self.reload(session)

    @invariant()
    def each_correction_is_in_its_place_or_named(self):
        analysis = self.analysis
        rows, found = analysis.corrections, by_text(analysis, analysis.found_cells)
        cells = analysis.cells.merge(
            analysis.incidents[["incident_id", "doc_id"]], on="incident_id", suffixes=("_", "")
        )
        cells = cells.drop(columns="text").merge(analysis.documents[["doc_id", "text"]])
        assert len(rows) == len(self.meant)
        for at, (row, meant) in enumerate(zip(rows, self.meant, strict=True)):
            here = cells[cells["attribute"] == row.attribute_now]
            if row.action == "set":
                holding = cells[cells["value"] == meant["value"]]
                assert set(holding["attribute"]) <= {row.attribute_now}
                assert set(holding["incident_id"]) <= {row.incident_now}
            if row.reason:
                continue
            later = [other for other in rows[at + 1 :] if not other.reason]
            merges = any(other.action == "merge" for other in (row, *later))
            if row.attribute_now and meant["column"] and not merges:
                now = found.get(row.attribute_now, {})
                agreed = sum(now.get(text) == value for text, value in meant["column"].items())
                assert agreed > 0.4 * len(meant["column"])
            cell = row.incident_now, row.attribute_now
            if row.subject == "cell" and cell not in {
                (other.incident_now, other.attribute_now) for other in later
            }:
                assert set(self.reports_on(row.incident_now)) & set(meant["reports"])
                best = here.loc[(here["incident_id"] == row.incident_now) & (here["rank"] == 1), "value"]
                if row.action != "clear":
                    assert set(best) == {meant["value"]}
                elif not merges:
                    assert best.empty
        vouched = cells[cells["status"].isin(["set", "confirmed"])]
        assert set(vouched["value"]) <= {meant.get("value") for meant in self.meant}


TestReviewing = Reviewing.TestCase
TestReviewing.settings = settings(
    max_examples=12, stateful_step_count=18, phases=[Phase.generate], suppress_health_check=list(HealthCheck)
)
