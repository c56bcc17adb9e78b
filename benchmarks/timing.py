"""What the speed benchmarks share: timing with peak memory, their options and their table."""

import argparse
import calendar
import os
import re
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import islice, product
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
import psutil

SAMPLE_SECONDS = 0.2
CALENDAR = {name.lower() for name in (*calendar.day_name, *calendar.month_name)}


class Timing(NamedTuple):
    seconds: float
    megabytes: float  # resident memory, summed over the process and its children


def call(function: Callable[[], Any]) -> Timing:
    began = time.perf_counter()
    function()
    return Timing(time.perf_counter() - began, psutil.Process().memory_info().rss / 1e6)


def command(*arguments: Any, cache: Any = None) -> Timing:
    """Run a program, on an empty cache unless one is given."""
    with tempfile.TemporaryDirectory() as empty, tempfile.TemporaryFile() as log:
        environment = os.environ | {"IMPLICATA_CACHE": str(cache or empty)}
        began, peak = time.perf_counter(), 0
        process = subprocess.Popen(list(map(str, arguments)), env=environment, stdout=log, stderr=log)
        top = psutil.Process(process.pid)
        while True:
            with suppress(psutil.Error):
                peak = max(peak, sum(p.memory_info().rss for p in [top, *top.children(recursive=True)]))
            with suppress(subprocess.TimeoutExpired):
                status = process.wait(SAMPLE_SECONDS)
                break
        seconds = time.perf_counter() - began
        if status:
            log.seek(0)
            raise SystemExit(f"{arguments} failed:\n{log.read().decode(errors='replace')}")
    return Timing(seconds, peak / 1e6)


def medians(measures: Sequence[Callable[[], Timing]], repeats: int) -> list[Timing]:
    """Take the measures in turn, so that a change in the machine's speed touches them alike."""
    rounds = [[measure() for measure in measures] for _ in range(repeats)]
    return [
        Timing(statistics.median(t.seconds for t in timings), max(t.megabytes for t in timings))
        for timings in zip(*rounds, strict=True)
    ]


def row(*cells: Any) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def header(*names: str) -> None:
    row(*names)
    row(*["---"] * len(names))


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:.1f} s"


def copies(documents: pd.DataFrame, count: int) -> pd.DataFrame:
    """So many documents, made of copies that have their own ids and their own spelling of each name.

    So the vocabulary grows as a real corpus's does, and no copy is in the cache for another.
    """
    common = set(documents["text"].str.findall(r"\b[a-z]+\b").explode()) | CALENDAR
    ids, made = [name for name in ("doc_id", "incident_id") if name in documents], []
    for number, letters in enumerate(
        islice(product("aeiou", "lmnrstdk", "aeo"), -(-count // len(documents)))
    ):

        def respelt(name: re.Match[str], ending: str = "".join(letters)) -> str:
            return name[0] if name[0].lower() in common else name[0] + ending

        texts = documents["text"].str.replace(r"\b[A-Z][a-z]{3,}\b", respelt, regex=True) + f"\n\n{number}"
        made.append(documents.assign(**{name: f"{number:03}-" + documents[name] for name in ids}, text=texts))
    return pd.concat(made, ignore_index=True).head(count)


def save(documents: pd.DataFrame, path: Path) -> Path:
    documents.filter(["doc_id", "incident_id", "text"]).to_json(path, orient="records", lines=True)
    return path


def options(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--reports", default="", help="a corpus for the schema job; default: the samples")
    parser.add_argument(
        "--instructions", default="", help="a corpus for the causal job; default: the samples"
    )
    parser.add_argument("--repeats", type=int, default=3, help="each figure is the median of this many")
    return parser
