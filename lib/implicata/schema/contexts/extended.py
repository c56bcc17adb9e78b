"""The contexts of the extended model: dependency paths, a value's neighbours, and coming first."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice
from typing import NamedTuple

import numpy as np
import pandas as pd

from implicata.base.memory import collector_paused
from implicata.schema.contexts.neighbours import MAKER, TOWN, neighbours
from implicata.schema.contexts.paths import MODIFIERS, OTHER_VALUE, SUBJECTS, Path, Paths
from implicata.schema.values.counts import IMPLIED, SUM
from implicata.schema.values.dates import MONTH
from implicata.schema.values.fields import find_fields
from implicata.schema.values.lexicon import DIMENSIONS, NAME_TYPES, NOBODY, PERSON_NOUNS, TEXT, mask
from implicata.schema.values.syntax import Syntax
from implicata.schema.values.things import groups

REGION = "(after-town)"
PREDICATE, WHOLE = "(predicate)", "(total)"
FIRST = "(first "
# A report's first date is the date of its incident. Its first code could be anything.
NAMING_FIRSTS = ("date", "time", "place", "town", "region", "nationality")
OWN_FIRSTS = (*NAMING_FIRSTS, "money", "percent")
PERIODS = ("this", "last", "each", "every", "per")
RARE_COUNT = 5  # an incident may have a smaller count twice, for different things
DISTINCT_SHAPE = 4  # a code whose shape is this long and mixed is known by it
LONGEST_CLAUSE = 15  # tokens


class Mention(NamedTuple):
    """The columns of the values table that contexts are made from."""

    type: str
    shape: str
    number: float
    first: int
    last: int
    head: int
    host: int
    value_id: int
    doc_id: str


def is_vague(context: str) -> bool:
    """Whether a context only says that a value comes first, in a type where that means little."""
    return context.startswith(FIRST) and not context.removeprefix(FIRST).startswith(OWN_FIRSTS)


def context_table(rows: Iterable[tuple[int, str, str]]) -> pd.DataFrame:
    """One row for each context of a mention: `mention`, `context` and the context's `words`."""
    table = pd.DataFrame(list(rows), columns=["mention", "context", "words"])
    return table.astype({"mention": "int64", "context": "str", "words": "str"})


@collector_paused()
def path_contexts(
    syntax: Syntax, values: pd.DataFrame, *, verbs: Iterable[str] = (), follows_names: bool = True
) -> pd.DataFrame:
    """Give each mention its dependency paths and its neighbours. An age also takes its bearer's contexts."""
    mentions = list(
        map(Mention._make, zip(*(values[name].tolist() for name in Mention._fields), strict=True))
    )
    types = [""] * len(syntax.form)
    in_sum: set[int] = set()
    for mention in mentions:
        if mention.shape == SUM:
            in_sum.update(range(mention.first, mention.last + 1))
        elif mention.shape != IMPLIED and mention.type != TEXT:
            types[mention.first : mention.last + 1] = [mention.type] * (mention.last + 1 - mention.first)
    walk, elsewhere = Paths(syntax, types, set(verbs) or syntax.verbs, follows_names), _of_other_times(syntax)
    labels = {row: f.label for f in find_fields(syntax) for row in range(f.colon + 1, f.last + 1)}
    found = []
    for mention in mentions:
        if mention.type == "count" and mention.first in elsewhere:
            paths = {"[N] (in another period)": ""}
        elif mention.type == "count":
            paths = dict(_of_count(walk, mention, part=mention.shape != SUM and mention.first in in_sum))
        elif mention.type == TEXT:
            paths = dict(_of_noun(walk, mention)) or {mask(TEXT): ""}
        elif mention.type == "age":
            paths = dict(_of_age(walk, mention)) if mention.host < 0 else {}
        elif mention.type == "place" and mention.host >= 0:
            host = "person" if mentions[mention.host].type == "person" else "place"
            link = "," if syntax.lower[mention.first - 1] == "," else "of"
            paths = {f"({host}) {link} [NAME]": REGION if link == "," else f"{host} of"}
        else:
            paths = dict(_of_entity(walk, mention))
        if (
            mention.first in labels
            and mention.shape != IMPLIED
            and (mention.host < 0 or mention.type in ("code", "count"))
        ):
            paths[f"{labels[mention.first]} : {mask(mention.type, mention.shape)}"] = labels[mention.first]
        found.append(paths)
    _lend_contexts(mentions, found)
    _mark_firsts(syntax, mentions, found)
    tidied = cache(_tidied)
    return context_table(
        (at, context, tidied(words)) for at, paths in enumerate(found) for context, words in paths.items()
    )


