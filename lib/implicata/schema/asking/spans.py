"""Runs of words that could fill a cell: which there are, and the traits by which a column knows its own."""

from functools import cached_property

import numpy as np
import pandas as pd

from implicata.schema.model.sampler import Integers
from implicata.schema.values.lexicon import FAMILIES, NAME_TYPES, TEXT
from implicata.schema.values.syntax import Syntax
from implicata.schema.values.things import NOUNS

MODIFIERS = ("compound", "amod", "nummod", "flat", "nmod:npmod", "obl:npmod")
LONGEST_NOUN_PHRASE, LONGEST = 7, 16  # tokens
TRAITS = (
    "type tag lemma ending first last value before two_before after two_after relation governor "
    "governed verb left_edge right_edge length sentence"
).split()
MIXER = 1_000_003


class Spans:
    """A span is its `first` and `last` row of the token table."""

    def __init__(self, reports: pd.DataFrame, syntax: Syntax, values: pd.DataFrame) -> None:
        self.syntax, self.values = syntax, values
        doc_ids = syntax.columns["doc_id"]
        self.reports = reports.set_index("doc_id").loc[doc_ids.distinct]
        self.incidents = pd.Index(sorted(set(reports["incident_id"])), dtype="str")
        self.report_of = doc_ids.codes
        self.incident_of = self.incidents.get_indexer(self.reports["incident_id"])[self.report_of]
        self.starts, self.ends = (syntax.tokens[name].to_numpy() for name in ("start", "end"))

    def tagged(self, *tags: str) -> np.ndarray:
        return self.syntax.columns["upos"].where(tags.__contains__)

    def mentions(self, kind: str) -> Integers:
        """The mentions that a column of this type may hold."""
        own = (
            self.values if kind == TEXT else self.values[self.values["type"].map(FAMILIES) == FAMILIES[kind]]
        )
        return own[["first", "last"]].to_numpy()

    @cached_property
    def noun_phrases(self) -> Integers:
        """Each noun alone, with more and more of its modifiers, and with the "of" phrase that follows it."""
        syntax, found = self.syntax, []
        nouns = np.flatnonzero(self.tagged(*NOUNS))
        modifies = syntax.columns["deprel"].where(MODIFIERS.__contains__) | syntax.columns["form"].where(
            "-".__eq__
        )
        is_word, widest, firsts, lasts = ~self.tagged("PUNCT"), np.arange(len(modifies)), nouns, nouns
        for _ in range(LONGEST_NOUN_PHRASE):
            found.append(np.stack([firsts, lasts], axis=1)[is_word[firsts]])
            widest[lasts[is_word[firsts]]] = firsts[is_word[firsts]]
            before = np.maximum(firsts - 1, 0)
            grows = (
                (firsts > 0)
                & modifies[before]
                & (syntax.heads[before] >= firsts)
                & (syntax.heads[before] <= lasts)
            )
            firsts, lasts = before[grows], lasts[grows]
        of = np.flatnonzero(syntax.columns["form"].where("of".__eq__))
        of = of[(of > 0) & (syntax.heads[of] > of) & (syntax.heads[syntax.heads[of]] == of - 1)]
        found.append(np.stack([widest[of - 1], syntax.heads[of]], axis=1))
        spans = np.concatenate(found)
        return spans[spans[:, 1] - spans[:, 0] < LONGEST]

    def trimmed(self, spans: Integers) -> Integers:
        """Without the articles, prepositions and punctuation at their edges."""
        loose = self._loose
        first, last = spans.T.copy()
        for _ in range(3):
            first += loose[first] & (first < last)
            last -= loose[last] & (first < last)
        return np.stack([first, last], axis=1)

    @cached_property
    def _loose(self) -> np.ndarray:
        forms = self.syntax.columns["form"]
        articles = forms.where(lambda form: form.lower() in ("a", "an", "the", "'s"))
        return (
            self.tagged("ADP", "CCONJ", "SCONJ") | articles | forms.where(lambda form: form in ".,;:\"'-[]--")
        )

    def table(self, spans: Integers, kind: str) -> pd.DataFrame:
        """One row a span, by incident. One that is a mention has that one's normal or fullest form."""
        table = pd.DataFrame(spans, columns=["first", "last"]).drop_duplicates()
        table = table.assign(incident=self.incident_of[table["first"]], report=self.report_of[table["first"]])
        values = (
            self.values if kind == TEXT else self.values[self.values["type"].map(FAMILIES) == FAMILIES[kind]]
        )
        own = values[["first", "last", "start", "end", "type", "value", "number", "value_id"]]
        table = table.merge(own.drop_duplicates(["first", "last"]), how="left")
        table = table.sort_values(["incident", "first", "last"], ignore_index=True)
        # In a column of words, a figure stays as it is written: "60 mln dlrs" is not 60.
        plain = table["type"].isna() | ((kind == TEXT) & ~table["type"].isin(NAME_TYPES))
        start = table["start"].mask(plain, self.starts[table["first"]]).astype("int64")
        end = table["end"].mask(plain, self.ends[table["last"]]).astype("int64")
        texts = self.reports["text"].tolist()
        places = zip(table["report"].tolist(), start.tolist(), end.tolist(), strict=True)
        words = pd.Series([texts[report][a:b] for report, a, b in places], dtype="str")
        value = table["value"].astype("str").mask(plain, words.str.replace(r"\s+", " ", regex=True))
        return table.assign(start=start, end=end, text=words, value=value, type=table["type"].fillna(TEXT))

    def heads(self, table: pd.DataFrame) -> Integers:
        """The last word of each span that depends on something outside it."""
        first, last = table["first"].to_numpy(), table["last"].to_numpy()
        heads, is_word = first.copy(), ~self.tagged("PUNCT")
        for offset in range(1, LONGEST):
            row = np.minimum(first + offset, last)
            above = self.syntax.heads[row]
            heads = np.where(((above < first) | (above > last)) & is_word[row], row, heads)
        return heads

    @cached_property
    def _codes(self) -> dict[str, Integers]:
        """Codes by row. Each array ends in a blank, for row -1 and for the rows after the last."""
        syntax, columns = self.syntax, self.syntax.columns

        def coded(name: str, part: slice = slice(None)) -> Integers:
            distinct = np.array([word.lower()[part] for word in columns[name].distinct], dtype=object)
            return np.append(pd.factorize(distinct)[0][columns[name].codes] + 1, [0, 0])

        codes = {name: coded(name) for name in ("form", "lemma", "upos", "xpos", "deprel", "entity")}
        heads, marks = (
            np.append(syntax.heads, [-1, -1]),
            np.flatnonzero(columns["deprel"].where("case".__eq__)),
        )
        case = np.zeros_like(codes["form"])
        case[syntax.heads[marks]] = codes["form"][marks]
        role = codes["deprel"] * MIXER + case
        # The verb above a word, and the role that the word's branch has in it.
        is_verb, branch = np.append(self.tagged("VERB"), [True, True]), np.arange(len(heads))
        for _ in range(4):
            branch = np.where(is_verb[heads[branch]], branch, heads[branch])
        verb = codes["lemma"][heads[branch]] * MIXER + role[branch]
        return codes | {"ending": coded("form", slice(-3, None)), "role": role, "head": heads, "verb": verb}

    def traits(self, table: pd.DataFrame) -> Integers:
        """One column for each of `TRAITS`, in which equal numbers mean an equal trait."""
        first, last, head, codes = (
            table["first"].to_numpy(),
            table["last"].to_numpy(),
            self.heads(table),
            self._codes,
        )
        form, tag, governor = codes["form"], codes["xpos"], codes["lemma"][codes["head"][head]]
        traits = [
            pd.factorize(table["type"])[0] * MIXER + codes["entity"][head],
            tag[head],
            codes["lemma"][head],
            codes["ending"][head],
            form[first],
            form[last],
            pd.factorize(table["value"].str.lower())[0],
            form[first - 1],
            form[first - 2] * MIXER + form[first - 1],
            form[last + 1],
            form[last + 1] * MIXER + form[last + 2],
            codes["role"][head],
            governor,
            governor * MIXER + codes["role"][head],
            codes["verb"][head],
            codes["upos"][first - 1] * MIXER + codes["upos"][first],
            codes["upos"][last] * MIXER + codes["upos"][last + 1],
            np.minimum(last - first, 6),
            np.log2(1 + self.syntax.tokens["sentence"].to_numpy()[first]).astype(np.int64),
        ]
        return np.stack([pd.factorize(trait)[0] for trait in traits], axis=1)
