"""Bytes to text."""

import re

from implicata.text.readers.reading import Unreadable

# Left to choose among all encodings, charset_normalizer garbles "180°C" and "½" in Windows-1252.
ENCODINGS = ["utf_8", "utf_16", "cp1252", "utf_16_le", "utf_16_be"]
CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
SURROGATE = re.compile(r"[\ud800-\udfff]")
BINARY_SAMPLE, BINARY_SHARE = 4000, 0.05


def decode(data: bytes) -> str:
    """The text of a file, with "\\n" for every line end."""
    from charset_normalizer import from_bytes

    match = from_bytes(data, cp_isolation=ENCODINGS, threshold=1.0).best()
    if match is None:
        raise Unreadable("damaged, or not text in UTF-8, UTF-16 or Windows-1252; save it as UTF-8")
    text = unix_lines(str(match))
    sample = text[:BINARY_SAMPLE]
    if len(CONTROL.findall(sample)) > 1 + BINARY_SHARE * len(sample):
        raise Unreadable("damaged: it holds binary data, not text; save it as UTF-8 text")
    return text


def unix_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def storable(text: str) -> str:
    """Replace halves of surrogate pairs, which JSON allows and UTF-8 does not. Offsets stay as they are."""
    return text if text.isascii() else SURROGATE.sub("\ufffd", text)
