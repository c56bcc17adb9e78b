"""The database as a reader sees it: the records with the sentence behind each cell, and the columns."""

from collections import defaultdict
from collections.abc import Iterable
from html import escape
from typing import Any

import pandas as pd
from markupsafe import Markup

from implicata.base.style import shorten
from implicata.base.words import counted
from implicata.schema.exports.database import Database
from implicata.schema.overview import describe_grouping
from implicata.schema.values.magnitudes import Magnitudes, magnitudes
from implicata.workbench import markup
from implicata.workbench.glance import glance
from implicata.workbench.table import Cell, table

BUDGET = 4_000_000  # characters of HTML for the records, which keeps a report under half its size limit
MOST_ROWS = 2000
DOUBTFUL = 0.5
BY_USER = {"set": "set by a correction", "confirmed": "confirmed by a correction"}
SOURCES_SHOWN = 4
PROOF = Markup(
    '<div class="proof" aria-live="polite"><div class="about">{}</div><div class="why">{}</div></div>'
    '<p class="note unprinted">A heading sorts. A filter takes words, <code>=words</code> for a whole '
    "value, <code>*</code> for filled cells and <code>=</code> for empty ones, or bounds such as "
    "<code>&gt;5 km</code> and "
    "<code>2015..2019-06</code>. The search also reads each cell’s other values and its sentence.</p>"
    '<p class="note printed">The sentences behind the cells are not printed.</p>'
)
LEGEND = Markup(
    '<span class="doubtful">Shaded</span>: confidence under {}. +1: the cell has one more value, such as a '
    "second person. {} Each cell shows its best sentence; those of its other values are in cells.csv, and "
    "every sentence is in records.sqlite."
)
SHARE = '<span class="share"><i style="width:{0:.0%}"></i></span> {0:.0%}'
USE = Markup('<span class="note unprinted">Choose a cell for its sentence.</span>')


def headline(database: Database) -> str:
    """What was found, or why nothing was."""
    best = pd.concat(part.cells.loc[part.cells["rank"] == 1, ["confidence"]] for part in database.parts)
    grouping = describe_grouping(database.reports)
    if database.attributes.empty:
        return (
            f"{grouping} There is no table to show. A column is learned when numbers, dates or names are "
            "stated in like words for several incidents, and there is no such column here. Add more reports "
            "of the same kind, or apply the schema of a larger run with -p schema FILE."
        )
    if best.empty:
        return f"{grouping} The table is empty: nothing is stated in the ways that the schema knows."
    columns, doubtful = counted(len(database.attributes), "column"), (best["confidence"] < DOUBTFUL).sum()
    return (
        f"{grouping} They give a table of {columns} with {counted(len(best), 'cell')} filled, {doubtful:,} "
        "of them shaded as doubtful. A program read the reports, so check the sentence before you quote a "
        "cell. A blank means that nothing was found, not zero."
    )


def marked(row: Any, *, around: int = 160) -> Markup:
    """A row of evidence as its sentence, with the value marked."""
    start, end = row.start - row.sentence_start, row.end - row.sentence_start
    return markup.highlight(row.sentence, [(start, end, "value")], around=around)


def in_context(mentions: pd.DataFrame, documents: pd.DataFrame, *, around: int = 50) -> pd.Series:
    """Each mention among the words beside it."""
    texts = documents.set_index("doc_id")["text"]
    places = mentions[["doc_id", "start", "end"]].itertuples(index=False)
    shown = [
        markup.highlight(texts[doc], [(start, end, "value")], around=around) for doc, start, end in places
    ]
    return pd.Series(shown, index=mentions.index, dtype=object)


def contested_cell(cells: pd.DataFrame) -> pd.DataFrame:
    """The key of a cell to learn from: if there is one, a count in an early column that has one rival."""
    size = cells.groupby(["incident_id", "attribute"])["rank"].transform("size")
    merits = pd.DataFrame(
        {
            "contested": (size == 2) & (cells["status"] == "rival"),
            "count": cells["type"] == "count",
            "early": -pd.factorize(cells["attribute"])[0],
            "close": cells["confidence"],
        }
    )
    return cells.loc[merits.sort_values(list(merits)).index[-1:], ["incident_id", "attribute"]]


def citations(sources: pd.DataFrame) -> dict[str, str]:
    """Each report's id with the input's first other columns, as plain text."""
    sources = sources.drop(columns="file", errors="ignore").iloc[:, : SOURCES_SHOWN + 1].fillna("")
    return {
        row[0]: " · ".join(shorten(part, 90) for part in row if part) for row in sources.to_numpy().tolist()
    }


def cited(row: Any, citation: dict[str, str]) -> str:
    return citation[row.doc_id] + ("" if pd.isna(row.page) else f" · page {row.page}")


