"""The fine-tuned encoder's evidence: how likely each word is an action, and each pair of actions linked.

Only what fine-tuning changed is stored; the base comes from the hub. benchmarks/fit_causal.py trains it
through the functions here, which therefore take PyTorch's tensors as well as NumPy's arrays.
"""

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, lru_cache, partial
from itertools import chain, groupby
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from implicata.base import cache as disk
from implicata.base.errors import InputError
from implicata.base.pool import Pool
from implicata.base.pretrained import Bert, located
from implicata.base.shares import in_shares
from implicata.causal.actions.reading import Reading
from implicata.causal.parameters import BASE

BEHIND, AHEAD = 4, 24  # actions; beyond these only the flow method proposes links
LONGEST_PASSAGE, PIECES_PER_WORD = 380, 3  # the rest of a formula or an address says little
FARTHEST_SENTENCE = 6
WORDS_PER_TASK = 2_000
Sentences = list[list[str]]


class Encoded(NamedTuple):
    """One text: for each of its `tokens`, the log odds of being an action and then a vector."""

    tokens: np.ndarray
    rows: np.ndarray
    heads: Mapping[str, np.ndarray]

    def action_scores(self, size: int) -> np.ndarray:
        scores = np.full(size, -np.inf)
        scores[self.tokens] = self.rows[:, 0]
        return scores

    def link_scores(self, reading: Reading) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        tokens = np.array([action.token for action in reading.actions])
        rows = self.rows[np.minimum(np.searchsorted(self.tokens, tokens), len(self.tokens) - 1), 1:]
        return pair_scores(rows.astype(np.float32), np.array(reading.doc.sentence)[tokens], self.heads)


@dataclass(frozen=True, eq=False)
class Encoder:
    changes: dict[str, np.ndarray] = field(repr=False)  # to the base's weights, in whole numbers of `steps`
    steps: dict[str, float] = field(repr=False)
    heads: dict[str, np.ndarray] = field(repr=False)
    checksum: int  # of the base's weights that were changed

    @cached_property
    def key(self) -> str:
        return disk.digest(self.checksum, self.steps, *self.heads.values())

    def read(self, readings: list[Reading], *, base: str = BASE, pool: Pool | None = None) -> list[Reading]:
        """The readings, encoded. Each text is read by itself, so its result does not depend on the others."""
        texts = [step_words(reading) for reading in readings]
        # A long text goes in parts, so that it uses every core, shows progress and can be resumed.
        cuts = [list(in_shares(((s, len(s)) for s in sentences), WORDS_PER_TASK)) for _, sentences in texts]
        keys = [[disk.digest("encoded", self.key, part) for part in parts] for parts in cuts]
        wanted = dict(zip(chain.from_iterable(keys), chain.from_iterable(cuts), strict=True))
        entries = disk.load(wanted)
        missing = {key: part for key, part in wanted.items() if key not in entries}
        shares = in_shares(((key, sum(map(len, text))) for key, text in missing.items()), WORDS_PER_TASK)
        tasks = [{key: missing[key] for key in share} for share in shares]
        if tasks:
            _tuned(self, located(base, "encoder_model")[0])  # once, before the threads ask for it
        # BLAS rounds differently on several threads, so each task gets one.
        with threadpool_limits(1):
            for done in (pool or Pool()).imap(
                partial(_encode, self, base), tasks, total=len(tasks), label="Reading", local="threads"
            ):
                disk.store(done)
                entries |= done
        width = self.heads["word"].shape[1]
        tables = (
            np.frombuffer(b"".join(entries[k] for k in own), np.float16).reshape(-1, width) for own in keys
        )
        return [
            replace(reading, encoded=Encoded(np.array(tokens, int), rows, self.heads) if tokens else None)
            for reading, (tokens, _), rows in zip(readings, texts, tables, strict=True)
        ]

    def __hash__(self) -> int:
        return hash(self.key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Encoder) and self.key == other.key


def step_words(reading: Reading) -> tuple[list[int], Sentences]:
    """The tokens that the encoder reads, and their words. A title or a list of supplies changes no link."""
    doc = reading.doc
    tokens = list(filter(reading.may_act, range(len(doc))))
    return tokens, [
        [doc.word[token] for token in run] for _, run in groupby(tokens, doc.sentence.__getitem__)
    ]


