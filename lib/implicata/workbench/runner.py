"""Run a job's notebooks through papermill, then write its record and its report."""

import ast
import json
import threading
import time
from dataclasses import asdict
from importlib import import_module
from pathlib import Path
from typing import Any

from implicata.base.errors import InputError
from implicata.base.lazy import without
from implicata.text.parameters import TextParameters
from implicata.workbench.jobs import Job
from implicata.workbench.kernel import kernel

USERS_ERRORS = ("InputError", "OSError", "PermissionError", "MemoryError")


class NotebookError(RuntimeError):
    """A notebook failed for a reason that is not the user's."""


def declared_parameters(notebook: dict[str, Any]) -> dict[str, Any]:
    """The names and defaults in a notebook's parameters cell."""
    cell = next(cell for cell in notebook["cells"] if "parameters" in cell["metadata"].get("tags", ()))
    lines = [line for line in ast.parse("".join(cell["source"])).body if isinstance(line, ast.Assign)]
    return {ast.unparse(line.targets[0]): ast.literal_eval(line.value) for line in lines}


def run(job: Job, source: str, out: Path, parameters: TextParameters, draft: Path) -> dict[str, Any]:
    """Write the whole output that is meant for `out` into `draft`, and return the run's record."""
    began, seconds, executed = time.perf_counter(), {}, []
    changed = parameters.changed()
    with kernel() as manager:
        # Only now, so that the kernel starts meanwhile. jsonschema would build a grammar of URLs for nothing.
        with without("rfc3987_syntax"):
            import nbformat

        _call(manager, f"begin({str(draft.resolve())!r}, {parameters.scheduler!r})")
        threading.Thread(target=import_module, args=("implicata.workbench.report",)).start()
        (draft / "notebooks").mkdir()
        for path in job.notebooks:
            started, notebook = time.perf_counter(), nbformat.read(path, as_version=4)
            own = declared_parameters(notebook)
            values = {"source": source, "out": str(out)}
            values |= {name: value for name, value in asdict(parameters).items() if name in own}
            upstream = {name: value for name, value in changed.items() if name not in own}
            executed.append(_execute(manager, path.stem, notebook, values | {"upstream": upstream}))
            nbformat.write(executed[-1], draft / "notebooks" / path.name)
            seconds[path.stem] = round(time.perf_counter() - started, 3)
        _call(manager, f"finish({job.name!r}, {source!r}, {changed!r}, {str(out)!r})")
    record = json.loads((draft / "run.json").read_text(encoding="utf-8"))
    record |= {"notebook_seconds": seconds, "seconds": round(time.perf_counter() - began, 3)}
    from implicata.workbench.report import report

    write_record(draft, record, report(job.title, executed, record))
    return record


def write_record(draft: Path, record: dict[str, Any], report: str) -> None:
    (draft / "run.json").write_text(json.dumps(record, indent=2) + "\n", encoding="utf-8")
    (draft / "report.html").write_text(report, encoding="utf-8", errors="replace")


def _call(manager: Any, call: str) -> None:
    from nbformat.v4 import new_code_cell, new_notebook

    cell = new_code_cell(f"from implicata.workbench import batch\nbatch.{call}")
    _execute(manager, "the batch", new_notebook(cells=[cell]), {})


def _execute(manager: Any, name: str, notebook: Any, values: dict[str, Any]) -> Any:
    import papermill
    from nbclient.exceptions import DeadKernelError

    options = {"kernel_name": "implicata", "language": "python", "km": manager, "progress_bar": False}
    try:
        # With no output path papermill has none to format, so braces in folder names are safe.
        return papermill.execute_notebook(
            notebook, None, values, request_save_on_cell_execute=False, **options
        )
    except papermill.PapermillExecutionError as error:
        if error.ename in USERS_ERRORS:
            raise InputError(error.evalue or "Out of memory: run fewer documents at once") from error
        raise NotebookError(f"{name} failed with {error.ename}: {error.evalue}\n{error}") from error
    except DeadKernelError as error:
        raise InputError(f"The kernel died in {name}, perhaps out of memory: run again to resume") from error
