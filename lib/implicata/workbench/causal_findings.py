"""The causal findings for a reader who never sees code: each text's graph, and the doubts about its order."""

from collections.abc import Iterator

import pandas as pd
from markupsafe import Markup

from implicata.base.progress import progress
from implicata.base.style import shorten
from implicata.base.words import counted
from implicata.causal.analysis import CausalAnalysis
from implicata.causal.checks import CHECKS
from implicata.causal.exports import export_files, file_stem
from implicata.causal.graphs.graph import StepGraph
from implicata.causal.graphs.layout import Layout
from implicata.text.corpus import page_numbers
from implicata.workbench import markup
from implicata.workbench.graph_html import doubt_link, graph_html
from implicata.workbench.page import Page
from implicata.workbench.styles import assets
from implicata.workbench.table import SEARCH, table

FOLDER = "graphs"
BUDGET = 4_500_000  # characters of graphs in one report, which has to stay quick to open and to send
MOST_ACTIONS = 200  # of one text in the report
MOST_FEATURED = 30
MOST_DOUBTS = 200
LISTED = 20  # texts; the others wait behind one more click
EXAMPLE_SIZE = 14  # actions
GALLERY = Markup(
    '<div class="texts"><div class="top">{}<button type="button" class="unfold">Open or close all</button>'
    '</div><p class="count note" role="status"></p>{}<p class="note">{}</p></div>'
)
ENTRY = Markup(
    '<details class="one"><summary><b>{}</b> <span class="note">{} · {}</span></summary>{}</details>'
)
UNPRINTED = Markup(
    '<span class="printed">Only the first {} texts and those that were open are printed. '
    "To print the others, open them first.</span>"
).format(LISTED)
STANDALONE = Markup(
    '<!doctype html>\n<html lang="en"><head><meta charset="utf-8"><title>{title}</title>'
    '<meta name="viewport" content="width=device-width, initial-scale=1">{assets}</head>'
    '<body class="implicata" style="font-family: system-ui; max-width: 70em; margin: auto; padding: 1em">'
    "<h1>{title}</h1>{body}"
    '<p class="note">That no dependency was found does not make two actions safe to reorder.</p>'
    "</body></html>\n"
)


def headline(analysis: CausalAnalysis) -> str:
    """What was found, or why there was nothing to find."""
    texts, method = counted(len(analysis.documents), "text"), analysis.parameters.method
    actions = len(analysis.events)
    if not actions and analysis.relations.empty:
        return (
            f"Found no action in {texts}: no verb tells the reader what to do, so there is nothing to link."
        )
    if analysis.relations.empty:
        why = "A link needs two actions, or an action and a state."
        if actions > len(analysis.documents):
            why = "Another method, or a lower confidence, may find some."
        if len(analysis.documents) > max(analysis.documents["file"].nunique(), 1) and actions:
            why += " Each row of a table is a text of its own, so a whole procedure belongs in one cell."
        return f"Found {counted(actions, 'action')} in {texts}, but the method “{method}” links none. {why}"
    between = int(analysis.relations["kind"].eq("event-event").sum())
    return (
        f"Found {counted(actions, 'action')} in {texts}. "
        f"The method “{method}” gives {counted(between, 'link')} between actions, "
        f"and {len(analysis.relations) - between:,} between an action and a state. "
        f"The order checks raise {counted(len(analysis.checks), 'doubt')}."
    )


def example(graphs: dict[str, StepGraph]) -> StepGraph:
    """The text to show first: one that fits on a screen, and whose strands come together."""

    def merit(graph: StepGraph) -> tuple[bool, float]:
        pairs = [pair for pair, link in graph.dependencies.items() if link.kind == "event-event"]
        branches = sum(effect > cause + 1 for cause, effect in pairs)
        dead_ends = len(graph.actions) - len({cause for cause, _ in pairs})
        misfit = abs(len(graph.actions) - EXAMPLE_SIZE) / 3
        return bool(graph.links), min(branches, 3) - dead_ends - misfit

    return max(graphs.values(), key=merit)


def what_it_needs(graph: StepGraph, number: int | None = None) -> str:
    """One action's dependencies in a sentence; by default, of one that needs some actions and not others."""
    if not graph.actions:
        return "This text has no action."
    if number is None:
        number = max(
            range(1, len(graph.actions) + 1),
            key=lambda at: (graph.needed_bits(at).bit_count() * graph.unrelated_bits(at).bit_count(), at),
        )
    layout, action = Layout(graph), graph.actions[number - 1]
    needed, unrelated = layout.some_of(graph.needed_bits(number)), layout.all_of(graph.unrelated_bits(number))
    said = f"“{action.label}” in step {layout.step_of(action)} "
    said += (
        f"needs work in {needed}, directly or through others."
        if needed
        else "was not found to need any other."
    )
    return said + (f" No dependency was found between it and {unrelated}." if unrelated else "")


def featured(analysis: CausalAnalysis, graph: StepGraph) -> Markup:
    """One text's graph under its name, with one action's dependencies spelt out."""
    alone = len(analysis.graphs) == 1
    return Markup('<h4>{}{}</h4>{}<p class="note">{}</p>').format(
        "" if alone else "For example: ",
        graph.doc_id,
        drawn(graph, most=MOST_ACTIONS if alone else MOST_FEATURED, place="" if alone else "example"),
        what_it_needs(graph) if graph.links else "",
    )