def passages(sentences: Sentences, tokenizer: Any) -> list[tuple[list[int], list[int]]]:
    """Runs of whole sentences: their pieces, and where each word begins among those."""
    opening, closing, stop, unknown = map(tokenizer.token_to_id, ("[CLS]", "[SEP]", ".", "[UNK]"))

    @cache
    def pieces_of(word: str) -> list[int]:
        text = word.encode(errors="replace").decode()
        return tokenizer.encode(text, add_special_tokens=False).ids[:PIECES_PER_WORD] or [unknown]

    found: list[tuple[list[int], list[int]]] = []
    for sentence in sentences:
        needed = sum(len(pieces_of(word)) for word in sentence)
        for at, word in enumerate(sentence):
            if not found or len(found[-1][0]) + (0 if at else needed) > LONGEST_PASSAGE:
                found.append(([opening], []))
            found[-1][1].append(len(found[-1][0]))
            found[-1][0].extend(pieces_of(word))
        if sentence[-1] not in (".", "!", "?", ":", ";"):  # a line is a sentence, with a full stop or without
            found[-1][0].append(stop)
    return [([*pieces, closing], starts) for pieces, starts in found]


def word_rows(vectors: Any, heads: Mapping[str, Any]) -> Any:
    return vectors @ heads["word"] + heads["word_bias"]


def nearby_pairs(size: int) -> tuple[np.ndarray, np.ndarray]:
    rows, offsets = np.arange(size), np.array([*range(-BEHIND, 0), *range(1, AHEAD + 1)])
    cause, effect = np.repeat(rows, len(offsets)), (rows[:, None] + offsets).ravel()
    inside = (effect >= 0) & (effect < size)
    return cause[inside], effect[inside]


def pair_scores(
    vectors: Any, sentences: np.ndarray, heads: Mapping[str, Any]
) -> tuple[np.ndarray, np.ndarray, Any]:
    """Each nearby pair of a text's actions, and its log odds against the cause's having no effect."""
    rows, (cause, effect) = np.arange(len(vectors)), nearby_pairs(len(vectors))
    as_cause = vectors @ heads["cause"] + vectors[np.minimum(rows + 1, rows[-1])] @ heads["following"]
    as_effect = vectors @ heads["effect"] + vectors[np.maximum(rows - 1, 0)] @ heads["preceding"]
    match = ((vectors @ heads["gives"])[cause] * (vectors @ heads["takes"])[effect]) @ heads["match"]
    apart = np.clip(sentences[effect] - sentences[cause], -1, FARTHEST_SENTENCE) + 1
    hidden = as_cause[cause] + as_effect[effect] + match
    hidden = hidden + heads["distance"][effect - cause + BEHIND] + heads["sentences"][apart]
    return cause, effect, (hidden.clip(min=0) @ heads["link"] + heads["link_bias"])[:, 0]


def checksum(weights: Mapping[str, np.ndarray], names: Sequence[str]) -> int:
    return zlib.crc32(b"".join(weights[name].tobytes()[:4096] for name in sorted(names) if name in weights))


@lru_cache(maxsize=1)
def _tuned(encoder: Encoder, folder: Path) -> Bert:
    model = Bert(folder)
    if checksum(model.weights, list(encoder.changes)) != encoder.checksum:
        raise InputError(f"{folder} is not the model that these weights build on: give a copy of {BASE}")
    for name, change in encoder.changes.items():
        model.weights[name] = model.weights[name] + change * np.float32(encoder.steps[name])
    return model


def _encode(encoder: Encoder, base: str, texts: dict[str, Sentences]) -> dict[str, bytes]:
    model, done = _tuned(encoder, located(base, "encoder_model")[0]), {}
    for key, sentences in texts.items():
        rows = (
            word_rows(model(pieces)[at], encoder.heads) for pieces, at in passages(sentences, model.tokenizer)
        )
        done[key] = b"".join(part.astype(np.float16).tobytes() for part in rows)
    return done
