"""The text of a PDF, and the page that each part of it is on."""

from contextlib import closing

import pypdfium2 as pdfium

from implicata.text.readers import limits
from implicata.text.readers.passages import set_out
from implicata.text.readers.pdf_columns import arranged
from implicata.text.readers.pdf_lines import page_lines, upright_text
from implicata.text.readers.pdf_margins import Line, without_margins
from implicata.text.readers.reading import Reading, Unreadable, as_format, ranges

LOCKED = (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY)
SCANNED = "scanned: pictures without text; run OCR on the file first"
SCAN_SHARE, STAMP_CHARACTERS = 0.5, 60  # a scan covers its page, and may bear a stamp or a page number


def read_pdf(data: bytes, doc_id: str) -> Reading:
    limits.check_pdf(data)
    pages: list[list[Line]] = []
    scans, characters = [], 0
    with as_format("a PDF"), closing(_open(data)) as pdf:
        limits.check(len(pdf), limits.MAX_PAGES, "pages")
        if pdf.get_formtype() == pdfium.raw.FORMTYPE_XFA_FULL:
            raise Unreadable("a form that only Adobe Reader shows (XFA); print it to a new PDF there")
        pdf.init_forms()
        for number in range(1, len(pdf) + 1):
            with closing(pdf[number - 1]) as page, closing(upright_text(page)) as text:
                characters += text.count_chars()
                limits.check(characters, limits.MAX_CHARACTERS, "characters")
                pages.append(page_lines(page, text, number))
                if text.count_chars() < STAMP_CHARACTERS and _is_picture(page, has_text=bool(pages[-1])):
                    scans.append(number)
    if len(scans) == len(pages) or not any(pages):
        raise Unreadable(
            SCANNED if scans else "empty or scanned: no page has text; if scanned, run OCR on it"
        )
    document = set_out(arranged(without_margins(pages)))
    document.doc_id = doc_id
    skipped = [(ranges("page", scans), SCANNED)] if scans else []
    return Reading([document], skipped)


def _open(data: bytes) -> pdfium.PdfDocument:
    try:
        return pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        if error.err_code in LOCKED:
            raise Unreadable("encrypted; save it again without a password") from error
        raise


def _is_picture(page: pdfium.PdfPage, *, has_text: bool) -> bool:
    boxes = [image.get_bounds() for image in page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE])]
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    return area > (SCAN_SHARE * page.get_width() * page.get_height() if has_text else 0)
