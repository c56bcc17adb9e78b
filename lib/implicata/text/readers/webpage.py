"""The article of a web page, without the navigation around it."""

import re
from copy import deepcopy

from lxml.html import HtmlElement

from implicata.text.readers.html import parse_html, remove, to_document
from implicata.text.readers.reading import Document

FURNITURE_ROLES = frozenset({"navigation", "banner", "contentinfo", "complementary", "search", "dialog"})
# Whole names only: "cookie-banner" is furniture, "cookie-dough" and "has-sidebar" are not.
FURNITURE_NAME = re.compile(
    r"(?:(?:site|main|top|page|global|social|post|article)[-_]?)?"
    r"(?:nav|navigation|menu|breadcrumbs?|sidebar|footer|masthead|share|sharing|social|comments|related|"
    r"newsletter|subscribe|ads?|advert|advertisement|promo|skip|cookies?(?=[-_]?(?:ba|not|con))|editsection)"
    r"(?:[-_]?(?:bar|banner|notice|consent|links?|menu|buttons|area|box|posts|articles|stories|signup))?",
    re.IGNORECASE,
)
HIDDEN = re.compile(r"display\s*:\s*none")
CONTAINERS = frozenset({"body", "div", "section", "article", "main", "td", "form"})
SHORTEST_PASSAGE = 40  # characters, of text that is in no paragraph
LINK_SHARE = 0.8  # of the text of a menu


def read_webpage(markup: str) -> Document:
    root = parse_html(markup)
    page_size = _size(root)
    # What holds most of the page is its content, whatever it is called.
    remove(root, [e for e in root.iterdescendants() if _is_furniture(e) and _size(e) <= page_size / 2])
    remove(root, [e for e in root.iter("nav", "ul", "div", "p", "table") if _is_menu(e)])
    article = _article(root)
    title = root.xpath("(//h1)[1]") if article.find(".//h1") is None else []
    return to_document(*title, article, lines=True)


def _size(element: HtmlElement) -> int:
    return len("".join(element.text_content().split()))


def _is_furniture(element: HtmlElement) -> bool:
    if element.tag in ("header", "aside"):  # within an article they hold its title and its warnings
        is_title = element.xpath(".//h1 and not(following::h1[1] or following::article[1])")
        if not is_title and not element.xpath("ancestor::article|ancestor::main|ancestor::section"):
            return True
    if element.tag == "button":  # "Press <button>Start</button>" is a step
        return element.getparent().tag not in ("p", "li")
    if element.tag in ("nav", "footer") or element.get("role") in FURNITURE_ROLES:
        return True
    if element.get("hidden") is not None or HIDDEN.search(element.get("style", "")):
        return element.find(".//ol") is None  # the steps may lie behind a tab
    names = f"{element.get('class', '')} {element.get('id', '')}".split()
    return element.tag in ("div", "ul", "section", "aside", "form") and any(
        map(FURNITURE_NAME.fullmatch, names)
    )


def _is_menu(element: HtmlElement) -> bool:
    links = element.findall(".//a[@href]")
    return element.tag == "nav" or (len(links) > 1 and sum(map(_size, links)) > LINK_SHARE * _size(element))


def _article(root: HtmlElement) -> HtmlElement:
    """The smallest part of the page that holds the article and at least half of the remaining text."""
    marked = root.xpath("//article[not(ancestor::article)]")
    marked = marked if len(marked) == 1 else root.xpath("//main|//*[@role='main']")
    article = marked[0] if len(marked) == 1 else _extracted(root)
    half = _size(root) / 2
    while article is not root and (article.tag not in CONTAINERS or _size(article) < half):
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
