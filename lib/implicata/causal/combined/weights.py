"""The fitted model as a whole, and its file: NumPy arrays and JSON in a zip, with no pickle."""

import json
import zipfile
import zlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np

from implicata.base.errors import InputError
from implicata.base.files import naming_the_fix, replacing
from implicata.causal.combined.action_model import ActionModel
from implicata.causal.combined.decisions import Decisions, fingerprint
from implicata.causal.combined.encoder import Encoder
from implicata.causal.combined.linear import SIZE, Linear
from implicata.causal.combined.link_model import LinkModel
from implicata.causal.combined.state_model import StateModel
from implicata.causal.combined.styles import Styles
from implicata.causal.combined.trees import Trees

FORMAT, FORMAT_VERSION = "implicata combined model", 3
SHIPPED = Path(__file__).with_name("weights.npz")


class NewerFormatError(Exception):
    pass


@dataclass(frozen=True, eq=False)
class Weights:
    styles: Styles = field(repr=False)
    actions: ActionModel = field(repr=False)
    links: LinkModel = field(repr=False)
    encoder: Encoder | None = field(repr=False)  # formats 1 and 2 have none
    fingerprints: frozenset[str] = field(repr=False)
    states: StateModel = field(default_factory=StateModel, repr=False)
    decisions: dict[str, Decisions] = field(default_factory=dict, repr=False)  # by fingerprint
    report: tuple[str, ...] = ()  # what the last refit learned from, and its scores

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
        draft.write_bytes(encode(weights))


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
    actions, links, encoder = weights.actions, weights.links, weights.encoder
    description = {
        "format": FORMAT,
        "version": FORMAT_VERSION,
        "encoder": encoder and {"steps": encoder.steps, "checksum": encoder.checksum},
        "fingerprints": sorted(weights.fingerprints),
        "vocabularies": [sorted(vocabulary) for vocabulary in weights.styles.vocabularies],
        "reports": weights.styles.reports,
        "verbs": sorted(actions.verbs),
        "action_trees": actions.trees.text,
        "link_trees": links.trees.text,
        "informed_trees": links.informed and links.informed.text,
        "trust": links.trust,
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
    tuned: dict[str, Any] = encoder.changes | encoder.heads if encoder else {}
    np.savez_compressed(
        file,
        **{f"encoder.{name}": array for name, array in tuned.items()},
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
        tuned = {name.partition(".")[2]: arrays[name] for name in arrays if name.startswith("encoder.")}
    encoder = None
    if tuning := stored.get("encoder"):
        changes = {name: tuned.pop(name) for name in tuning["steps"]}
        encoder = Encoder(changes, tuning["steps"], tuned, tuning["checksum"])
    informed = Trees(stored["informed_trees"]) if stored.get("informed_trees") else None
    lexical, contextual, adapted, coarse, link_lexical, link_adapted = map(Linear, table.reshape(-1, SIZE))
    return Weights(
        Styles(tuple(map(frozenset, stored["vocabularies"])), stored.get("reports", -1)),
        ActionModel(frozenset(stored["verbs"]), lexical, contextual, Trees(stored["action_trees"]), adapted),
        LinkModel(
            coarse,
            link_lexical,
            Trees(stored["link_trees"]),
            stored["threaded"],
            link_adapted,
            informed,
            stored.get("trust", 0),
        ),
        encoder,
        frozenset(stored["fingerprints"]),
        # Version 1 has none of the rest.
        StateModel({key: (held, count) for key, held, count in stored.get("states", ())}),
        {
            key: Decisions(dict(actions), {tuple(link): holds for link, holds in links}, frozenset(complete))
            for key, (actions, links, complete) in stored.get("decisions", {}).items()
        },
        tuple(stored.get("report", ())),
    )
