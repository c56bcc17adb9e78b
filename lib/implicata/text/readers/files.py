"""Which files of a folder are documents, which are gold labels, and which are neither."""

import os
import re
import unicodedata
from dataclasses import dataclass, field
from pathlib import Path

from implicata.base.errors import InputError
from implicata.base.files import counted_from
from implicata.text.readers import limits
from implicata.text.readers.reading import Unreadable

PLAIN, MARKDOWN, HTML = (".txt", ".text"), (".md", ".markdown"), (".html", ".htm", ".xhtml")
DELIMITED, JSON = (".csv", ".tsv"), (".json", ".jsonl", ".ndjson")
EXCEL, WORD, MAIL = (".xlsx", ".xlsm", ".xls", ".ods"), (".docx", ".docm"), (".eml", ".mbox")
TABLES = (*DELIMITED, *EXCEL, *JSON, ".parquet")
CONVERTED = {
    ".rst": "rst",
    ".adoc": "asciidoc",
    ".asciidoc": "asciidoc",
    ".odt": "odt",
    ".rtf": "rtf",
    ".epub": "epub",
}
SUFFIXES = (*PLAIN, *MARKDOWN, *HTML, ".pdf", *WORD, *CONVERTED, *MAIL, *TABLES, ".conllu")
ADVICE = {
    "save it as .docx": ".doc .dot .dotx .pages .wpd .wps .fodt",
    "save it as .xlsx": ".xlsb .numbers .fods",
    "export it as .pdf": ".ppt .pptx .odp .key .xps .ps .djvu .one .mht .mhtml",
    "save it as .eml": ".msg .pst",
    "export its table as .csv": ".sqlite .db .mdb .accdb .sav .dta .rds .feather .pkl",
    "convert it with: pandoc FILE -o FILE.md": ".tex .org .ipynb .textile .typ .dbk .fb2",
    "run OCR on it, and save the text as .txt": ".png .jpg .jpeg .tif .tiff .gif .bmp .heic .webp",
    "unpack it first": ".zip .gz .tgz .tar .bz2 .xz .7z .rar",
}
SAVE_AS = {suffix: advice for advice, suffixes in ADVICE.items() for suffix in suffixes.split()}
ANY_FORMAT = "save or export it as .txt, .md, .html, .docx or .pdf, or if it is a table, as .csv or .jsonl"

OUTPUT_MARKER = ".implicata"
CLUTTER = re.compile(r"\..*|~\$.*|__MACOSX|Thumbs\.db|desktop\.ini|.*\.pins", re.DOTALL | re.IGNORECASE)
GOLD_NAMES = ("events", "relations", "records", "rejected")


@dataclass
class Listing:
    root: Path
    documents: list[Path] = field(default_factory=list)
    gold: dict[str, Path] = field(default_factory=dict)
    skipped: list[tuple[str, str]] = field(default_factory=list)

    def name(self, path: Path) -> str:
        """The path within the input, spelt alike on every system and in every locale."""
        name = os.fsencode(path.relative_to(self.root).as_posix()).decode("utf-8", "backslashreplace")
        return unicodedata.normalize("NFC", name)

    def skip(self, path: Path, reason: str) -> None:
        self.skipped.append((self.name(path), reason))


def list_files(source: Path) -> Listing:
    if not os.path.exists(source):  # noqa: PTH110  (Path.exists raises on a name that is too long)
        fault = f"{str(source)[:200]!r} does not exist{counted_from(source)}"
        raise InputError(f"{fault}. Give the path of a file or a folder.")
    if source.is_dir():
        if os.path.exists(source / OUTPUT_MARKER):  # noqa: PTH110
            raise InputError(f"{source} is the output of a run. Give its documents.jsonl, or the input.")
        listing = Listing(source)
        _walk(listing, source, {source.resolve()})
        return listing
    listing = Listing(source.parent)
    _add_document(listing, source)
    for path in sorted(source.parent.glob("[Gg][Oo][Ll][Dd]?*")):
        if path != source and _gold_name(path) in GOLD_NAMES:
            _add_gold(listing, path)
    return listing


def read_bytes(path: Path) -> bytes:
    is_text = path.suffix.lower() in (*PLAIN, *MARKDOWN, *HTML, ".rst", ".adoc", ".asciidoc")
    try:
        size = path.stat().st_size
        if not path.is_file():
            raise Unreadable("not a regular file")
        limits.check(size, limits.MAX_TEXT_BYTES if is_text else limits.MAX_FILE_BYTES, "bytes")
        data = path.read_bytes()
    except OSError as error:
        raise Unreadable(f"cannot be opened ({error.strerror})") from error
    if not data:
        raise Unreadable("empty")
    return data


def _walk(listing: Listing, folder: Path, above: set[Path]) -> None:
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except OSError as error:
        listing.skip(folder, f"cannot be opened ({error.strerror})")
        return
    names = {entry.name for entry in entries}
    if OUTPUT_MARKER in names:
        return
    for entry in entries:
        path = folder / entry.name
        if CLUTTER.fullmatch(entry.name):
            continue
        if not os.path.isdir(entry):  # noqa: PTH112  (unlike the methods, it never raises)
            _add_file(listing, path)
        elif entry.name.endswith("_files") and any(entry.name[:-6] + suffix in names for suffix in HTML):
            listing.skip(path, "the pictures and scripts of a saved web page")
        elif path.resolve() not in above:  # a link may lead back up
            _walk(listing, path, above | {path.resolve()})


def _add_file(listing: Listing, path: Path) -> None:
    gold = _gold_name(path)
    if gold and path.parent != listing.root:
        listing.skip(path, "gold labels are read only from the top folder; give this folder as the input")
    elif gold in GOLD_NAMES:
        _add_gold(listing, path)
    elif gold:
        listing.skip(path, "named like gold labels, but none of gold_" + ", gold_".join(GOLD_NAMES))
    else:
        _add_document(listing, path)


def _add_document(listing: Listing, path: Path) -> None:
    suffix = path.suffix.lower()
    if suffix in SUFFIXES:
        listing.documents.append(path)
    else:
        listing.skip(path, f"unsupported format; {SAVE_AS.get(suffix, ANY_FORMAT)}")


def _gold_name(path: Path) -> str:
    """Only tables hold labels: gold_plating.txt is a document."""
    stem = path.stem.lower()
    return stem[5:] if stem.startswith("gold_") and path.suffix.lower() in (*DELIMITED, *EXCEL) else ""


def _add_gold(listing: Listing, path: Path) -> None:
    other = listing.gold.setdefault(_gold_name(path), path)
    if other != path:
        raise InputError(f"{other.name} and {path.name} both hold gold labels of one kind. Keep one.")
