"""Say which incident each report is about: by a column, a subfolder, a pattern or similarity."""

import re
from collections import Counter
from collections.abc import Callable
from functools import cache

import numpy as np
import pandas as pd

from implicata.base.errors import InputError
from implicata.schema.incidents.differences import Differences
from implicata.schema.incidents.folders import incident_folders
from implicata.schema.incidents.grouping import similar_reports
from implicata.schema.incidents.stories import find_stories
from implicata.schema.incidents.terms import Traces
from implicata.schema.values.published import InputDates
from implicata.text.ids import DocumentIds

ALONE = " (alone)"
# What to tell someone who asks for a method that has nothing to go by.
MISSING = {
    "column": "no report has an incident id; name the column with -p incident_column NAME",
    "folder": "no report lies in a subfolder; put the reports of each incident in a folder of their own",
    "pattern": "no pattern is given; add -p incident_pattern REGEX",
}


def group_reports(
    documents: pd.DataFrame,
    traced: Callable[[], Traces],
    dates: InputDates,
    *,
    method: str = "auto",
    pattern: str = "",
    known: pd.DataFrame | None = None,
) -> pd.DataFrame:
    """One row a report: `doc_id`, `incident_id`, `story` and `grouped_by`.

    A report that the method says nothing about (a blank id, no match) is an incident of its own, named
    after the report, and its `grouped_by` is "none". Copies of one text share a `story`. `traced` is
    called only if reports have to be compared, since that takes their parses.
    """
    doc_ids, traced = documents["doc_id"].tolist(), cache(traced)
    given = {"column": _labels(documents, "incident_id"), "folder": _labels(documents, "folder")}
    compared = [method == "similarity"] * len(doc_ids)
    if method == "auto":
        method = "pattern" if pattern else "column" if any(given["column"]) else "folder"
        if method == "folder":
            compared = _outside_incident_folders(given["folder"], traced)
    if method == "pattern" and pattern:
        labels = matched_labels(documents["text"].tolist(), pattern)
        if not any(labels):
            raise InputError(
                f"incident_pattern {pattern!r} matches no report: mend it (capitals count), or leave it out."
            )
    elif method == "none" or all(compared):
        labels = [""] * len(doc_ids)
    elif any(given.get(method, ())):
        labels = given[method]
    else:
        raise InputError(f"grouping is {method!r}, but {MISSING[method]}.")
    ways = [method if label else "none" for label in labels]
    if any(compared):
        groups = similar_reports(traced(), Differences(documents, dates))
        firsts = pd.Series(doc_ids, dtype="str").groupby([groups, np.array(compared)]).transform("min")
        labels = np.where(compared, firsts, labels).tolist()
        ways = np.where(compared, "similarity", ways).tolist()
    taken = set(labels)
    incidents = pd.DataFrame(
        {
            "doc_id": doc_ids,
            "incident_id": [label or unused_id(d, taken) for d, label in zip(doc_ids, labels, strict=True)],
            "grouped_by": ways,
        },
        dtype="str",
    )
    incidents.insert(2, "story", find_stories(incidents, documents["text"], known))
    return incidents


def with_kept_names(incidents: pd.DataFrame, namesakes: set[str], ids: DocumentIds) -> pd.DataFrame:
    """Name each group of similar reports as it was named before, although reports have joined it."""
    incident_of = dict(zip(incidents["doc_id"].tolist(), incidents["incident_id"].tolist(), strict=True))
    names: dict[str, str] = {}
    for name in sorted(namesakes):
        if len(groups := {incident_of[doc_id] for doc_id in ids.candidates(name)}) == 1:
            names.setdefault(groups.pop(), name)
    kept = incidents["incident_id"].map(lambda name: names.get(name, name))
    return incidents.assign(incident_id=kept.astype("str"))


def matched_labels(texts: list[str], pattern: str) -> list[str]:
    """Each text's commonest match (its groups, if the pattern has any), or "" where there is none.

    The commonest, because a report may recall an earlier incident before it names its own.
    """
    try:
        expression = re.compile(pattern)
    except re.error as error:
        raise InputError(f"incident_pattern {pattern!r} is not a regular expression: {error}.") from None
    spelling: dict[str, str] = {}
    labels = []
    for text in texts:
        found: Counter[str] = Counter()
        for match in expression.finditer(text):
            if label := " ".join(" ".join(match.groups("") or [match[0]]).split()):
                found[spelling.setdefault(label.casefold(), label)] += 1
        labels.append(found.most_common(1)[0][0] if found else "")
    return labels


def unused_id(name: str, taken: set[str]) -> str:
    """Claim `name` for a new incident, with a suffix if another incident already has it."""
    while name in taken:
        name += ALONE
    taken.add(name)
    return name


def _labels(documents: pd.DataFrame, column: str) -> list[str]:
    if column not in documents:
        return [""] * len(documents)
    return [str(label).strip() for label in documents[column].fillna("")]


def _outside_incident_folders(folders: list[str], traced: Callable[[], Traces]) -> list[bool]:
    # One subfolder that holds everything, as an unpacked archive leaves it, tells nothing apart.
    kept = incident_folders(folders, traced().valued) if len(set(folders) - {""}) > 1 else set()
    return [not kept or (folder != "" and folder not in kept) for folder in folders]
