"""Turn the styles that change what a text says into the tags that say the same."""

import re

from lxml.html import HtmlElement

from implicata.text.readers.typography import SYMBOL, in_font

RULE = re.compile(r"(?:^|(?<=\}))\s*(?:span)?\.([\w-]+)\s*\{([^{}]*)(?=\})\}")
COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.DOTALL)
FONT = re.compile(r"(?<![\w-])font-family\s*:\s*([^;]*)")
MEANINGS = {
    "hidden": re.compile(r"display\s*:\s*none"),
    "s": re.compile(r"text-decoration[\w-]*\s*:[^;]*line-through"),
    "sup": re.compile(r"(?:vertical-align|text-position)\s*:\s*super|(?<![\w-])top\s*:\s*-0?\.[2-6]\d*em"),
    "sub": re.compile(r"(?:vertical-align|text-position)\s*:\s*sub"),
}


def apply_styles(root: HtmlElement, sheet: str) -> None:
    """Word processors save raised and struck-out text as a span with a style or a class."""
    rules = dict(RULE.findall(COMMENT.sub("", sheet)))
    for span in list(root.iter("span", "font")):
        style = ";".join(
            [*(rules.get(name, "") for name in span.get("class", "").split()), span.get("style", "")]
        )
        span.tag = next((tag for tag, meaning in MEANINGS.items() if meaning.search(style)), span.tag)
        if SYMBOL.fullmatch([span.get("face", ""), *FONT.findall(style)][-1]):
            for inner in span.iter():
                inner.text = in_font(inner.text or "", "Symbol")
