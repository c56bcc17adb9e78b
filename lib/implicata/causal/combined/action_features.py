"""What the model sees of each word that might be an action."""

from dataclasses import dataclass
from itertools import chain

import numpy as np

from implicata.causal.actions.document import Document
from implicata.causal.actions.events import commanded
from implicata.causal.actions.moods import NEVER_ACTIONS, Mood
from implicata.causal.actions.openings import opens_clause
from implicata.causal.actions.reading import Reading
from implicata.causal.combined.candidates import candidate_words, doubt_of, is_certain
from implicata.causal.combined.linear import code, codes, logit, sigmoid, slots
from implicata.causal.combined.trees import Features, columns
from implicata.text.verbs import THINGS, can_command

# Each template is a combination of columns that gets a weight for each of its values.
CONTEXTUAL = """
    mood, mood xpos deprel, mood introducer, xpos frame, mood head.mood deprel, suffix xpos, shape xpos first,
    auxiliary xpos, head.lemma deprel xpos, head.lemma introducer, head.xpos deprel xpos, thing mood,
    head.deprel deprel mood, opener.word mood, -1.word xpos, 1.word xpos, -2.word xpos, 2.word xpos,
    -1.word suffix, -2.word -1.word, 1.word 2.word, -1.word 1.word, -1.word 1.xpos, -1.xpos xpos 1.xpos,
    -2.xpos -1.xpos xpos, xpos 1.xpos 2.xpos, -3.xpos -2.xpos -1.word"""
LEXICAL = """
    word, lemma, word xpos, word deprel, word shape, word -1.word, word 1.word, word -1.xpos, word 1.xpos,
    lemma mood, lemma thing, lemma head.lemma, lemma frame, lemma introducer"""
WINDOW = [*range(-6, 0), *range(1, 9)]
TAGS = ("VB", "VBP", "VBZ", "VBG", "VBN", "VBD", "NN", "NNS", "NNP", "JJ")
RELATIONS = ("root", "conj", "advcl", "xcomp", "ccomp", "acl", "amod", "compound", "obj", "obl", "dep")
ARGUMENTS = ("obj", "nsubj", "nsubj:pass")
FRAME = frozenset({*ARGUMENTS, "xcomp", "ccomp", "compound:prt", "det", "aux", "compound"})


@dataclass
class Words:
    """The candidate words of many documents."""

    document: np.ndarray  # positions in the list of readings
    token: np.ndarray
    lexical: np.ndarray  # slots of all features
    contextual: np.ndarray  # slots of those that don't name the word, and so carry over to unseen verbs
    features: Features
    relatives: dict[str, np.ndarray]  # the candidate that is its head, or next to it; -1 for none
    groups: dict[str, np.ndarray]  # numbers shared by the candidates of a sentence, a lemma or a document


def describe_words(readings: list[Reading], verbs: frozenset[int]) -> Words | None:
    """The candidates of all the documents, or None if no word could be an action."""
    encoded = [
        r.encoded.action_scores(len(r.doc)) if r.encoded else np.full(len(r.doc), np.nan) for r in readings
    ]
    chosen = [
        (n, t) for n, reading in enumerate(readings) for t in candidate_words(reading, verbs, encoded[n])
    ]
    if not chosen:
        return None
    commands = [set(commanded(reading)) for reading in readings]
    features = columns([_measures(readings[n], token, token in commands[n]) for n, token in chosen])
    document, token = np.array(chosen).T
    sizes = np.cumsum([0, *(len(reading.doc) for reading in readings)])
    rows = sizes[document] + token
    before, after, to_head = (features[name].astype(int) for name in ("before", "after", "to_head"))
    places = {str(d): np.where((before >= -d) & (after >= d), rows + d, -1) for d in WINDOW}
    places |= {"head": np.where(to_head == 0, -1, rows + to_head), "opener": rows - before}

    described = [_descriptions(readings[n], token) for n, token in chosen]
    values = {name: codes(row[name] for row in described) for name in described[0]} | {"first": before == 0}
    for name, column in _token_columns([reading.doc for reading in readings]).items():
        values |= {name: column[rows]} | {f"{place}.{name}": column[at] for place, at in places.items()}
    contextual = slots(CONTEXTUAL, values)
    # The words on either side as two bags: quantities and units mark a step rather than advice.
    bags = [
        slots(side, {side: values[f"{d}.word"]}) for d in WINDOW for side in ["left" if d < 0 else "right"]
    ]

    features |= {f"mood_{m.name}": values["mood"] == code(m) for m in Mood if m not in NEVER_ACTIONS}
    features |= {f"tag_{tag}": values["xpos"] == code(tag) for tag in TAGS}
    features |= {f"as_{deprel}": values["deprel"] == code(deprel) for deprel in RELATIONS}
    by_encoder = np.append(np.concatenate(encoded).clip(-20, 20), np.nan)
    features["encoder"] = by_encoder[rows]
    features |= {f"encoder_{place}": by_encoder[places[place]] for place in ("head", "-1", "1")}
    features["rank"] = np.minimum(np.arange(len(rows)) - np.searchsorted(document, document), 100)
    commands_in = np.bincount(document, features["commanded"])
    features["document_commands"] = commands_in[document] / np.bincount(document)[document]

    candidate = np.full(sizes[-1] + 1, -1)
    candidate[rows] = number = np.arange(len(rows))
    relatives = {name: candidate[places[name]] for name in ("head", "-1", "1")}
    relatives["earlier"] = np.where(np.diff(places["opener"], prepend=-1) == 0, number - 1, -1)
    relatives["later"] = np.where(np.diff(places["opener"], append=-1) == 0, number + 1, -1)
    keys = {"sentence": places["opener"], "lemma": values["lemma"].astype(int) + (document << 33)}
    groups = {name: np.unique(key, return_inverse=True)[1] for name, key in keys.items()}
    lexical = np.hstack([contextual, slots(LEXICAL, values), *bags])
    return Words(document, token, lexical, contextual, features, relatives, groups | {"document": document})


