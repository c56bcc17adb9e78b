"""The printed lines of a PDF's page, upright, with raised characters and filled fields in their places."""

import ctypes
import math
import re
from collections.abc import Callable, Iterator
from itertools import pairwise
from statistics import mode
from typing import NamedTuple

import pypdfium2 as pdfium
from pypdfium2 import raw

from implicata.text.readers.passages import tidied
from implicata.text.readers.pdf_margins import Line
from implicata.text.readers.typography import DOWN, LEVEL, MONOSPACED, SYMBOL, UP, in_font

# PDFium puts U+0002 or U+FFFE, and no line end, where a word is broken with a hyphen.
WORD = re.compile(r"(\s*)((?:\d+|[^\s\d\x02\ufffe]+)[\x02\ufffe]?|[\x02\ufffe])")
SPELT_OUT = str.maketrans(
    {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "\x02": "-", "\ufffe": "-"}
)
SYMBOLIC = re.compile(r"[A-Za-z]|[\uf020-\uf0b6\uf0b8-\uf0ff]+")  # U+F0B7 is a bullet, and is known as one
UPRIGHT: dict[
    int, Callable[..., tuple[float, ...]]
] = {  # a box (left, bottom, right, top), by the page's rotation
    0: lambda a, b, c, d: (a, b, c, d),
    90: lambda a, b, c, d: (b, -c, d, -a),
    180: lambda a, b, c, d: (-c, -d, -a, -b),
    270: lambda a, b, c, d: (-d, a, -b, c),
}
# In heights of the type:
SHIFT, ROW, SMALLER = 0.1, 0.6, 0.9
GUTTER, UNSPACED_GUTTER = 0.8, 0.45  # the latter where the file has no space character
ONE_SPACE = 1.5  # in widths of a letter


class Word(NamedTuple):
    """A word or a number. Lengths are points on the upright page, from its bottom left."""

    space: str  # what stands before it
    text: str
    left: float
    bottom: float
    right: float
    top: float
    baseline: float
    at: int = -1  # its first character, as PDFium counts


