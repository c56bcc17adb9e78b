"""Make a loaded spaCy pipeline do the same sums in less time."""

from functools import reduce
from typing import Any

import numpy as np
from spacy.tokens import Doc
from thinc.api import Model, NumpyOps

# Everything that spaCy's hash embeddings read of a token follows from these three.
IDENTITY = ["ORTH", "NORM", "SPACY"]
LEXICAL = {*IDENTITY, "LOWER", "PREFIX", "SUFFIX", "SHAPE", "IS_SPACE"}


def accelerate(nlp: Any) -> None:
    ops = NumpyOps(use_blis=False)  # NumPy's BLAS is twice as fast on these matrices as thinc's BLIS
    models = [part.model for _, part in nlp.pipeline if isinstance(getattr(part, "model", None), Model)]
    for model in models:
        for embed in {node.get_ref("embed") for node in model.walk() if node.has_ref("embed")}:
            read = [node.attrs["columns"] for node in embed.walk() if node.name == "extract_features"]
            if len(read) == 1 and set(read[0]) <= LEXICAL:
                model.replace_node(embed, Model("distinct_words", _embed_distinct, attrs={"embed": embed}))
            _use(ops, embed)
            _quicken(embed)
        _use(ops, model)
        _quicken(model)


def _use(ops: NumpyOps, model: Model) -> None:
    for layer in model.walk():
        if type(layer.ops) is NumpyOps:
            layer.ops = ops


def _quicken(model: Model) -> None:
    for layer in list(model.walk()):
        if layer.name == "maxout":
            # With each piece's outputs side by side, the largest is found by whole blocks.
            weights, bias = layer.get_param("W"), layer.get_param("b")
            pieces = {
                "W": weights.transpose(2, 1, 0).reshape(weights.shape[2], -1).copy(),
                "b": bias.T.ravel(),
            }
            model.replace_node(
                layer, Model("blockwise", _maxout, attrs=pieces | {"pieces": weights.shape[1]})
            )
        elif layer.name == "layernorm":
            model.replace_node(layer, Model("normed", _normed, attrs={n: layer.get_param(n) for n in "Gb"}))


def _maxout(model: Model, rows: np.ndarray, is_train: bool) -> tuple[np.ndarray, None]:
    sums = rows @ model.attrs["W"]
    sums += model.attrs["b"]
    return reduce(np.maximum, np.hsplit(sums, model.attrs["pieces"])), None


def _normed(model: Model, rows: np.ndarray, is_train: bool) -> tuple[np.ndarray, None]:
    centred = rows - rows.mean(axis=1, keepdims=True)
    centred *= (np.einsum("ij,ij->i", centred, centred)[:, None] / rows.shape[1] + 1e-8) ** -0.5
    centred *= model.attrs["G"]
    centred += model.attrs["b"]
    return centred, None


def _embed_distinct(model: Model, docs: list[Doc], is_train: bool) -> tuple[list[np.ndarray], None]:
    """A word's embedding does not depend on its neighbours, so a batch needs it only once."""
    tokens = np.concatenate([doc.to_array(IDENTITY) for doc in docs])
    keys = tokens[:, 0] * np.uint64(3) + tokens[:, 1] * np.uint64(2) + tokens[:, 2]  # of 64-bit hashes
    _, first, inverse = np.unique(keys, return_index=True, return_inverse=True)
    vocab, distinct = docs[0].vocab, tokens[first]
    words = Doc(vocab, words=distinct[:, 0].tolist(), spaces=distinct[:, 2].astype(bool).tolist())
    words.from_array(["NORM"], distinct[:, 1].copy())
    vectors = model.attrs["embed"].predict([words])[0][inverse]
    return np.split(vectors, np.cumsum([len(doc) for doc in docs[:-1]], dtype=int)), None