def gallery(analysis: CausalAnalysis, *, budget: int = BUDGET) -> Markup:
    """Every text's graph behind its name, as far as the budget goes. Texts with doubts come first."""
    graphs = analysis.graphs
    if len(graphs) == 1:
        return Markup("<p>There is one text, and it is drawn above.</p>")
    listed = [*_entries(_by_doubts(graphs), budget)]
    content, note = Markup().join(listed[:LISTED]), Markup()
    if others := listed[LISTED:]:
        folded = Markup('<details class="others"><summary>{} more</summary>{}</details>')
        content, note = content + folded.format(f"{len(others):,}", Markup().join(others)), UNPRINTED
    if len(listed) < len(graphs):
        note += (
            f" To stay small, this page draws {len(listed):,} of the {len(graphs):,} texts. "
            f"Every text is drawn in the folder {FOLDER}/, and every link is in relations.csv."
        )
    return GALLERY.format(SEARCH.format("texts"), content, note)


def drawn(graph: StepGraph, *, most: int | None = MOST_ACTIONS, place: str = "") -> Markup:
    """A text's doubts and its graph, with a note on what is left out."""
    drawing = graph_html(graph, count=most, place=place)
    if most is not None and len(graph.actions) > most:
        note = Markup('<p class="note">The first {} of {:,} actions. All are drawn in {}/{}.html.</p>')
        return drawing + note.format(most, len(graph.actions), FOLDER, file_stem(graph.doc_id))
    return drawing


def doubts_html(analysis: CausalAnalysis, *, budget: int = BUDGET) -> Markup:
    """The order checks as a table, each with the words that raised it and a link to its steps."""
    doubted, rows = [graph for graph in analysis.graphs.values() if graph.doubts], []
    if not doubted:
        return Markup(
            "<p>The checks raised no doubt. They look for a few kinds of fault, and miss some of those.</p>"
        )
    drawings = len([*_entries(doubted, budget)]) if len(analysis.graphs) > 1 else 1
    for at, graph in enumerate(doubted):
        layout = Layout(graph)
        shown = layout.stretch(most=MOST_ACTIONS) if at < drawings and graph.actions else range(0)
        for doubt in graph.doubts:
            spans = [(doubt.start, doubt.end, "cause"), (doubt.other_start, doubt.other_end, "effect")]
            rows.append(
                {"text": graph.doc_id}
                | ({"page": graph.page_at(doubt.start)} if graph.pages else {})
                | {"in the graph": doubt_link(layout, doubt, shown), "check": CHECKS[doubt.check]}
                | {"message": Markup.escape(doubt.message)}
                | {"words": markup.highlight(graph.text, [span for span in spans if span[0] >= 0], around=60)}
            )
    doubts = pd.DataFrame(rows, dtype=object)
    return table(doubts, counted(len(rows), "doubt"), limit=MOST_DOUBTS, file="checks.csv")


def quoted_links(analysis: CausalAnalysis, links: pd.DataFrame, *, rows: int) -> pd.DataFrame:
    """Links for a reader: the first `rows` of them have their two words marked in the text."""
    texts = dict(zip(analysis.documents["doc_id"], analysis.documents["text"], strict=True))
    words = [
        markup.highlight(
            texts[link["doc_id"]],
            [(link[f"{role}_start"], link[f"{role}_end"], role) for role in ("cause", "effect")],
            around=30,
        )
        for link in links.head(rows).to_dict("records")
    ]
    quoted = links[["doc_id", "cause", "effect", "reason"]].reset_index(drop=True)
    return quoted.assign(words=pd.Series(words, dtype=object))


def with_pages(analysis: CausalAnalysis, rows: pd.DataFrame, **offsets: str) -> pd.DataFrame:
    """Where the corpus has PDFs, add a column of page numbers for each column of offsets."""
    pages = analysis.corpus.pages
    if pages.empty:
        return rows
    return rows.assign(**{name: page_numbers(pages, rows, column=column) for name, column in offsets.items()})


def save_tables(page: Page, analysis: CausalAnalysis) -> None:
    for name in ("events", "needs", "checks"):
        page.save(with_pages(analysis, getattr(analysis, name), page="start"), f"{name}.csv")
    for name in ("relations", "relations_by_method"):
        links = with_pages(
            analysis, getattr(analysis, name), cause_page="cause_start", effect_page="effect_start"
        )
        page.save(links, f"{name}.csv")


def save_graphs(page: Page, analysis: CausalAnalysis) -> None:
    """Write each text's drawing and exports to the output folder."""
    for name, content in _files(analysis):
        with page.writing(f"{FOLDER}/{name}") as path:
            path.write_bytes(content.encode())


def _files(analysis: CausalAnalysis) -> Iterator[tuple[str, str]]:
    for graph in progress(analysis.graphs.values(), "Drawing graphs"):
        page = STANDALONE.format(title=graph.doc_id, assets=assets("graph"), body=drawn(graph, most=None))
        yield f"{file_stem(graph.doc_id)}.html", page
    yield from export_files(analysis.graphs.values())


def _by_doubts(graphs: dict[str, StepGraph]) -> list[StepGraph]:
    return sorted(graphs.values(), key=lambda graph: not graph.doubts)


def _entries(graphs: list[StepGraph], budget: int) -> Iterator[Markup]:
    """Each text's name with its graph folded behind it, until the budget is spent."""
    for graph in graphs:
        counts = [counted(len(graph.actions), "action"), counted(len(graph.links), "link")]
        counts += [counted(len(graph.doubts), "doubt")] if graph.doubts else []
        opening = shorten(graph.text[:200].lstrip().split("\n")[0], 60)
        entry = ENTRY.format(graph.doc_id, ", ".join(counts), opening, drawn(graph))
        if (budget := budget - len(entry)) < 0:
            return
        yield entry
