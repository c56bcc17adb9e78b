"""The fitted model as a whole, and its file: NumPy arrays and JSON in a zip, with no pickle."""

import hashlib
import json
import zipfile
import zlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np

from implicata.base.errors import InputError
from implicata.base.files import replacing
from implicata.causal.combined.action_model import ActionModel
from implicata.causal.combined.linear import SIZE, Linear
from implicata.causal.combined.link_model import LinkModel
from implicata.causal.combined.styles import Styles
from implicata.causal.combined.trees import Trees

FORMAT, FORMAT_VERSION = "implicata combined model", 1
SHIPPED = Path(__file__).with_name("weights.npz")


class NewerFormatError(Exception):
    pass


@dataclass(frozen=True, eq=False)
class Weights:
    styles: Styles = field(repr=False)
    actions: ActionModel = field(repr=False)
    links: LinkModel = field(repr=False)
    settings: dict[str, Any]  # of the Granger tests and patterns, as they were in fitting
    fingerprints: frozenset[str] = field(repr=False)

    @cached_property
    def encoded(self) -> bytes:
        return encode(self)

    def __reduce__(self) -> tuple:
        # Workers get the file's bytes, a sixth of the size of the tables, and decode them once.
        return decode, (self.encoded,)

    def fitted_on(self, texts: Iterable[str]) -> list[bool]:
        """Which of the texts the model has learned from, so that its scores on them flatter it."""
        return [fingerprint(text) in self.fingerprints for text in texts]


def fingerprint(text: str) -> str:
    return hashlib.sha256("".join(text.split()).encode(errors="replace")).hexdigest()[:12]


def save_weights(weights: Weights, path: Path) -> None:
    with replacing(path) as draft:
        draft.write_bytes(weights.encoded)


def load_weights(path: Path | str = "") -> Weights:
    """A refitted model, or the shipped one."""
    path = Path(path).expanduser() if path else SHIPPED
    try:
        return decode(path.read_bytes())
    except NewerFormatError as error:
        raise InputError(
            f"{path} has format version {error}, and this implicata reads up to {FORMAT_VERSION}: "
            "upgrade implicata, or refit the model."
        ) from error
    except (OSError, EOFError, KeyError, TypeError, ValueError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(
            f"{path} cannot be read as a model: give `weights` a file that `implicata refit` wrote."
        ) from error


def encode(weights: Weights) -> bytes:
    actions, links = weights.actions, weights.links
    description = {
        "format": FORMAT,
        "version": FORMAT_VERSION,
        "settings": weights.settings,
        "fingerprints": sorted(weights.fingerprints),
        "vocabularies": [sorted(vocabulary) for vocabulary in weights.styles.vocabularies],
        "verbs": sorted(actions.verbs),
        "action_trees": actions.trees.text,
        "link_trees": links.trees.text,
        "threaded": links.threaded,
    }
    linears = [actions.lexical, actions.contextual, actions.adaptation]
    linears += [links.coarse, links.lexical, links.adaptation]
    table, file = np.concatenate([linear.weights for linear in linears]), BytesIO()
    np.savez_compressed(
        file,
        description=np.frombuffer(json.dumps(description).encode(), np.uint8),
        used=np.packbits(table != 0),
        weights=table[table != 0],
    )
    return file.getvalue()


@lru_cache(maxsize=4)
def decode(encoded: bytes) -> Weights:
    with np.lib.npyio.NpzFile(BytesIO(encoded), allow_pickle=False) as arrays:
        stored = json.loads(arrays["description"].tobytes())
        if stored["version"] > FORMAT_VERSION:
            raise NewerFormatError(stored["version"])
        used = np.unpackbits(arrays["used"]).view(bool)
        table = np.zeros(len(used), np.float16)
        table[used] = arrays["weights"]
    lexical, contextual, adapted, coarse, link_lexical, link_adapted = map(Linear, table.reshape(-1, SIZE))
    weights = Weights(
        Styles(tuple(map(frozenset, stored["vocabularies"]))),
        ActionModel(frozenset(stored["verbs"]), lexical, contextual, Trees(stored["action_trees"]), adapted),
        LinkModel(coarse, link_lexical, Trees(stored["link_trees"]), stored["threaded"], link_adapted),
        stored["settings"],
        frozenset(stored["fingerprints"]),
    )
    vars(weights)["encoded"] = encoded  # spares compressing it again for the workers
    return weights
