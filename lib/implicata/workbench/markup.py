"""HTML in which users' text stays text. Only `Markup` passes unescaped."""

from collections.abc import Iterable

from markupsafe import Markup, escape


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
