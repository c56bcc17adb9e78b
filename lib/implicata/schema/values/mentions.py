"""Every mention of a value in a corpus, typed and normalised."""

import math
from datetime import date

import numpy as np
import pandas as pd

from implicata.base.memory import collector_paused
from implicata.schema.values.counts import IMPLIED, SUM, implied_counts
from implicata.schema.values.dates import writes_day_first
from implicata.schema.values.hosts import Hosts, follows_change
from implicata.schema.values.lexicon import NUMERIC, TEXT
from implicata.schema.values.names import name_spans
from implicata.schema.values.numerals import numeral_spans
from implicata.schema.values.published import Days
from implicata.schema.values.ranges import is_range
from implicata.schema.values.syntax import Reading, Span, Syntax
from implicata.schema.values.things import thing_spans
from implicata.schema.values.usage import Usage

LOWER_BOUNDS = (["at", "least"], ["more", "than"])


@collector_paused()
def find_mentions(
    documents: pd.DataFrame, syntax: Syntax, *, published: Days | None = None, usage: Usage | None = None
) -> tuple[pd.DataFrame, Usage]:
    """One row a mention: where it stands, its `type`, `value` and `shape`, and the mention it stands beside.

    `first`, `last` and `head` are rows of the token table. `host` is the mention that this one is stated
    beside (the name next to an age, the town before a region), or -1. `published` is the report's date
    as a day number, or 0. `at_least` marks a figure that is only a lower bound, a range or words, and
    `revised` a count that replaces an earlier one. Things come last, and their type is "text".

    The reports are read by the given `usage`, or else by their own, which is returned too.
    """
    doc_ids = syntax.columns["doc_id"]
    order = pd.Index(documents["doc_id"]).get_indexer(pd.Index(doc_ids.distinct))
    texts = documents["text"].iloc[order].tolist()
    days = np.zeros(len(order), np.int64) if published is None else published[order]
    day_first = usage.day_first if usage else writes_day_first(syntax.columns["form"].distinct)
    dates = [date.fromordinal(day) if day else None for day in days]
    numerals = list(numeral_spans(syntax, texts, dates, day_first=day_first))
    names, naming = name_spans(syntax, texts, numerals, usage.naming if usage else None)
    spans = sorted([*numerals, *implied_counts(syntax, numerals), *names], key=lambda span: span[:2])

    hosts = list(map(Hosts(syntax, spans).of, spans))
    spans = [
        _with_evidence(syntax, span, spans[host] if host >= 0 else None)
        for span, host in zip(spans, hosts, strict=True)
    ]

    things = list(thing_spans(syntax, texts, [*numerals, *names]))
    spans, hosts = spans + things, hosts + [-1] * len(things)

    readings = pd.DataFrame([span.reading for span in spans], columns=list(Reading._fields))
    first, last = (np.array([span[side] for span in spans], dtype=np.int64) for side in (0, 1))
    owners = doc_ids.codes[first].tolist()
    opens = np.flatnonzero(np.diff(syntax.sentences, prepend=-1))
    closes = np.append(opens[1:], len(syntax.sentences)) - 1
    table = pd.DataFrame(
        {
            "mention": np.arange(len(spans)),
            "doc_id": [doc_ids.distinct[owner] for owner in owners],
            "sentence": syntax.tokens["sentence"].to_numpy()[first],
            "text": [texts[at][r.start : r.end] for at, (_, _, r) in zip(owners, spans, strict=True)],
            **{name: readings[name] for name in Reading._fields},
            "first": first,
            "last": last,
            "head": [_head(syntax, span) for span in spans],
            "host": hosts,
            "at_least": [span.reading.type in NUMERIC and _is_rough(syntax, span) for span in spans],
            "revised": [
                span.reading.type == "count" and follows_change(syntax, span.first) for span in spans
            ],
            "published": days[owners],
            "sentence_start": np.asarray(syntax.start)[opens[syntax.sentences[first]]],
            "sentence_end": np.asarray(syntax.end)[closes[syntax.sentences[last]]],
        }
    )
    kinds = dict.fromkeys(("doc_id", "text", "type", "value", "shape"), "str") | {
        "number": "float64",
        "at_least": "bool",
        "revised": "bool",
    }
    own = Usage("", day_first, sorted(syntax.person_nouns), sorted(syntax.verbs), naming)
    return table.astype(dict.fromkeys(table, "int64") | kinds), usage or own


def _is_rough(syntax: Syntax, span: Span) -> bool:
    first, _, reading = span
    if math.isnan(reading.number) or is_range(reading.value):
        return True
    return syntax.lower[max(first - 2, 0) : first] in LOWER_BOUNDS


def _with_evidence(syntax: Syntax, span: Span, host: Span | None) -> Span:
    """Widen the characters that show a value: "Siemens 350" and "40 crates" say more than a numeral."""
    first, last, reading = span
    if reading.type == "code" and host:
        return Span(first, last, reading._replace(start=host.reading.start))
    counts_next = reading.type == "count" and syntax.head[last] == last + 1 and syntax.xpos[last + 1] == "NNS"
    if (
        counts_next
        and syntax.lemma[last + 1] not in syntax.person_nouns
        and reading.shape not in (IMPLIED, SUM)
    ):
        return Span(first, last, reading._replace(end=syntax.end[last + 1]))
    return span


def _head(syntax: Syntax, span: Span) -> int:
    is_last = span.first == span.last or span.reading.type == TEXT
    return span.last if is_last else syntax.span_head(span.first, span.last)
