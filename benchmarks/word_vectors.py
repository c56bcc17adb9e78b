"""Make the table of word meanings that the schema job ships: python word_vectors.py WORDNET_FOLDER

A sentence encoder reads each word of spaCy's vocabulary alone, and the vectors are cut to their principal
components. The encoder's whole words and WordNet's nouns keep theirs. The others are fitted as sums of
their beginnings and endings, so that any word has a vector. WordNet 3.0 tells which nouns are for people.
It takes ten minutes on two cores.

Saved schemas hold weights for these vectors: another table needs a new version of schema.json.
"""

import re
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import spacy
import torch
import transformers
from scipy import sparse
from sklearn.decomposition import PCA
from sklearn.linear_model import Ridge
from sklearn.preprocessing import normalize

from implicata.schema.values.meanings import DIMENSIONS, TABLE, affixes

ENCODER = "sentence-transformers/all-mpnet-base-v2"
WORD = re.compile("[a-z]{2,20}")
ENDINGS = ("s", "ed", "d", "ing")
FEWEST_WORDS = 8  # that have a beginning or an ending
BATCH = 256
TOPS, GROUP, PERSON = "03", "14", "18"  # WordNet's files of nouns
FIRST_WORD = 1900  # the encoder's whole words begin near this id, commonest first
UNLISTED = 60_000  # the rank of a word that it lacks
COMMON, RARE = 55, 22_000  # the ranks at which rarity is 0 and 1


def vocabulary(whole: set[str]) -> list[str]:
    """The encoder's whole words, and spaCy's uninflected ones."""
    vocab = spacy.load("en_core_web_md").vocab
    words = set(filter(WORD.fullmatch, (vocab.strings[key] for key in vocab.vectors if key in vocab.strings)))
    stems = words | {word.removesuffix("e") for word in words}
    inflected = {stem + ending for stem in stems for ending in ("s", "ed", "ing", "ly")}
    return sorted(whole | (words - inflected))


def encode(words: list[str], tokenizer: transformers.PreTrainedTokenizerBase) -> np.ndarray:
    model, parts = transformers.AutoModel.from_pretrained(ENCODER, dtype=torch.bfloat16).eval(), []
    for first in range(0, len(words), BATCH):
        inputs = tokenizer(words[first : first + BATCH], padding=True, return_tensors="pt")
        with torch.inference_mode():
            states = model(**inputs).last_hidden_state.float()
        parts.append((states * inputs["attention_mask"][..., None]).sum(1).numpy())
    return np.concatenate(parts)


def rarity(word: str, ids: dict[str, int]) -> float:
    """By Zipf's law, from the ranks of the word's forms."""
    forms = {word, *(word + ending for ending in ENDINGS)} & ids.keys()
    rank = 1 / (1 / UNLISTED + sum(1 / max(ids[form] - FIRST_WORD, 1) for form in forms))
    return float(np.clip(np.log(rank / COMMON) / np.log(RARE / COMMON), 0, 1))


def humans(wordnet: Path) -> dict[str, int]:
    """1 if a noun's first sense is a person, and 0 if neither it nor the second is a person or a group."""
    data, index = (
        [line.split() for line in (wordnet / name).read_text().splitlines() if line[0] != " "]
        for name in ("data.noun", "index.noun")
    )
    synsets = {fields[0]: (fields[1], fields[4 : 4 + 2 * int(fields[3], 16) : 2]) for fields in data}
    # A sense in which the word has a capital is a name.
    senses = {
        word: [file for file, lemmas in map(synsets.__getitem__, rest[-int(count) :]) if word in lemmas]
        for word, _, count, *rest in index
    }
    return {
        word: 1 if own[0] == PERSON else 0 if {PERSON, GROUP, TOPS}.isdisjoint(own[:2]) else -1
        for word, own in senses.items()
        if own
    }


def write(words: list[str], encoded: np.ndarray, ids: dict[str, int], human: dict[str, int]) -> None:
    encoded, is_whole = normalize(encoded), np.array([word in ids for word in words])
    vectors = normalize(PCA(DIMENSIONS, random_state=0).fit(encoded[is_whole]).transform(encoded))
    counts = Counter(part for word in words for part in affixes(word))
    parts = {part: at for at, part in enumerate(sorted(p for p in counts if counts[p] >= FEWEST_WORDS))}
    pairs = [(at, parts[part]) for at, word in enumerate(words) for part in affixes(word) if part in parts]
    design = sparse.csr_array((np.ones(len(pairs)), tuple(np.transpose(pairs))), (len(words), len(parts)))
    fitted = Ridge(alpha=2, fit_intercept=False, solver="lsqr").fit(design, vectors).coef_.T
    is_kept = is_whole | [word in human for word in words]
    keys = [*np.array(words)[is_kept].tolist(), *parts]
    np.savez_compressed(
        TABLE,
        keys=np.frombuffer(" ".join(keys).encode(), np.uint8),
        vectors=np.round(64 * np.concatenate([vectors[is_kept], fitted])).astype(np.int8),
        rarity=np.array([round(255 * rarity(key, ids)) for key in keys], np.uint8),
        human=np.array([human.get(key, -1) for key in keys], np.int8),
    )


if __name__ == "__main__":
    tokenizer = transformers.AutoTokenizer.from_pretrained(ENCODER)
    ids = {word: number for word, number in tokenizer.get_vocab().items() if WORD.fullmatch(word)}
    words = sorted(vocabulary(set(ids)), key=lambda word: len(tokenizer.tokenize(word)))
    write(words, encode(words, tokenizer), ids, humans(Path(sys.argv[1])))
