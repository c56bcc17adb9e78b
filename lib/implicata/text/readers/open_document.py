"""Make an OpenDocument text say plainly what pandoc would misread: hidden text, fields, symbols, numbers."""

import zipfile
from io import BytesIO

from lxml import etree
from lxml.etree import _Element as Element

from implicata.text.readers import limits
from implicata.text.readers.reading import HIDDEN
from implicata.text.readers.typography import SYMBOL, in_font

TEXT, STYLE = (f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("text", "style"))
XML_ID = "{http://www.w3.org/XML/1998/namespace}id"
KNOWN = {f"{TEXT}{name}" for name in ("span", "a", "s", "tab", "line-break", "note")}
OBJECT = "an embedded object, such as a formula or a sheet; type its content as text"


def as_shown(data: bytes) -> tuple[bytes, list[str]]:
    """The file without its pictures, and what was left out of it."""
    with zipfile.ZipFile(BytesIO(data)) as archive:
        parts = {name: archive.read(name) for name in archive.namelist() if not limits.MEDIA.search(name)}
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
    content, styles = (etree.fromstring(parts[name], parser) for name in ("content.xml", "styles.xml"))
    looks = {
        each.getparent().get(f"{STYLE}name"): each
        for part in (styles, content)
        for each in part.iterfind(f".//{STYLE}style/{STYLE}text-properties")
    }
    left_out = []
    for element in list(content.iter(f"{TEXT}p", f"{TEXT}h", f"{TEXT}span")):
        look = looks.get(element.get(f"{TEXT}style-name"), {})
        if look.get(f"{TEXT}display") == "none":
            left_out += [HIDDEN] * any(map(str.strip, element.itertext()))
            element.clear(keep_tail=True)
        elif SYMBOL.fullmatch(look.get(f"{STYLE}font-name", "").rstrip("0123456789")):
            element.text = in_font(element.text or "", "Symbol")
        for field in element.iterchildren(f"{TEXT}*"):
            if field.tag not in KNOWN and field.get(f"{TEXT}display") != "none":
                field.tag = f"{TEXT}span"
    numbered = f".//{TEXT}list-style/{TEXT}list-level-style-number[@{TEXT}level='1']"
    levels = [level for part in (styles, content) for level in part.iterfind(numbered)]
    _number_lists(content, {level.getparent().get(f"{STYLE}name") for level in levels})
    left_out += [OBJECT] * any("/" in name and name.endswith("content.xml") for name in parts)
    parts["content.xml"] = etree.tostring(content, encoding="utf-8")
    with zipfile.ZipFile(copy := BytesIO(), "w") as archive:
        for name, part in parts.items():
            archive.writestr(name, part)
    return copy.getvalue(), left_out


def _number_lists(content: Element, numbered: set[str]) -> None:
    """Type out the numbers of a list that goes on after a paragraph, where pandoc would start again."""
    counts: dict[str | None, int] = {}  # by a list's id, and by its style
    for each in content.iter(f"{TEXT}list"):
        style = each.get(f"{TEXT}style-name")
        if style in numbered and each.getparent().tag != f"{TEXT}list-item":
            goes_on = each.get(f"{TEXT}continue-numbering") == "true"
            before = counts.get(each.get(f"{TEXT}continue-list") or (style if goes_on else ""), 0)
            items = each.findall(f"{TEXT}list-item/{TEXT}p[1]")
            for number, item in enumerate(items if before else (), before + 1):
                item.text = f"{number}. {item.text or ''}"
            counts[style] = counts[each.get(XML_ID, style)] = before + len(items)
