"""HTML in which users' text stays text. Only `Markup` passes unescaped."""

import numbers
from collections.abc import Iterable
from typing import Any

import pandas as pd
from markupsafe import Markup, escape

SEARCH_FROM_ROWS = 13
LONGEST_CELL = 600
# Inline, because JupyterLab runs no script that another cell's output defined.
SEARCH = Markup(
    '<input type="search" placeholder="Search these rows" aria-label="Search these rows" oninput="'
    "for (const row of this.closest('.table').querySelector('tbody').rows) "
    'row.hidden = !row.textContent.toLowerCase().includes(this.value.toLowerCase())">'
)


def block(content: Markup | str) -> Markup:
    """Wrap content so that it takes our styles, and MathJax leaves "$5 to $10" alone."""
    return Markup('<div class="implicata tex2jax_ignore mathjax_ignore">{}</div>').format(content)


def highlight(text: str, spans: Iterable[tuple[int, int, str]], *, around: int | None = None) -> Markup:
    """Mark each (start, end, class) in the text. With `around`, keep that many characters beside each."""
    parts: list[str] = []
    done = 0
    for start, end, kind in sorted((int(start), int(end), kind) for start, end, kind in spans):
        if start >= done:
            parts.append(escape(_between(text, done, start, around, left=bool(parts), right=True)))
            parts.append(f'<mark class="{escape(kind)}">{escape(text[start:end])}</mark>')
            done = end
    parts.append(escape(_between(text, done, len(text), around, left=True, right=False)))
    return Markup("".join(parts))


def _between(text: str, start: int, end: int, around: int | None, *, left: bool, right: bool) -> str:
    """The text between two marks, cut at spaces to what lies near one of them."""
    if around is None or end - start <= around * (left + right) + 10:
        return text[start:end]
    head = text[start : start + around].rsplit(" ", 1)[0] + " " if left else ""
    tail = " " + text[end - around : end].split(" ", 1)[-1] if right else ""
    return f"{head}…{tail}"


def table(rows: pd.DataFrame, caption: str = "", *, limit: int = 200, file: str = "") -> Markup:
    """A searchable table of the first rows, which says where the others are.

    A column of `Markup` needs `dtype=object`, or pandas makes plain text of it.
    """
    shown = rows.head(limit)
    if any(name is not None for name in shown.index.names) or shown.index.inferred_type == "string":
        shown = shown.reset_index(names=[name or "" for name in shown.index.names], allow_duplicates=True)
    columns = [shown.iloc[:, at] for at in range(shown.shape[1])]
    kinds = [' class="number"' if column.dtype.kind in "iuf" else "" for column in columns]
    header = "".join(
        f"<th{kind}>{escape(name)}</th>" for kind, name in zip(kinds, shown.columns, strict=True)
    )
    cells = [
        [f"<td{k}>{_cell(value)}</td>" for value in c.tolist()] for k, c in zip(kinds, columns, strict=True)
    ]
    body = "".join(f"<tr>{''.join(row)}</tr>" for row in zip(*cells, strict=True))
    grid = Markup(
        f'<div class="rows"><table><thead><tr>{header}</tr></thead><tbody>{body}</tbody></table></div>'
    )
    note = f"{len(shown):,} rows." if len(shown) >= SEARCH_FROM_ROWS else "" if len(shown) else "No rows."
    if len(shown) < len(rows):
        note = f"The first {len(shown):,} of {len(rows):,} rows." + (f" All are in {file}." if file else "")
    return Markup(
        '<div class="table"><div class="top"><b>{}</b>{}</div>{}<p class="note">{}</p></div>'
    ).format(caption, SEARCH if len(shown) >= SEARCH_FROM_ROWS else "", grid if len(shown) else "", note)


def _cell(value: Any) -> str:
    if isinstance(value, Markup):
        return value
    if isinstance(value, list | tuple):
        return ", ".join(map(_cell, value))
    if value is None or value is pd.NA or value != value:
        return ""
    if isinstance(value, numbers.Real) and not isinstance(value, numbers.Integral):
        number = float(value)
        return f"{number:.1e}" if 0 < abs(number) < 0.001 else f"{number:.3f}".rstrip("0").rstrip(".")
    text = str(value)
    return escape(text if len(text) <= LONGEST_CELL else text[:LONGEST_CELL] + "…")
