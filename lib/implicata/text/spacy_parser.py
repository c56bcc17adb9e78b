"""spaCy as a source of Universal Dependencies. spaCy itself is only imported to parse."""

import gc
import os
import re
import subprocess
import sys
from contextlib import nullcontext
from functools import cache
from importlib import invalidate_caches, metadata
from pathlib import Path
from typing import Any

from implicata.base.errors import InputError
from implicata.base.lazy import without
from implicata.text.models import folder_version
from implicata.text.sentences import ABBREVIATIONS, TRAILING
from implicata.text.tokens import Word
from implicata.text.universal import to_universal

DEFAULT_MODEL = "en_core_web_md"
BATCH = 200  # sentences: small enough for the processor's cache
MOST_WORDS = 80_000  # spaCy keeps every word that it meets, so after this many it is loaded anew
DOWNLOAD_SECONDS = 900
SHORT = ABBREVIATIONS | TRAILING
ODD_STOP = re.compile(r"\. |\b[A-Za-z]\.$")
BY_WORD = ("attribute_ruler", "lemmatizer")  # run once for each distinct word and tag, not for each token


def version(model: str) -> str:
    """Name the model's exact version, fetching it first if it is missing."""
    if not _is_installed(model):
        if Path(model).is_dir():
            return f"spacy {metadata.version('spacy')}, {folder_version(Path(model))}"
        _download(model)
    return f"spacy {metadata.version('spacy')}, {model} {metadata.version(model)}"


def _is_installed(model: str) -> bool:
    return model.isidentifier() and any(metadata.distributions(name=model))


def _download(model: str) -> None:
    if not model.isidentifier():
        raise InputError(f"No spaCy model at {model!r}: set parser_model to a model's name or folder")
    # -P: a spacy.py in the user's folder must not be run. spaCy starts pip in turn, which is told likewise.
    command = [sys.executable, "-P", "-m", "spacy", "download", model]
    try:
        environment = os.environ | {"PYTHONSAFEPATH": "1"}
        subprocess.run(command, env=environment, capture_output=True, timeout=DOWNLOAD_SECONDS, check=True)
        invalidate_caches()
    except subprocess.SubprocessError as error:
        raise InputError(
            f"The spaCy model {model} is missing and could not be downloaded: run "
            f"`{' '.join(command)}`, or set parser_model to another model's name or folder"
        ) from error


@cache
class Parser:
    def __init__(self, model: str) -> None:
        self.model = model
        self._load(model)

    def _load(self, model: str) -> None:
        # thinc imports PyTorch if it can, which takes a second and 200 MB, and this model has no use for it.
        with without("torch") if model == DEFAULT_MODEL else nullcontext():
            import spacy

        from implicata.text.spacy_speed import accelerate

        try:
            self.nlp = spacy.load(model)
        except Exception as error:
            cause = str(error).strip().partition("\n")[0]
            raise InputError(f"spaCy cannot load {model!r} ({cause}): check parser_model") from error
        if self.nlp.lang != "en" or not {"tagger", "parser", *BY_WORD} <= set(self.nlp.pipe_names):
            raise InputError(
                f"The spaCy model {model!r} is no English tagger, parser and lemmatizer: "
                f"set parser_model to one such as {DEFAULT_MODEL}"
            )
        accelerate(self.nlp)
        self.lexicon: dict[tuple[int, int], tuple[str, str, str, str]] = {}

    def __call__(self, passages: list[str], *, entities: bool = True) -> list[list[Word]]:
        if len(self.lexicon) > MOST_WORDS:
            del self.nlp, self.lexicon
            gc.collect()
            self._load(self.model)
        unused = [*BY_WORD] if entities else [*BY_WORD, "ner"]
        docs = [self._one_sentence(passage) for passage in passages]
        docs = list(self.nlp.pipe(docs, batch_size=BATCH, disable=unused))
        columns = ["ORTH", "TAG", "IDX", "HEAD", "DEP", "ENT_IOB", "ENT_TYPE"]
        tables = [doc.to_array(columns) for doc in docs]
        self._learn({(orth, tag) for table in tables for orth, tag in table[:, :2].tolist()})
        return [self._words(table) for table in tables]

    def _one_sentence(self, passage: str) -> Any:
        import numpy as np

        doc = self.nlp.make_doc(passage)
        if ODD_STOP.search(passage):
            doc = self._with_stops_mended(doc)
        starts = np.full(len(doc), -1, dtype="int64")
        starts[:1] = 1
        return doc.from_array(["SENT_START"], starts.view("uint64"))

    def _with_stops_mended(self, doc: Any) -> Any:
        """Only a sentence's last full stop is a token: "tsp." keeps its own, and "180 C." gives it up."""
        words: list[str] = []
        spaces: list[bool] = []
        for token in doc:
            space, last = bool(token.whitespace_), token.i == len(doc) - 1
            if token.text == "." and not last and words and not spaces[-1] and words[-1].lower() in SHORT:
                words[-1], spaces[-1] = words[-1] + ".", space
            elif last and token.text[1:] == ".":
                words += [token.text[0], "."]
                spaces += [False, space]
            else:
                words.append(token.text)
                spaces.append(space)
        return type(doc)(doc.vocab, words=words, spaces=spaces)

    def _learn(self, tagged: set[tuple[int, int]]) -> None:
        from spacy.tokens import Doc

        new, strings = sorted(tagged - self.lexicon.keys()), self.nlp.vocab.strings
        for orth, tag in new:
            doc = Doc(self.nlp.vocab, words=[strings[orth]])
            doc[0].tag = tag
            for name in BY_WORD:
                doc = self.nlp.get_pipe(name)(doc)
            token = doc[0]
            lemma = token.lemma_ if token.pos_ == "PROPN" else token.lemma_.lower()
            self.lexicon[orth, tag] = token.text, lemma, token.pos_, token.tag_

    @cache  # noqa: B019  (a parser lives as long as its process)
    def _label(self, key: int) -> str:
        return self.nlp.vocab.strings[key]

    def _words(self, table: Any) -> list[Word]:
        words, first, lexicon, label = [], -1, self.lexicon, self._label
        steps = table[:, 3].view("int64").tolist()
        for at, (orth, tag, start, _, dep, iob, kind) in enumerate(table.tolist()):
            form, lemma, upos, xpos = lexicon[orth, tag]
            deprel = label(dep)
            if deprel in ("aux", "auxpass") and xpos != "TO":
                upos = "AUX"
            elif upos == "AUX" and lemma in ("have", "do"):
                upos = "VERB"
            elif deprel == "mark" and xpos == "IN":
                upos = "SCONJ"
            elif upos == "DET" and deprel not in ("det", "predet", "quantmod"):
                upos = "PRON"
            first = at if iob == 3 else first if iob == 1 else -1
            head = at + steps[at] if steps[at] else -1
            words.append(
                Word(start, start + len(form), form, lemma, upos, xpos, head, deprel, label(kind), first)
            )
        to_universal(words)
        return words
