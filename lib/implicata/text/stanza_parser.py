"""Stanza, which speaks Universal Dependencies itself. It is only imported to parse."""

import logging
import warnings
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any

from implicata.base.errors import InputError
from implicata.text.models import folder_version
from implicata.text.tokens import Word

DEFAULT_MODEL = "default"  # the name of one of Stanza's English packages
PROCESSORS = ("tokenize", "pos", "lemma", "depparse", "ner")  # Stanza adds "mwt" where a model needs it


def version(model: str) -> str:
    try:
        stanza = metadata.version("stanza")
    except metadata.PackageNotFoundError:
        raise InputError(
            "Stanza is not installed: run `pip install stanza`, or use `-p parser spacy`"
        ) from None
    if _is_folder(model):
        return f"stanza {stanza}, {folder_version(Path(model))}"
    # Each release of Stanza fixes the version of its packages.
    return f"stanza {stanza}, {model}" + " with entities" * (model != DEFAULT_MODEL)


def _is_folder(model: str) -> bool:
    return Path(model, "resources.json").is_file()


@cache
class Parser:
    def __init__(self, model: str) -> None:
        if not _is_folder(model) and not model.replace("-", "_").isidentifier():
            raise InputError(
                f"No Stanza model at {model!r}: set parser_model to a folder with a resources.json"
            )
        self.pipeline = _pipeline(model, entities=model)
        if "ner" not in self.pipeline.processors and not _is_folder(model):
            # A treebank's package, such as "ewt", has no entity tagger: Stanza trains those apart.
            self.pipeline = _pipeline(model, entities=DEFAULT_MODEL)
        # Stanza only logs that it leaves out what it cannot find.
        if missing := [name for name in PROCESSORS if name not in self.pipeline.processors]:
            raise InputError(
                f"Stanza's model {model!r} has no {' or '.join(missing)}: "
                f"set parser_model to one with {', '.join(PROCESSORS)}"
            )

    def __call__(self, passages: list[str], *, entities: bool = True) -> list[list[Word]]:
        # All at once, because Stanza is slow on one document at a time.
        return [_words(document) for document in self.pipeline.bulk_process(passages)] if passages else []


def _pipeline(model: str, *, entities: str) -> Any:
    with warnings.catch_warnings(action="ignore"):
        import stanza

        # By default Stanza goes online on every start; this way only while a file is missing.
        packages = dict.fromkeys(PROCESSORS, model) | {"ner": entities}
        named = {"package": packages, "download_method": stanza.DownloadMethod.REUSE_RESOURCES}
        where = {"dir": model, "download_method": None} if _is_folder(model) else named
        logging.getLogger("stanza").propagate = False
        try:
            return stanza.Pipeline(
                "en", processors=PROCESSORS, tokenize_no_ssplit=True, logging_level="FATAL", **where
            )
        except Exception as error:
            raise InputError(
                f"Stanza's English model {model!r} cannot be loaded or downloaded ({type(error).__name__}): "
                """run `python -c "import stanza; stanza.download('en')"`, """
                "or set parser_model to its folder"
            ) from error


def _words(document: Any) -> list[Word]:
    words: list[Word] = []
    for sentence in document.sentences:
        first, entity_id = len(words), -1
        for token in sentence.tokens:
            position, _, entity = (token.ner or "O").partition("-")
            if position in ("B", "S") or not entity or entity_id < 0:
                entity_id = len(words) if entity else -1
            for word, (start, end) in zip(token.words, _spans(token), strict=True):
                lemma = word.lemma or word.text
                lemma = lemma if word.upos == "PROPN" else lemma.lower()
                head = first + word.head - 1 if word.head else -1
                tags = word.upos, word.xpos or ""
                words.append(Word(start, end, word.text, lemma, *tags, head, word.deprel, entity, entity_id))
    return words


def _spans(token: Any) -> list[tuple[int, int]]:
    """The parts of "don't" may lack offsets: they divide the token if they spell it, and else share it."""
    if "".join(word.text for word in token.words) != token.text:
        return [(token.start_char, token.end_char)] * len(token.words)
    spans, start = [], token.start_char
    for word in token.words:
        spans.append((start, start + len(word.text)))
        start += len(word.text)
    return spans
