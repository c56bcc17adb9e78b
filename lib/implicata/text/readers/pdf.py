"""The text of a PDF, and the page that each part of it is on."""

import re
from collections.abc import Iterator
from contextlib import closing

import pypdfium2 as pdfium

from implicata.text.blocks import Place
from implicata.text.readers import limits
from implicata.text.readers.pdf_margins import Line, without_margins
from implicata.text.readers.pdf_paragraphs import join_lines
from implicata.text.readers.reading import Document, Reading, Unreadable, as_format

# PDFium puts U+0002 or U+FFFE, and no line end, where a word is broken with a hyphen.
LINE = re.compile(r"[^\s\x02\ufffe](?:[^\r\n\x02\ufffe]*[^\s\x02\ufffe])?[\x02\ufffe]?")
SPELT_OUT = str.maketrans(
    {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "\x02": "-", "\ufffe": "-"}
)
LOCKED = (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY)
SCANNED = "scanned: pictures without text; run OCR on the file first"
SCAN_SHARE, STAMP_CHARACTERS = 0.5, 60  # a scan covers its page, and may bear a stamp or a page number


def read_pdf(data: bytes, doc_id: str) -> Reading:
    limits.check_pdf(data)
    pages: list[list[Line]] = []
    scans, characters = [], 0
    with as_format("a PDF"), closing(_open(data)) as pdf:
        limits.check(len(pdf), limits.MAX_PAGES, "pages")
        for number in range(1, len(pdf) + 1):
            with closing(pdf[number - 1]) as page, closing(page.get_textpage()) as text:
                characters += text.count_chars()
                limits.check(characters, limits.MAX_CHARACTERS, "characters")
                pages.append(list(_lines(text, number, page.get_bbox())))
                if text.count_chars() < STAMP_CHARACTERS and _is_picture(page, has_text=bool(pages[-1])):
                    scans.append(number)
    if len(scans) == len(pages) or not any(pages):
        raise Unreadable(
            SCANNED if scans else "empty or scanned: no page has text; if scanned, run OCR on it"
        )
    whole, starts = join_lines(without_margins(pages))
    skipped = [(f"page{'s' * (len(scans) > 1)} {_ranges(scans)}", SCANNED)] if scans else []
    return Reading([Document(doc_id, whole, origins=[Place(at, page=page) for page, at in starts])], skipped)


def _open(data: bytes) -> pdfium.PdfDocument:
    try:
        return pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        if error.err_code in LOCKED:
            raise Unreadable("encrypted; save it again without a password") from error
        raise


def _lines(text: pdfium.PdfTextPage, page: int, box: tuple[float, ...]) -> Iterator[Line]:
    content = text.get_text_range(errors="replace")
    page_left, page_bottom, page_right, page_top = box
    width, height = page_right - page_left, page_top - page_bottom
    units = done = 0  # PDFium counts in UTF-16
    for match in LINE.finditer(content):
        first = units + _units(content[done : match.start()])
        units, done = first + _units(match[0]), match.end()
        (left, _, _, _), (_, bottom, right, top) = (
            text.get_charbox(max(0, pdfium.raw.FPDFText_GetCharIndexFromTextIndex(text, at)), loose=True)
            for at in (first, units - 1)
        )
        words = " ".join(match[0].translate(SPELT_OUT).split())
        across = (left - page_left) / width, (right - page_left) / width
        yield Line(words, page, *across, (page_top - bottom) / height, (top - bottom) / height)


def _units(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def _is_picture(page: pdfium.PdfPage, *, has_text: bool) -> bool:
    boxes = [image.get_bounds() for image in page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE])]
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    return area > (SCAN_SHARE * page.get_width() * page.get_height() if has_text else 0)


def _ranges(numbers: list[int]) -> str:
    """[1, 2, 3, 7] is "1-3, 7"."""
    present = set(numbers)
    firsts, lasts = ([n for n in numbers if n + step not in present] for step in (-1, 1))
    return ", ".join(str(a) if a == b else f"{a}-{b}" for a, b in zip(firsts, lasts, strict=True))
