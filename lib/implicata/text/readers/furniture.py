"""The parts of a web page that are not its content: menus, banners, what is hidden, and second copies."""

import re
from collections import Counter

from lxml.html import HtmlElement

from implicata.text.readers.html import HEADINGS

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
FOLDED = re.compile(
    r"(?<![a-z])(?:tabs?(?:panel?|content)?|accordion|collaps\w*|steps?|until-found)(?![a-z])"
)
LAYOUT = re.compile(
    r"hid(?:e|den)|visible|mobile|desktop|tablet|print|narrow|wide|-none|-only|\b(?:sm|md|lg)\b"
)
ELSEWHERE = re.compile(
    r"related|read|more|also|next|contents|share|follow|tags|links|references|popular", re.IGNORECASE
)
NEEDED = re.compile(r"parts|tools|materials|ingredients|need|supplies|equipment|requi|steps", re.IGNORECASE)
SENTENCE = re.compile(r"\s*[A-Z][^|]*\.\s*")
LINK_SHARE = 0.8  # of the text of a menu
COPIED_SHARE = 0.8
SHORTEST_PASSAGE = 40  # characters
LONGEST_NAME = 6  # words of a linked part or tool; a headline has more


def size(element: HtmlElement) -> int:
    return len("".join(element.text_content().split()))


def is_furniture(element: HtmlElement) -> bool:
    if element.tag in ("header", "aside"):  # within an article they hold its title and its warnings
        is_title = element.xpath(".//h1 and not(following::h1[1] or following::article[1])")
        if not is_title and not element.xpath("ancestor::article|ancestor::main|ancestor::section"):
            return True
    if element.tag == "button":  # "Press <button>Start</button>" is a step
        unfolds = element.getparent().tag in HEADINGS and element.get("aria-expanded")
        return element.getparent().tag not in ("p", "li") and not unfolds
    if element.tag in ("nav", "footer") or element.get("role") in FURNITURE_ROLES:
        return True
    names = f"{element.get('class', '')} {element.get('id', '')}".split()
    return element.tag in ("div", "ul", "section", "aside", "form") and any(
        map(FURNITURE_NAME.fullmatch, names)
    )


def is_hidden(element: HtmlElement) -> bool:
    """Whether no reader sees it. What lies behind a tab, or is folded away, is only a click off."""
    if element.get("hidden") is None and not HIDDEN.search(element.get("style", "")):
        return False
    owners = (element, element.getparent()) if element.tag in ("div", "section", "ul") else ()
    names = " ".join(each.get(name, "") for each in owners for name in ("role", "class", "id", "hidden"))
    has_steps = element.xpath("descendant-or-self::ol") or re.match(r"\s*Step \d", element.text_content())
    return not (has_steps or FOLDED.search(names.lower()) or element.get("aria-labelledby"))


def menus(root: HtmlElement) -> list[HtmlElement]:
    """What is nearly all links, but for sentences, and for lists of parts amid the content."""
    found = [each for each in root.iter("nav", "ol", "ul", "div", "p", "table") if _is_links(each)]
    lead: HtmlElement | None = None
    leads = {}  # the last paragraph or heading before each list
    for each in root.iter("ol", "ul", "table", "p", *HEADINGS):
        leads[each], lead = lead, lead if each.tag in ("ol", "ul", "table") else each
    kept = (each for each in found if _is_content(each, leads.get(each)))
    content = {above for each in kept for above in (each, *each.iterancestors())}
    return [each for each in found if each.tag != "ol" and (each.tag == "nav" or each not in content)]


def _is_links(element: HtmlElement) -> bool:
    links = element.findall(".//a[@href]")
    return element.tag == "nav" or (len(links) > 1 and sum(map(size, links)) > LINK_SHARE * size(element))


def _is_content(links: HtmlElement, before: HtmlElement | None) -> bool:
    if links.tag == "p":
        return bool(SENTENCE.fullmatch(links.text_content()))
    items = [item.text_content().strip() for item in links.xpath("li|tr|*/tr")]
    if links.tag in ("div", "nav") or not items or links.xpath(".//a[starts-with(@href, '#')]"):
        return False
    lead = "" if before is None else before.text_content().strip()
    is_prose = lead.endswith(".")
    is_needed = NEEDED.search(lead) and not is_prose and before is not None and before.tag != "h1"
    if is_needed or all(item.endswith(".") for item in items):
        return True
    is_amid = is_prose and links.xpath("following-sibling::*[self::p or self::ol or self::ul or self::h2][1]")
    is_led = links.tag != "table" and lead.endswith(":") and not ELSEWHERE.search(lead)
    return bool(is_amid or is_led) and all(len(item.split()) <= LONGEST_NAME for item in items)


def drop_copies(root: HtmlElement) -> None:
    """Empty the layouts for other screens, which say again what the page says elsewhere."""
    left = _words(root)
    for element in reversed(list(root.iterdescendants("div", "section", "ol", "ul", "table", "p"))):
        is_layout = LAYOUT.search(f"{element.get('class', '')} {element.get('id', '')}".lower())
        is_unseen = element.get("hidden") is not None or HIDDEN.search(element.get("style", ""))
        is_tab = FOLDED.search(" ".join(element.values()).lower().replace("step", ""))
        if (is_layout or is_unseen or element.get("aria-hidden") == "true") and not is_tab:
            own = _words(element)
            copied = sum(len(text) * count for text, count in own.items() if left[text] >= 2 * count)
            if copied >= max(SHORTEST_PASSAGE, COPIED_SHARE * sum(map(len, own.elements()))):
                element.clear(keep_tail=True)
                left.subtract(own)


def _words(element: HtmlElement) -> Counter[str]:
    return Counter(" ".join(text.split()) for text in element.itertext())
