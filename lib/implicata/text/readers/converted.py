"""reStructuredText, AsciiDoc, OpenDocument, RTF and EPUB, which pandoc turns into HTML."""

import re
import subprocess
import zipfile
from bisect import bisect_left
from collections import defaultdict
from io import BytesIO
from itertools import pairwise

import pypandoc

from implicata.text.blocks import Place
from implicata.text.readers import limits, open_document, rich_text
from implicata.text.readers.files import CONVERTED
from implicata.text.readers.html import parse_html, remove, to_document
from implicata.text.readers.plain import decode
from implicata.text.readers.reading import Document, Unreadable, as_format

# In its sandbox, pandoc reads no other file and fetches nothing, whatever a document includes.
OPTIONS = ["--sandbox", "--to=html", "--wrap=none", "--mathml", "--syntax-highlighting=none"]
WARNING = re.compile(
    r"^\[WARNING\] (?!Could not (?:fetch|load translations)|The term|Duplicate|Deprecated)(.*)", re.MULTILINE
)
INCLUDE = re.compile(r"^( *)(?:(\.\. (?:literal)?include::)|include::|:(?:file|url): ).*", re.MULTILINE)
OUT_OF_MEMORY = 251
NEAR, FAR = 4, 30  # words of markup that often, and at most, stand between two words of the text
WORD = re.compile(r"[^\W\d_]+")
TAG, RTF_CONTROL = re.compile(rb"<[^<>]*>"), re.compile(rb"\\[a-z']+-?\d* ?|[{}]")


def read_converted(data: bytes, suffix: str) -> Document:
    name, source, sheet = CONVERTED[suffix], "", ""
    left_out: list[str] = []
    with as_format(f"a {suffix} file"):
        if name in ("odt", "epub"):
            limits.check_archive(data, max_bytes=limits.MAX_CONVERTED_BYTES, max_tags=limits.MAX_TAGS)
            _check_words(_parts(data, "content.xml", "html", ".htm"), TAG)
        if name == "odt":
            data, left_out = open_document.as_shown(data)
        elif name == "epub":
            sheet = _parts(data, ".css").decode(errors="replace")
        elif name == "rtf":
            (data, left_out), sheet = rich_text.as_shown(data), rich_text.STYLES
            _check_words(data, RTF_CONTROL)
        else:
            source = decode(data)
            limits.check_length(source)
            left_out = [
                f"the file that it includes ({each[0].strip()}); give it too"
                for each in INCLUDE.finditer(source)
            ]
            data = INCLUDE.sub(lambda each: f"{each[1]}.." if each[2] else "", _evened(source)).encode()
    markup, warnings = _pandoc(data, name)
    root = parse_html(markup, sheet)
    remove(root, root.find_class("footnote-ref") + root.find_class("footnote-back"))
    for notes in root.xpath("//*[@id='footnotes']//ol"):  # their numbers are not those of steps
        notes.tag = "ul"
    document = to_document(root)
    document.left_out += left_out + [f"a part that pandoc passed over: {each[:150]}" for each in warnings]
    document.origins = _source_lines(document.text, source)
    return document


def _pandoc(data: bytes, name: str) -> tuple[str, list[str]]:
    title = ["--standalone", "--metadata=pagetitle:-"] * (name == "asciidoc")  # else its title is lost
    memory = ["+RTS", f"-M{limits.MAX_CONVERTER_BYTES}", "-RTS"]
    command = [pypandoc.get_pandoc_path(), f"--from={name}", *OPTIONS, *title, *memory]
    try:
        done = subprocess.run(command, input=data, capture_output=True, timeout=limits.MAX_CONVERTER_SECONDS)
    except subprocess.TimeoutExpired as error:
        raise Unreadable(f"too large: not converted within {error.timeout:.0f} seconds; split it") from error
    errors = done.stderr.decode(errors="replace")
    if done.returncode == OUT_OF_MEMORY:
        raise Unreadable("too large: not converted within the limit of memory; split it")
    if done.returncode:
        cause = " ".join(re.sub(r"\[WARNING\].*", "", errors).split())
        raise Unreadable(f"damaged ({cause[:150]}); mend it, or save it again")
    return done.stdout.decode(), WARNING.findall(errors)


def _evened(source: str) -> str:
    """Spaces that an editor does not show would change what the markup means."""
    return "\n".join(line.rstrip() for line in source.replace("\u00a0", " ").split("\n"))


def _parts(data: bytes, *endings: str) -> bytes:
    with zipfile.ZipFile(BytesIO(data)) as archive:
        return b"".join(archive.read(name) for name in archive.namelist() if name.endswith(endings))


def _check_words(data: bytes, markup: re.Pattern[bytes]) -> None:
    """Refuse too long a text before pandoc spends a minute on it."""
    if len(data) > limits.MAX_CHARACTERS:
        limits.check(len(b" ".join(markup.sub(b"", data).split())), limits.MAX_CHARACTERS, "characters")


def _source_lines(text: str, source: str) -> list[Place]:
    """pandoc keeps no line numbers, so find each word again: close by, or else with its successor."""
    words = [
        (word, number) for number, line in enumerate(source.split("\n"), 1) for word in WORD.findall(line)
    ]
    pairs = defaultdict(list)
    for at, ((word, _), (following, _)) in enumerate(pairwise([*words, ("", 0)])):
        pairs[word, following].append(at)
    found, at = list(WORD.finditer(text)) if words else [], 0
    places: list[Place] = []
    for match, successor in zip(found, [*(each[0] for each in found[1:]), ""], strict=False):
        near = [word for word, _ in words[at : at + NEAR]]
        spots = pairs.get((match[0], successor), [])
        spot = spots[min(bisect_left(spots, at), len(spots) - 1)] if spots else -1
        if match[0] in near and not at <= spot < at + NEAR:
            spot = at + near.index(match[0])
        if spot < 0 and match[0] in (far := [word for word, _ in words[at : at + FAR]]):
            spot = at + far.index(match[0])
        if spot < 0:
            continue
        at = spot
        if not places or places[-1].line != words[at][1]:
            start = text.rfind("\n", places[-1].start if places else 0, match.start()) + 1
            opens = not places or (start > 0 and not WORD.search(text, start, match.start()))
            places.append(Place(start if opens else match.start(), words[at][1]))
        at += 1
    return places
