"""An HTML tree as plain text: one line for each paragraph, heading, list item or table cell."""

import re
from dataclasses import dataclass, field

from lxml import etree, html
from lxml.html import HtmlElement

from implicata.text.markers import MARKER
from implicata.text.readers import limits

BLOCKS = frozenset(
    """address article aside blockquote body caption center dd details div dl dt fieldset figcaption figure
    footer form h1 h2 h3 h4 h5 h6 header hr legend li main nav ol p pre section summary table td th tr
    ul""".split()
)
# Struck-out words go too: "do <del>not</del> open" means "do open".
UNSEEN = "title script style noscript template svg iframe object select textarea del s strike".split()
SPACES = re.compile(r"[ \t\n\r\f]+")
CLOSING = re.compile(r"</(?:body|html)\s*>", re.IGNORECASE)


@dataclass
class _Writer:
    lines: list[str] = field(default_factory=list)
    pieces: list[str] = field(default_factory=list)
    marker: str = ""  # waits for the item's first words, which may lie in a paragraph within it
    in_list: bool = False

    def write(self, text: str | None, *, verbatim: bool) -> None:
        if text:
            self.pieces.append(text if verbatim else SPACES.sub(" ", text))

    def end_block(self) -> None:
        lines = [SPACES.sub(" ", line).strip() for line in "".join(self.pieces).split("\n")]
        self.pieces.clear()
        if block := "\n".join(lines).strip():
            typed = MARKER.match(block) and not block.startswith("[")  # a checkbox replaces no number
            is_item = bool(typed or self.marker)
            if self.lines and not (is_item and self.in_list):
                self.lines.append("")
            self.lines.append(block if typed else self.marker + block)
            self.in_list, self.marker = is_item, ""


def parse_html(markup: str) -> HtmlElement:
    limits.check(markup.count("<"), limits.MAX_TAGS, "tags")
    # Browsers show what follows </html>, and what is nested deeply; libxml2 would drop both.
    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root = etree.fromstring(CLOSING.sub("", markup).replace("\0", "").encode() or b" ", parser)
    root = html.Element("html") if root is None else root
    etree.strip_elements(root, *UNSEEN, with_tail=False)
    return root


def remove(root: HtmlElement, elements: list[HtmlElement]) -> None:
    """Take elements out and keep the text after them. `drop_tree` fails if that has a control character."""
    for element in elements:
        element.tag = "template"
    etree.strip_elements(root, "template", with_tail=False)


def plain_text(root: HtmlElement) -> str:
    """Blocks are set apart by an empty line, except the items of a list, which keep "3. " or "- "."""
    writer, verbatim = _Writer(), 0
    numbers: list[int | None] = [None]  # the next number of each open list
    for event, element in etree.iterwalk(root, events=("start", "end")):
        tag, opens = element.tag, event == "start"
        if tag in BLOCKS:
            writer.end_block()
        if tag == "pre":
            verbatim += 1 if opens else -1
        elif tag == "br" and opens:
            writer.write("\n", verbatim=True)
        elif tag in ("ol", "ul") and opens:
            numbers.append(_number(element, "start", 1) if tag == "ol" else None)
        elif tag in ("ol", "ul"):
            numbers.pop()
        elif tag == "li":
            writer.marker = _marker(element, numbers) if opens else ""
        if opens or element is not root:
            writer.write(element.text if opens else element.tail, verbatim=verbatim > 0)
    writer.end_block()
    return "\n".join(writer.lines)


def _marker(item: HtmlElement, numbers: list[int | None]) -> str:
    if numbers[-1] is None:
        return "- "
    number = _number(item, "value", numbers[-1])
    numbers[-1] = number + 1
    return f"{number}. "


def _number(element: HtmlElement, attribute: str, default: int) -> int:
    given = element.get(attribute, "").strip()
    return int(given) if re.fullmatch(r"[0-9]{1,9}", given) else default
