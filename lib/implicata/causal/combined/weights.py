"""The fitted model as a whole, and its file: NumPy arrays and JSON in a zip, with no pickle."""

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
from implicata.base.files import naming_the_fix, replacing
from implicata.causal.combined.action_model import ActionModel
from implicata.causal.combined.decisions import Decisions, fingerprint
from implicata.causal.combined.linear import SIZE, Linear
from implicata.causal.combined.link_model import LinkModel
from implicata.causal.combined.state_model import StateModel
from implicata.causal.combined.styles import Styles
from implicata.causal.combined.trees import Trees

FORMAT, FORMAT_VERSION = "implicata combined model", 2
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
    states: StateModel = field(default_factory=StateModel, repr=False)
    decisions: dict[str, Decisions] = field(default_factory=dict, repr=False)  # by fingerprint
    report: tuple[str, ...] = ()  # what the last refit learned from, and its scores

    @cached_property
    def encoded(self) -> bytes:
        return encode(self)

    def __reduce__(self) -> tuple:
        # Workers get the file's bytes, a sixth of the size of the tables, and decode them once.
        return decode, (self.encoded,)

    def fitted_on(self, texts: Iterable[str]) -> list[bool]:
        """Which of the texts the model has learned from, so that its scores on them flatter it."""
        return [fingerprint(text) in self.fingerprints for text in texts]

    def decided(self, texts: Iterable[tuple[str, str]]) -> dict[str, Decisions]:
        """Of each (doc_id, text) whose labels the model follows, those labels by offset."""
        known = ((doc_id, text, fingerprint(text)) for doc_id, text in (texts if self.decisions else ()))
        return {
            doc_id: self.decisions[key].unpacked(text) for doc_id, text, key in known if key in self.decisions
        }


def save_weights(weights: Weights, path: Path) -> None:
    with naming_the_fix(path), replacing(path) as draft:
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
        "states": [[key, *tally] for key, tally in sorted(weights.states.tallies.items())],
        "decisions": {
            key: [sorted(d.actions.items()), sorted(d.links.items()), sorted(d.complete)]
            for key, d in sorted(weights.decisions.items())
        },
        "report": weights.report,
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
        # Version 1 has none of the rest.
        StateModel({key: (held, count) for key, held, count in stored.get("states", ())}),
        {
            key: Decisions(dict(actions), {tuple(link): holds for link, holds in links}, frozenset(complete))
            for key, (actions, links, complete) in stored.get("decisions", {}).items()
        },
        tuple(stored.get("report", ())),
    )
    vars(weights)["encoded"] = encoded  # spares compressing it again for the workers
    return weights
