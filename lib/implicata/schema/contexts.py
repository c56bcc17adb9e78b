"""The contexts of the extended model: dependency paths, and the labels that stand next to a value."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from implicata.schema.counts import IMPLIED, SUM
from implicata.schema.lexicon import NAME_TYPES, NUMBER_SIGNS, mask
from implicata.schema.paths import MODIFIERS, OTHER_VALUE, Path, Paths
from implicata.schema.syntax import Syntax

LONGEST_LABEL = 5  # words before the colon of a labelled field
LONGEST_FIELD = 25  # tokens after it
FIELDS = ("mention", "type", "shape", "first", "last", "head", "host", "value_id", "doc_id")


def context_table(rows: Iterable[tuple[int, str, str]]) -> pd.DataFrame:
    """One row for each context of a mention: `mention`, `context` and the context's `words`."""
    table = pd.DataFrame(list(rows), columns=["mention", "context", "words"])
    return table.astype({"mention": "int64", "context": "str", "words": "str"})


def path_contexts(syntax: Syntax, values: pd.DataFrame) -> pd.DataFrame:
    """Give each mention its dependency paths and labels. An age also takes those of its bearer."""
    mentions = list(zip(*(values[name].tolist() for name in FIELDS), strict=True))
    is_value = [False] * len(syntax.form)
    in_sum = set()
    for _, _, shape, first, last, *_ in mentions:
        if shape == SUM:
            in_sum.update(range(first, last + 1))
        elif shape != IMPLIED:
            is_value[first : last + 1] = [True] * (last + 1 - first)
    walk, labels = Paths(syntax, is_value), field_labels(syntax)
    found: list[dict[str, str]] = []
    said_of: dict[tuple[str, int], dict[str, str]] = defaultdict(dict)
    seen = set()
    for _, kind, shape, first, last, head, host, value_id, doc_id in mentions:
        masked = mask(kind)
        if kind == "count":
            paths = dict(_of_count(walk, head, first, part=shape != SUM and first in in_sum))
        elif kind == "age":
            paths = dict(_of_age(walk, head, last)) if host < 0 else {}
        elif kind == "place" and host >= 0:
            outer = "{} , [NAME]" if syntax.lower[first - 1] == "," else "{} of [NAME]"
            paths = {outer.format(mentions[host][1]): f"{mentions[host][1]}-of"}
        else:
            paths = dict(_of_thing(walk, kind, first, last, head, host))
        if first in labels and shape != IMPLIED:
            paths[f"{labels[first]} : {masked}"] = labels[first]
        if kind in NAME_TYPES:
            said_of[doc_id, value_id].update(paths)
        if kind not in ("count", "age") and host < 0 and (doc_id, kind) not in seen:
            seen.add((doc_id, kind))
            paths[f"first {kind} {masked}"] = f"first-{kind}"
        found.append(paths)
    borne = set()
    for at, kind, *_, host, _, doc_id in mentions:
        if kind == "age" and host >= 0 and (bearer := (doc_id, mentions[host][7])) not in borne:
            borne.add(bearer)
            found[at].update(
                {path.replace("[NAME]", "[AGE]"): words for path, words in said_of[bearer].items()}
            )
    tidy: dict[str, str] = {}
    return context_table(
        (at, context, tidy.get(words) or tidy.setdefault(words, _tidied(words)))
        for at, paths in enumerate(found)
        for context, words in paths.items()
    )


def _tidied(words: str) -> str:
    return " ".join(word for word in dict.fromkeys(words.split()) if word.strip("<>") != OTHER_VALUE)


def _of_count(walk: Paths, head: int, first: int, *, part: bool) -> Iterator[Path]:
    syntax = walk.syntax
    noun = syntax.head[head] if syntax.deprel[head] in MODIFIERS else head
    counted = walk.noun(noun) if syntax.upos[noun] in ("NOUN", "PROPN", "ADJ") else OTHER_VALUE
    if counted == OTHER_VALUE:
        phrase, words = "[N]", ""
    else:
        phrase, words = f"[N] {counted}", counted
    if part:
        yield f"[N] {syntax.lemma[noun]} and others", syntax.lemma[noun]
        return
    paths = list(walk.of(noun, phrase, words))
    for child in syntax.children(noun):
        relation = syntax.deprel[child]
        if child > noun and relation in ("nmod", "advmod") and not walk.is_value[child]:
            place = f"{walk.preposition(child)} {syntax.lemma[child]}".strip()
            paths.append((f"{phrase} {place}", f"{words} {syntax.lemma[child]}"))
    if syntax.lower[first - 1] == "all":
        paths.append((f"all {phrase}", f"{words} all"))
    yield from paths or [(phrase, words)]


def _of_age(walk: Paths, head: int, last: int) -> Iterator[Path]:
    syntax = walk.syntax
    noun = syntax.head[head] if syntax.deprel[head] in (*MODIFIERS, "appos") else head
    if walk.noun(noun) not in ("people", OTHER_VALUE):
        yield f"{syntax.lemma[noun]} [AGE]", syntax.lemma[noun]
    yield from walk.of(noun, "[AGE]")


def _of_thing(walk: Paths, kind: str, first: int, last: int, head: int, host: int) -> Iterator[Path]:
    syntax, masked = walk.syntax, mask(kind)
    before = first - 1
    if kind == "code":
        while first - before < 4 and (
            syntax.lower[before] in NUMBER_SIGNS or syntax.lower[before] in (":", ".")
        ):
            before -= 1
        if host >= 0:
            yield "_ [CODE]", "after-name"
        elif syntax.upos[before] in ("NOUN", "PROPN") and not walk.is_value[before]:
            yield f"{syntax.lemma[before]} [CODE]", syntax.lemma[before]
            return
    elif kind in NAME_TYPES and syntax.block[last + 2] == syntax.block[last]:
        if syntax.form[last + 1][0].isupper() and walk.is_value[last + 2] and not walk.is_value[last + 1]:
            yield f"[NAME] {syntax.lemma[last + 1]} _", syntax.lemma[last + 1]
            return
    yield from walk.of(head, masked)
    for noun in walk.descriptions(head, first):
        yield f"{noun} {masked}", noun


def field_labels(syntax: Syntax) -> dict[int, str]:
    """For each row in a field such as "Date of issue: 3 May", the field's label."""
    labels = {}
    colons = np.flatnonzero(syntax.columns["form"].where(":".__eq__)).tolist()
    for colon in colons:
        start = colon
        while colon - start <= LONGEST_LABEL and syntax.block[start - 1] == syntax.block[colon]:
            if syntax.form[start - 1] in (".", ";", "|") and start < colon:
                break
            start -= 1
        if not 0 < colon - start <= LONGEST_LABEL:
            continue
        label = " ".join(word.rstrip(".") for word in syntax.lower[start:colon] if word[0].isalpha())
        row = colon + 1
        while (
            label and row - colon < LONGEST_FIELD and syntax.sentence[row] == syntax.sentence[colon + 1] >= 0
        ):
            labels[row] = label
            row += 1
    return labels
