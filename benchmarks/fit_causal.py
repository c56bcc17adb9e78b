"""Fit the shipped causal model: fine-tune its encoder, then fit the rest on what the encoder says.

    python benchmarks/fit_causal.py RECIPES PROTOCOLS SYNTHESES --out FILE

The trees must learn how far to trust the encoder on texts that it has not seen. So it is also tuned on each
half of the texts, and each half is read by the other's encoder.
"""

import argparse
import pickle
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
import transformers
from torch.nn.functional import binary_cross_entropy_with_logits

from implicata.base import cache
from implicata.base.pretrained import Bert, located
from implicata.causal import CausalAnalysis
from implicata.causal.combined import encoder as encoding
from implicata.causal.combined.encoder import Encoder
from implicata.causal.combined.fitting import fit_weights, labelled
from implicata.causal.combined.labels import Example
from implicata.causal.combined.splits import assign_folds
from implicata.causal.combined.weights import Weights, save_weights
from implicata.causal.evaluation.extent import BETWEEN_ACTIONS
from implicata.causal.parameters import BASE

EPOCHS, LEAST_EPOCHS = 8, 3
WORDS_PER_CORPUS = (
    220_000  # read in all: a large corpus gets fewer epochs, so that it does not drown the others
)
RATE, HEAD_RATE, WARM_UP = 2e-4, 2e-3, 0.06
MASKED = 0.08  # of the pieces, so that it learns from the context as well as from the verb
PIECES_PER_STEP, WIDTH = 500, 128
SQUARE = ("cause", "effect", "following", "preceding", "gives", "takes", "match")


class Lesson:
    """One labelled text as the encoder reads it."""

    def __init__(self, example: Example, tokenizer: object) -> None:
        tokens, sentences = encoding.step_words(example.reading)
        self.passages = encoding.passages(sentences, tokenizer)
        self.is_action = np.isin(tokens, list(example.heads))
        actions = np.array(tokens, int)[self.is_action]
        self.sentences = np.array(example.reading.doc.sentence)[actions]
        pairs = zip(*(actions[rows].tolist() for rows in encoding.nearby_pairs(len(actions))), strict=True)
        self.is_link = np.array([bool(example.decisions.link(BETWEEN_ACTIONS, *pair)) for pair in pairs])

    def loss(self, model: torch.nn.Module, heads: dict, mask: int) -> torch.Tensor:
        vectors = []
        for pieces, starts in self.passages:
            given = torch.tensor([pieces])
            given[0, 1:-1][torch.rand(len(pieces) - 2) < MASKED] = mask
            with torch.autocast("cpu", enabled=torch.cpu._is_avx512_bf16_supported()):
                vectors.append(model(given).last_hidden_state[0, starts].float())
        rows = encoding.word_rows(torch.cat(vectors), heads)
        loss = binary_cross_entropy_with_logits(
            rows[:, 0], torch.tensor(self.is_action).float(), reduction="sum"
        )
        if not self.is_link.any():
            return loss
        # Each action chooses among its possible effects, or none.
        cause, _, scores = encoding.pair_scores(rows[self.is_action, 1:], self.sentences, heads)
        odds = torch.zeros(len(self.sentences)).index_add(0, torch.tensor(cause), scores.clamp(max=30).exp())
        target = self.is_link / np.maximum(np.bincount(cause, self.is_link), 1)[cause]
        return loss + odds.log1p().sum() - scores @ torch.tensor(target).float()


def schedule(corpora: list[list[Lesson]], rng: np.random.Generator) -> list[Lesson]:
    """Every corpus spread evenly over the whole of the training."""
    timed = []
    for lessons in corpora:
        epochs = np.clip(
            WORDS_PER_CORPUS / sum(len(each.is_action) for each in lessons), LEAST_EPOCHS, EPOCHS
        )
        order = np.concatenate([rng.permutation(len(lessons)) for _ in range(EPOCHS)])[
            : int(epochs * len(lessons))
        ]
        timed += [((at + rng.random()) / len(order), lessons[n]) for at, n in enumerate(order)]
    return [lesson for _, lesson in sorted(timed, key=lambda each: each[0])]


