"""What the model sees of each word that might be an action."""

from dataclasses import dataclass
from itertools import chain

import numpy as np

from implicata.causal.actions.blocks import Role
from implicata.causal.actions.events import commanded
from implicata.causal.actions.moods import NEVER_ACTIONS, OPEN_CLASSES, Mood, opens_clause
from implicata.causal.actions.reading import Reading
from implicata.causal.combined.linear import code, codes, logit, sigmoid, slots
from implicata.causal.combined.trees import Features

MOODS = {mood: number for number, mood in enumerate(Mood)}
TAGS = ("VB", "VBP", "VBZ", "VBG", "VBN", "VBD", "NN", "NNS", "NNP", "JJ")
RELATIONS = ("root", "conj", "advcl", "xcomp", "ccomp", "acl", "amod", "compound", "obj", "obl", "dep")


@dataclass
class Words:
    """The candidate words of many documents."""

    document: np.ndarray  # positions in the list of readings
    token: np.ndarray
    commanded: np.ndarray  # whether grammar alone takes it for an action
    lexical: np.ndarray  # slots of features that name the word
    contextual: np.ndarray  # slots of features that don't, which carry over to verbs never seen
    features: Features
    relatives: dict[str, np.ndarray]  # the candidate that is its head, or next to it; -1 for none
    lemma: np.ndarray


def may_be_action(reading: Reading, token: int, verbs: frozenset[int]) -> bool:
    doc, mood = reading.doc, reading.moods[token]
    if mood in NEVER_ACTIONS or not doc.word[token][0].isalpha() or not reading.may_act(token):
        return False
    if doc.upos[token] == "VERB" or mood is not Mood.NONE:
        return True
    if doc.upos[token] not in OPEN_CLASSES:
        return False
    return (
        code(doc.word[token]) in verbs
        or doc.word[token].endswith("ed")
        or doc.neighbour(token, -1) in ("", "then")
    )


def describe_words(readings: list[Reading], verbs: frozenset[int]) -> Words:
    """`verbs` holds the hashes of words that were actions in training, whatever the parser makes of them."""
    docs = [reading.doc for reading in readings]
    firsts = np.cumsum([0, *map(len, docs)])
    chosen = [
        (number, token)
        for number, reading in enumerate(readings)
        for token, upos in enumerate(reading.doc.upos)
        if upos in OPEN_CLASSES and may_be_action(reading, token, verbs)
    ]
    document, token = np.array(chosen, int).reshape(-1, 2).T
    rows = firsts[document] + token
    # One more entry at the end of each column stands for "no such word".
    word, lemma, xpos, deprel = (
        codes(chain(*(getattr(doc, name) for doc in docs), [""]))
        for name in ("word", "lemma", "xpos", "deprel")
    )
    spans = [docs[number].sentence_of(at) for number, at in chosen]
    before = token - np.array([span.start for span in spans], int)
    after = np.array([span.stop for span in spans], int) - token - 1
    heads = np.array([docs[number].head[at] for number, at in chosen], int)
    head = np.where(heads < 0, -1, firsts[document] + heads)
    near = {d: np.where((before >= -d) & (after >= d), rows + d, -1) for d in (-3, -2, -1, 1, 2, 3)}
    opener = rows - before

    described = [_described(readings[number], at) for number, at in chosen]
    mood, intro, frame, thing, suffix, shape, auxiliary, head_mood = (
        codes(row[n] for row in described) for n in range(8)
    )
    w, lem, tag, rel = word[rows], lemma[rows], xpos[rows], deprel[rows]
    contextual = [
        (mood,), (mood, tag, rel), (mood, intro), (tag, frame), (mood, head_mood, rel), (suffix, tag), (shape, tag, before == 0),
        (auxiliary, tag), (lemma[head], rel, tag), (lemma[head], intro), (xpos[head], rel, tag), (deprel[head], rel, mood),
        (word[near[-1]], tag), (word[near[1]], tag), (word[near[-1]], suffix), (word[near[-2]], word[near[-1]]), (word[near[1]], word[near[2]]),
        (word[near[-2]], tag), (word[near[2]], tag), (xpos[near[-1]], tag, xpos[near[1]]), (xpos[near[-2]], xpos[near[-1]], tag),
        (tag, xpos[near[1]], xpos[near[2]]), (word[near[-1]], xpos[near[1]]), (word[near[-1]], word[near[1]]), (word[opener], mood), (thing, mood),
        (xpos[near[-3]], xpos[near[-2]], word[near[-1]]),
    ]  # fmt: skip
    lexical = [
        (w,), (lem,), (w, tag), (lem, mood), (w, rel), (w, shape), (w, word[near[-1]]), (w, word[near[1]]), (w, xpos[near[-1]]), (w, xpos[near[1]]),
        (lem, thing), (lem, lemma[head]), (lem, frame), (lem, intro),
    ]  # fmt: skip
    table = slots(contextual + lexical)

    by_rule = {(number, at) for number, reading in enumerate(readings) for at in commanded(reading)}
    is_commanded = np.array([pair in by_rule for pair in chosen], bool)
    measured = np.array([_measured(readings[number], at) for number, at in chosen], float).reshape(
        -1, len(MEASURES)
    )
    features = dict(zip(MEASURES, measured.T, strict=True))
    features |= {
        "before": before,
        "after": after,
        "commanded": is_commanded,
        "head_distance": np.where(heads < 0, 0, heads - token),
    }
    features |= {f"mood_{m.name}": mood == code(m) for m in Mood if m not in NEVER_ACTIONS}
    features |= {f"tag_{name}": tag == code(name) for name in TAGS}
    features |= {f"as_{name}": rel == code(name) for name in RELATIONS}
    features["document_commands"] = (
        np.bincount(document, is_commanded) / np.maximum(np.bincount(document), 1)
    )[document]

    position = np.full(firsts[-1] + 1, -1)
    position[rows] = np.arange(len(rows))
    number, same = np.arange(len(rows)), opener[1:] == opener[:-1]
    relatives = {"head": position[head], "left": position[near[-1]], "right": position[near[1]]}
    relatives["earlier"] = np.where(np.append(False, same)[: len(rows)], number - 1, -1)
    relatives["later"] = np.where(np.append(same, False)[: len(rows)], number + 1, -1)
    features["sentence"] = opener
    return Words(document, token, is_commanded, table, table[:, : len(contextual)], features, relatives, lem)