def _token_columns(docs: list[Document]) -> dict[str, np.ndarray]:
    """Hashes of every token's word, lemma and tags. One more entry at the end stands for "no such word"."""
    texts = {name: chain(*(getattr(doc, name) for doc in docs)) for name in ("lemma", "xpos", "deprel")}
    texts["word"] = chain("0" if word[0].isdigit() else word for doc in docs for word in doc.word)
    return {name: codes(chain(column, [""])) for name, column in texts.items()}


def _descriptions(reading: Reading, token: int) -> dict[str, str]:
    doc, children = reading.doc, reading.doc.children[token]
    return {
        "mood": reading.moods[token],
        "head.mood": reading.moods[doc.head[token]] if doc.head[token] >= 0 else "root",
        "introducer": doc.introducer(token),
        "frame": " ".join(sorted(FRAME.intersection([doc.deprel[child] for child in children]))),
        "thing": " ".join([doc.lemma[child] for child in children if doc.deprel[child] in ARGUMENTS][:1]),
        "auxiliary": " ".join([doc.word[child] for child in doc.dependents(token, "aux", "aux:pass")]),
        "suffix": doc.word[token][-3:],
        "shape": "X" if doc.form[token][0].isupper() else "x",
    }


def _measures(reading: Reading, token: int, is_commanded: bool) -> dict[str, float]:
    doc = reading.doc
    sentence = doc.sentence_of(token)
    opening = doc.word[max(sentence.start, token - 40) : token]
    depth, above = 0, doc.head[token]
    while above >= 0 and depth < 6:
        depth, above = depth + 1, doc.head[above]
    return {
        "commanded": is_commanded,
        "certain": is_commanded and is_certain(reading, token),
        "doubt": 0 if is_commanded else doubt_of(reading, token),
        "before": token - sentence.start,
        "after": sentence[-1] - token,
        "to_head": doc.head[token] - token if depth else 0,
        "depth": depth,
        "bracketed": opening.count("(") > opening.count(")"),
        "capital": doc.form[token][0].isupper(),
        "opens_clause": opens_clause(doc, token),
        "has_object": bool(doc.dependents(token, "obj")),
        "dependents": len(doc.children[token]),
        "numbers": doc.upos[token : min(token + 12, sentence.stop)].count("NUM"),
        "conditional": "if" in opening,
        "stopped": doc.word[sentence[-1]] == ".",
        "known_verb": can_command(doc.word[token]),
        "known_thing": doc.word[token] in THINGS,
        "after_colon": ":" in opening,
        "before_colon": ":" in doc.word[token : min(token + 6, sentence.stop)],
        "letters": doc.word[token].isalpha(),
        "hyphenated": (doc.neighbour(token, 1) == "-") + 2 * (doc.neighbour(token, -1) == "-"),
        "sentences_after": min(doc.sentence[-1] - doc.sentence[token], 60),
    }


def with_scores(words: Words, lexical: np.ndarray, contextual: np.ndarray, styles: np.ndarray) -> Features:
    """The trees' features: the linear scores of the word, its relatives, its sentence and its document."""
    features = words.features | {"lexical": lexical, "contextual": contextual, "word": lexical - contextual}
    padded, chance = np.append(lexical, np.nan), sigmoid(lexical)
    features |= {f"score_{name}": padded[rows] for name, rows in words.relatives.items()}
    for name, groups in words.groups.items():
        others = np.bincount(groups, chance)[groups] - chance
        features[f"{name}_mean"] = logit((others + 0.25) / (np.bincount(groups)[groups] - 0.5))
        if name == "sentence":
            features["sentence_total"] = others
    return features | {f"style_{number}": share for number, share in enumerate(styles.T)}
