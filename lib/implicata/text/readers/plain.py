"""Bytes to text."""

import math
import re

from implicata.text.readers.reading import Unreadable

# Left to choose among all encodings, charset_normalizer garbles "180°C" and "½" in Windows-1252.
ENCODINGS = ["utf_16", "utf_8", "cp1252", "utf_16_le", "utf_16_be"]
WESTERN = ("ascii", "latin_1")  # as declarations, they mean Windows-1252
# Control characters, and what spaces and common letters become in UTF-16 of the wrong byte order.
BINARY = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f\u2000\u6100\u6500\u6900\u6f00\u7400\u4100\u4500]")
SURROGATE = re.compile(r"[\ud800-\udfff]")
BINARY_SAMPLE, BINARY_SHARE = 4000, 0.05


def decode(data: bytes, declared: str | None = None) -> str:
    """The text of a file, with "\\n" for every line end.

    The encoding that it `declared` yields to UTF-8, since a file that is saved again keeps its declaration.
    """
    from charset_normalizer import from_bytes
    from charset_normalizer.utils import iana_name

    own = iana_name(declared or "ascii", strict=False)
    encodings = ENCODINGS if own in (*ENCODINGS, *WESTERN) else [*ENCODINGS[:2], own, *ENCODINGS[2:]]
    matches = from_bytes(data, cp_isolation=encodings, threshold=math.inf)
    texts = [match for match in matches if not _is_binary(str(match))]
    if not texts:
        raise Unreadable("damaged, or not text in UTF-8, UTF-16 or Windows-1252; save it as UTF-8")
    # The library's own favourite reads some valid UTF-8 as Windows-1252 ("180Â°C"), so our order decides.
    best = min(texts, key=lambda match: min(map(encodings.index, match.could_be_from_charset)))
    return unix_lines(str(best))


def _is_binary(text: str) -> bool:
    sample = text[:BINARY_SAMPLE]
    return len(BINARY.findall(sample)) > 1 + BINARY_SHARE * len(sample)


def unix_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def storable(text: str) -> str:
    """Replace halves of surrogate pairs, which JSON allows and UTF-8 does not. Offsets stay as they are."""
    return text if text.isascii() else SURROGATE.sub("\ufffd", text)