def _of_other_times(syntax: Syntax) -> set[int]:
    """The rows of clauses such as "61 closed last year", whose figures are not one incident's."""
    rows: set[int] = set()
    for year in np.flatnonzero(syntax.columns["form"].where("year".__eq__)).tolist():
        if syntax.lower[year - 1] in PERIODS:
            for step in (-1, 1):
                row = year
                while syntax.sentence[row] == syntax.sentence[year] and syntax.form[row] not in (";", ","):
                    rows.add(row)
                    row += step
                    if abs(row - year) > LONGEST_CLAUSE:
                        break
    # "The previous strike, in 2009, lasted 12 days."
    previous = np.flatnonzero(syntax.columns["form"].where("previous".__eq__)).tolist()
    recalled = [syntax.sentence[row] for row in previous if syntax.deprel[syntax.head[row]] in SUBJECTS]
    return rows.union(np.flatnonzero(np.isin(syntax.sentences, recalled)).tolist())


def _tidied(words: str) -> str:
    return " ".join(word for word in dict.fromkeys(words.split()) if word.strip("<>") != OTHER_VALUE)


def _lend_contexts(mentions: list[Mention], found: list[dict[str, str]]) -> None:
    """What a report says of Ann, it says of the 31 in "Ann, 31". A revised count inherits likewise."""
    ages: dict[tuple[str, int], int] = {}
    revisions: dict[int, int] = {}
    for at, mention in enumerate(mentions):
        host = mentions[mention.host]
        if mention.host >= 0 and mention.type == "age":
            ages.setdefault((mention.doc_id, host.value_id), at)
        elif mention.host >= 0 and mention.type == "count" and host.number >= RARE_COUNT:
            revisions.setdefault(host.value_id, at)
    for at, mention in enumerate(mentions):
        if (age := ages.get((mention.doc_id, mention.value_id))) is not None:
            found[age] |= {path.replace("[NAME]", "[AGE]"): words for path, words in found[at].items()}
        elif (revision := revisions.get(mention.value_id)) is not None and mentions[revision].host != at:
            found[revision] |= found[at]


def _mark_firsts(syntax: Syntax, mentions: list[Mention], found: list[dict[str, str]]) -> None:
    """A report tells its own date and place before any other, in whichever words."""
    seen: dict[str, set[tuple[str, bool]]] = defaultdict(set)
    is_group = groups(syntax).tolist()
    for mention, paths in zip(mentions, found, strict=True):
        if mention.type == TEXT and not is_group[mention.last]:
            continue
        words, weekday = paths.values(), mention.shape == "weekday"
        kinds = ["region"] if REGION in words else ["place", "town"] if TOWN in words else [mention.type]
        if mention.type == TEXT:
            kinds = ["nationality"]
        if mention.type == "measure" or mention.shape in ("year", MONTH):
            kinds = [DIMENSIONS.get(mention.shape, mention.shape)]
        for kind in kinds if MAKER not in words else ():
            # A weekday in the headline leaves room for the date in the text.
            if kind not in ("count", "age", "name") and (kind, weekday) not in seen[mention.doc_id]:
                seen[mention.doc_id] |= {(kind, weekday), (kind, True)}
                paths[f"{FIRST}{kind}) {mask(mention.type, mention.shape)}"] = f"({kind})"


