"""Time each interface that users call, on one short text and on a corpus. Prints a Markdown table."""

import itertools
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from html import escape
from pathlib import Path
from typing import Any

import docx
from fpdf import FPDF
from timing import Timing, call, command, duration, header, medians, options, row, save

import implicata
from implicata.base.cache import cache_folder
from implicata.base.files import shipped
from implicata.base.tables import write_csv
from implicata.causal.exports import export_files
from implicata.schema import write_sqlite, write_workbook
from implicata.text.corpus import read_corpus
from implicata.workbench.instructions_explorer import InstructionsExplorer
from implicata.workbench.schema_explorer import SchemaExplorer

PROGRAMS = Path(sys.executable).parent
Measures = Iterator[tuple[str, Callable[[], Timing]]]
LONGEST_EXCEL_CELL = 32_767
FILES = 200  # of each format that holds one document


def timed(function: Callable[..., Any], *arguments: Any) -> Callable[[], Timing]:
    return partial(call, partial(function, *arguments))


def moved(control: Any, *values: Any) -> Callable[[], Timing]:
    """Each value is new to the explorer, which would otherwise remember its result."""
    remaining = itertools.cycle(values)
    return timed(lambda: setattr(control, "value", next(remaining)))


def commands(job: str, notebook: str, source: Path, work: Path) -> Measures:
    run = partial(command, PROGRAMS / "implicata", job, source, "--out", work / job)
    yield f"`implicata {job}`, empty cache", run
    yield f"`implicata {job}`, warm cache", partial(run, cache=cache_folder())
    path, given = (
        shipped("notebooks") / f"{notebook}.ipynb",
        ["-r", "source", source, "-r", "out", work / notebook],
    )
    alone = partial(command, PROGRAMS / "papermill", path, work / "out.ipynb", *given, cache=cache_folder())
    yield f"`papermill {notebook}.ipynb`, warm cache", alone


def causal(source: Path, work: Path) -> Measures:
    analysis = implicata.discover_relations(source)
    graphs, tests = analysis.graphs, analysis.tests
    yield from commands("causal", "03_granger", source, work)
    yield (
        "`discover_relations(...).relations`, warm cache",
        timed(lambda: implicata.discover_relations(source).relations),
    )
    controls = InstructionsExplorer(analysis, labels=work / "labels").controls
    yield "Instructions explorer: confidence", moved(controls["confidence"], 0.2, 0.3, 0.4, 0.5, 0.6)
    yield "Instructions explorer: lag", moved(controls["lag"], 2, 3, 4, 5, 6)
    yield "GraphML, DOT, Turtle and PDDL", timed(lambda: list(export_files(graphs.values())))
    yield "`granger_tests.csv`", timed(write_csv, tests, work / "tests.csv")


def schema(source: Path, work: Path) -> Measures:
    analysis = implicata.discover_schema(source)
    database = analysis.database
    yield from commands("schema", "07_gibbs", source, work)
    yield (
        "`discover_schema(...).records`, warm cache",
        timed(lambda: implicata.discover_schema(source).records),
    )
    controls = SchemaExplorer(analysis, work / "saved").controls
    yield "Schema explorer: a prior", moved(controls["gamma_a"], 2, 3, 4, 5, 6)
    yield "`records.xlsx`", timed(write_workbook, database, work / "records.xlsx")
    numbers = itertools.count()
    yield "`records.sqlite`", timed(lambda: write_sqlite(database, work / f"{next(numbers)}.sqlite"))


def write_word(text: str, path: Path) -> None:
    document = docx.Document()
    for line in text.splitlines():
        document.add_paragraph(line)
    document.save(str(path))


def write_pdf(text: str, path: Path) -> None:
    pdf = FPDF()
    pdf.add_page()
    pdf.set_font("helvetica", size=11)
    pdf.multi_cell(0, 6, text.encode("latin-1", "replace").decode("latin-1"))
    pdf.output(str(path))


def write_page(text: str, path: Path) -> None:
    article = "".join(f"<p>{escape(line)}</p>" for line in text.splitlines())
    path.write_text(
        f"<html><body><nav>Home</nav><article>{article}</article></body></html>", encoding="utf-8"
    )


def readers(source: Path, work: Path) -> Measures:
    table = read_corpus(source).documents[["doc_id", "text"]]
    files: dict[str, Callable[[str, Path], Any]] = {"html": write_page, "docx": write_word, "pdf": write_pdf}
    files |= dict.fromkeys(("txt", "md"), lambda text, path: path.write_text(text, encoding="utf-8"))
    for suffix, write in files.items():
        (work / suffix).mkdir()
        for number, text in enumerate(table["text"][:FILES]):
            write(text, work / suffix / f"{number}.{suffix}")
        yield f"Reading `.{suffix}`, at most {FILES} files", timed(read_corpus, work / suffix)
    write_csv(table, work / "texts.csv")
    table.assign(text=table["text"].str[:LONGEST_EXCEL_CELL]).to_excel(work / "texts.xlsx", index=False)
    for path in (work / "texts.csv", work / "texts.xlsx", source):
        yield f"Reading `{path.suffix}`", timed(read_corpus, path)


def main() -> None:
    given = options(__doc__).parse_args()
    instructions = implicata.discover_relations(given.instructions).documents
    reports = implicata.discover_schema(given.reports).documents
    header("Interface", "One text", "Corpus")
    row(
        "`implicata --help`",
        duration(medians([partial(command, PROGRAMS / "implicata", "--help")], 9)[0].seconds),
        "",
    )
    for measures, documents in ((causal, instructions), (schema, reports), (readers, reports)):
        with tempfile.TemporaryDirectory() as small, tempfile.TemporaryDirectory() as large:
            sizes = [
                dict(measures(save(table, Path(work, "texts.jsonl")), Path(work)))
                for table, work in ((documents[:1], small), (documents, large))
            ]
            for name in sizes[0]:
                row(name, *(duration(medians([size[name]], given.repeats)[0].seconds) for size in sizes))


if __name__ == "__main__":
    main()
