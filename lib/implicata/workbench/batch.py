"""The kernel's side of a batch, and the record of a run."""

import json
import platform
from contextlib import ExitStack
from dataclasses import asdict
from importlib import metadata
from pathlib import Path
from typing import Any

from implicata.base.cluster import connect
from implicata.base.files import file_digest
from implicata.base.progress import Terminal, working
from implicata.base.stages import Memory, Stages
from implicata.text.analysis import TextAnalysis
from implicata.text.parsing import model_version
from implicata.workbench.jobs import JOBS
from implicata.workbench.output import OutputFolder
from implicata.workbench.page import Page

RUN_FORMAT = 1
LIBRARIES = ("implicata", "numpy", "pandas", "scipy", "numba", "statsmodels", "papermill")
_running = ExitStack()  # open until the kernel ends


def begin(draft: str, scheduler: str) -> None:
    """From now on, notebooks in this kernel share their stages and write to the draft folder."""
    Stages.shared_memory, Page.draft = Memory(kept=None), Path(draft)
    if scheduler:
        connect(scheduler)  # a wrong address is told before any work
    _running.enter_context(working("Running the notebooks", display=Terminal()))


def finish(job: str, source: str, parameters: dict[str, Any], out: str) -> None:
    """Leave the record for the runner, which adds its own times."""
    assert Page.draft is not None
    record = describe(JOBS[job].analysis(source, parameters).continued(OutputFolder(Path(out)).last_run))
    (Page.draft / "run.json").write_text(json.dumps(record), encoding="utf-8")


def describe(analysis: TextAnalysis[Any]) -> dict[str, Any]:
    """What is needed to judge a run and to repeat it."""
    given, corpus = analysis.parameters, analysis.corpus
    parser = "CoNLL-U input" if analysis.corpus_is_parsed else model_version(given.parser, given.parser_model)
    return {
        "format_version": RUN_FORMAT,
        "job": analysis.job,
        "source": str(analysis.source),
        "documents": len(corpus.documents),
        "summary": analysis.summary(),
        "measures": {
            name: None if value != value else float(value) for name, value in analysis.measures().items()
        },
        "parameters": asdict(given),
        "seed": given.seed,
        "versions": {"python": platform.python_version(), "parser": parser}
        | analysis.models()
        | {name: metadata.version(name) for name in LIBRARIES},
        "inputs": corpus.inputs,
        "parameter_files": {name: file_digest(path) for name, path in given.files().items()},
        "skipped": corpus.skipped.to_dict("records"),
        "stage_seconds": analysis.stage_seconds,
    }
