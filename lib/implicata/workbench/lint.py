"""`implicata lint`: the order checks for an editor or CI, each at its place in the source."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from implicata.base.errors import InputError
from implicata.causal.analysis import CausalAnalysis
from implicata.causal.checks import CHECKS
from implicata.text.blocks import located
from implicata.text.corpus import places
from implicata.text.readers.files import list_files
from implicata.text.readers.plain import decode

SILENCER = re.compile(r"implicata:\s*ignore\b((?:[\s,]+[a-z]+_[a-z_]+)*)", re.IGNORECASE)


class Finding(NamedTuple):
    file: str
    line: int | None
    page: int | None
    cell: str | None
    step: str | None  # the author's number
    paragraph: int
    doc_id: str
    check: str
    message: str

    @property
    def place(self) -> str:
        named = {"page": self.page, "cell": self.cell, "step": self.step, "paragraph": self.paragraph}
        place = next(f"{name} {at}" for name, at in named.items() if at)
        return f"{self.file}:{self.line or place}"


class Linted(NamedTuple):
    findings: list[Finding]
    notes: list[str]  # what was skipped, and what went wrong
    failed: bool


def lint(paths: Sequence[Path], **parameters: Any) -> Linted:
    """The doubts that no comment silences. Each file is read by itself, so none keeps another unchecked."""
    notes: list[str] = []
    findings, failed, done = [], False, set()
    for path in paths:
        try:
            files = list_files(path).documents if path.is_dir() else [path]
        except InputError as error:
            files, notes, failed = [], [*notes, str(error)], True
        for file in files:
            if file.resolve() in done or (file.is_file() and not file.stat().st_size):
                continue
            done.add(file.resolve())
            try:
                analysis = CausalAnalysis(file, **parameters)
                skipped = analysis.corpus.skipped.to_numpy()
            except InputError as error:  # in a folder, such a file is skipped as any job skips it
                notes, failed = [*notes, str(error)], failed or file == path
                continue
            notes += [f"Skipped {file.parent / name}: {reason}" for name, reason in skipped]
            for finding, said in _findings(analysis, file):
                comments = [re.findall(r"\w+", comment[1].lower()) for comment in SILENCER.finditer(said)]
                unknown = (name for names in comments for name in names if name not in CHECKS)
                notes += [f"{finding.place}: there is no check {name!r} to ignore" for name in unknown]
                if not any(not names or finding.check in names for names in comments):
                    findings.append(finding)
    return Linted(findings, notes, failed)


def _findings(analysis: CausalAnalysis, file: Path) -> Iterator[tuple[Finding, str]]:
    """Each doubt, with the source's words in which a comment may silence it."""
    checks, texts = analysis.checks, analysis.documents.set_index("doc_id")["text"]
    blocks = analysis.actions.blocks.rename(columns={"end": "closes", "author_step": "step"})
    blocks = blocks.assign(opens=blocks["start"], paragraph=blocks["block"] + 1)
    table = pd.concat([checks, places(analysis.corpus, checks), located(blocks, checks, "start")], axis=1)
    lines = decode(file.read_bytes()).split("\n") if table["line"].notna().any() else []
    for row in table.astype(object).where(table.notna() & table.ne(""), None).to_dict("records"):
        said = texts[row["doc_id"]][row["opens"] : row["closes"]]
        if line := row["line"]:
            above = next(filter(str.strip, reversed(lines[: line - 1])), "")
            # A comment at the end of the line above belongs to that line.
            alone = not any(map(str.isalpha, SILENCER.split(above)[0]))
            said = "\n".join([above] * alone + lines[line - 1 : line])
        yield Finding(str(file), *(row[name] for name in Finding._fields[1:])), said
