"""Documents that come parsed, as CoNLL-U: their text is rebuilt and their words get offsets into it."""

import re
from collections.abc import Iterator
from io import StringIO
from typing import NamedTuple

from conllu import Token, TokenList, parse_incr
from conllu.exceptions import ParseException

from implicata.text.blocks import PARAGRAPH, Block
from implicata.text.layout import PLAIN
from implicata.text.readers.penn import penn_tag
from implicata.text.readers.reading import Document, Reading, Unreadable, numbered
from implicata.text.readers.rows import clean_id
from implicata.text.tokens import Word
from implicata.text.universal import RENAMED, to_universal

SPACY_LABELS = frozenset({"prep", "pobj", "acomp", "attr"})
VERSION_1 = {old: RENAMED[old] for old in ("ROOT", "dobj", "nsubjpass", "csubjpass", "auxpass", "neg")}
ONTONOTES = {"PER": "PERSON", "LOCATION": "LOC", "ORGANIZATION": "ORG", "O": "", "_": ""}
SPACES_IN_A_FIELD = re.compile(r"(?<=\t) {2,}(?=\t)")


class _Surface(NamedTuple):
    """A token as written, and the words that it stands for: "don't" for "do" and "n't"."""

    token: Token
    words: list[Token]


def read_conllu(source: str, stem: str) -> Reading:
    groups: list[list[TokenList]] = []
    for sentence in _sentences(source):
        if not groups or _opens(sentence, "newdoc"):
            groups.append([])
        groups[-1].append(sentence)
    if not groups:
        raise Unreadable("empty: it has no sentences")
    reading = Reading()
    for number, group in enumerate(groups, 1):
        doc_id = clean_id(group[0].metadata.get("newdoc id") or "")
        place = f"document {number}" if len(groups) > 1 else ""
        try:
            reading.documents.append(_document(group, doc_id or stem, place))
            if place and not doc_id:
                reading.documents[-1].position = numbered(stem, number, len(groups))
        except Unreadable as reason:
            reading.skipped.append((f"{place} ({doc_id})" if place and doc_id else place, str(reason)))
    return reading


def _sentences(source: str) -> Iterator[TokenList]:
    comments: dict[str, str] = {}
    # The library also splits fields at two spaces, which cuts a form that is itself white space.
    source = SPACES_IN_A_FIELD.sub(" ", source)
    try:
        for sentence in parse_incr(StringIO(source)):
            comments |= sentence.metadata  # "# newdoc" may stand apart from its first sentence
            if sentence:
                sentence.metadata.update(comments)
                comments = {}
                yield sentence
    except (ParseException, ValueError) as error:
        raise Unreadable(f"damaged, or not CoNLL-U ({str(error)[:100]}); export it again") from error


def _opens(sentence: TokenList, part: str) -> bool:
    return part in sentence.metadata or f"{part} id" in sentence.metadata


def _document(sentences: list[TokenList], doc_id: str, place: str) -> Document:
    has_paragraphs = any(_opens(sentence, "newpar") for sentence in sentences)
    is_spacy = any(token.get("deprel") in SPACY_LABELS for sentence in sentences for token in sentence)
    pieces: list[str] = []
    rows: list[tuple] = []
    spans: dict[int, Block] = {}
    length, block, gap = 0, 0, ""
    for number, sentence in enumerate(sentences):
        surfaces = _surfaces(sentence, number)
        text, starts = _text(sentence, surfaces)
        if number:
            gap = gap or ("\n\n" if _opens(sentence, "newpar") else " " if has_paragraphs else "\n")
            block += "\n" in gap or _opens(sentence, "newpar")
        words = _words(surfaces, [length + len(gap) + start for start in starts])
        if is_spacy:
            to_universal(words)
        rows += _rows(words, first=len(rows), sentence=number, block=block)
        pieces += [gap, text]
        start = spans[block].start if block in spans else length + len(gap)
        length += len(gap) + len(text)
        spans[block] = Block(start, length)
        gap = _spaces_after(surfaces[-1].token)
    incident = sentences[0].metadata.get("incident_id")
    columns = {"incident_id": incident} if incident else {}
    return Document(doc_id, "".join(pieces), place, columns, list(spans.values()), tokens=rows)


