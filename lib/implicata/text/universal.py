"""Turn the dependencies of spaCy's English models into Universal Dependencies."""

from implicata.text.tokens import Word

RENAMED = {
    "ROOT": "root",
    "dobj": "obj",
    "dative": "iobj",
    "nsubjpass": "nsubj:pass",
    "csubjpass": "csubj:pass",
    "auxpass": "aux:pass",
    "prt": "compound:prt",
    "poss": "nmod:poss",
    "relcl": "acl:relcl",
    "neg": "advmod",
    "quantmod": "advmod",
    "predet": "det:predet",
    "preconj": "cc:preconj",
    "intj": "discourse",
    "meta": "dep",
    "nmod": "compound",
    "npadvmod": "obl:unmarked",
    "attr": "xcomp",
    "acomp": "xcomp",
    "oprd": "xcomp",
    "prep": "obl",
    "agent": "obl",
    "pobj": "nmod",
    "pcomp": "advcl",
}
NOMINAL = frozenset({"NOUN", "PROPN", "PRON", "NUM", "SYM", "X"})
PREPOSITIONS = frozenset({"prep", "agent", "dative", "pcomp", "conj", "ROOT"})
PARTICLES = frozenset({"on", "off", "in", "out", "up", "down", "over"})
LOOSE_COMPLEMENTS = frozenset({"prep", "amod", "acomp", "advmod"})
SPACY_PREDICATES = ("acomp", "attr")


def to_universal(words: list[Word]) -> None:
    """Rewire one parsed passage in place: content words become the heads, and labels are renamed."""
    children: list[list[int]] = [[] for _ in words]
    for at, word in enumerate(words):
        if word.head >= 0:
            children[word.head].append(at)
    labels = [word.deprel for word in words]
    for word in words:
        if word.deprel in ("dobj", "pobj") and word.xpos in ("VB", "VBP"):
            word.upos, word.xpos = "NOUN", "NN"  # where tagger and parser disagree, the parser is right
        word.deprel = RENAMED.get(word.deprel, word.deprel)
    for at, word in enumerate(words):
        if children[at] and labels[at] in PREPOSITIONS:
            _demote_preposition(words, children, labels, at)
        elif labels[at] == "prep" and word.form in PARTICLES and words[word.head].upos == "VERB":
            word.deprel, word.xpos = "compound:prt", "RP"  # a preposition with nothing after it
        elif labels[at] == "aux" and word.xpos == "TO":
            word.deprel = "mark"
    for at, word in enumerate(words):
        if word.lemma == "be" and children[at]:
            _demote_copula(words, children, labels, at)
    for word in words:
        if word.deprel == "obl:unmarked" and words[word.head].upos in NOMINAL:
            word.deprel = "nmod:unmarked"
    if "conj" in labels:
        _flatten_conjuncts(words)


def _promote(words: list[Word], children: list[list[int]], old: int, new: int, label: str) -> None:
    """Put `new` in the place of its head `old`, which becomes its `label`."""
    above = words[old].head
    words[new].head, words[new].deprel = above, words[old].deprel
    if above >= 0:
        children[above][children[above].index(old)] = new
    words[old].deprel = label
    for child in [*children[old], old]:
        if child != new:
            words[child].head = new
            children[new].append(child)
    children[old] = []


def _demote_preposition(words: list[Word], children: list[list[int]], labels: list[str], at: int) -> None:
    """ "into the pan" is headed by "pan", and "before serving" by "serving"."""
    word = words[at]
    complement = next((child for child in children[at] if labels[child] in ("pobj", "pcomp")), None)
    if complement is None and word.upos in ("ADP", "SCONJ"):  # "out of the pan", "until golden"
        complement = next((c for c in children[at] if c > at and labels[c] in LOOSE_COMPLEMENTS), None)
    if complement is None:
        return
    clause = labels[complement] != "pobj" and words[complement].upos in ("VERB", "AUX")
    clause |= word.lemma == "until" and words[complement].upos == "ADJ"
    _promote(words, children, at, complement, "mark" if clause else "case")
    if clause and word.upos == "ADP":
        word.upos = "SCONJ"
    phrase = words[complement]
    if phrase.deprel not in ("conj", "root"):
        on_noun = words[phrase.head].upos in NOMINAL
        oblique = "obl:agent" if labels[at] == "agent" else "obl"
        phrase.deprel = ("acl" if on_noun else "advcl") if clause else ("nmod" if on_noun else oblique)
    # It is now the phrase that the preposition headed, and nothing's complement (or only where that was).
    labels[complement] = labels[at] if labels[at] == "pcomp" or phrase.upos == "ADP" else "phrase"


def _demote_copula(words: list[Word], children: list[list[int]], labels: list[str], at: int) -> None:
    """ "the pan is hot" is headed by "hot"; "there is a pan" keeps its verb."""
    predicates = [child for child in children[at] if labels[child] in SPACY_PREDICATES]
    if any(labels[child] == "expl" for child in children[at]):
        words[at].upos = "VERB"
        for child in predicates:
            words[child].deprel = "nsubj"
        return
    places = [
        child
        for child in children[at]
        if child > at and words[child].deprel in ("obl", "advmod", "compound:prt") and labels[child] != "neg"
    ]
    if predicates or places:
        _promote(words, children, at, (predicates or sorted(places))[0], "cop")
        words[at].upos = "AUX"


def _flatten_conjuncts(words: list[Word]) -> None:
    """Hang each "and" on the conjunct after it, and each conjunct on the first."""
    for at, word in enumerate(words):
        if word.deprel == "cc" and word.head < at:
            later = range(at + 1, len(words))
            word.head = next(
                (n for n in later if words[n].deprel == "conj" and words[n].head == word.head), word.head
            )
    for word in words:
        while word.deprel == "conj" and words[word.head].deprel == "conj":
            word.head = words[word.head].head
