"""An HTML tree as a document. Every format with markup is read by way of such a tree."""

import re
from collections.abc import Iterator

from lxml import etree, html
from lxml.html import HtmlElement

from implicata.text.blocks import CODE, HEADING, NOTE, PARAGRAPH, Place
from implicata.text.readers import limits
from implicata.text.readers.css import apply_styles
from implicata.text.readers.equations import linear
from implicata.text.readers.inset_tables import Cell, Row, classify
from implicata.text.readers.passages import SPACES, Passage, as_item, set_out, tidied
from implicata.text.readers.reading import HIDDEN, STRUCK, Document
from implicata.text.readers.typography import DOWN, LEVEL, UP

BLOCKS = frozenset(
    """address article aside blockquote body caption center dd details div dl dt fieldset figcaption figure
    footer form h1 h2 h3 h4 h5 h6 header hr legend li main nav ol p pre section summary table td th tr
    ul""".split()
)
UNSEEN = "title script style noscript template svg select textarea".split()
# Struck-out words go too: "do <del>not</del> open" means "do open".
LEFT_OUT = dict.fromkeys(("del", "s", "strike"), STRUCK) | {"hidden": HIDDEN}
LEFT_OUT |= dict.fromkeys(("iframe", "object"), "an embedded page or video; save a page as a file of its own")
SHIFTS = {"sup": UP, "sub": DOWN}
HEADINGS = {f"h{level}": level for level in range(1, 7)}
NOTES = re.compile(
    r"(?<!\S)(?:admonition\S*|callout|alert|(?:doc-)?footnotes?|note|warning|caution|danger|important|tip)(?!\S)"
)
WARNS = re.compile(r"\s*(?:\[!\w+\]|(?:Note|Warning|Caution|Danger|Important|Tip)\b)", re.IGNORECASE)
VISIBLE = re.compile(rf"[^\s{UP}{DOWN}{LEVEL}]")
WIDEST_CELL = 100  # columns
CLOSING = re.compile(r"</(?:body|html)\s*>", re.IGNORECASE)


def parse_html(markup: str, sheet: str = "") -> HtmlElement:
    """The tree of what a page shows. `sheet` holds styles beside its own."""
    limits.check(markup.count("<"), limits.MAX_TAGS, "tags")
    # Browsers show what follows </html>, and what is nested deeply; libxml2 would drop both.
    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root = etree.fromstring(CLOSING.sub("", markup).replace("\0", "").encode() or b" ", parser)
    root = html.Element("html") if root is None else root
    apply_styles(root, sheet + "".join(style.text or "" for style in root.iter("style")))
    etree.strip_elements(root, *UNSEEN, with_tail=False)
    remove(
        root, root.xpath("//span[@class='katex-html']")
    )  # the picture of an equation that is there as MathML
    for equation in list(root.iter("math")):
        text = linear(equation)
        equation.clear(keep_tail=True)
        equation.text = text
    for element in list(root.iter(*LEFT_OUT)):
        leave_out(element, LEFT_OUT[element.tag])
    return root


def leave_out(element: HtmlElement, what: str) -> None:
    """Empty an element. It is named if it lies in the part of the page that is read."""
    element.text, element.tag, element[:] = None, "span", []
    element.set("data-left-out", what)


def remove(root: HtmlElement, elements: list[HtmlElement]) -> None:
    """Take elements out and keep the text after them. `drop_tree` fails if that has a control character."""
    for element in elements:
        element.tag = "template"
    etree.strip_elements(root, "template", with_tail=False)


def to_document(*roots: HtmlElement, lines: bool = False) -> Document:
    """With `lines`, the tree's lines are the file's, or `data-line` says which they are."""
    walk = _Walk(lines)
    for root in roots:
        for event, element in etree.iterwalk(root, events=("start", "end")):
            if element.tag in BLOCKS:
                walk.end_passage()
            if event == "start":
                walk.enter(element)
            else:
                walk.leave(element)
                walk.write(element.tail if element is not root else "")
        walk.end_passage()
    return set_out(
        walk.passages,
        left_out=[what for root in roots for what in root.xpath(".//@data-left-out", smart_strings=False)],
    )