def _surfaces(sentence: TokenList, number: int) -> list[_Surface]:
    words = [token for token in sentence if isinstance(token["id"], int)]
    if not _is_tree(words):
        raise Unreadable(
            f"sentence {number + 1} is not a whole dependency tree; parse it, or give plain text"
        )
    ranges = {t["id"][0]: t for t in sentence if isinstance(t["id"], tuple) and t["id"][1] == "-"}
    surfaces: list[_Surface] = []
    at = 0
    while at < len(words):
        token = ranges.get(at + 1, words[at])
        end = max(at + 1, token["id"][2]) if at + 1 in ranges else at + 1
        surfaces.append(_Surface(token, words[at:end]))
        at = end
    return surfaces


def _is_tree(words: list[Token]) -> bool:
    if not words or [word["id"] for word in words] != list(range(1, len(words) + 1)):
        return False
    children: dict[int | None, list[int]] = {}
    for word in words:
        children.setdefault(word.get("head") if word.get("deprel") else None, []).append(word["id"])
    reached = [0]
    for head in reached:
        reached += children.get(head, [])
    return len(reached) == len(words) + 1


def _misc(token: Token, name: str) -> str:
    return next((v or "" for k, v in (token.get("misc") or {}).items() if k.lower() == name), "")


def _spaces_after(token: Token) -> str:
    spaces = _misc(token, "spacesafter").replace(r"\r\n", "\n").replace(r"\n", "\n")
    return re.sub(r"\S", "", spaces.replace(r"\s", " ").replace(r"\t", "\t").replace(r"\u00A0", "\u00a0"))


def _text(sentence: TokenList, surfaces: list[_Surface]) -> tuple[str, list[int]]:
    """The `# text` comment if the tokens spell it, else the tokens; and where each token starts."""
    given, starts, at = sentence.metadata.get("text") or "", [], 0
    for token, _ in surfaces:
        at = given.find(token["form"].strip(), at)
        if at < 0:
            break
        starts.append(at)
        at += len(token["form"].strip())
    else:
        return given, starts
    text, starts = "", []
    for token, _ in surfaces:
        starts.append(len(text))
        space = "" if _misc(token, "spaceafter") == "No" else _spaces_after(token) or " "
        text += token["form"].strip() + space
    return text.rstrip(), starts


def _words(surfaces: list[_Surface], starts: list[int]) -> list[Word]:
    words: list[Word] = []
    closed = True  # whether the entity before has ended
    for (token, parts), start in zip(surfaces, starts, strict=True):
        written = token["form"].strip()
        spelt = "".join(part["form"].strip() for part in parts) == written  # else each word spans the token
        for part in parts:
            end = start + len(part["form"].strip() if spelt else written)
            form, upos = part["form"].strip().translate(PLAIN), part.get("upos") or "_"
            lemma = form if part.get("lemma") in ("_", "", None) else part["lemma"].translate(PLAIN)
            upos, xpos = penn_tag(form, upos, part.get("xpos") or "", part.get("feats") or {}, part["deprel"])
            lemma = lemma if upos == "PROPN" else lemma.lower()
            word = Word(start, end, form, lemma, upos, xpos, part["head"] - 1, part["deprel"])
            edge, label = _entity(_misc(part, "ner") or _misc(token, "ner"))
            inherits = part is not parts[0] and not _misc(part, "ner")
            goes_on = inherits or (not closed and edge not in ("B", "S", "U"))
            if label:
                same = goes_on and words[-1].entity == label
                word.entity, word.entity_id = label, words[-1].entity_id if same else len(words)
            closed = edge in ("E", "L", "S", "U")
            words.append(word)
            start = end if spelt else start
    return words


def _entity(tag: str) -> tuple[str, str]:
    """The tag's place in its entity (BIO, BIOES or BILOU), and its label."""
    edge, label = (tag[0], tag[2:]) if re.match("[BIESLU]-", tag) else ("", tag)
    return edge, ONTONOTES.get(label.upper(), label.upper())


def _rows(words: list[Word], *, first: int, sentence: int, block: int) -> list[tuple]:
    """Rows of the token table. White space is no token, so whatever hangs on it moves up."""
    kept = [at for at, word in enumerate(words) if word.form.strip()]
    numbers = {at: number for number, at in enumerate(kept, first)}
    rows = []
    for at, number in numbers.items():
        word, head = words[at], words[at].head
        while head >= 0 and head not in numbers:
            head = words[head].head
        deprel = VERSION_1.get(word.deprel, word.deprel) if head >= 0 else "root"
        entity_id = numbers.get(word.entity_id, number) if word.entity else -1
        place = number, sentence, block, "", PARAGRAPH, 0, word.start, word.end
        tags = word.form, word.lemma, word.upos, word.xpos
        rows.append((*place, *tags, numbers.get(head, -1), deprel, word.entity, entity_id))
    return rows
