"""Make an RTF file say plainly what pandoc would misread: symbols, other alphabets, and lists' numbers."""

import re

from implicata.text.readers import limits
from implicata.text.readers.reading import HIDDEN

# pandoc passes on no font, and would read "5 μl" as "5 ml". It does pass on small capitals.
STYLES = ".smallcaps { font-family: Symbol }"
FONT = re.compile(r"\\f(\d+)((?:\s*\\[a-z]+\d*|\{[^{}]*\})+) ?([\w ]+)[;{]")
CODE_PAGES = {"238": "1250", "204": "1251", "161": "1253", "162": "1254", "186": "1257"}  # by \fcharset
SYMBOL_FIELD = re.compile(r'\{\\field\{\\\*\\fldinst\s*SYMBOL (\d+) \\\\f "Symbol"[^{}]*\}\{[^{}]*\}\}')
NUMBER = re.compile(r"\{\\(?:listtext|pntext)(?:\s*\\[a-z]+-?\d*)*\s+(\d+(?:\.\d+)*)[.)]?\s*\\tab\s*\}")
PICTURE = re.compile(r"(?<=\s)(?:[0-9a-fA-F]{64,}+\s*+)++")
CONTROL = re.compile(
    r"\\\\|\\u-?\d+ ?\\'..|(?P<caps>\\scaps\d?)|\\f(?P<font>\d+)|\\'(?P<byte>[89a-f][\da-f])"
)


def as_shown(data: bytes) -> tuple[bytes, list[str]]:
    """The file without its pictures, and what was left out of it."""
    rtf = PICTURE.sub("", data.decode("latin-1"))
    limits.check(len(rtf), limits.MAX_CONVERTED_BYTES, "bytes without pictures")
    if not rtf.lstrip().startswith("{\\rtf"):
        raise ValueError("no RTF header")
    fonts = FONT.findall(rtf)
    symbols = {number for number, _, name in fonts if name == "Symbol"}
    pages = {n: page for n, about, _ in fonts for key, page in CODE_PAGES.items() if f"charset{key}" in about}
    page = usual = "".join(re.findall(r"\\ansicpg(125\d)", rtf)[:1]) or "1252"

    def mended(control: re.Match[str]) -> str:
        nonlocal page
        if font := control["font"]:
            page = "1252" if font in symbols else pages.get(font, usual)
            return control[0] + (r"\scaps" if font in symbols else r"\scaps0")
        if control["byte"] and page != "1252":
            letter = bytes.fromhex(control["byte"]).decode(f"cp{page}", "replace")
            return rf"{{\uc1\u{ord(letter)}\'3f}}"
        return r"\scaps0" if control["caps"] else control[0]

    # pandoc counts from 1 again after each paragraph within a list, so the numbers are typed out.
    rtf = CONTROL.sub(mended, NUMBER.sub(r"{\1. }", rtf))
    rtf = SYMBOL_FIELD.sub(lambda field: rf"{{\scaps\'{int(field[1]):02x}}}", rtf)
    return rtf.encode("latin-1"), [HIDDEN] * bool(re.search(r"\\v[\\ ]", rtf))
