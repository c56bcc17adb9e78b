"""HTML and lists within a text that must stay as given, because offsets count its characters."""

import re
from html import unescape

BLOCK_TAGS = r"p|div|li|ol|ul|h[1-6]|table|tr|td|th|blockquote|pre|section|article|body|html"
INLINE_TAGS = r"a|b|i|u|em|strong|span|font|code|kbd|img|sub|sup|small|tbody|thead"
HTML = re.compile(rf"</(?:{BLOCK_TAGS}|{INLINE_TAGS})>|<br ?/?>|\A\s*<(?:p|ol|ul)>", re.IGNORECASE)
LIST = re.compile(r"""\s*(?:\[\s*["'{].*["'}]\s*\]|c\(".*"\))\s*""", re.DOTALL)
MARKUP = re.compile(rf"<(/?(?:({BLOCK_TAGS}|br)|{INLINE_TAGS}))(?:[\s/][^<>]*)?>|&#?\w+;", re.IGNORECASE)
SEPARATOR = re.compile(r"""\A\s*\[\s*["']|["']\s*\]\s*\Z|["'],\s*["']""")
NOTHING = "\ufeff"


def masked(text: str) -> str:
    """The text at the same length, with line ends and markers for what its notation says."""
    if LIST.fullmatch(text):
        text = SEPARATOR.sub(lambda match: "\n".ljust(len(match[0])), text)
    if not HTML.search(text):
        return text
    numbers: list[int] = []  # the last of each open list, or -1 for bullets

    def mask(match: re.Match[str]) -> str:
        tag, shown = (match[1] or "").lower(), "\n" if match[2] else ""
        if not tag:
            shown = unescape(match[0])
        elif tag in ("ol", "ul"):
            numbers.append(0 if tag == "ol" else -1)
        elif tag in ("/ol", "/ul"):
            del numbers[-1:]
        elif tag == "li" and numbers and 0 <= numbers[-1] < 99:
            numbers[-1] += 1
            shown += f"{numbers[-1]}."
        elif tag == "li" or re.fullmatch(r"h\d", tag):
            shown += "-" if tag == "li" else "#" * min(int(tag[1]), 2)
        elif tag == "sup":
            shown = " "
        return shown.ljust(len(match[0]), " " if match[2] else NOTHING)

    return MARKUP.sub(mask, text)
