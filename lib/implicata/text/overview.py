"""Small views of a token table, for seeing what the parser did."""

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from implicata.base import style
from implicata.text.parsing import parse

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from implicata.text.analysis import TextAnalysis

EXAMPLES = (
    "Drain pasta.",
    "Grease tins.",
    "Top with cheese.",
    "Water boils at 100 C.",
    "Dust collects here.",
)
GOOD_LENGTH = 9  # tokens in a sentence that shows a few relations and still fits a page
MOST_DRAWN = 24


def short_sentence(tokens: pd.DataFrame) -> pd.DataFrame:
    """The rows of an early sentence that is easy to read, by choice a command with an object."""
    early = tokens.head(2000)
    sentences = early.groupby(["doc_id", "sentence"])
    has_object = early["deprel"].eq("obj").groupby(sentences.ngroup()).transform("any")
    first = sentences[["form", "xpos"]].transform("first")
    is_command = first["xpos"].eq("VB") & first["form"].str.istitle()
    misfit = (sentences["token"].transform("size") - GOOD_LENGTH).abs() + 20 * ~has_object + 20 * ~is_command
    best = sentences.ngroup()[misfit == misfit.min()].min()
    return early[sentences.ngroup() == best].head(MOST_DRAWN)


def first_words(analysis: TextAnalysis[Any]) -> pd.DataFrame:
    """How the parser in use reads a few commands and statements. CoNLL-U input has no parser to ask."""
    table = pd.DataFrame({"doc_id": map(str, range(len(EXAMPLES))), "text": EXAMPLES})
    if analysis.corpus_is_parsed:
        return table[["text"]].head(0)
    given = analysis.parameters
    for column, repair in (("as it comes", False), ("repaired", True)):
        tokens = parse(table, parser=given.parser, model=given.parser_model, imperatives=repair)
        table[column] = tokens.loc[tokens["token"] == 0, "upos"].to_numpy()
    return table.drop(columns="doc_id")


def document_sizes(tokens: pd.DataFrame) -> pd.DataFrame:
    counted = tokens[["doc_id", "sentence"]].assign(word=tokens["upos"] != "PUNCT").groupby("doc_id")
    return counted.agg(sentences=("sentence", "nunique"), words=("word", "sum")).reset_index()


def plot_sizes(sizes: pd.DataFrame) -> Figure:
    figure, axes = style.figure(6.5, 3.2)
    axes.scatter(sizes["sentences"], sizes["words"] / sizes["sentences"], alpha=0.6, linewidths=0)
    axes.set(title="The length of each document", xlabel="sentences", ylabel="words in a sentence (mean)")
    axes.set(xlim=(0, None), ylim=(0, None))
    return figure


def plot_parse(sentence: pd.DataFrame) -> Figure:
    """Draw one sentence with an arrow from each head to its dependent."""
    words = list(sentence.head(MOST_DRAWN).itertuples())
    widths = np.array([max(8, min(len(str(word.form)), 16) + 2) for word in words])
    place = dict(zip((word.token for word in words), widths.cumsum() - widths / 2, strict=True))
    arcs = [word for word in words if word.head in place and word.deprel != "punct"]
    heights: dict[tuple[float, float], int] = {}
    for word in sorted(arcs, key=lambda word: abs(place[word.head] - place[word.token])):
        left, right = sorted((place[word.head], place[word.token]))
        below = (height for (a, b), height in heights.items() if left <= a and b <= right)
        heights[left, right] = max(below, default=0) + 1
    top = max(heights.values(), default=1)
    figure, axes = style.figure(max(4, 0.095 * widths.sum()), 1.1 + 0.3 * top)
    for word in words:
        label = style.shorten(str(word.form), 16)
        axes.text(place[word.token], -0.2, label, ha="center", va="top", fontsize=11)
        axes.text(place[word.token], -0.95, word.upos, ha="center", va="top", fontsize=8, color=style.GREY)
    for word in arcs:
        head, end = place[word.head], place[word.token]
        height, start = heights[min(head, end), max(head, end)], head + np.sign(end - head) * 0.7
        axes.plot([start, start, end, end], [0, height, height, 0.1], color=style.COLOURS[0], linewidth=1)
        axes.plot(end, 0.12, marker="v", markersize=5, color=style.COLOURS[0])
        axes.text((start + end) / 2, height + 0.05, word.deprel, ha="center", va="bottom", fontsize=8)
    axes.set(
        title="A sentence as the parser reads it", xlim=(0, max(widths.sum(), 1)), ylim=(-1.6, top + 0.8)
    )
    axes.set_axis_off()
    return figure
