"""Penn tags from universal tags and features, and the other way round, for parses that have only one."""

from collections.abc import Mapping

PENN = {
    "NOUN": "NN NNS",
    "PROPN": "NNP NNPS",
    "VERB": "VB VBD VBG VBN VBP VBZ",
    "AUX": "MD",
    "ADJ": "JJ JJR JJS AFX",
    "ADV": "RB RBR RBS WRB",
    "PRON": "PRP PRP$ WP WP$ EX",
    "DET": "DT PDT WDT",
    "ADP": "IN RP",
    "PART": "TO POS",
    "CCONJ": "CC",
    "NUM": "CD",
    "INTJ": "UH",
    "SYM": "SYM $",
    "PUNCT": ". , : `` '' -LRB- -RRB- HYPH NFP",
    "X": "XX FW LS ADD GW",
}
UNIVERSAL = {tag: upos for upos, tags in PENN.items() for tag in tags.split()}
USUAL = {upos: tags.split()[0] for upos, tags in PENN.items()} | {"SCONJ": "IN", "CONJ": "CC"}
MODALS = frozenset("can could may might must shall should will would ca wo 'll".split())
MARKS = dict.fromkeys(".!?", ".") | {",": ",", "(": "-LRB-", ")": "-RRB-", "-": "HYPH", '"': "''"}
DEGREES = {"Cmp": "R", "Sup": "S"}


def penn_tag(form: str, upos: str, xpos: str, feats: Mapping[str, str], deprel: str) -> tuple[str, str]:
    """A word's universal tag and Penn tag. Those that are given are kept."""
    if xpos not in UNIVERSAL:
        return ("X" if upos == "_" else upos), _derived(form.lower(), upos, feats, deprel)
    if upos == "_":
        upos = "AUX" if deprel.startswith(("aux", "cop")) and xpos.startswith("VB") else UNIVERSAL[xpos]
    return upos, xpos


def _derived(form: str, upos: str, feats: Mapping[str, str], deprel: str) -> str:
    asks = feats.get("PronType") in ("Int", "Rel")
    match upos:
        case "AUX" if form in MODALS:
            return "MD"
        case "VERB" | "AUX":
            return _verb(form, feats, deprel)
        case "NOUN" | "PROPN":
            return USUAL[upos] + "S" * (feats.get("Number") == "Plur")
        case "ADJ" | "ADV" if not asks:
            return USUAL[upos] + DEGREES.get(feats.get("Degree", ""), "")
        case "PRON" if deprel == "expl" and form == "there":
            return "EX"
        case "PRON":
            return ("WP" if asks else "PRP") + "$" * (feats.get("Poss") == "Yes")
        case "ADV" | "DET" if asks:
            return "WRB" if upos == "ADV" else "WDT"
        case "ADP" | "PART" if deprel == "compound:prt":
            return "RP"
        case "PART":
            return "TO" if form == "to" else "POS" if deprel == "case" else "RB"
        case "PUNCT":
            return MARKS.get(form, ":")
    return USUAL.get(upos, "XX")


def _verb(form: str, feats: Mapping[str, str], deprel: str) -> str:
    kind, past = feats.get("VerbForm"), feats.get("Tense") == "Past"
    if not feats:  # the ending is all there is to go by
        if form.endswith("ed") and not form.endswith("eed"):
            return "VBN" if deprel in ("amod", "acl") else "VBD"
        if form.endswith("ing") and any(vowel in form[:-3] for vowel in "aeiouy"):
            return "VBG"
        return "VBZ" if form.endswith("s") and not form.endswith("ss") else "VB"
    if kind in ("Part", "Ger"):
        return "VBN" if past or feats.get("Voice") == "Pass" else "VBG"
    if kind == "Inf" or feats.get("Mood") in ("Imp", "Sub"):
        return "VB"
    if past:
        return "VBD"
    return "VBZ" if (feats.get("Person"), feats.get("Number")) == ("3", "Sing") else "VBP"
