"""The fitted model as a whole, and its file: NumPy arrays and JSON in a zip, with no pickle."""

import hashlib
import json
import zipfile
import zlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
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


@dataclass(frozen=True)
class Weights:
    styles: Styles = field(repr=False)
    actions: ActionModel = field(repr=False)
    links: LinkModel = field(repr=False)
    settings: dict[str, Any]  # of the Granger tests and patterns, as they were in fitting
    fingerprints: frozenset[str] = field(repr=False)

    def fitted_on(self, texts: Iterable[str]) -> list[bool]:
        """Which of the texts the model has learned from, so that its scores on them flatter it."""
        return [fingerprint(text) in self.fingerprints for text in texts]


def fingerprint(text: str) -> str:
    return hashlib.sha256("".join(text.split()).encode(errors="replace")).hexdigest()[:12]


def save_weights(weights: Weights, path: Path) -> None:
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
    }
    linears = (
        actions.lexical,
        actions.contextual,
        actions.adaptation,
        links.coarse,
        links.lexical,
        links.adaptation,
    )
    table = np.concatenate([linear.weights for linear in linears])
    used = np.flatnonzero(table)
    with replacing(path) as draft, draft.open("wb") as file:
        np.savez_compressed(
            file,
            description=np.frombuffer(json.dumps(description).encode(), np.uint8),
            used=np.packbits(table != 0),
            weights=table[used].astype("<f2"),
        )


def load_weights(path: Path | str = "") -> Weights:
    """A refitted model, or the shipped one."""
    return _read(Path(path).expanduser()) if path else _shipped()


@cache
def _shipped() -> Weights:
    return _read(SHIPPED)


def _read(path: Path) -> Weights:
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file, allow_pickle=False) as arrays:
            description = json.loads(arrays["description"].tobytes())
            if description["version"] > FORMAT_VERSION:
                raise InputError(
                    f"{path} has format version {description['version']}, and this implicata reads up to "
                    f"{FORMAT_VERSION}: upgrade implicata, or refit the model."
                )
            return _assembled(description, arrays["used"], arrays["weights"])
    except InputError:
        raise
    except (OSError, EOFError, KeyError, TypeError, ValueError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(
            f"{path} cannot be read as a model: give `weights` a file that `implicata refit` wrote."
        ) from error


def _assembled(description: dict[str, Any], used: np.ndarray, values: np.ndarray) -> Weights:
    table = np.zeros(8 * len(used), np.float16)
    table[np.unpackbits(used).view(bool)] = values
    lexical, contextual, action_adaptation, coarse, link_lexical, link_adaptation = map(
        Linear, table.reshape(-1, SIZE)
    )
    return Weights(
        Styles(tuple(map(frozenset, description["vocabularies"]))),
        ActionModel(
            frozenset(description["verbs"]),
            lexical,
            contextual,
            Trees(description["action_trees"]),
            action_adaptation,
        ),
        LinkModel(coarse, link_lexical, Trees(description["link_trees"]), link_adaptation),
        description["settings"],
        frozenset(description["fingerprints"]),
    )
