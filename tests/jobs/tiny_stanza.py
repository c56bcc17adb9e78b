"""Train a tiny but real Stanza pipeline on spaCy's parses of the samples: `python tiny_stanza.py FOLDER`."""

import hashlib
import json
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from stanza.models import lemmatizer, mwt_expander, ner_tagger, parser, tagger, tokenizer
from stanza.utils.pretrain.convert_pretrain import convert_pretrain

import implicata

SMALL = "--hidden_dim 32 --word_emb_dim 32 --num_layers 1 --dropout 0 --word_dropout 0 --lr 0.01 --no_char"

CLITICS = ("n't", "'s")  # as in the English treebanks, "don't" is one token of two words
CONTRACTED = "Don't boil the water. Don't add the salt. Stir it if it's hot. Don't open the pot's lid."


def sentences():
    contracted = implicata.discover_relations(pd.DataFrame({"text": [CONTRACTED]})).tokens
    for _, sentence in list(contracted.groupby("sentence")) * 10:
        yield sentence
    for analysis, documents in ((implicata.discover_relations(), 3), (implicata.discover_schema(), 12)):
        texts = analysis.documents.sample(documents, random_state=0)[["doc_id", "text"]]
        tokens = analysis.replace(source=texts).tokens
        for _, sentence in tokens.groupby(["doc_id", "sentence"]):
            yield sentence


def token_marks(word):
    """The tokenizer's label for each character: 1 ends a token, and 3 one of several words."""
    last = "0" if word.host else "3" if word.form in CLITICS else "1"
    return "0" * (len(word.form) - 1) + last + "0" * word.space


def write_training_files(work):
    conllu, texts, labels, entities = [], [], [], []
    for sentence in sentences():
        sentence = sentence.assign(
            space=sentence["start"].shift(-1) != sentence["end"],
            host=sentence["form"].shift(-1).isin(CLITICS),
        )
        words, first = list(sentence.itertuples()), sentence["token"].iloc[0]
        texts.append("".join(w.form + " " * w.space for w in words).strip())
        labels.append("".join(map(token_marks, words))[: len(texts[-1]) - 1] + "2")
        for at, w in enumerate(words):
            if w.host:
                conllu.append("\t".join([f"{at + 1}-{at + 2}", w.form + words[at + 1].form, *"_" * 8]))
            head = w.head - first + 1 if w.head >= 0 else 0
            cells = [at + 1, w.form, w.lemma, w.upos, w.xpos, "_", head, w.deprel, "_"]
            conllu.append("\t".join(map(str, [*cells, "_" if w.space or w.host else "SpaceAfter=No"])))
        conllu.append("")
        tags = [("B-" if w.entity_id == w.token else "I-") + w.entity if w.entity else "O" for w in words]
        entities.append([{"text": w.form, "ner": tag} for w, tag in zip(words, tags, strict=True)])
    (work / "train.conllu").write_text("\n".join(conllu) + "\n", encoding="utf-8")
    (work / "train.txt").write_text("\n\n".join(texts) + "\n\n", encoding="utf-8")
    (work / "train.labels").write_text("\n\n".join(labels) + "\n\n", encoding="utf-8")
    (work / "entities.json").write_text(json.dumps(entities))
    (work / "mwt.json").write_text("[]")
    forms = sorted({word["text"].lower() for sentence in entities for word in sentence})
    vectors = pd.DataFrame(np.random.default_rng(0).normal(size=(len(forms), 32)), index=forms)
    lines = [f"{form} {' '.join(map(str, row))}" for form, row in vectors.iterrows()]
    (work / "vectors.txt").write_text("\n".join([f"{len(forms)} 32", *lines]), encoding="utf-8")


def train(folder):
    """Leave `folder` as Stanza's own downloader would: resources.json, and en/PROCESSOR/tiny.pt."""
    work = folder / "training"
    work.mkdir(parents=True)
    write_training_files(work)
    conllu, text, labels = (work / f"train.{kind}" for kind in ("conllu", "txt", "labels"))
    entities, vectors = work / "entities.json", folder / "en" / "pretrain" / "tiny.pt"
    vectors.parent.mkdir(parents=True)
    convert_pretrain(str(work / "vectors.txt")).save(str(vectors))

    def run(module, processor, options, **paths):
        named = {"save_dir": folder / "en" / processor, "save_name": "tiny.pt", **paths}
        arguments = [part for name, path in named.items() for part in (f"--{name}", str(path))]
        module.main([*arguments, "--shorthand", "en_tiny", *options.split()])

    run(
        tokenizer, "tokenize", "--lang en --steps 80 --eval_steps 80 --lr0 0.02 --max_seqlen 60 "
        "--batch_size 16 --hidden_dim 16 --emb_dim 16 --dropout 0 --unit_dropout 0 "
        "--tok_noise 0 --no-hierarchical",
        txt_file=text, label_file=labels, dev_txt_file=text, dev_label_file=labels,
        dev_conll_gold=conllu, conll_file=work / "tokens.conllu", mwt_json_file=work / "mwt.json",
    )  # fmt: skip
    both = {"train_file": conllu, "eval_file": conllu}
    run(mwt_expander, "mwt", "--dict_only", gold_file=conllu, output_file=work / "words.conllu", **both)
    run(lemmatizer, "lemma", "--dict_only", **both)
    syntax = f"{SMALL} --lang en --no_pretrain --deep_biaff_hidden_dim 32 --max_steps 120 --eval_interval 120"
    run(tagger, "pos", f"{syntax} --composite_deep_biaff_hidden_dim 8 --batch_size 32", **both)
    run(parser, "depparse", f"{syntax} --batch_size 200 --tag_emb_dim 16 --optim adam", **both)
    run(
        ner_tagger, "ner", f"{SMALL} --optim adam --max_steps 200 --eval_interval 200 --batch_size 16",
        train_file=entities, eval_file=entities, wordvec_pretrain_file=vectors,
    )  # fmt: skip
    # Like those of Stanza's own treebanks, the package "treebank" has no entity tagger.
    treebank = dict.fromkeys(("tokenize", "mwt", "lemma", "pos", "depparse"), "tiny")
    english = {
        "lang_name": "English",
        "packages": {"default": treebank | {"ner": "tiny"}, "treebank": treebank},
    }
    for path in folder.glob("en/*/tiny.pt"):  # Stanza downloads no file that has its checksum
        english[path.parent.name] = {"tiny": {"md5": hashlib.md5(path.read_bytes()).hexdigest()}}
    english["ner"]["tiny"]["dependencies"] = [{"model": "pretrain", "package": "tiny"}]
    (folder / "resources.json").write_text(json.dumps({"en": english, "url": folder.as_uri()}))


if __name__ == "__main__":
    train(Path(sys.argv[1]))
