"""Fit the combined model on gold corpora, or adapt it to a small one."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from implicata.base.errors import InputError
from implicata.base.files import naming_the_fix
from implicata.base.progress import progress
from implicata.base.words import counted
from implicata.causal.analysis import CausalAnalysis
from implicata.causal.combined.action_model import adapt_actions, as_decided, fit_actions
from implicata.causal.combined.decisions import Decisions, fingerprint
from implicata.causal.combined.encoder import Encoder
from implicata.causal.combined.inference import fitted_actions
from implicata.causal.combined.labels import Example, label_documents
from implicata.causal.combined.link_model import adapt_links, fit_links
from implicata.causal.combined.splits import FOLDS, assign_folds
from implicata.causal.combined.state_model import adapt_states
from implicata.causal.combined.styles import fit_styles
from implicata.causal.combined.validation import Labelled, describe_scores, held_out_counts
from implicata.causal.combined.weights import Weights, save_weights
from implicata.causal.evaluation.extent import ACTION, BETWEEN_ACTIONS
from implicata.causal.evaluation.scoring import Gold
from implicata.text.analysis import Source

ENOUGH_DOCUMENTS, ENOUGH_LINKS = 50, 2000  # with fewer, adapting the present model beats starting afresh


def refit(sources: Sequence[Source], out: Path | str, **parameters: Any) -> Weights:
    """Learn from the gold labels beside each corpus, and write a file for the parameter `weights`.

    A large set of fully labelled texts gives a model of its own. Anything less, down to a single decision,
    adjusts the shipped model, or the one that `weights` names. The result's `report` has its scores.
    """
    sources = [sources] if isinstance(sources, str | Path) else sources
    out = Path(out).expanduser()
    if not len(sources):
        raise InputError("There is nothing to fit on: name at least one folder of documents and gold files.")
    with naming_the_fix(out):
        if out.is_dir():
            raise InputError(f"{out} is a folder: name the file that the model should be written to.")
    analyses = [CausalAnalysis(source, **parameters | {"actions": "fitted"}) for source in sources]
    given, base = analyses[0].parameters, analyses[0].weights
    corpora = [labelled(analysis) for analysis in analyses]
    links = [e.links for corpus in corpora for e in corpus.examples if e.is_complete and e.links]
    afresh = len(links) >= ENOUGH_DOCUMENTS and sum(links) >= ENOUGH_LINKS
    own = {fingerprint(example.text) for corpus in corpora for example in corpus.examples}
    anchors = []
    if not all(analysis.corpus_is_parsed for analysis in analyses):  # or there may be no parser
        samples = unlabelled_samples(analyses[0])
        anchors = [sample for sample in samples if fingerprint(sample.text) not in own]

    def learn(groups: list[list[Example]]) -> Weights:
        start, examples = base, [example for group in groups for example in group]
        if afresh:
            complete = [[example for example in group if example.is_complete] for group in groups]
            start = fit_weights(list(filter(None, complete)), base.encoder, seed=given.seed)
            examples = [e for e in examples if e.reviewed or not e.is_complete]
        return remember(adapt_weights(start, examples, anchors), examples) if examples else start

    counts = held_out_counts(corpora, base, learn, confidence=given.confidence, rounds=1 if afresh else FOLDS)
    weights = learn([corpus.examples for corpus in corpora])
    weights = replace(weights, report=(*describe_labels(corpora), *describe_scores(counts)))
    save_weights(weights, out)
    # The notes name documents, which the file must not.
    return replace(
        weights, report=(*weights.report, *(note for each in analyses for note in each.gold_notes))
    )


def labelled(analysis: CausalAnalysis) -> Labelled:
    known = analysis.gold
    if known.documents:
        readings = [reading for reading in analysis.texts if reading.doc.doc_id in known.documents]
        found = Counter(
            {r.doc.doc_id: len(r.actions) for r in fitted_actions(readings, analysis.weights, {})}
        )
        tokens = analysis.tokens[analysis.tokens["doc_id"].isin(known.documents)]
        gold = Gold(known.events, known.relations, tokens, known.rejected, found)
        if examples := label_documents(analysis.documents, readings, gold):
            return Labelled(examples, gold)
    name = analysis.source if isinstance(analysis.source, Path) else "The table"
    raise InputError(
        f"{name} has no labelled actions or links: save some in the explorer, "
        "or put gold_events.csv and gold_relations.csv, with offsets, beside the documents."
        + "".join(f" {note}" for note in analysis.gold_notes)
    )


def unlabelled_samples(analysis: CausalAnalysis) -> list[Example]:
    """The samples as the analysis's parser reads them, with every word and link open."""
    samples = analysis.replace(source="", text_column="", id_column="", incident_column="")
    texts = dict(zip(samples.documents["doc_id"], samples.documents["text"], strict=True))
    return [Example(reading, texts[reading.doc.doc_id]) for reading in samples.texts]


def describe_labels(corpora: list[Labelled]) -> Iterator[str]:
    examples = [example for corpus in corpora for example in corpus.examples]
    links = Counter(holds for example in examples for holds in example.decisions.links.values())
    actions = Counter(holds for example in examples for holds in example.decisions.actions.values())
    partly = sum(not example.decisions.complete >= {ACTION, BETWEEN_ACTIONS} for example in examples)
    yield (
        f"Learned from {counted(len(examples), 'text')}, {partly:,} partly labelled: "
        f"{counted(links[True], 'link')} accepted and {links[False]:,} rejected, "
        f"{counted(actions[True], 'action')} accepted and {actions[False]:,} rejected."
    )
    tables = [table for c in corpora for table in (c.gold.events, c.gold.relations, c.gold.rejected)]
    if left_out := sum(table.attrs.get("left_out", 0) for table in tables if table is not None):
        yield f"Labels not used because their document was not read: {left_out:,}."


def fit_weights(corpora: list[list[Example]], encoder: Encoder | None, *, seed: int = 0) -> Weights:
    """The encoder counts for as much as it earns here, so it must not have learned from the examples."""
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
    read = [replace(e, reading=reading) for e, reading in zip(examples, readings, strict=True) if e.links]
    links = fit_links(read, shares[linked], folds[linked], seed=seed)
    next(parts, None)
    return Weights(styles, actions, links, encoder, frozenset(fingerprint(e.text) for e in examples))


def adapt_weights(base: Weights, labelled: list[Example], anchors: Sequence[Example] = ()) -> Weights:
    """Correct a model by the labels, while holding it to what it makes of the unlabelled `anchors`."""
    examples = [*labelled, *anchors]
    shares = base.styles.of([example.reading for example in examples])
    actions = adapt_actions(base.actions, examples, shares)
    readings = actions.read([example.reading for example in examples], shares)
    # Full labels can judge a link from a false action, so the confidence learns to cover those.
    read = [
        replace(e, reading=reading if e.is_complete else as_decided(reading, e.decisions))
        for e, reading in zip(examples, readings, strict=True)
    ]
    return replace(
        base,
        actions=actions,
        links=adapt_links(base.links, read, shares),
        states=adapt_states(base.states, read[: len(labelled)]),
    )


def remember(weights: Weights, examples: list[Example]) -> Weights:
    """The model with the examples' labels, to be followed on those texts. Later labels win."""
    decisions = dict(weights.decisions)
    for example in examples:
        key, packed = fingerprint(example.text), example.decisions.packed(example.reading.doc, example.text)
        decisions[key] = decisions.get(key, Decisions()) | packed
    return replace(weights, decisions=decisions, fingerprints=weights.fingerprints.union(decisions))
