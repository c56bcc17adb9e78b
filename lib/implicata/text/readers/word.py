"""Word documents as Word shows them, with their tracked changes accepted."""

import re
import zipfile
from collections.abc import Iterator
from functools import lru_cache
from io import BytesIO

from lxml import etree
from lxml.etree import _Element as Element

from implicata.text.blocks import HEADING, ITEM, NOTE, PARAGRAPH
from implicata.text.readers import limits
from implicata.text.readers.equations import linear
from implicata.text.readers.inset_tables import Cell, Row, classify
from implicata.text.readers.passages import Passage, set_out, tidied
from implicata.text.readers.reading import HIDDEN, STRUCK, Document, as_format
from implicata.text.readers.typography import DOWN, LEVEL, MONOSPACED, SYMBOL, UP, in_font
from implicata.text.readers.word_styles import NAMESPACE, Lists, Settings, Styles, W, is_on, value

BODY = re.compile(r"word/document\d*\.xml")
STRICT = b"http://purl.oclc.org/ooxml/wordprocessingml/main"
SIGNS = {"tab": " ", "ptab": " ", "cr": "\n", "noBreakHyphen": "\u2011", "softHyphen": "\u00ad"}
SHIFTS = {"superscript": UP, "subscript": DOWN}
UNSEEN = frozenset({"del", "moveFrom", "pPr", "rPr", "sdtPr", "rt"})
LEFT_OUT = {
    "OLEObject": "an embedded object, such as a sheet or an old equation; paste its content as text",
    "chart": "a chart; give its content as text",
    "relIds": "a SmartArt diagram; give its content as text",
    "altChunk": "an inserted file; open the document in Word and save it again",
    "commentReference": "comments; move what matters into the text",
}
NOTE_STYLE = re.compile(r"\b(?:note|warning|caution|danger|tip|caption|toc)\b", re.IGNORECASE)
BOXES = re.compile("[☐☒☑]")


def read_word(data: bytes) -> Document:
    with as_format("a Word document"):
        limits.check_archive(data, max_bytes=limits.MAX_WORD_BYTES, max_tags=limits.MAX_TAGS)
        with zipfile.ZipFile(BytesIO(data)) as archive:
            reader = _Reader(archive)
            (body,) = filter(BODY.fullmatch, archive.namelist())
            passages = [*reader.passages(_xml(archive.read(body))), *reader.notes()]
    return set_out(passages, left_out=reader.left_out)


def _bytes(archive: zipfile.ZipFile, name: str) -> bytes:
    return archive.read(name) if name in archive.namelist() else b"<none/>"


@lru_cache(maxsize=1)
def _styles(part: bytes) -> Styles:
    """In a short file they are most of the work, and files from one template have the same."""
    return Styles(_xml(part))


def _xml(part: bytes) -> Element:
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
    root = etree.fromstring(part.replace(STRICT, NAMESPACE.encode()), parser)
    etree.strip_elements(root, etree.Entity, with_tail=False)
    return root


def _name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _children(element: Element) -> list[Element]:
    """Those that show. Of two forms of one thing, the one for older programs is the plainer."""
    if _name(element) == "AlternateContent":
        return [child for child in element if len(child)][-1:]
    if element.find(f"{W}sdtPr/{W}showingPlcHdr") is not None:  # "Click here to enter text."
        return []
    return [child for child in element if _name(child) not in UNSEEN]


def _within(element: Element, name: str) -> Iterator[Element]:
    """A table's rows or a row's cells, which may lie in content controls."""
    for child in _children(element):
        yield from [child] if _name(child) == name else _within(child, name)


