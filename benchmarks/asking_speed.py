"""Time asked columns against plain transformers: python asking_speed.py COLUMNS_FILE CORPUS INCIDENTS

The baseline reads every window of every report in fp32, as that library's own recipe has it, and stops at the
logits. Both begin with the model loaded and the reports parsed, and nothing that was read is cached.
"""

import os
import sys
import tempfile
import time
from unittest import mock

import pandas as pd
import torch
import transformers

import implicata
from implicata.base import pretrained
from implicata.schema.analysis import SchemaAnalysis
from implicata.schema.scoring import is_right

WINDOW, STRIDE = 384, 128


def plain_seconds(model_name: str, questions: list[str], texts: list[str]) -> float:
    folder = pretrained.located(model_name)[0]
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    model = transformers.AutoModelForQuestionAnswering.from_pretrained(folder, dtype=torch.float32).eval()
    options = {"truncation": "only_second", "max_length": WINDOW, "stride": STRIDE}
    began = time.perf_counter()
    for question, text in ((question, text) for question in questions for text in texts):
        for window in tokenizer(question, text, return_overflowing_tokens=True, **options)["input_ids"]:
            with torch.inference_mode():
                model(torch.tensor([window]))
    return time.perf_counter() - began


def filled(reports: pd.DataFrame, columns: str) -> tuple[SchemaAnalysis, float]:
    with tempfile.TemporaryDirectory() as empty, mock.patch.dict(os.environ, IMPLICATA_CACHE=empty):
        found = implicata.discover_schema(reports)
        pretrained._answerer.cache_clear()
        _ = found.records, pretrained._answerer(found.parameters.answer_model)
        began, asked = time.perf_counter(), found.replace(columns=columns)
        _ = asked.records
        return asked, time.perf_counter() - began


def f1(analysis: SchemaAnalysis, gold: pd.DataFrame) -> float:
    best = analysis.cells.query("rank == 1").rename(columns={"attribute": "column"}).merge(gold)
    right = sum(map(is_right, best["value"], best["answers"], strict=True))
    return 2 * right / (len(best) + gold["stated"].sum())


def main(columns: str, corpus: str, incidents: str) -> None:
    whole = implicata.discover_schema(corpus)
    chosen = sorted(set(whole.gold["incident_id"]))[: int(incidents)]
    reports = whole.documents[whole.documents["incident_id"].isin(chosen)].drop(columns=["file", "folder"])
    gold = whole.gold[whole.gold["incident_id"].isin(chosen)]
    ours, seconds = filled(reports, columns)
    with mock.patch.object(torch.cpu, "_is_avx512_bf16_supported", bool):
        exact, exact_seconds = filled(reports, columns)
    questions = [attribute.question for attribute in ours.asked]
    plain = plain_seconds(ours.parameters.answer_model, questions, reports["text"].tolist())
    print(f"{len(reports)} reports, {len(questions)} questions; plain transformers {plain:.1f} s")
    for label, analysis, took in (("implicata", ours, seconds), ("without bfloat16", exact, exact_seconds)):
        print(f"{label}: {took:.1f} s, {plain / took:.1f} times as fast, F1 {f1(analysis, gold):.3f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
