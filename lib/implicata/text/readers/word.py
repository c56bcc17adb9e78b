"""Word documents, with their tables and tracked insertions, and the numbers that Word shows."""

import re
import zipfile
from collections import defaultdict
from io import BytesIO

import mammoth
from lxml import etree

from implicata.text.readers import limits
from implicata.text.readers.html import parse_html, remove, to_document
from implicata.text.readers.reading import Document, as_format

NAMESPACE = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
W = f"{{{NAMESPACE}}}"
BODY = re.compile(r"word/document\d*\.xml")
NOTE_LINKS = "//a[starts-with(@href, '#footnote-') or starts-with(@href, '#endnote-')]"
LETTERS = "abcdefgh"  # the letters that layout takes for list markers


def read_word(data: bytes) -> Document:
    with as_format("a Word document"):
        limits.check_office(data, max_bytes=limits.MAX_WORD_BYTES, max_tags=limits.MAX_TAGS)
        converted = mammoth.convert_to_html(
            _with_markers(data),
            style_map="\n".join(f"p.Heading{n} => h{n}:fresh" for n in range(1, 7)),
            include_default_style_map=False,
            include_embedded_style_map=False,
            convert_image=lambda image: [],
        )
    root = parse_html(converted.value)
    remove(root, root.xpath(NOTE_LINKS))
    for notes in root.iter("ol"):  # footnotes, whose numbers are not those of steps
        notes.tag = "ul"
    return to_document(root)


def _with_markers(data: bytes) -> BytesIO:
    """The file with list markers typed out. mammoth would count from 1 again after each note or picture."""
    copy = BytesIO()
    with zipfile.ZipFile(BytesIO(data)) as archive, zipfile.ZipFile(copy, "w") as marked:
        parts = {name: archive.read(name) for name in archive.namelist() if not limits.MEDIA.search(name)}
        lists = _Lists(*(_xml(parts.get(f"word/{name}.xml", b"<a/>")) for name in ("numbering", "styles")))
        for name, part in parts.items():
            marked.writestr(name, _marked(_xml(part), lists) if BODY.fullmatch(name) else part)
    return copy


def _xml(part: bytes) -> etree._Element:
    return etree.fromstring(part, etree.XMLParser(resolve_entities=False))


def _marked(body: etree._Element, lists: "_Lists") -> bytes:
    for moved in body.iter(f"{W}moveTo"):  # mammoth knows tracked insertions, but not tracked moves
        moved.tag = f"{W}ins"
    for paragraph in list(body.iter(f"{W}p")):
        if paragraph.find(f".//{W}t") is not None and (marker := lists.marker(paragraph)):
            run = etree.Element(f"{W}r")
            etree.SubElement(run, f"{W}t").text = marker
            paragraph.insert(1, run)
    return etree.tostring(body)


def _value(element: etree._Element | None, path: str) -> str:
    found = None if element is None else element.find(path, {"": NAMESPACE})
    return "" if found is None else found.get(f"{W}val", "")


class _Lists:
    """Counts list items as Word does: lists of one definition carry on, unless one is told to restart."""

    def __init__(self, numbering: etree._Element, styles: etree._Element) -> None:
        self.styles = {style.get(f"{W}styleId"): style for style in styles.iter(f"{W}style")}
        self.lists = {each.get(f"{W}numId"): each for each in numbering.iter(f"{W}num")}
        self.levels = {
            (definition.get(f"{W}abstractNumId"), level.get(f"{W}ilvl")): level
            for definition in numbering.iter(f"{W}abstractNum")
            for level in definition.iter(f"{W}lvl")
        }
        self.counts: dict[str, dict[int, int]] = defaultdict(dict)
        self.begun: set[tuple[str, int]] = set()

    def marker(self, paragraph: etree._Element) -> str:
        list_id, depth = self._setting(paragraph, "numId"), int(self._setting(paragraph, "ilvl") or 0)
        if list_id not in self.lists:
            return ""
        definition = _value(self.lists[list_id], "abstractNumId")
        level = self.levels.get((definition, str(depth)))
        counts = self.counts[definition] = {d: n for d, n in self.counts[definition].items() if d <= depth}
        restart = _value(self.lists[list_id], f"lvlOverride[@{W}ilvl='{depth}']/startOverride")
        if restart and (list_id, depth) not in self.begun:
            counts[depth] = int(restart)
        else:
            counts[depth] = counts[depth] + 1 if depth in counts else int(_value(level, "start") or 1)
        self.begun.add((list_id, depth))
        style, shown = _value(level, "numFmt"), re.findall(r"%(\d)", _value(level, "lvlText"))
        if style.startswith("decimal") and shown:
            return ".".join(str(counts.get(int(place) - 1, 1)) for place in shown) + ". "
        if style.endswith("Letter") and 0 < counts[depth] <= len(LETTERS):
            return f"{LETTERS[counts[depth] - 1]}) "
        return "" if style == "none" else "- "

    def _setting(self, paragraph: etree._Element, name: str) -> str:
        """A list setting of the paragraph itself, of its style, or of the style that this is based on."""
        style = self.styles.get(_value(paragraph, "pPr/pStyle"))
        owners = paragraph, style, self.styles.get(_value(style, "basedOn"))
        return next(filter(None, (_value(owner, f"pPr/numPr/{name}") for owner in owners)), "")