def records_grid(database: Database, *, budget: int = BUDGET) -> Markup:
    """The records, most reported first. Choosing a cell shows its sentence, source and other values."""
    reports = database.reports["incident_id"].value_counts().sort_index()
    likely = reports.sort_values(ascending=False, kind="stable").index[:MOST_ROWS].tolist()
    if (cells := database.cells_of(likely)).empty:
        return Markup()
    citation = citations(database.sources[database.reports["incident_id"].isin(likely)])
    stacks: dict[tuple[str, str], list[Any]] = defaultdict(list)
    for row in cells.itertuples(index=False):
        stacks[str(row.incident_id), str(row.attribute)].append(row)
    best = cells[cells["rank"] == 1]
    sizes = {
        name: magnitudes(best.loc[best["attribute"] == name, "value"].tolist(), kind)
        for name, kind in database.attributes[["attribute", "type"]].to_numpy().tolist()
    }
    rows = []
    for incident in likely:
        line = [_cell(stacks.get((incident, name)), sizes[name], citation) for name in sizes]
        rows.append([incident, *line])
        if (budget := budget - sum(len(str(cell)) for cell in line)) < 0:
            break
    order = ", those with most reports first" if reports.nunique() > 1 else ""
    shown = f"All {len(rows):,} incidents are here{order}." if len(rows) > 1 else ""
    if len(rows) < len(reports):
        shown = Markup(
            "<b>Only the {:,} incidents with most reports are here, of {:,}. All are in records.csv</b>, and "
            "the search, the filters and the download do not reach the others."
        ).format(len(rows), len(reports))
    first = next((stacks[key] for row in rows for name in sizes if (key := (row[0], name)) in stacks), None)
    about = (
        (f"{first[0].attribute} of {first[0].incident_id}", _proof(first, citation)) if first else ("", "")
    )
    return table(
        pd.DataFrame(rows, columns=["incident_id", *sizes], dtype=object),
        USE,
        limit=None,
        file="records.csv",
        units={name: size.units for name, size in sizes.items()},
        look="records",
        below=PROOF.format(about[0], Markup(about[1])),
        note=LEGEND.format(DOUBTFUL, shown),
    )


def _cell(stack: list[Any] | None, sizes: Magnitudes, citation: dict[str, str]) -> Cell:
    if not stack:
        return Cell("")
    best, also = stack[0], sum(row.status == "also" for row in stack)
    kind, number = sizes.of.get(best.value, ("", None))
    return Cell(
        escape(best.value) + f" <small>+{also}</small>" * bool(also),
        value=best.value if also else "",
        number=number,
        kind=kind,
        confidence=best.confidence,
        look="corrected" if best.status in BY_USER else "doubtful" * (best.confidence < DOUBTFUL),
        proof=_proof(stack, citation),
    )


def _proof(stack: list[Any], citation: dict[str, str]) -> str:
    best = stack[0]
    trust = (
        BY_USER.get(best.status)
        or f"confidence {best.confidence:.2f}, from {counted(best.reports, 'story', 'stories')}"
    )
    parts = [f"<b>{escape(best.value)}</b> ({trust})"]
    if best.doc_id:
        parts.append(f"<q>{marked(best)}</q><cite>{escape(cited(best, citation))}</cite>")
    for status, label in (("also", "Also"), ("rival", "Less likely")):
        if others := [f"<b class={status}>{escape(row.value)}</b>" for row in stack if row.status == status]:
            parts.append(f"<div>{label}: {'; '.join(others)}</div>")
    return "".join(parts)


def column_guide(database: Database, *, wordings: int = 2) -> Markup:
    """What each column holds: its values at a glance, and sure cells in different wordings."""
    if database.attributes.empty:
        return Markup("<p>This run has no columns.</p>")
    part = next(iter(database.parts))
    sure = part.cells[part.cells["rank"] == 1].dropna(subset="sentence")
    sure = sure.merge(part.evidence[["attribute", "doc_id", "start", "context"]])
    sure["usual"] = sure.groupby(["attribute", "context"])["rank"].transform("size")
    sure["worded"] = ~sure["context"].fillna("(").str.startswith("(")  # a value's position explains nothing
    sure = sure.sort_values(["worded", "usual", "confidence"], ascending=False, kind="stable")
    asked = database.attributes[~database.attributes["attribute"].isin(database.contexts["attribute"])]
    questions = dict(zip(asked["attribute"], asked["contexts"], strict=True))
    sure = sure[
        ~sure.duplicated(["attribute", "context"]) | sure["attribute"].isin(questions)
    ].drop_duplicates(["attribute", "incident_id"])
    examples = defaultdict(list)
    for row in sure.groupby("attribute").head(wordings).itertuples():
        examples[row.attribute].append(marked(row, around=34))
    rows = [
        {
            "column": Markup("<b>{}</b><br> <small>{}</small>").format(
                row.attribute, questions.get(row.attribute) or row.type
            ),
            "filled": Cell(SHARE.format(row.share), number=row.share),
            "its values, by incidents": glance(database.records[row.attribute].dropna(), row.type),
            "as the reports put it": _lines(examples[row.attribute]),
        }
        for row in database.attributes.itertuples()
    ]
    return table(pd.DataFrame(rows, dtype=object), limit=None, look="guide")


def accuracy_table(accuracy: pd.DataFrame) -> pd.DataFrame:
    """How often each reviewed column is likely to be right, with Wilson's 95% interval."""
    from statsmodels.stats.proportion import proportion_confint

    right, reviewed = accuracy["right"].astype(int), accuracy["reviewed"].astype(int)
    low, high = proportion_confint(right, reviewed, method="wilson")
    return pd.DataFrame(
        {
            "column": accuracy["attribute"],
            "cells reviewed": reviewed,
            "right before learning": (accuracy["right_untaught"] / reviewed).map("{:.0%}".format),
            "likely to be right": (right / reviewed).map("{:.0%}".format),
            "between": [f"{a:.0%} and {b:.0%}" for a, b in zip(low, high, strict=True)],
        }
    )


def items_table(database: Database) -> pd.DataFrame:
    """The child table, narrow enough to read: one row for each person or thing."""
    items = defaultdict(list)
    for incident, item, attribute, value in database.together[
        ["incident_id", "item", "attribute", "value"]
    ].to_numpy():
        items[incident, item].append(f"<small>{escape(attribute)}</small> {escape(value)}")
    rows = [(incident, Markup(" &ensp; ".join(parts))) for (incident, _), parts in items.items()]
    return pd.DataFrame(rows, columns=["incident", "stated together"], dtype=object)


def _lines(lines: Iterable[Markup]) -> Markup:
    return Markup(" ").join(Markup("<p>{}</p>").format(line) for line in lines)