def upright_text(page: pdfium.PdfPage) -> pdfium.PdfTextPage:
    """Turn the page so that most of its text is upright: PDFium puts words in order as they are shown."""
    text = page.get_textpage()
    count = text.count_chars()
    angles = [raw.FPDFText_GetCharAngle(text, at) for at in range(0, count, count // 9 + 1)]
    rotation = -90 * mode([round(angle / (math.pi / 2)) for angle in angles] or [0]) % 360
    if rotation == page.get_rotation():
        return text
    text.close()
    page.set_rotation(rotation)
    return page.get_textpage()


def page_lines(page: pdfium.PdfPage, text: pdfium.PdfTextPage, number: int) -> list[Line]:
    upright = UPRIGHT[page.get_rotation()]
    words = list(_words(text, upright))
    for value, box in _fields(page):
        _insert(words, value, upright(*box))
    left, bottom, right, top = upright(*page.get_bbox())

    def line(run: list[Word], pieces: tuple[Line, ...] = ()) -> Line:
        last = next((word for word in reversed(run) if LEVEL not in word.text), run[-1])
        start, end = ((x - left) / (right - left) for x in (run[0].left, run[-1].right))
        y, size = (length / (top - bottom) for length in (top - last.bottom, last.top - last.bottom))
        shown = " ".join(tidied("".join(word.space + word.text for word in run)).translate(SPELT_OUT).split())
        is_monospaced = all(MONOSPACED.search(_font(text, word.at)) for word in (run[0], last))
        return Line(shown, number, start, end, y, size, round(last.top - last.bottom), is_monospaced, pieces)

    rows = [(row, _pieces(row, text)) for row in _rows(words)] if words else []
    lines = [line(row, tuple(map(line, pieces)) if pieces[1:] else ()) for row, pieces in rows]
    return [each for each in lines if each.text]


def _words(text: pdfium.PdfTextPage, upright: Callable[..., tuple[float, ...]]) -> Iterator[Word]:
    handle, box, x, y = text.raw, raw.FS_RECTF(), ctypes.c_double(), ctypes.c_double()

    def measured(space: str, letters: str, unit: int) -> Word:
        at = max(0, raw.FPDFText_GetCharIndexFromTextIndex(handle, unit))
        raw.FPDFText_GetLooseCharBox(handle, at, box)
        raw.FPDFText_GetCharOrigin(handle, at, x, y)
        baseline = upright(x.value, y.value, x.value, y.value)[1]
        if SYMBOLIC.fullmatch(letters) and SYMBOL.fullmatch(_font(text, at)):
            letters = in_font(letters, "Symbol")
        left, bottom, right, top = upright(box.left, box.bottom, box.right, box.top)
        return Word(space, letters, left, bottom, right, top, baseline, at)

    unit = 0  # PDFium counts in UTF-16
    for space, letters in WORD.findall(text.get_text_range(errors="replace")):
        start = unit + len(space)
        unit = start + len(letters.encode("utf-16-le")) // 2
        first = measured(space, letters, start)
        last = measured("", "", unit - 1) if len(letters) > 1 else first
        if abs(first.top - last.top) + abs(first.bottom - last.bottom) > 0.01:  # "450" and a raised "2"
            yield from (measured(space * (n == 0), each, start + n) for n, each in enumerate(letters))
        else:
            yield Word(
                space, first.text, first.left, last.bottom, last.right, last.top, last.baseline, first.at
            )


def _font(text: pdfium.PdfTextPage, at: int) -> str:
    name = ctypes.create_string_buffer(128)
    raw.FPDFText_GetFontInfo(text, at, name, len(name), None)
    return name.value.decode(errors="replace")


def _rows(words: list[Word]) -> Iterator[list[Word]]:
    """PDFium ends a line after a raised character, and does not always between the rows of a table."""
    row, level = words[:1], words[0]  # the last word that is neither raised nor lowered
    for word in words[1:]:
        before = row[-1]
        height, own = level.top - level.bottom, word.top - word.bottom
        rise, gap = word.baseline - level.baseline, word.left - before.right
        is_beside = abs(rise) < ROW * max(height, own) and -height < gap < ROW * max(height, own)
        if is_beside and abs(rise) > SHIFT * height and own < SMALLER * height:
            shifted = (UP if rise > 0 else DOWN) + word.text + LEVEL
            row.append(word._replace(space=" " * (gap > 2 * SHIFT * height), text=shifted))
            continue
        if is_beside and len(row) == 1 and -rise > SHIFT * own and height < SMALLER * own:
            before = row[0] = before._replace(text=UP + before.text + LEVEL)  # a footnote's number
        is_below = word.space and abs(rise) > ROW * max(height, own)
        if is_beside and LEVEL in before.text:
            word = word._replace(space=" " * (" " in word.space or gap > 2 * SHIFT * own))
        elif is_below or "\n" in word.space or before.text[-1] in "\x02\ufffe":
            yield row
            row = []
        row.append(word)
        level = word
    yield row


def _pieces(row: list[Word], text: pdfium.PdfTextPage) -> list[list[Word]]:
    """The parts of a line that may belong to different columns."""
    pieces = [row[:1]]
    for before, word in pairwise(row):
        gap = (word.left - before.right) / (word.top - word.bottom or 1)
        is_wide = gap > GUTTER or (gap > UNSPACED_GUTTER and raw.FPDFText_IsGenerated(text, word.at - 1) == 1)
        # A typewriter's space is as wide as its letters.
        letters = (word.left - before.right) * len(word.text) / (word.right - word.left or 1)
        if is_wide and not (letters < ONE_SPACE and MONOSPACED.search(_font(text, word.at))):
            pieces.append([])
        pieces[-1].append(word)
    return pieces


def _fields(page: pdfium.PdfPage) -> Iterator[tuple[str, tuple[float, ...]]]:
    """What was filled into a form's fields or typed onto the page, and where."""
    form, box = page.pdf.formenv, raw.FS_RECTF()
    for number in range(raw.FPDFPage_GetAnnotCount(page)):
        note = raw.FPDFPage_GetAnnot(page, number)
        kind = raw.FPDFAnnot_GetFormFieldType(form, note) if form else -1
        value = ""
        if kind in (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON):
            value = "☒" if raw.FPDFAnnot_IsChecked(form, note) else "☐"
        elif kind in (raw.FPDF_FORMFIELD_TEXTFIELD, raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX):
            value = _string(raw.FPDFAnnot_GetFormFieldValue, form, note)
        elif raw.FPDFAnnot_GetSubtype(note) == raw.FPDF_ANNOT_FREETEXT:
            value = _string(raw.FPDFAnnot_GetStringValue, note, b"Contents")
        is_shown = (
            raw.FPDFAnnot_GetRect(note, box) and not raw.FPDFAnnot_GetFlags(note) & raw.FPDF_ANNOT_FLAG_HIDDEN
        )
        raw.FPDFPage_CloseAnnot(note)
        if value and is_shown:
            yield value, (box.left, box.bottom, box.right, box.top)


def _string(getter: Callable[..., int], *arguments: object) -> str:
    size = getter(*arguments, None, 0)
    buffer = (ctypes.c_ushort * (size // 2))()
    getter(*arguments, buffer, size)
    return " ".join(bytes(buffer)[:-2].decode("utf-16-le", "replace").split())


def _insert(words: list[Word], value: str, box: tuple[float, ...]) -> None:
    """Put a field's value after its label: the word to its left, or else the line above it."""
    left, bottom, right, top = box
    beside = [at for at, word in enumerate(words) if bottom < (word.bottom + word.top) / 2 < top]
    above = [at for at, word in enumerate(words) if word.baseline >= top and word.left < right]
    if before := [at for at in beside if words[at].left < left]:
        at = max(before, key=lambda at: words[at].left)
        words.insert(at + 1, words[at]._replace(space=" ", text=value, left=left, right=right, at=-1))
    elif beside and len(value) == 1:  # a box before its label
        at = min(beside, key=lambda at: words[at].left)
        words[at : at + 1] = (
            words[at]._replace(text=value, left=left, right=right),
            words[at]._replace(space=" "),
        )
    else:
        at = min(above, key=lambda at: (round(words[at].baseline), -at), default=-1)
        height = words[at].top - words[at].bottom if above else top - bottom
        words.insert(at + 1, Word("\n", value, left, top - height, right, top, top - height))
        words[at + 2 : at + 3] = [word._replace(space="\n") for word in words[at + 2 : at + 3]]