def tune(corpora: list[list[Example]], seed: int = 0) -> Encoder:
    """Minutes of work, so the result is cached by the labelled words and the settings."""
    labels = [
        (encoding.step_words(e.reading), sorted(e.decisions.links)) for corpus in corpora for e in corpus
    ]
    key = cache.digest("tuned", seed, EPOCHS, WORDS_PER_CORPUS, RATE, MASKED, labels)
    if not (held := cache.load([key])):
        cache.store(held := {key: pickle.dumps(train(corpora, seed))})
    return pickle.loads(held[key])


def train(corpora: list[list[Example]], seed: int) -> Encoder:
    torch.manual_seed(seed)
    transformers.logging.set_verbosity_error()
    folder = located(BASE)[0]
    base = Bert(folder)
    model = transformers.AutoModel.from_pretrained(
        folder, attention_probs_dropout_prob=0, add_pooling_layer=False
    )
    model.embeddings.requires_grad_(False)
    shapes = dict.fromkeys(SQUARE, (WIDTH, WIDTH)) | {
        "word": (model.config.hidden_size, 1 + WIDTH),
        "link": (WIDTH, 1),
    }
    shapes |= {
        "distance": (encoding.BEHIND + encoding.AHEAD + 1, WIDTH),
        "sentences": (encoding.FARTHEST_SENTENCE + 2, WIDTH),
    }
    heads = {name: torch.randn(shape) / shape[0] ** 0.5 / 2 for name, shape in shapes.items()}
    heads |= {"word_bias": -2 * torch.eye(1 + WIDTH)[0], "link_bias": torch.tensor([-2.0])}
    tuned = {name: weight for name, weight in model.named_parameters() if weight.requires_grad}
    groups = [
        {"params": list(tuned.values())},
        {"params": [head.requires_grad_() for head in heads.values()]},
    ]
    optimiser = torch.optim.AdamW(groups, weight_decay=0.0, fused=True)
    lessons = [[Lesson(example, base.tokenizer) for example in corpus] for corpus in corpora]
    lessons = schedule(
        [[each for each in corpus if each.passages] for corpus in lessons], np.random.default_rng(seed)
    )
    model.train()
    held = 0
    for done, lesson in enumerate(lessons):
        lesson.loss(model, heads, base.tokenizer.token_to_id("[MASK]")).backward()
        held += sum(len(pieces) for pieces, _ in lesson.passages)
        if held >= PIECES_PER_STEP:
            share = done / len(lessons)
            for group, rate in zip(optimiser.param_groups, (RATE, HEAD_RATE), strict=True):
                group["lr"] = rate * min(share / WARM_UP, (1 - share) / (1 - WARM_UP))
            optimiser.step()
            optimiser.zero_grad()
            held = 0
    changes = {name: weight.detach().numpy() - base.weights[name] for name, weight in tuned.items()}
    # Rounding a matrix's change to its standard deviation costs no accuracy, and leaves 3 bits a weight.
    steps = {
        name: float(change.std() * (1 if change.ndim > 1 else 0.1)) + 1e-9 for name, change in changes.items()
    }
    return Encoder(
        {
            name: (change / steps[name]).round().clip(-127, 127).astype(np.int8)
            for name, change in changes.items()
        },
        steps,
        {name: head.detach().numpy() for name, head in heads.items()},
        encoding.checksum(base.weights, list(changes)),
    )


def fit(corpora: list[list[Example]], seed: int = 0) -> Weights:
    halves = [assign_folds([e.text for e in c], [e.text for e in c], even=True, folds=2) for c in corpora]
    read = [list(corpus) for corpus in corpora]
    for half in (0, 1):
        others = [
            [e for e, n in zip(c, own, strict=True) if n != half]
            for c, own in zip(corpora, halves, strict=True)
        ]
        encoder = tune(others, seed)
        for corpus, own in zip(read, halves, strict=True):
            rows = np.flatnonzero(own == half)
            for row, reading in zip(rows, encoder.read([corpus[row].reading for row in rows]), strict=True):
                corpus[row] = replace(corpus[row], reading=reading)
    return fit_weights(read, tune(corpora, seed), seed=seed)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpora", nargs="+", type=Path, help="folders of documents and gold files")
    parser.add_argument("--out", type=Path, required=True)
    given = parser.parse_args()
    save_weights(
        fit([labelled(CausalAnalysis(folder, actions="rules")).examples for folder in given.corpora]),
        given.out,
    )


if __name__ == "__main__":
    main()
