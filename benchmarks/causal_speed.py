"""Time the encoder against plain transformers, and the commands on one short text against loading spaCy.

python benchmarks/causal_speed.py INSTRUCTIONS
"""

import os
import sys
import tempfile
from pathlib import Path
from unittest.mock import patch

import torch
import transformers
from interfaces import write_word
from timing import call, command, medians, row

import implicata
from implicata.base.pool import Pool
from implicata.base.pretrained import Bert, located
from implicata.causal.combined import load_weights
from implicata.causal.combined.encoder import passages, step_words
from implicata.causal.parameters import BASE

PROGRAM, REPEATS, TEXTS = Path(sys.executable).with_name("implicata"), 3, 60
TEXT = "Remove the screws that hold the cover. Lift off the cover. Clean the fan. Refit the cover and screws."
WORD_FILES, READ = 100, "import sys, implicata; implicata.discover_relations(sys.argv[1]).documents"

folder = located(BASE)[0]
ours, plain = Bert(folder), transformers.AutoModel.from_pretrained(folder).eval()
texts = implicata.discover_relations(sys.argv[1], actions="rules").texts[:TEXTS]
inputs = [pieces for text in texts for pieces, _ in passages(step_words(text)[1], ours.tokenizer)]
encoder = load_weights().encoder


def encode() -> None:
    with tempfile.TemporaryDirectory() as empty, patch.dict(os.environ, IMPLICATA_CACHE=empty):
        encoder.read(texts, pool=Pool(0))


with torch.inference_mode():
    mine, theirs = medians(
        [lambda: call(encode), lambda: call(lambda: [plain(torch.tensor([each])) for each in inputs])],
        REPEATS,
    )
row(
    f"The encoder on {sum(map(len, inputs)):,} pieces",
    f"{mine.seconds:.1f} s",
    f"{theirs.seconds / mine.seconds:.1f} times as fast",
)

with tempfile.TemporaryDirectory() as name:
    file, cache = Path(name, "fan.txt"), Path(name, "cache")
    file.write_text(TEXT)
    (word := Path(name, "word")).mkdir()
    for number in range(WORD_FILES):
        write_word(f"Fan {number}\n{TEXT}", word / f"{number}.docx")
    measures = {
        "Importing spaCy and loading its model": lambda: command(
            sys.executable, "-c", "import spacy; spacy.load('en_core_web_md')"
        ),
        "lint, empty cache": lambda: command(PROGRAM, "lint", file),
        "lint, warm cache": lambda: command(PROGRAM, "lint", file, cache=cache),
        "causal, warm cache": lambda: command(
            PROGRAM, "causal", file, "--out", Path(name, "out"), cache=cache
        ),
        f"Reading {WORD_FILES} Word files": lambda: command(sys.executable, "-c", READ, word),
    }
    timings = medians(list(measures.values()), REPEATS)
for work, timing in zip(measures, timings, strict=True):
    row(work, f"{timing.seconds:.1f} s", f"{timing.seconds / timings[0].seconds:.2f}")
