"""Find the incident that each correction means, and merge and split incidents."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace

import pandas as pd

from implicata.schema.editing.corrections import Correction, Corrections, Refusal
from implicata.schema.incidents.assignment import unused_id
from implicata.schema.incidents.stories import find_stories
from implicata.text.ids import DocumentIds


@dataclass(eq=False)
class _Incident:
    name: str
    reports: set[str] = field(default_factory=set)
    into: _Incident | None = None
    merged_at: int = -1  # the last correction that merged another into it

    @property
    def latest(self) -> _Incident:
        incident = self
        while incident.into:
            incident = incident.into
        return incident


def regroup(
    incidents: pd.DataFrame, texts: pd.Series, corrections: Corrections, ids: DocumentIds
) -> tuple[pd.DataFrame, Corrections]:
    """Go through the corrections in order. A split without a name gets the one that it is given here."""
    if not corrections:
        return incidents, ()
    grouping, rows, meant = _Grouping(incidents, ids), list(corrections), dict[int, _Incident]()
    waiting = list(enumerate(corrections))
    for turn, (at, edit) in enumerate(waiting):
        try:
            if edit.reason or edit.subject == "attribute":
                continue
            if edit.action == "split":
                rows[at] = grouping.split(edit)
            elif edit.action == "merge":
                grouping.merge(grouping.find(edit.incident_id), grouping.find(edit.value), at)
            else:
                incident = meant[at] = grouping.find(edit.incident_id)
                rows[at] = replace(edit, own_reports=frozenset(incident.reports))
        except Refusal as refusal:
            rows[at] = edit.refused(refusal)
            if edit.subject == "cell" and turn == at:  # a later split may make that incident
                waiting.append((at, edit))
    for at, incident in meant.items():
        own = rows[at].own_reports if incident.latest.merged_at > at else None
        rows[at] = replace(rows[at], incident_now=incident.latest.name, own_reports=own)
        if not incident.latest.reports:
            rows[at] = rows[at].refused(f"every report of {incident.name!r} has been split off")
    names = [grouping.of_report[doc_id].name for doc_id in incidents["doc_id"].tolist()]
    if (moved := incidents["incident_id"] != names).any():
        grouped_by = incidents["grouped_by"].mask(moved, "correction")
        regrouped = incidents.assign(incident_id=pd.array(names, "str"), grouped_by=grouped_by)
        incidents = regrouped.assign(story=find_stories(regrouped, texts, incidents))
    return incidents, tuple(rows)


def incidents_meant(names: Iterable[str], incidents: pd.DataFrame, ids: DocumentIds) -> dict[str, str]:
    """The present id of each incident that these names, which may be those of its reports, no longer are."""
    grouping, found = _Grouping(incidents, ids), {}
    for name in set(names).difference(incidents["incident_id"]):
        with suppress(Refusal):
            found[name] = grouping.find(name).name
    return found


class _Grouping:
    def __init__(self, incidents: pd.DataFrame, ids: DocumentIds) -> None:
        self._ids, self._named = ids, {name: _Incident(name) for name in incidents["incident_id"].unique()}
        self.of_report: dict[str, _Incident] = {}
        # An incident without an id of the user's is named after a report, and any of its reports finds it.
        self._first_of_report: dict[str, _Incident] = {}
        made = set(ids.positions.values())
        for doc_id, name, grouped_by in (
            incidents[["doc_id", "incident_id", "grouped_by"]].to_numpy().tolist()
        ):
            self.of_report[doc_id] = self._named[name]
            self._named[name].reports.add(doc_id)
            if grouped_by in ("similarity", "none") or doc_id in made:
                self._first_of_report[doc_id] = self._named[name]

    def find(self, name: str) -> _Incident:
        if name in self._named:
            return self._named[name].latest
        found = {first.latest for d in self._ids.candidates(name) if (first := self._first_of_report.get(d))}
        if len(found) > 1:
            raise Refusal(f"several incidents now have a report with the text of {name!r}; name one of them")
        if not found:
            raise Refusal(f"there is no incident {name!r}")
        return found.pop()

    def merge(self, source: _Incident, target: _Incident, at: int) -> None:
        if source is not target:
            source.into, target.merged_at = target, at
            target.reports |= source.reports
            self.of_report |= dict.fromkeys(source.reports, target)

    def split(self, edit: Correction) -> Correction:
        if not (doc_id := self._ids.find(edit.doc_id)):
            raise Refusal(f"there is no report {edit.doc_id!r}")
        home = self.of_report[doc_id]
        taken = {name for name, incident in self._named.items() if incident.reports and not incident.into}
        name = edit.value or unused_id(doc_id, set(taken))
        if name == doc_id == home.name and len(home.reports) > 1:  # the others must go by another name
            home.name = unused_id(min(home.reports - {doc_id}), taken)
            self._named[home.name] = home
            taken.remove(name)
        cites_report = name not in (*self._named, edit.doc_id, doc_id) and self._ids.find(name)
        if name not in taken:
            self._named[name] = self._first_of_report.get(cites_report or "") or _Incident(name)
        home.reports.remove(doc_id)
        self.of_report[doc_id] = self._named[name].latest
        self.of_report[doc_id].reports.add(doc_id)
        return replace(edit, value=name, incident_now=self.of_report[doc_id].name)