class _Walk:
    def __init__(self, lines: bool) -> None:
        self.passages: list[Passage] = []
        self.pieces: list[str] = []
        self.roles: list[tuple[HtmlElement | None, str, int]] = [(None, PARAGRAPH, 0)]  # kind and level
        self.numbers: list[int | None] = []  # the next number of each open list
        self.marker = ""  # waits for the item's first words, which may lie in a paragraph within it
        self.opened: dict[HtmlElement, int] = {}  # the first passage of each open cell
        self.cells: dict[HtmlElement, list[Passage]] = {}
        self.lines, self.line, self.shift = lines, 0, 0
        self.starts: list[tuple[int, int]] = []  # the visible characters before each source line
        self.visible = 0

    def enter(self, element: HtmlElement) -> None:
        tag = element.tag
        if element.sourceline:
            self.shift = _number(element, "data-line", element.sourceline + self.shift) - element.sourceline
            self.line = element.sourceline + self.shift
        if tag == "pre":
            self.roles.append((element, CODE, 0))
        elif tag in HEADINGS and self.roles[-1][1] != NOTE:
            self.roles.append((element, HEADING, HEADINGS[tag]))
        elif tag in BLOCKS and _is_note(element):
            self.roles.append((element, NOTE, 0))
        self.pieces.append(SHIFTS.get(tag, ""))
        if tag == "br":
            self.pieces.append("\n")
        elif tag in ("ol", "ul"):
            self.numbers.append(_number(element, "start", 1) if tag == "ol" else None)
        elif tag == "li" and self.numbers and self.numbers[-1] is not None:
            number = _number(element, "value", self.numbers[-1])
            self.marker, self.numbers[-1] = f"{number}. ", number + 1
        elif tag == "li":
            self.marker = "- "
        elif tag in ("td", "th"):
            self.opened[element] = len(self.passages)
        self.write(element.text)

    def leave(self, element: HtmlElement) -> None:
        if self.roles[-1][0] is element:
            self.roles.pop()
        if element.tag in SHIFTS:
            self.pieces.append(LEVEL)
        elif element.tag in ("ol", "ul"):
            self.numbers.pop()
        elif element.tag == "li":
            self.marker = ""
        elif element.tag in ("td", "th"):
            self.cells[element] = self.passages[self.opened.pop(element) :]
        elif element.tag == "table":
            classify(list(self.rows(element)))

    def rows(self, table: HtmlElement) -> Iterator[Row]:
        covered: dict[int, int] = {}  # the last row that a merged cell reaches in each column
        for number, row in enumerate(table.xpath("tr|*/tr")):
            cells, column = {}, 0
            for cell in row.iterchildren("td", "th"):
                while covered.get(column, -1) >= number:
                    column += 1
                cells[column] = Cell(self.cells.pop(cell), cell.tag == "th" or row.getparent().tag == "thead")
                for _ in range(min(max(_number(cell, "colspan", 1), 1), WIDEST_CELL)):
                    covered[column] = number + _number(cell, "rowspan", 1) - 1
                    column += 1
            yield cells

    def write(self, text: str | None) -> None:
        if not text:
            return
        self.pieces.append(text if self.roles[-1][1] == CODE else SPACES.sub(" ", text))
        for number, line in enumerate(text.split("\n") if self.lines else (), self.line):
            self.line, visible = number, len(VISIBLE.findall(line))
            if visible and (not self.starts or self.starts[-1][1] != number):
                self.starts.append((self.visible, number))
            self.visible += visible

    def end_passage(self) -> None:
        if text := tidied("".join(self.pieces)):
            offsets = [letter.start() for letter in VISIBLE.finditer(text)] if self.starts[1:] else [0]
            owner, kind, level = self.roles[-1]
            passage = Passage(text, kind, level)
            if owner is not None and kind == CODE and owner.find(".//code") is None:  # it may be a typed page
                passage.kind, passage.monospaced = PARAGRAPH, True
            passage.places = [Place(offsets[visible], line) for visible, line in self.starts]
            self.passages.append(
                as_item(passage, self.marker, len(self.numbers) or 1) if self.marker else passage
            )
            self.marker = ""
        self.pieces, self.starts, self.visible = [], [], 0


def _is_note(element: HtmlElement) -> bool:
    if element.tag == "blockquote":
        return bool(WARNS.match(element.text_content()))
    names = f"{element.get('class', '')} {element.get('role', '')}".lower()
    is_named = element.tag in ("aside", "figcaption") or NOTES.search(names)
    return bool(is_named) and ("footnote" in names or not element.xpath("self::li|.//ol|.//h1|.//h2"))


def _number(element: HtmlElement, attribute: str, default: int) -> int:
    given = element.get(attribute, "").strip()
    return int(given) if re.fullmatch(r"[0-9]{1,9}", given) else default
