"""Fit the combined model on gold corpora, or adapt it to a small one."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from implicata.base.errors import InputError
from implicata.base.progress import progress
from implicata.causal.actions.reading import Reading
from implicata.causal.analysis import CausalAnalysis
from implicata.causal.combined.action_model import adapt_actions, fit_actions
from implicata.causal.combined.evidence import SETTINGS, paper_evidence
from implicata.causal.combined.labels import Example, label_documents
from implicata.causal.combined.link_model import adapt_links, fit_links
from implicata.causal.combined.splits import assign_folds
from implicata.causal.combined.styles import fit_styles
from implicata.causal.combined.weights import Weights, fingerprint, save_weights
from implicata.text.analysis import Source

ENOUGH_DOCUMENTS, ENOUGH_LINKS = 50, 2000  # with fewer, adapting the present model beats starting afresh


def refit(sources: Sequence[Source], out: Path | str, **parameters: Any) -> Weights:
    """Learn from the gold labels beside each corpus, and write a file for the parameter `weights`.

    A large gold set gives a model of its own. A small one, down to a single document, adjusts the
    shipped model, or the one that `weights` names.
    """
    sources = [sources] if isinstance(sources, str | Path) else sources
    out = Path(out).expanduser()
    if not len(sources):
        raise InputError("There is nothing to fit on: name at least one folder of documents and gold files.")
    if out.is_dir():
        raise InputError(f"{out} is a folder: name the file that the model should be written to.")
    analyses = [CausalAnalysis(source, **parameters) for source in sources]
    given = analyses[0].parameters
    settings = {name: getattr(given, name) for name in SETTINGS}
    corpora = [labelled(analysis, settings) for analysis in analyses]
    links = [len(example.links) for corpus in corpora for example in corpus if example.links]
    if len(links) >= ENOUGH_DOCUMENTS and sum(links) >= ENOUGH_LINKS:
        weights = fit_weights(corpora, settings, seed=given.seed)
    else:
        base = analyses[0].weights
        if base.settings != settings:
            corpora = [labelled(analysis, base.settings) for analysis in analyses]
        weights = adapt_weights(base, [example for corpus in corpora for example in corpus])
    save_weights(weights, out)
    return weights


def labelled(analysis: CausalAnalysis, settings: dict[str, Any]) -> list[Example]:
    events, relations = analysis.gold_events, analysis.gold_relations
    examples = []
    if events is not None or relations is not None:
        evidence = paper_evidence(analysis.tokens, **settings)
        examples = label_documents(analysis.documents, analysis.tokens, events, relations, evidence)
    if not examples:
        name = analysis.source if isinstance(analysis.source, Path) else "The table"
        raise InputError(
            f"{name} has no labelled actions: "
            "put gold_events.csv and gold_relations.csv, with offsets, beside the documents."
        )
    return examples


def fit_weights(corpora: list[list[Example]], settings: dict[str, Any], *, seed: int = 0) -> Weights:
    examples = [example for corpus in corpora for example in corpus]
    folds = np.concatenate(
        [assign_folds([e.reading.doc.doc_id for e in c], [e.text for e in c]) for c in corpora]
    )
    linked = np.array([bool(example.links) for example in examples])
    if len(set(folds[linked])) < 2:  # all are copies of one text
        folds[linked] = np.arange(linked.sum()) % 2
    styles = fit_styles([[example.reading for example in corpus] for corpus in corpora])
    shares = styles.of([example.reading for example in examples])
    parts = progress(("actions", "links"), "Fitting")
    next(parts)
    actions, readings = fit_actions(examples, shares, folds, seed=seed)
    next(parts)
    links = fit_links(with_links(examples, readings), shares[linked], folds[linked], seed=seed)
    next(parts, None)
    return Weights(styles, actions, links, settings, frozenset(fingerprint(e.text) for e in examples))


def adapt_weights(base: Weights, examples: list[Example]) -> Weights:
    shares = base.styles.of([example.reading for example in examples])
    actions = adapt_actions(base.actions, examples, shares)
    readings = actions.read([example.reading for example in examples], shares)
    linked = [bool(example.links) for example in examples]
    links = adapt_links(base.links, with_links(examples, readings), shares[linked])
    fingerprints = base.fingerprints | {fingerprint(example.text) for example in examples}
    return replace(base, actions=actions, links=links, fingerprints=fingerprints)


def with_links(examples: list[Example], readings: list[Reading]) -> list[Example]:
    """The examples whose links are labelled, each with the actions that the model finds in it."""
    return [replace(e, reading=reading) for e, reading in zip(examples, readings, strict=True) if e.links]
