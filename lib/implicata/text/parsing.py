"""Documents to the token table, parsing only those that the cache does not hold."""

import hashlib
from collections.abc import Collection, Iterator
from functools import partial
from typing import Literal

import numpy as np
import pandas as pd
import pyarrow as pa

from implicata.base import cache
from implicata.base.errors import InputError
from implicata.base.memory import collector_paused
from implicata.base.pool import Pool
from implicata.base.shares import in_shares
from implicata.text import layout
from implicata.text.blocks import Block, by_document
from implicata.text.casing import capitalised
from implicata.text.imperatives import parse_instructions
from implicata.text.models import Parser, backend
from implicata.text.sentences import Sentence, sentences
from implicata.text.tokens import SCHEMA, Word, empty_tokens

NAMED = ("PERSON", "PER", "GPE", "LOC", "ORG")
RULES_VERSION = 11  # raise it when a change to layout, sentences, imperatives or a parser alters tokens
DOCUMENTS_PER_JOIN = 300
CHARACTERS_PER_TASK = 60_000
CHARACTERS_WORTH_PROCESSES = 300_000  # each process has to load the model first

Text = tuple[str, list[Block]]


def model_version(parser: str, model: str = "") -> str:
    """The parser's and the model's versions, without loading either."""
    return backend(parser).version(model or backend(parser).DEFAULT_MODEL)


def parse(
    documents: pd.DataFrame,
    *,
    parser: str = "spacy",
    model: str = "",
    imperatives: bool = True,
    parts: pd.DataFrame | None = None,
    parsed: pd.DataFrame | None = None,
    pool: Pool | None = None,
) -> pd.DataFrame:
    """The token table of `documents`. Those whose rows are in `parsed` (from CoNLL-U) need no model.

    `parts` are those of their corpus. Without them, each text is taken for plain text.
    """
    parsed = empty_tokens() if parsed is None else parsed
    raw = documents[~documents["doc_id"].isin(parsed["doc_id"].unique())].sort_values("doc_id")
    if raw.empty:
        return parsed
    job = Parsing(raw, parts, parser, model, imperatives)
    entries = cache.load(job.keys)
    for result in job.run(entries.keys(), pool or Pool()):
        entries |= result
    tokens = _joined(raw["doc_id"].tolist(), [entries[key] for key in job.keys])
    if parsed.empty:
        return tokens
    return pd.concat([tokens, parsed]).sort_values(["doc_id", "token"], ignore_index=True)


class Parsing:
    """Some documents' keys in the cache, and the means to fill it."""

    def __init__(
        self, documents: pd.DataFrame, parts: pd.DataFrame | None, parser: str, model: str, imperatives: bool
    ) -> None:
        given, version = {} if parts is None else by_document(parts), model_version(parser, model)
        self._texts, self._parts = (
            documents["text"].array,
            [given.get(name, []) for name in documents["doc_id"]],
        )
        self._task, self._parser = partial(_parse_task, parser, model, version, imperatives), parser
        self._sizes = documents["text"].str.len().tolist()
        hashes = (hashlib.sha256(text.encode()).hexdigest() for text in self._texts)
        self.keys = [
            cache.digest(RULES_VERSION, version, imperatives, *each)
            for each in zip(hashes, self._parts, strict=True)
        ]

    def run(self, known: Collection[str], pool: Pool) -> Iterator[dict[str, bytes]]:
        """Parse the others. Each result is stored at once, so that a killed run resumes there."""
        missing = {key: at for at, key in enumerate(self.keys) if key not in known}.values()
        shares = list(in_shares(((at, self._sizes[at]) for at in missing), CHARACTERS_PER_TASK))
        large = (
            self._parser == "spacy" and sum(self._sizes[at] for at in missing) > CHARACTERS_WORTH_PROCESSES
        )
        tasks = ({self.keys[at]: (self._texts[at], self._parts[at]) for at in share} for share in shares)
        local: Literal["processes", "inline"] = "processes" if large else "inline"
        for result in pool.imap(self._task, tasks, total=len(shares), label="Parsing", local=local):
            cache.store(result)
            yield result
        if large:
            pool.release()  # each process holds a model that nothing needs any more


def _joined(doc_ids: list[str], entries: list[bytes]) -> pd.DataFrame:
    """Join the documents' tables a few hundred at a time, so that the corpus is never in memory twice."""
    parts = []
    for first in range(0, len(entries), DOCUMENTS_PER_JOIN):
        tables = [cache.decode(entry) for entry in entries[first : first + DOCUMENTS_PER_JOIN]]
        owners = np.repeat(np.arange(len(tables)), [len(table) for table in tables])
        ids = pa.array(doc_ids[first : first + DOCUMENTS_PER_JOIN], pa.large_string()).take(owners)
        parts.append(pa.concat_tables(tables).combine_chunks().add_column(0, "doc_id", ids))
    tokens = pa.concat_tables(parts).to_pandas()
    del parts
    pa.default_memory_pool().release_unused()
    return tokens


def _parse_task(
    name: str, model: str, version: str, imperatives: bool, texts: dict[str, Text]
) -> dict[str, bytes]:
    if (here := model_version(name, model)) != version:
        raise InputError(f"A worker has {here}, not {version}: install the same versions on every machine")
    parser = backend(name).Parser(model or backend(name).DEFAULT_MODEL)
    blocks = {key: layout.blocks(*text) for key, text in texts.items()}
    found = {key: sentences(text, blocks[key]) for key, (text, _) in texts.items()}
    with collector_paused():
        parses = _parse_sentences(
            parser, [s for each in found.values() for s in each], imperatives=imperatives
        )
        return {key: cache.encode(_table(each, blocks[key], parses)) for key, each in found.items()}


def _parse_sentences(
    parser: Parser, found: list[Sentence], *, imperatives: bool
) -> dict[tuple[str, bool], list[Word]]:
    """Parse each distinct sentence once: wire stories and protocols repeat many."""
    passages = {(sentence.text, sentence.uncased): sentence.text for sentence in found}
    if not imperatives:
        # Entity taggers lean on capitals, so give them back to whatever the tagger takes for a name.
        uncased = [key for key in passages if key[1]]
        for key, words in zip(uncased, parser([key[0].lower() for key in uncased]), strict=True):
            for word in words:
                if word.upos == "PROPN" or (word.entity in NAMED and word.upos in ("NOUN", "ADJ", "X")):
                    passages[key] = capitalised(passages[key], word.start)
    texts = list(passages.values())
    return dict(
        zip(passages, parse_instructions(parser, texts) if imperatives else parser(texts), strict=True)
    )


def _table(
    found: list[Sentence], blocks: list[Block], parses: dict[tuple[str, bool], list[Word]]
) -> pa.Table:
    rows: list[tuple[object, ...]] = []
    for number, (text, starts, ends, block, uncased) in enumerate(found):
        first, (_, _, kind, marker, level, _) = len(rows), blocks[block]
        rows += [
            (
                token, number, block, marker, kind, level, starts[word.start], ends[word.end - 1],
                word.form, word.lemma, word.upos, word.xpos,
                first + word.head if word.head >= 0 else -1, word.deprel,
                word.entity, first + word.entity_id if word.entity else -1,
            )
            for token, word in enumerate(parses[text, uncased], start=first)
        ]  # fmt: skip
    return pa.table(list(zip(*rows, strict=True)), schema=SCHEMA) if rows else SCHEMA.empty_table()