def _of_count(walk: Paths, mention: Mention, *, part: bool) -> Iterator[Path]:
    syntax, head = walk.syntax, mention.head
    noun = syntax.head[head] if syntax.deprel[head] in MODIFIERS else head
    # Parsers may hang all of "between 20 and 30" on the verb, and leave "people" alone.
    if syntax.lower[mention.first] == "between" and syntax.xpos[mention.last + 1] == "NNS":
        noun = mention.last + 1
    counted = walk.noun(noun) if syntax.upos[noun] in ("NOUN", "PROPN", "ADJ") else OTHER_VALUE
    counted, denied = "people" if mention.shape == SUM else counted, mention.number == 0
    if denied and counted == "people" and syntax.lemma[noun] not in PERSON_NOUNS:
        counted = syntax.lemma[noun]  # "no tenants" does not say that there were no people
    phrase, words = (
        ("[N]", "") if counted == OTHER_VALUE or counted in NOBODY else (f"[N] {counted}", counted)
    )
    if part:
        yield f"[N] {syntax.lemma[noun]} and others", syntax.lemma[noun]
        return
    # What befell "59 of the 157" did not befall 157.
    paths = [(a, WHOLE if f"{OTHER_VALUE} of [N]" in a else b) for a, b in walk.of(noun, phrase, words)]
    for child in syntax.children(noun):
        if child > noun and syntax.deprel[child] in ("nmod", "advmod") and not walk.types[child]:
            place = f"{walk.preposition(child)} {syntax.lemma[child]}".strip()
            paths.append((f"{phrase} {place}", f"{words} {syntax.lemma[child]}"))
    if syntax.lower[mention.first - 1] == "all":
        paths.append((f"all {phrase}", ""))
    if denied:
        # "No buyers" is not the 0 of "refunded 12 buyers", so a denial is seen in its whole wording alone.
        yield from paths or [(f"{phrase} (none)", words)]
        return
    # Things are counted with many verbs, and a verb counts many things, so each is a context by itself too.
    if words and words != "people":
        paths += [*islice(walk.of(noun, f"[N] {OTHER_VALUE}"), 1), (phrase, words)]
    elif not words and syntax.lower[mention.first - 1] == "of" and syntax.upos[mention.first - 2] == "NOUN":
        paths.append(
            (f"[N] {walk.noun(mention.first - 2)}", walk.noun(mention.first - 2))
        )  # "a staff of six"
    yield from paths or [(phrase, words)]


def _of_age(walk: Paths, mention: Mention) -> Iterator[Path]:
    syntax, head = walk.syntax, mention.head
    noun = syntax.head[head] if syntax.deprel[head] in (*MODIFIERS, "appos") else head
    if walk.noun(noun) not in ("people", OTHER_VALUE):
        yield f"{syntax.lemma[noun]} [AGE]", syntax.lemma[noun]
    yield from walk.of(noun, "[AGE]")


def _of_entity(walk: Paths, mention: Mention) -> Iterator[Path]:
    masked = mask(mention.type, mention.shape)
    beside, labelled = neighbours(walk.syntax, walk.types, mention.first, mention.last, masked)
    yield from beside
    if mention.type == "code" and len(set(mention.shape)) > 1 and len(mention.shape) >= DISTINCT_SHAPE:
        yield f"(like {mention.shape}) {masked}", ""
    if labelled:
        return  # what is said of "Route 66" is not said of 66
    for row in (mention.head, *(walk.pronouns.get(mention.head, ()) if walk.follows_names else ())):
        yield from _worded(walk.of(row, masked))
    if mention.type in (*NAME_TYPES, "code"):
        for noun in walk.descriptions(mention.head, mention.first):
            yield f"{noun} {masked}", f"{noun} {walk.doing(noun)}"


def _of_noun(walk: Paths, mention: Mention) -> Iterator[Path]:
    syntax, row, masked = walk.syntax, mention.last, mask(TEXT)
    if syntax.form[row + 1] == "-" and syntax.upos[row + 2] == "VERB":  # the rust of "rust-induced wear"
        yield f"{masked} {syntax.lemma[row + 2]}", f"<{syntax.lemma[row + 2]}"
        return
    if syntax.form[mention.first - 2] == "-" and syntax.upos[mention.first - 1] == "VERB":  # and its wear
        yield f"{syntax.lemma[mention.first - 1]} {masked}", f"{syntax.lemma[mention.first - 1]}>"
    if syntax.deprel[row] == "appos" and walk.types[syntax.head[row]] in NAME_TYPES:
        yield f"(name) , {masked}", PREDICATE
        return
    for child in syntax.children(row):
        if syntax.deprel[child] == "cop" and not walk.preposition(row):
            yield f"be {masked}", PREDICATE
        elif child > row and syntax.deprel[child] == "nmod" and (case := walk.preposition(child)):
            yield f"{masked} {case} {OTHER_VALUE}", f"({case}-it)"
    yield from _worded(walk.of(row, masked))


def _worded(paths: Iterable[Path]) -> Iterator[Path]:
    """A path with no word but other values is most often the parser's mistake."""
    return (path for path in paths if path[1].strip(f" <>{OTHER_VALUE}"))
