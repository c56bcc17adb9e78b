"""The article of a web page, without the navigation around it."""

from copy import deepcopy

from charset_normalizer.utils import any_specified_encoding
from lxml.html import HtmlElement

from implicata.text.readers.furniture import (
    SHORTEST_PASSAGE,
    drop_copies,
    is_furniture,
    is_hidden,
    menus,
    size,
)
from implicata.text.readers.html import leave_out, parse_html, remove, to_document
from implicata.text.readers.plain import decode
from implicata.text.readers.reading import HIDDEN, Document

CONTAINERS = frozenset({"body", "div", "section", "article", "main", "td", "form"})


def read_webpage(data: bytes) -> Document:
    root = parse_html(decode(data, any_specified_encoding(data)))
    drop_copies(root)
    half = size(root) / 2  # what holds most of the page is its content, whatever it is called
    remove(root, [e for e in root.iterdescendants() if is_furniture(e) and size(e) <= half])
    for hidden in [e for e in root.iterdescendants() if is_hidden(e) and 0 < size(e) <= half]:
        leave_out(hidden, HIDDEN)
    remove(root, menus(root))
    article = _article(root)
    title = root.xpath("(//h1)[1]") if article.find(".//h1") is None else []
    return to_document(*title, article, lines=True)


def _article(root: HtmlElement) -> HtmlElement:
    """The smallest part of the page that holds the article and at least half of the remaining text."""
    marked = root.xpath("//article[not(ancestor::article)]")
    marked = marked if len(marked) == 1 else root.xpath("//main|//*[@role='main']")
    article = marked[0] if len(marked) == 1 else _extracted(root)
    half = size(root) / 2
    while article is not root and (article.tag not in CONTAINERS or size(article) < half):
        article = article.getparent()
    return article


def _extracted(root: HtmlElement) -> HtmlElement:
    """The element around the passages that trafilatura keeps. Its own text drops short steps and numbers."""
    if root.find(".//div") is None and root.find(".//td") is None:
        return root
    from trafilatura import extract

    kept = "".join((extract(deepcopy(root), include_comments=False, favor_recall=True) or "").split())

    def belongs(element: HtmlElement) -> bool:
        if element.getparent().tag == "ol":
            return True
        words = "".join((element.text or "").split())
        return len(words) >= (1 if element.tag in ("p", "li") else SHORTEST_PASSAGE) and words[:80] in kept

    passages = filter(belongs, root.iter("p", "li", "div", "td"))
    lineages = [[element, *element.iterancestors()] for element in passages]
    if not lineages:
        return root
    shared = set(lineages[0]).intersection(*lineages)
    return next(element for element in lineages[0] if element in shared)
