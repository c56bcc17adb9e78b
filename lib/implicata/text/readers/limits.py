"""How large an input may be. Each limit is checked before the memory is spent."""

import re
import zipfile
import zlib
from io import BytesIO

from implicata.text import layout
from implicata.text.blocks import Block
from implicata.text.readers.reading import Unreadable
from implicata.text.sentences import sentences

MB = 1_000_000
MAX_CHARACTERS = 3_000_000  # of one document; a manual of 300 pages has under a million
MAX_STEPS = 75_000  # counted before parsing, as sentences and commas; such a manual has about 20,000
MAX_TEXT_BYTES = 30 * MB  # a file of text or markup
MAX_FILE_BYTES = 300 * MB  # any other file
MAX_PAGES = 3_000
MAX_LINES = 200_000
MAX_ROWS = 1_000_000  # of one table
MAX_CELLS = 20_000_000
MAX_WORD_BYTES = 60 * MB  # unpacked, without pictures
MAX_CONVERTED_BYTES = 30 * MB  # OpenDocument text or EPUB, likewise
MAX_CONVERTER_BYTES = 2_000 * MB  # pandoc's memory
MAX_CONVERTER_SECONDS = 60
MAX_MESSAGE_BYTES = 50 * MB  # one e-mail with its attachments
MAX_EXCEL_BYTES = 300 * MB
MAX_PDF_STREAM_BYTES = 50 * MB
MAX_PDF_BYTES = 1_000 * MB
MAX_TAGS = 2_000_000  # of a Word or HTML file, whose whole tree is held in memory
MAX_EXCEL_TAGS = 10_000_000

STEP_END = re.compile(r"[.!?…,\n\r\v\f\x85\u2028\u2029]")
MEDIA = re.compile(
    r"\.(?:png|jpe?g|gif|bmp|tiff?|webp|[ew]mf|wdp|[ot]tf|odttf|woff2?|mp[34])$|^word/(?:media|embeddings)/|^xl/(?:media|embeddings)/",
    re.IGNORECASE,
)
PDF_STREAM = re.compile(rb">>\s*stream\r?\n")
PDF_PAYLOAD = re.compile(rb"/Subtype\s*/Image|/EmbeddedFile")
MANIFEST = "META-INF/manifest.xml"  # of OpenDocument
OLE = b"\xd0\xcf\x11\xe0"  # Office wraps an encrypted file in its old container
PIECE = 1 << 14  # deflate expands at most a thousandfold, so a piece stays under 20 MB


def check(amount: int, limit: int, unit: str) -> None:
    if amount > limit:
        size = f"{limit // MB:,} MB" + unit.removeprefix("bytes") if "bytes" in unit else f"{limit:,} {unit}"
        raise Unreadable(f"too large: over the limit of {size}; split it")


def check_length(text: str) -> None:
    check(len(text), MAX_CHARACTERS, "characters")
    if text.count("\n") > MAX_LINES:
        check(sum(bool(line.strip()) for line in text.split("\n")), MAX_LINES, "lines")


def check_steps(text: str, parts: list[Block]) -> None:
    """Refuse a document that is too long to analyse."""
    # Cutting sentences takes a while, so it is done only for a text that could be over the limit.
    if len(text) > MAX_STEPS and len(STEP_END.findall(text)) >= MAX_STEPS:
        unit = "sentences and commas"
        check(text.count(","), MAX_STEPS, unit)
        check(text.count(",") + len(sentences(text, layout.blocks(text, parts))), MAX_STEPS, unit)


def check_archive(data: bytes, *, max_bytes: int, max_tags: int) -> None:
    """Refuse a zipped document or workbook that is encrypted or would unpack to too much."""
    if data.startswith(OLE):
        raise Unreadable("encrypted, or in an old Office format; save it again without a password")
    with zipfile.ZipFile(BytesIO(data)) as archive:
        if b"encryption-data" in _manifest(archive):
            raise Unreadable("encrypted; save it again without a password")
        parts = [part for part in archive.infolist() if not MEDIA.search(part.filename)]
        # zipfile never unpacks more than the declared size, so a false one gains nothing.
        size = sum(part.file_size for part in parts)
        check(size, max_bytes, "bytes unpacked")
        tags = 0
        for part in parts if size > max_tags else ():
            with archive.open(part) as stream:
                while piece := stream.read(MB):
                    tags += piece.count(b"<")
                    check(tags, max_tags, "XML tags")


def _manifest(archive: zipfile.ZipFile) -> bytes:
    if MANIFEST not in archive.namelist():
        return b""
    with archive.open(MANIFEST) as stream:
        return stream.read(MB)


def check_pdf(data: bytes) -> None:
    """Refuse a PDF whose compressed pages would unpack to too much. Pictures are never unpacked."""
    total = 0
    for stream in PDF_STREAM.finditer(data):
        if PDF_PAYLOAD.search(data[max(0, stream.start() - 1000) : stream.start()].rpartition(b" obj")[2]):
            continue
        inflater, size = zlib.decompressobj(), 0
        for at in range(stream.end(), len(data), PIECE):
            try:
                size += len(inflater.decompress(data[at : at + PIECE]))
            except zlib.error:  # not compressed, or not in this way
                break
            check(size, MAX_PDF_STREAM_BYTES, "bytes unpacked for one page")
            if inflater.eof:
                break
        total += size
        check(total, MAX_PDF_BYTES, "bytes unpacked")
