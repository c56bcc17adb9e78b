"""Pretrained models: found by name or folder, run on the CPU, and never asked the same thing twice."""

import importlib.util
import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from implicata.base import cache as disk
from implicata.base.errors import InputError
from implicata.base.pool import Pool
from implicata.base.shares import in_shares

FILES = ["*.json", "*.txt", "*.model", "model.safetensors"]
LONGEST_WAIT = 86_400  # seconds
LONGEST_INPUT = 512  # tokens
TOKENS_PER_BATCH, CHARACTERS_PER_TASK = 1024, 20_000
# A row for each token of a passage: its characters, and the log-odds against "no answer" that one begins
# or ends there.
SCORES = np.dtype([("start", "<u2"), ("end", "<u2"), ("opens", "<f2"), ("closes", "<f2")])
Scores = NDArray[np.void]


@cache
def located(name: str, parameter: str = "answer_model") -> tuple[Path, str]:
    """The model's folder and its revision. Only its first use needs the network."""
    if (folder := Path(name).expanduser()).is_dir():
        stats = [
            (file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in sorted(folder.iterdir())
        ]
        return folder, disk.digest(stats)[:40]
    from huggingface_hub import constants, snapshot_download

    # A timeout from the environment that is meant as "never" overflows the client's wait for a connection.
    constants.HF_HUB_ETAG_TIMEOUT = min(constants.HF_HUB_ETAG_TIMEOUT, LONGEST_WAIT)
    for offline in (True, False):
        try:
            folder = Path(snapshot_download(name, allow_patterns=FILES, local_files_only=offline))
        except Exception as error:  # the hub's client has errors of many families
            cause = " ".join(str(error).split())[:120]
        else:
            if (folder / "model.safetensors").exists():
                return folder, folder.name
            cause = "it has no model.safetensors"
    raise InputError(
        f"The model {name!r} is no folder and cannot be downloaded ({cause}): check the name and the "
        f"network, or give a model's folder with -p {parameter}"
    )


def answer_scores(
    name: str, pairs: Sequence[tuple[str, str]], *, label: str = "Reading", pool: Pool | None = None
) -> list[Scores]:
    """For each question and passage, where in the passage an extractive model sees the answer."""
    if not all(map(importlib.util.find_spec, ("torch", "transformers"))):
        raise InputError('Questions need PyTorch and transformers: in the clone, run pip install ".[ask]"')
    revision = located(name)[1]
    keys = [disk.digest("answers", revision, *pair) for pair in pairs]
    entries = disk.load(keys)
    missing = {key: pair for key, pair in zip(keys, pairs, strict=True) if key not in entries}
    # Passages of one length are read together. The tasks come in no order, so the time left can be told.
    by_length = sorted(missing, key=lambda key: len(missing[key][1]))
    shares = sorted(in_shares(((key, len(missing[key][1])) for key in by_length), CHARACTERS_PER_TASK))
    tasks = [{key: missing[key] for key in share} for share in shares]
    for done in (pool or Pool()).imap(
        partial(_read_all, name), tasks, total=len(tasks), label=label, local="inline"
    ):
        disk.store(done)  # at once, so that a killed run resumes here
        entries |= done
    return [np.frombuffer(entries[key], SCORES) for key in keys]


def _read_all(name: str, pairs: dict[str, tuple[str, str]]) -> dict[str, bytes]:
    return {key: scores.tobytes() for key, scores in _read(name, pairs)}


def _read(name: str, pairs: dict[str, tuple[str, str]]) -> Iterator[tuple[str, Scores]]:
    import torch

    tokenizer, model = _answerer(name)
    longest = min(LONGEST_INPUT, tokenizer.model_max_length)
    by_length = defaultdict(list)
    for key, pair in pairs.items():
        by_length[min(len(tokenizer(*pair, verbose=False)["input_ids"]), longest)].append(key)
    # Inputs of one length need no padding.
    for length, keys in by_length.items():
        size = max(TOKENS_PER_BATCH // length, 1) if length < longest else 1
        for first in range(0, len(keys), size):
            batch = keys[first : first + size]
            inputs = tokenizer(
                *map(list, zip(*(pairs[key] for key in batch), strict=True)),
                truncation="only_second",
                max_length=longest,
                padding=True,
                return_overflowing_tokens=True,
                return_offsets_mapping=True,
                return_tensors="pt",
            )
            offsets, owners = inputs.pop("offset_mapping").numpy(), inputs.pop("overflow_to_sample_mapping")
            with torch.inference_mode():
                output = model(**inputs)
            logits = torch.stack([output.start_logits, output.end_logits], dim=-1).float().numpy()
            rows = np.concatenate([offsets, logits - logits[:, :1]], axis=-1)
            inside = np.array([[part == 1 for part in inputs.sequence_ids(at)] for at in range(len(rows))])
            for at, key in enumerate(batch):
                own = rows[inside & (owners.numpy() == at)[:, None]]
                yield key, np.rec.fromarrays(list(own.T), dtype=SCORES)


@cache
def _answerer(name: str) -> tuple[Any, Any]:
    import torch
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    folder = located(name)[0]
    # bfloat16 is three times as fast on a processor that has it, and far slower on one that has not.
    dtype = torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
        model, loaded = transformers.AutoModelForQuestionAnswering.from_pretrained(
            folder, dtype=dtype, output_loading_info=True
        )
    except Exception as error:
        raise InputError(
            f"The model {name!r} cannot be loaded ({' '.join(str(error).split())[:120]})"
        ) from error
    if loaded["missing_keys"]:
        raise InputError(f"The model {name!r} has not been trained to answer questions: give one that has")
    return tokenizer, model.eval()


class Bert:
    """A BERT encoder in NumPy, which starts in a tenth of the time that PyTorch and transformers take."""

    def __init__(self, folder: Path) -> None:
        from safetensors.numpy import load_file
        from tokenizers import Tokenizer

        try:
            self.weights = load_file(folder / "model.safetensors")
            self.settings = json.loads((folder / "config.json").read_bytes())
            self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        except Exception as error:  # both libraries raise plain exceptions
            raise InputError(f"The model in {folder} cannot be loaded ({str(error)[:120]})") from error
        self.tokenizer.no_padding()

    def __call__(self, pieces: Sequence[int]) -> np.ndarray:
        """A vector for each piece of one passage."""
        words, places, types = (
            self.weights[f"embeddings.{name}_embeddings.weight"]
            for name in ("word", "position", "token_type")
        )
        size, heads = len(pieces), self.settings["num_attention_heads"]
        x = self._normed(words[list(pieces)] + places[:size] + types[0], "embeddings")
        for layer in (f"encoder.layer.{n}" for n in range(self.settings["num_hidden_layers"])):
            query, key, value = (
                self._dense(x, f"{layer}.attention.self.{part}").reshape(size, heads, -1).swapaxes(0, 1)
                for part in ("query", "key", "value")
            )
            attention = (query * query.shape[-1] ** -0.5) @ key.swapaxes(1, 2)
            attention -= attention.max(axis=-1, keepdims=True)
            np.exp(attention, out=attention)
            mixed = (attention @ value / attention.sum(axis=-1, keepdims=True)).swapaxes(0, 1)
            x += self._dense(mixed.reshape(size, -1), f"{layer}.attention.output.dense")
            x = self._normed(x, f"{layer}.attention.output")
            wide = self._dense(x, f"{layer}.intermediate.dense")
            wide *= _gate(wide)
            x = self._normed(x + self._dense(wide, f"{layer}.output.dense"), f"{layer}.output")
        return x

    def _dense(self, x: np.ndarray, name: str) -> np.ndarray:
        product = x @ self.weights[f"{name}.weight"].T
        product += self.weights[f"{name}.bias"]
        return product

    def _normed(self, x: np.ndarray, name: str) -> np.ndarray:
        x = x - x.mean(axis=-1, keepdims=True)
        x /= np.sqrt((x * x).mean(axis=-1, keepdims=True) + self.settings["layer_norm_eps"])
        return x * self.weights[f"{name}.LayerNorm.weight"] + self.weights[f"{name}.LayerNorm.bias"]


def _gate(x: np.ndarray) -> np.ndarray:
    """The factor of GELU, computed in one array: each new one of this size costs more than the sums."""
    gate = x * x
    gate *= 0.0356774
    gate += 0.7978846
    gate *= x
    np.tanh(gate, out=gate)
    gate += 1
    gate *= 0.5
    return gate
