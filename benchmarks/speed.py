"""Measure each speed goal as a ratio, both sides in one run. Prints a Markdown table."""

import itertools
import sys
import tempfile
import warnings
from contextlib import suppress
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import gammaln
from statsmodels.tools.sm_exceptions import InfeasibleTestError
from statsmodels.tsa.stattools import grangercausalitytests
from timing import Timing, call, command, copies, duration, header, medians, options, row, save

import implicata
from implicata.causal import granger_tests
from implicata.schema.model.sampler import Observations, run_chain

IMPLICATA = Path(sys.executable).with_name("implicata")
STOCK_PARSE = """
import json, sys, spacy
texts = [json.loads(line)["text"] for line in open(sys.argv[1])]
for doc in spacy.load("en_core_web_md").pipe(texts): pass
"""
OUR_PARSE = "import sys, implicata; implicata.discover_schema(sys.argv[1]).tokens"
SWEEPS = 20
LONG_DOCUMENT = 30_000  # characters, before it is made ten times as long


def compare(work: str, ours: Timing, against: str, theirs: Timing, *, faster: bool = False) -> None:
    ratio = ours.seconds / theirs.seconds
    said = f"{1 / ratio:,.{1 if ratio > 0.01 else 0}f}x faster" if faster else f"{ratio:.2f} of its time"
    row(work, duration(ours.seconds), against, duration(theirs.seconds), said, f"{ours.megabytes:,.0f} MB")


def granger(repeats: int) -> None:
    counts = np.random.default_rng(2015).poisson(0.03, (111, 80))
    series = pd.DataFrame(counts, columns=[f"word{n}" for n in range(80)])

    def pair_by_pair(lag: int) -> None:
        for pair in itertools.permutations(range(80), 2):
            with suppress(InfeasibleTestError), warnings.catch_warnings(action="ignore"):
                grangercausalitytests(counts[:, pair], [lag])

    for lag in (1, 5):
        batch = partial(granger_tests, series, lags=[lag])
        batch()  # loads the compiled code
        sides = [
            lambda batch=batch: medians([partial(call, batch)], 15)[0],
            partial(call, partial(pair_by_pair, lag)),
        ]
        ours, theirs = medians(sides, repeats)
        compare(
            f"All-pairs Granger, 111 x 80, lag {lag}", ours, "statsmodels, pair by pair", theirs, faster=True
        )


def plain_sampler(observations: Observations, gamma_a: float) -> None:
    """The same collapsed model in NumPy: a dense table of counts, and all labels scored at once."""
    offsets, features, counts, priors, powers = observations
    generator, contexts = np.random.default_rng(0), len(offsets) - 1
    held, sizes, labels = np.zeros((len(priors), 64), np.int32), np.zeros(64), np.full(contexts, -1)
    for context in itertools.chain.from_iterable(generator.permutation(contexts) for _ in range(SWEEPS)):
        own = slice(offsets[context], offsets[context + 1])
        if labels[context] >= 0:
            held[features[own], labels[context]] -= counts[own]
            sizes[labels[context]] -= 1
        if sizes.all():
            held, sizes = np.hstack([held, np.zeros_like(held)]), np.append(sizes, np.zeros_like(sizes))
        choices = np.append(np.flatnonzero(sizes), sizes.argmin())
        before = held[np.ix_(features[own], choices)] + priors[features[own], None]
        logs = powers[features[own]] @ (gammaln(before + counts[own, None]) - gammaln(before))
        weights = np.exp(logs - logs.max()) * np.append(sizes[choices[:-1]], gamma_a)
        labels[context] = choices[np.searchsorted(weights.cumsum(), generator.random() * weights.sum())]
        held[features[own], labels[context]] += counts[own]
        sizes[labels[context]] += 1


def gibbs(reports: Path, repeats: int) -> None:
    analysis = implicata.discover_schema(reports)
    observations, gamma_a = analysis.observations, analysis.parameters.gamma_a
    compiled = partial(
        run_chain, observations, 0, attributes=0, gamma_a=gamma_a, sweeps=SWEEPS, burn_in=0, thin=1
    )
    compiled()
    sides = [partial(call, compiled), partial(call, partial(plain_sampler, observations, gamma_a))]
    ours, theirs = medians(sides, repeats)
    compare(f"{SWEEPS} Gibbs sweeps, one chain", ours, "a NumPy sampler", theirs, faster=True)


def whole_job(reports: Path, work: Path, repeats: int) -> None:
    job = partial(command, IMPLICATA, "schema", reports, "--out", work / "out")
    job(cache=work / "cache")  # this also compiles the sampler
    seeds = itertools.count(1)
    sides = [
        partial(command, sys.executable, "-c", STOCK_PARSE, reports),
        partial(command, sys.executable, "-c", OUR_PARSE, reports),
        job,
        lambda: job("-p", "seed", next(seeds), cache=work / "cache"),
    ]
    stock, parse, cold, warm = medians(sides, repeats)
    compare("Parsing the reports, empty cache", parse, "stock spaCy", stock, faster=True)
    compare("`implicata schema`, empty cache", cold, "that stock parse", stock)
    compare("`implicata schema`, warm cache, another seed", warm, "that stock parse", stock)


def growth(job: str, documents: pd.DataFrame, work: Path, repeats: int) -> None:
    """benchmarks/scale.py has the schema job on many documents."""
    text = "\n\n".join(documents["text"])
    text *= 10 * LONG_DOCUMENT // len(text) + 1
    long = [pd.DataFrame({"text": [text[: times * LONG_DOCUMENT]]}) for times in (1, 10)]
    cases = {f"one document of {10 * LONG_DOCUMENT:,} characters": long}
    if job == "causal":
        cases[f"{10 * len(documents):,} documents"] = [documents, copies(documents, 10 * len(documents))]
    for name, tables in cases.items():
        files = [save(table, work / f"{size}.jsonl") for size, table in enumerate(tables)]
        usual, large = medians(
            [partial(command, IMPLICATA, job, file, "--out", work / job) for file in files], repeats
        )
        compare(f"`implicata {job}`, {name}", large, "a tenth of that", usual)


def main() -> None:
    parts = ("granger", "gibbs", "job", "growth")
    parser = options(__doc__)
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    given = parser.parse_args()
    documents = implicata.discover_schema(given.reports).documents
    header("Work", "Time", "Against", "Its time", "Ratio", "Peak memory")
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        reports = save(documents, work / "reports.jsonl")
        if "granger" in given.only:
            granger(given.repeats)
        if "gibbs" in given.only:
            gibbs(reports, given.repeats)
        if "job" in given.only:
            whole_job(reports, work, given.repeats)
        if "growth" in given.only:
            growth("causal", implicata.discover_relations(given.instructions).documents, work, given.repeats)
            growth("schema", documents, work, given.repeats)


if __name__ == "__main__":
    main()