def _described(reading: Reading, token: int) -> tuple[str, ...]:
    doc, children = reading.doc, reading.doc.children[token]
    core = ("obj", "nsubj", "nsubj:pass", "xcomp", "ccomp", "compound:prt", "det", "aux", "compound")
    frame = " ".join(sorted({doc.deprel[child] for child in children if doc.deprel[child] in core}))
    thing = next((doc.lemma[child] for child in children if doc.deprel[child] in core[:3]), "")
    auxiliary = " ".join(doc.word[child] for child in children if doc.deprel[child].startswith("aux"))
    head_mood = reading.moods[doc.head[token]] if doc.head[token] >= 0 else "root"
    shape = "X" if doc.form[token][0].isupper() else "x"
    return (
        reading.moods[token],
        doc.introducer(token),
        frame,
        thing,
        doc.word[token][-3:],
        shape,
        auxiliary,
        head_mood,
    )


MEASURES = (
    "bracketed",
    "capital",
    "opens_clause",
    "has_object",
    "dependents",
    "instruction",
    "warning",
    "place",
    "into_block",
    "depth",
    "numbers",
    "conditional",
    "stopped",
)


def _measured(reading: Reading, token: int) -> tuple[float, ...]:
    doc = reading.doc
    sentence, block = doc.sentence_of(token), reading.blocks[doc.block[token]]
    opening = doc.word[max(sentence.start, token - 40) : token]
    depth, above = 0, doc.head[token]
    while above >= 0 and depth < 6:
        depth, above = depth + 1, doc.head[above]
    return (
        opening.count("(") > opening.count(")"),
        doc.form[token][0].isupper(),
        opens_clause(doc, token),
        bool(doc.dependents(token, "obj")),
        len(doc.children[token]),
        block.role is Role.INSTRUCTION,
        block.role is Role.WARNING,
        token / len(doc),
        doc.sentence[token] - doc.sentence[block.tokens.start],
        depth,
        doc.upos[token : min(token + 12, sentence.stop)].count("NUM"),
        "if" in opening,
        doc.word[sentence[-1]] == ".",
    )


def with_scores(words: Words, lexical: np.ndarray, contextual: np.ndarray, styles: np.ndarray) -> Features:
    """The trees' features: the linear scores of the word, its relatives, its sentence and its document."""
    features = words.features | {
        "lexical": lexical,
        "contextual": contextual,
        "word_effect": lexical - contextual,
    }
    padded, chance = np.append(lexical, np.nan), sigmoid(lexical)
    features |= {f"{name}_score": padded[rows] for name, rows in words.relatives.items()}
    sentence = np.unique(features.pop("sentence"), return_inverse=True)[1]
    same_word = np.unique(
        words.lemma + words.document.astype(np.uint64) * np.uint64(1 << 33), return_inverse=True
    )[1]
    for name, groups in (("sentence", sentence), ("lemma", same_word), ("document", words.document)):
        others = np.bincount(groups, chance)[groups] - chance
        features[f"{name}_mean"] = logit((others + 0.25) / (np.bincount(groups)[groups] - 0.5))
        if name == "sentence":
            features["sentence_total"] = others
    return features | {f"style_{number}": share for number, share in enumerate(styles.T)}
