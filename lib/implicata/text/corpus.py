"""From a file, a folder or a DataFrame to documents."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from implicata.base.errors import InputError
from implicata.text.tokens import empty_tokens


@dataclass(frozen=True)
class Corpus:
    documents: pd.DataFrame
    skipped: pd.DataFrame
    pages: pd.DataFrame
    inputs: dict[str, str]
    tokens: pd.DataFrame
    gold_files: dict[str, Path]


def input_files(source: str | Path) -> list[Path]:
    path = Path(source)
    if path.is_dir():
        return sorted(p for p in path.rglob("*") if p.suffix in (".txt", ".jsonl", ".csv"))
    return [path, *sorted(path.parent.glob("gold_*.csv"))]


def read_corpus(
    source: str | Path | pd.DataFrame,
    *,
    text_column: str = "",
    id_column: str = "",
    incident_column: str = "",
    any_language: bool = False,
) -> Corpus:
    rows, inputs, gold = [], {}, {}
    if isinstance(source, pd.DataFrame):
        rows = [{"doc_id": str(n), "file": "", "folder": "", **r} for n, r in enumerate(source.to_dict("records"), 1)]
    else:
        root = Path(source) if Path(source).is_dir() else Path(source).parent
        for path in input_files(source):
            name = path.relative_to(root).as_posix()
            inputs[name] = hashlib.sha256(path.read_bytes()).hexdigest()
            place = {"doc_id": name.removesuffix(path.suffix), "file": name, "folder": name.rpartition("/")[0]}
            if path.name.startswith("gold_"):
                gold[path.stem.removeprefix("gold_")] = path
            elif path.suffix == ".jsonl":
                rows += [place | json.loads(line) for line in path.read_bytes().splitlines() if line.strip()]
            elif path.suffix == ".txt":
                rows.append(place | {"text": path.read_text(encoding="utf-8-sig")})
    if not rows:
        raise InputError("The input holds no documents. Give a file or a folder of texts.")
    documents = pd.DataFrame(rows).fillna("").astype("str").sort_values("doc_id", ignore_index=True)
    skipped = pd.DataFrame(columns=["name", "reason"], dtype="str")
    pages = pd.DataFrame(columns=["doc_id", "page", "start"])
    return Corpus(documents, skipped, pages, inputs, empty_tokens(), gold)
