"""The paper's grammatical baseline: causal links, conditionals and resultative constructions."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import pandas as pd

from implicata.causal.paper.mentions import NOUNS
from implicata.causal.relations import link_table
from implicata.text.tokens import head_rows

# "Whisk until stiff": the main clause causes the one that the word opens.
OPENS_EFFECT = frozenset({"until", "till", "til", "before"})
# "Add the oil once the pan is hot": the clause that the word opens comes first.
OPENS_CAUSE = frozenset({"after", "because", "once", "since"})
CONDITIONALS = frozenset({"if", "when", "whenever", "provided"})
# "Peel the pear and slice it": the event before the word causes the one after it.
SEQUELS = frozenset({"and", "then", "so", "therefore", "hence", "thus", "consequently"})
LINK_WORDS = OPENS_EFFECT | OPENS_CAUSE | CONDITIONALS | SEQUELS
NOUN_PHRASE = NOUNS | {"DET", "NUM", "PRON"}
REACH = 30  # tokens from a link word to the head of its clause

Match = tuple[int, int, str]  # the rows of cause and effect in the token table, and the reason


def pattern_links(tokens: pd.DataFrame, mentions: pd.DataFrame) -> pd.DataFrame:
    """The `patterns` method: links between `mentions` that the wording of a sentence states."""
    text = _Text(tokens, mentions)
    matches = [match for match in text.matches() if text.is_event(match[0]) or text.is_event(match[1])]
    causes = mentions.iloc[[text.mention[cause] for cause, _, _ in matches]]
    effects = mentions.iloc[[text.mention[effect] for _, effect, _ in matches]]
    return link_table(
        causes,
        effects,
        kind=[f"{text.kind[cause]}-{text.kind[effect]}" for cause, effect, _ in matches],
        method="patterns",
        confidence=1.0,
        reason=[reason for _, _, reason in matches],
        basis="stated",
    )


class _Text:
    """The token table as plain lists, and the patterns that are matched in it."""

    def __init__(self, tokens: pd.DataFrame, mentions: pd.DataFrame) -> None:
        self.heads = head_rows(tokens).tolist()
        self.words = tokens["form"].str.lower().tolist()
        self.upos, self.deprel = tokens["upos"].tolist(), tokens["deprel"].tolist()
        self.token, self.sentence = tokens["token"].tolist(), tokens["sentence"].tolist()
        firsts = np.flatnonzero(tokens["token"].to_numpy() == 0)
        documents = pd.Index(tokens["doc_id"].iloc[firsts]).get_indexer(pd.Index(mentions["doc_id"]))
        rows = (firsts[documents] + mentions["token"].to_numpy()).tolist()
        self.mention = {row: position for position, row in enumerate(rows)}
        self.kind = dict(zip(rows, mentions["kind"].tolist(), strict=True))
        events = [row for row in rows if self.is_event(row)]
        self.previous_event = {
            later: earlier for earlier, later in pairwise(events) if later - earlier <= self.token[later]
        }
        self.conjuncts = defaultdict(list)
        for row in rows:
            if self.deprel[row] == "conj":
                self.conjuncts[self.heads[row]].append(row)

    def is_event(self, row: int) -> bool:
        return self.kind.get(row) == "event"

    def matches(self) -> Iterator[Match]:
        for row, word in enumerate(self.words):
            if word in SEQUELS and self.deprel[row] != "mark":
                yield from self._sequel(row)
            elif word in LINK_WORDS:
                yield from self._subordinate_clause(row)
            elif self.is_event(row):
                yield from self._resultative(row)

    def _subordinate_clause(self, word: int) -> Iterator[Match]:
        """A causal link such as "until", "because" or "so that", or a conditional."""
        head = self._clause_head(word)
        main = self._governing_event(head) if head >= 0 else -1
        if main < 0:
            return
        link = self.words[word]
        if link in OPENS_EFFECT:  # in "add the beef and cook until done" it is the cooking that does it
            main = self._last_conjunct(main, before=word)
        reason = f"{'conditional' if link in CONDITIONALS else 'causal link'} “{link}”"
        for row in (head, *self.conjuncts[head]):
            if self.kind[row] == self.kind[head]:
                yield (row, main, reason) if link in OPENS_CAUSE | CONDITIONALS else (main, row, reason)

    def _clause_head(self, word: int) -> int:
        """The event or state that a link word introduces, or -1, as in "after ten minutes"."""
        head = self.heads[word]
        if head > word and head in self.kind and self.deprel[head] not in ("root", "conj"):
            return head
        # Parsers often misattach the short clause of "until tender" or "until golden brown".
        for row in range(word + 1, min(word + REACH, len(self.words))):
            if self.upos[row] != "ADV":
                is_state = self.kind.get(row) == "state" and self.sentence[row] == self.sentence[word]
                return row if is_state and self.words[word] in OPENS_EFFECT - {"before"} else -1
        return -1

    def _governing_event(self, row: int) -> int:
        row = self.heads[row]
        while row >= 0 and not self.is_event(row):
            row = self.heads[row]
        return row

    def _last_conjunct(self, first: int, *, before: int) -> int:
        return max(
            (row for row in self.conjuncts[first] if row < before and self.is_event(row)), default=first
        )

    def _sequel(self, word: int) -> Iterator[Match]:
        """Two events joined by "and", "then", "therefore" and the like."""
        effect = self.heads[word]
        if effect < word or not self.is_event(effect):
            return
        cause = self.previous_event.get(effect, -1)
        if self.deprel[effect] == "conj":
            cause = self._last_conjunct(self.heads[effect], before=effect)
        if self.is_event(cause):
            yield cause, effect, f"causal link “{self.words[word]}”"

    def _resultative(self, verb: int) -> Iterator[Match]:
        """Verb-noun-adjective ("wipe the drum dry") and verb-noun-past verb ("keep the lid closed")."""
        seen_noun = False
        for row in range(verb + 1, min(verb + REACH, len(self.words))):
            if self.sentence[row] != self.sentence[verb] or self.token[row] == 0:
                return
            if self.kind.get(row) == "state":
                if self.deprel[row] == "amod" and self.heads[row] > row:
                    continue  # it describes a noun still to come
                if seen_noun:
                    form = "adjective" if self.upos[row] == "ADJ" else "past verb"
                    yield verb, row, f"verb-noun-{form} pattern"
                return
            if self.upos[row] not in NOUN_PHRASE:
                return
            seen_noun = self.upos[row] not in ("DET", "NUM")
