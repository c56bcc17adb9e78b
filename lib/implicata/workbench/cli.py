"""The command line. It imports little until it has work to do, so that help and errors come at once."""

import argparse
import json
import os
import shutil
import signal
import sys
from dataclasses import fields
from pathlib import Path
from typing import Any, NoReturn

from implicata.base.errors import InputError
from implicata.base.files import shipped
from implicata.base.lazy import OWN_PROCESS
from implicata.base.parameters import allowed
from implicata.base.progress import working
from implicata.workbench.jobs import JOBS, Job
from implicata.workbench.output import OutputFolder, check_apart


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}: see `{self.prog} --help`")


def main(arguments: list[str] | None = None) -> int:
    signal.signal(
        signal.SIGTERM, signal.default_int_handler
    )  # so that drafts and the kernel are cleared away
    os.environ[OWN_PROCESS] = "1"
    try:
        given = _parser().parse_args(arguments)
        return given.action(given) or 0
    except (InputError, OSError) as error:
        print("implicata:", _printable(str(error)), file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("implicata: stopped; run it again to resume from the cache", file=sys.stderr)
        return 130


def _parser() -> argparse.ArgumentParser:
    plain: dict[str, Any] = {"formatter_class": argparse.RawDescriptionHelpFormatter}
    everything = "\n\n".join(map(_parameter_help, JOBS.values()))
    parser = _Parser(
        "implicata", description="Find the structure a text leaves unsaid.", epilog=everything, **plain
    )
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for job in JOBS.values():
        command = commands.add_parser(job.name, help=job.help, epilog=_parameter_help(job), **plain)
        command.set_defaults(action=_run, job=job)
        command.add_argument(
            "input", nargs="?", metavar="INPUT", help="a file or folder; default: the samples"
        )
        command.add_argument(
            "--out", required=True, metavar="DIR", help="the folder for the report and tables"
        )
        command.add_argument(
            "-f", dest="file", metavar="FILE", help="a YAML file of parameters; lists are swept"
        )
        _add_parameter_option(command)
        command.add_argument(
            "--sweep", nargs="+", action="append", default=[], metavar=("NAME", "VALUE"),
            help="compare runs over these values, and over every combination if given again",
        )  # fmt: skip
    lint = commands.add_parser("lint", help="print each doubt about the order of some procedures")
    lint.set_defaults(action=_lint)
    lint.add_argument("paths", nargs="+", metavar="PATH", help="a file or a folder")
    lint.add_argument("--format", choices=("text", "json"), default="text")
    lint.add_argument(
        "--json", dest="format", action="store_const", const="json", help="the same as --format json"
    )
    _add_parameter_option(lint)
    refit = commands.add_parser("refit", help="fit the combined causal model on gold corpora")
    refit.set_defaults(action=_refit)
    refit.add_argument("corpora", nargs="+", metavar="CORPUS", help="a folder of documents and gold files")
    refit.add_argument("--out", required=True, metavar="FILE", help="the new model, for `-p weights FILE`")
    _add_parameter_option(refit)
    init = commands.add_parser("init", help="copy the notebooks and samples into a folder")
    init.set_defaults(action=_init)
    init.add_argument("folder", metavar="DIR")
    return parser


def _add_parameter_option(command: argparse.ArgumentParser) -> None:
    pair: dict[str, Any] = {"nargs": 2, "action": "append", "default": [], "metavar": ("NAME", "VALUE")}
    command.add_argument("-p", dest="parameters", help="set a parameter", **pair)


def _parameter_help(job: Job) -> str:
    lines = [f"parameters of {job.name} (-p NAME VALUE), with their defaults:"]
    for declared in fields(job.parameter_class):
        rules = declared.metadata
        limited = rules["choices"] or rules["minimum"] is not None or rules["maximum"] is not None
        text = rules["help"] + (f" ({allowed(declared)})" if limited else "")
        lines.append(f"  {f'{declared.name} = {declared.default!r}':<30} {text}")
    return "\n".join(lines)


def _run(given: argparse.Namespace) -> None:
    job, out = given.job, Path(given.out).expanduser().absolute()
    values = (
        _parameter_file(given.file) | dict(given.parameters) | {name: rest for name, *rest in given.sweep}
    )
    grid = {name: value for name, value in values.items() if isinstance(value, list)}
    fixed = {name: value for name, value in values.items() if name not in grid}
    parameters = job.parameter_class.of(fixed)
    for name, choices in grid.items():
        if not choices:
            raise InputError(f"The sweep over {name} has no values: list them after the name")
        grid[name] = [getattr(job.parameter_class.of({name: choice}), name) for choice in choices]
    source = "" if given.input is None else os.path.abspath(Path(given.input).expanduser())  # noqa: PTH100
    if given.input is not None:
        if not given.input or not Path(source).exists():
            raise InputError(
                f"The input {given.input!r} does not exist: give a file or a folder of documents"
            )
        check_apart(out, Path(source))
    folder = OutputFolder(out)
    folder.check_job(job.name)
    with folder.replaced() as draft:
        if grid:
            from implicata.workbench.sweep import write_sweep

            with working("Sweeping"):
                record = write_sweep(job.analysis(source, fixed).continued(folder.last_run), grid, draft)
        else:
            from implicata.workbench.runner import run

            record = run(job, source, out, parameters, draft)
    skipped = [f"Skipped {row['name']}: {row['reason']}" for row in record["skipped"]]
    kept = [f"Kept a result that you had edited as {path}" for path in folder.kept]
    for line in [*skipped, *kept, *record["summary"], f"Report: {out / 'report.html'}"]:
        print(_printable(line))


def _parameter_file(path: str | None) -> dict[str, Any]:
    import yaml

    if path is None:
        return {}
    try:
        # BaseLoader leaves every value as text, so that 007 and no stay what was typed.
        values = yaml.load(Path(path).read_bytes(), Loader=yaml.BaseLoader) or {}
    except (OSError, yaml.YAMLError) as error:
        raise InputError(f"Cannot read the parameters file {path}: {error}") from error
    if not isinstance(values, dict):
        raise InputError(f"The parameters file {path} must hold lines of the form `name: value`")
    return values


def _lint(given: argparse.Namespace) -> int:
    from implicata.workbench.lint import lint

    JOBS["causal"].parameter_class.of(dict(given.parameters))
    paths = [Path(path).expanduser() for path in given.paths]
    with working("Checking"):
        findings, notes, failed = lint(paths, **dict(given.parameters))
    for note in notes:
        print("implicata:", _printable(note), file=sys.stderr)
    if given.format == "json":
        print(json.dumps([finding._asdict() for finding in findings], indent=1))
    for finding in findings if given.format == "text" else ():
        print(_printable(f"{finding.place}: {finding.check}: {finding.message}"))
    return 2 if failed else int(bool(findings))


def _refit(given: argparse.Namespace) -> None:
    from implicata import causal

    JOBS["causal"].parameter_class.of(dict(given.parameters))
    with working("Fitting"):
        weights = causal.refit(given.corpora, Path(given.out), **dict(given.parameters))
    for line in (*weights.report, f"Model: {given.out} (use it with `-p weights {given.out}`)"):
        print(_printable(line))


def _init(given: argparse.Namespace) -> None:
    targets = {shipped(name): Path(given.folder).expanduser() / name for name in ("notebooks", "data")}
    for target in targets.values():
        if target.exists():
            raise InputError(f"{target} already exists: choose another folder")
    for source, target in targets.items():
        shutil.copytree(
            source, target, ignore=shutil.ignore_patterns(".*", "results"), copy_function=shutil.copyfile
        )
    print(
        _printable(f"Copied the notebooks and samples. Next: jupyter lab {Path(given.folder, 'notebooks')}")
    )


def _printable(line: str) -> str:
    """One line that any terminal can show, whatever a file is called."""
    encoding = sys.stdout.encoding or "utf-8"
    text = "".join(c if c.isprintable() else " " for c in line)
    return text.encode(encoding, "backslashreplace").decode(encoding)
