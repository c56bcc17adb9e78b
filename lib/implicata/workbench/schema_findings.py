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
from implicata.workbench import markup

BUDGET = 4_000_000  # characters of HTML for the records, which keeps a report under half its size limit
MOST_ROWS = 2000
DOUBTFUL = 0.5
BY_USER = {"set": "set by a correction", "confirmed": "confirmed by a correction"}
SOURCES_SHOWN, OTHERS_SHOWN = 4, 4
# Inline, like `markup.SEARCH`. A cell's evidence waits in a template, which costs no layout.
PICK = """
const cell = event.target.closest('td[tabindex]'), proof = this.closest('.records').querySelector('.proof');
if (!cell) return;
this.querySelector('.picked')?.classList.remove('picked');
cell.classList.add('picked');
const column = this.rows[0].cells[cell.cellIndex];
proof.firstChild.textContent = column.textContent + ' of ' + cell.parentNode.cells[0].textContent;
proof.lastChild.replaceChildren(cell.querySelector('template').content.cloneNode(true));
"""
SORT = """
const column = event.target.closest('th'), body = this.nextSibling;
const sign = column.ariaSort == 'descending' ? 1 : -1, words = new Intl.Collator('en', {numeric: true});
for (const other of this.rows[0].cells) other.ariaSort = null;
column.ariaSort = sign > 0 ? 'ascending' : 'descending';
const key = row => row.cells[column.cellIndex].firstChild?.textContent.trim() ?? '';
const order = (a, b) => !a - !b || sign * (a - b || words.compare(a, b));
body.append(...[...body.rows].sort((a, b) => order(key(a), key(b))));
"""
GRID = Markup(
    '<div class="table records"><div class="top"><span>Click a cell for the sentence behind it, or a '
    'heading to sort. Scroll sideways for more.</span>{search}</div><div class="rows">'
    '<table onclick="{pick}" onkeyup="{pick}"><thead onclick="{sort}"><tr><th>incident</th>{header}</tr>'
    '</thead><tbody>{body}</tbody></table></div><div class="proof" aria-live="polite">'
    '<div class="about">{about}</div><div class="why">{why}</div></div><p class="note">'
    '<span class="doubtful">Shaded</span>: confidence under {doubtful}. +1: the cell has one more value, '
    "such as a second person. {shown} Each cell shows its best sentence; those of its other values are in "
    "cells.csv, and every sentence is in records.sqlite.</p></div>"
)


def headline(database: Database) -> str:
    """What was found, or why nothing was."""
    best, grouping = database.cells[database.cells["rank"] == 1], describe_grouping(database.reports)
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


def citations(database: Database) -> dict[str, str]:
    """Each report's id with the input's first other columns, as plain text."""
    sources = database.sources.drop(columns="file", errors="ignore").iloc[:, : SOURCES_SHOWN + 1].fillna("")
    return {
        row[0]: " · ".join(shorten(part, 90) for part in row if part) for row in sources.to_numpy().tolist()
    }


def cited(row: Any, citation: dict[str, str]) -> str:
    return citation[row.doc_id] + ("" if pd.isna(row.page) else f" · page {row.page}")


def records_grid(database: Database, *, budget: int = BUDGET) -> Markup:
    """The records, most reported first. Choosing a cell shows its sentence, source and other values."""
    if database.cells.empty:
        return Markup()
    names, citation = database.attributes["attribute"].tolist(), citations(database)
    reports = (
        database.reports["incident_id"]
        .value_counts()
        .sort_index()
        .sort_values(ascending=False, kind="stable")
    )
    stacks: dict[tuple[str, str], list[Any]] = defaultdict(list)
    likely = database.cells["incident_id"].isin(reports.index[:MOST_ROWS])
    for row in database.cells[likely].itertuples(index=False):
        stacks[str(row.incident_id), str(row.attribute)].append(row)
    rows, first, spent = [], None, 0
    for incident in reports.index[:MOST_ROWS]:
        line = [f"<tr><th>{escape(incident)}</th>"]
        for name in names:
            stack = stacks.get((incident, name))
            first = first or stack
            line.append(_cell(stack, citation, picked=stack is first) if stack else "<td></td>")
        rows.append("".join(line) + "</tr>")
        if (spent := spent + len(rows[-1])) > budget:
            break
    order = ", those with most reports first" if reports.nunique() > 1 else ""
    shown = f"All {len(rows):,} incidents are here{order}." if len(rows) > 1 else ""
    if len(rows) < len(reports):
        shown = f"The {len(rows):,} incidents with most reports, of {len(reports):,}. All are in records.csv."
    return GRID.format(
        sort=SORT,
        search=markup.SEARCH,
        pick=PICK,
        header=Markup().join(Markup("<th>{}</th>").format(_breakable(name)) for name in names),
        body=Markup("".join(rows)),
        about=f"{first[0].attribute} of {first[0].incident_id}" if first else "",
        why=Markup(_proof(first, citation)) if first else "",
        doubtful=DOUBTFUL,
        shown=shown,
    )


def _breakable(name: str) -> Markup:
    """A name may wrap once, after the underscore nearest its middle, so as not to widen its column."""
    cuts = (at + 1 for at, letter in enumerate(name) if letter == "_")
    cut = min(cuts, key=lambda at: abs(2 * at - len(name)), default=0)
    return Markup("{}<wbr>{}").format(name[:cut], name[cut:])


def _cell(stack: list[Any], citation: dict[str, str], *, picked: bool) -> str:
    best, also = stack[0], sum(row.status == "also" for row in stack)
    looks = {"picked": picked, "doubtful": best.confidence < DOUBTFUL, "corrected": best.status in BY_USER}
    classes = " ".join(look for look, applies in looks.items() if applies)
    return (
        f'<td tabindex="0"{f" class={classes!r}" if classes else ""}>{escape(best.value)}'
        f"{f' <small>+{also}</small>' if also else ''}<template>{_proof(stack, citation)}</template></td>"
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
        if others := [row.value for row in stack if row.status == status]:
            parts.append(f"<div>{label}: {escape(_listed(others))}</div>")
    return "".join(parts)


def _listed(values: list[str]) -> str:
    more = len(values) - OTHERS_SHOWN
    return "; ".join(values[:OTHERS_SHOWN]) + (f" and {more} more" if more > 0 else "")


def column_guide(database: Database, *, wordings: int = 2) -> Markup:
    """What each column holds, told by example: its commonest values, and sure cells in different wordings."""
    if database.attributes.empty:
        return Markup("<p>This run has no columns.</p>")
    sure = database.cells[database.cells["rank"] == 1].dropna(subset="sentence")
    sure = sure.merge(database.evidence[["attribute", "doc_id", "start", "context"]])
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
            "column": Markup("<b>{}</b><br><small>{}</small>").format(
                row.attribute, questions.get(row.attribute) or row.type
            ),
            "filled": Markup('<span class="share"><i style="width:{0:.0%}"></i></span>{0:.0%}').format(
                row.share
            ),
            "some values": str(row.examples).replace(" | ", "; "),
            "as the reports put it": _lines(examples[row.attribute]),
        }
        for row in database.attributes.itertuples()
    ]
    guide = markup.table(pd.DataFrame(rows, dtype=object), limit=len(rows))
    return Markup('<div class="guide">{}</div>').format(guide)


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
    return Markup().join(Markup("<div>{}</div>").format(line) for line in lines)