class _Reader:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self.archive = archive
        self.styles = _styles(_bytes(archive, "word/styles.xml"))
        self.lists = Lists(_xml(_bytes(archive, "word/numbering.xml")), self.styles)
        self.left_out: list[str] = []
        self.cited: list[tuple[str, str]] = []  # footnotes and endnotes
        self.boxes: list[Element] = []  # the text boxes of the paragraph in hand
        self.fields: list[bool] = []  # for each open field, whether its result has begun
        self.fonts: set[str] = set()  # of the paragraph in hand
        self.carried = ""  # the text before a paragraph mark that was deleted

    def passages(self, parent: Element) -> Iterator[Passage]:
        for element in _children(parent):
            name = _name(element)
            if name == "p":
                yield from self._paragraph(element)
            elif name == "tbl":
                rows = [self._row(row) for row in _within(element, "tr") if not value(row, "trPr/del")]
                classify(rows)
                yield from (passage for row in rows for cell in row.values() for passage in cell.passages)
            elif name in LEFT_OUT:
                self.left_out.append(LEFT_OUT[name])
            else:
                yield from self.passages(element)

    def notes(self) -> Iterator[Passage]:
        parts = {kind: _xml(_bytes(self.archive, f"word/{kind}s.xml")) for kind in dict(self.cited)}
        notes = {(kind, note.get(f"{W}id")): note for kind, part in parts.items() for note in part}
        for cited in filter(notes.__contains__, list(self.cited)):
            for at, passage in enumerate(each for each in self.passages(notes[cited]) if each.text):
                yield Passage("- " * (at == 0) + passage.text, NOTE)

    def _row(self, row: Element) -> Row:
        cells, column = {}, int(value(row, "trPr/gridBefore") or 0)
        for cell in _within(row, "tc"):
            if value(cell, "tcPr/vMerge") in ("", "restart"):
                cells[column] = Cell(list(self.passages(cell)), is_on(value(row, "trPr/tblHeader")))
            column += int(value(cell, "tcPr/gridSpan") or 1)
        return cells

    def _paragraph(self, paragraph: Element) -> Iterator[Passage]:
        settings, self.fonts = self.styles.of(paragraph.find(f"{W}pPr")), set()
        text, self.carried = self.carried + self._text(paragraph, settings), ""
        if value(paragraph, "pPr/rPr/del") or value(paragraph, "pPr/rPr/moveFrom"):
            self.carried = text
            return
        if paragraph.find(".//{*}checkbox") is not None or paragraph.find(f".//{W}checkBox") is not None:
            text = text if BOXES.search(text, 1) else text.removeprefix("☐")  # a checklist's box is no answer
        text, style = tidied(text), settings.get("name", "")
        is_hidden = not text and is_on(value(paragraph, "pPr/rPr/vanish") or settings.get("vanish"))
        marker, depth = ("", 0) if is_hidden else self.lists.marker(settings)
        numbered = re.fullmatch(r"heading ?(\d)", style or settings.get("pStyle", ""), re.IGNORECASE)
        level = int(numbered[1]) if numbered else int(settings.get("outlineLvl", 9)) + 1
        if not text:  # its number may be all that a table's cell holds
            yield Passage("", marker=marker.strip(".) -"))
        elif (level < 10 or style == "Title") and not (marker and text.endswith(".")):
            yield Passage(marker + text, HEADING, level if level < 10 else 1)
        elif marker:
            yield Passage(marker + text, ITEM, depth)
        else:
            kind = NOTE if NOTE_STYLE.search(style) else PARAGRAPH
            yield Passage(text, kind, monospaced=all(map(MONOSPACED.search, self.fonts or {""})))
        boxes, self.boxes = self.boxes, []
        for box in boxes:
            yield from self.passages(box)

    def _text(self, element: Element, settings: Settings) -> str:
        name = _name(element)
        if name == "r":
            return self._run(element, settings | self.styles.of(element.find(f"{W}rPr")))
        if name == "fldChar":
            return self._field(element)
        if not all(self.fields):  # within a field's code
            return "" if name in ("t", "sym") else self._inner(element, settings)
        if name == "t":
            return (element.text or "").replace("\n", " ")
        if name == "sym":
            return in_font(chr(int(element.get(f"{W}char"), 16)), element.get(f"{W}font", ""))
        if name == "br":
            return "\n"
        if name == "oMath":
            return linear(element)
        if name == "txbxContent":
            self.boxes.append(element)
            return ""
        if name in ("footnoteReference", "endnoteReference"):
            self.cited.append((name.removesuffix("Reference"), element.get(f"{W}id")))
        elif name in LEFT_OUT:
            self.left_out.append(LEFT_OUT[name])
        return SIGNS.get(name) or self._inner(element, settings)

    def _inner(self, element: Element, settings: Settings) -> str:
        return "".join(self._text(child, settings) for child in _children(element))

    def _run(self, run: Element, settings: Settings) -> str:
        text, font = self._inner(run, settings), settings.get("rFonts", "")
        for name, reason in (("vanish", HIDDEN), ("strike", STRUCK), ("dstrike", STRUCK)):
            if is_on(settings.get(name)):
                self.left_out += [reason] * bool(text.strip())
                return ""
        if not text.strip():
            return text
        self.fonts.add(font)
        text = in_font(text, font) if SYMBOL.fullmatch(font) else text
        is_lifted = re.fullmatch(r"[4-9]|[1-9]\d", settings.get("position", ""))  # in half points
        shift = UP if is_lifted and len(text) < 4 else SHIFTS.get(settings.get("vertAlign", ""))
        return shift + text + LEVEL if shift else text

    def _field(self, mark: Element) -> str:
        """Follow where a field's code and result lie. A form's box or list has no result, only a state."""
        step = mark.get(f"{W}fldCharType")
        self.fields = self.fields if step == "begin" else self.fields[:-1]
        self.fields += [] if step == "end" else [step == "separate"]
        if (box := mark.find(f"{W}ffData/{W}checkBox")) is not None:
            return "☒" if is_on(value(box, "checked") or value(box, "default")) else "☐"
        entries = [entry.get(f"{W}val", "") for entry in mark.iter(f"{W}listEntry")]
        return "".join(entries[int(value(mark, ".//result") or 0) :][:1])
