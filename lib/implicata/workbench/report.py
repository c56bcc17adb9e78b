"""One self-contained HTML page from a job's executed notebooks: findings, method, evaluation, run."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import Any

import pandas as pd
from jinja2 import Environment, FileSystemLoader
from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from markupsafe import Markup
from mdit_py_plugins.dollarmath import dollarmath_plugin

from implicata.workbench.page import MOST_SKIPPED, SKIPPED
from implicata.workbench.styles import TEMPLATES, assets
from implicata.workbench.table import table

PARTS = {"findings": "Findings", "method": "Method", "evaluation": "Evaluation"}
HIDDEN = frozenset({"parameters", "injected-parameters", "widget"})
FOLDED = Markup('<details class="code"><summary>code</summary><pre>{}</pre></details>')
HEADING = re.compile(r"^(#{1,6}) ", re.MULTILINE)


@dataclass
class Part:
    name: str
    title: str
    content: list[Markup] = field(default_factory=list)
    headings: list[tuple[str, str]] = field(default_factory=list)  # anchor and text, for the contents


def _maths(latex: str, options: dict[str, Any]) -> str:
    # Browsers draw MathML by themselves, whereas MathJax would come from the network.
    return convert(latex, display="block" if options["display_mode"] else "inline")


MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table")
MARKDOWN.use(dollarmath_plugin, renderer=_maths, double_inline=True, allow_digits=False)


def report(title: str, notebooks: list[Any], record: dict[str, Any]) -> str:
    """Cells tagged `findings` or `evaluation` go to those parts, and all others to the method."""
    parts = {name: Part(name, heading) for name, heading in PARTS.items()}
    for part in parts.values():
        # A job's last notebook holds its main result, which the reader should meet first.
        for notebook in reversed(notebooks) if part.name == "findings" else notebooks:
            _add_cells(part, [cell for cell in notebook["cells"] if _part_of(cell) == part.name])
    return page(title, [part for part in parts.values() if part.content], record)


def page(title: str, parts: list[Part], record: dict[str, Any]) -> str:
    template = Environment(loader=FileSystemLoader(TEMPLATES), autoescape=True).get_template("report.html")
    # The report is for sending, so it names files without the folders that they lie in.
    paths = {
        name: PurePath(record["parameters"][name]).name
        for name in (*record["parameter_files"], "parser_model")
    }
    facts = {"Parameters": record["parameters"] | paths, "Versions": record["versions"]}
    facts["Seconds in each stage"] = record["stage_seconds"]
    return template.render(
        title=title,
        parts=parts,
        run=record,
        source=PurePath(record["source"]).name,
        skipped=table(pd.DataFrame(record["skipped"]), SKIPPED, limit=MOST_SKIPPED, file="run.json"),
        tables=[
            table(pd.DataFrame(values.items(), columns=["name", "value"], dtype="str"), caption, limit=None)
            for caption, values in facts.items()
        ],
        assets=assets(),
    )


def image(png: str, *, width: int | str = "", alt: str = "") -> Markup:
    """A figure from its PNG bytes in base 64."""
    return Markup('<img src="data:image/png;base64,{}" width="{}" alt="{}">').format(png.strip(), width, alt)


def _part_of(cell: Any) -> str | None:
    tags = cell["metadata"].get("tags", ())
    return None if HIDDEN.intersection(tags) else next((tag for tag in tags if tag in PARTS), "method")


def _add_cells(part: Part, cells: list[Any]) -> None:
    prose = "\n".join(cell["source"] for cell in cells if cell["cell_type"] == "markdown")
    top = min(map(len, HEADING.findall(prose)), default=1)
    code: list[str] = []  # cells that show nothing are folded together with the next that does
    for cell in cells:
        if cell["cell_type"] == "markdown":
            shown = [_prose(cell["source"], part, top)]
        else:
            code.append(cell["source"])
            shown = list(_outputs(cell))
        if shown or cell is cells[-1]:
            if code and part.name != "findings":
                part.content.append(FOLDED.format("\n\n".join(code)))
            part.content += shown
            code = []


def _prose(source: str, part: Part, top: int) -> Markup:
    """A notebook's highest headings in this part become h3, under the part's own h2."""
    tokens = MARKDOWN.parse(source)
    for at, token in enumerate(tokens):
        if token.type in ("heading_open", "heading_close"):
            token.tag = f"h{min(6, max(3, int(token.tag[1]) - top + 3))}"
        if token.type == "heading_open" and token.tag == "h3":
            anchor = f"{part.name}-{len(part.headings) + 1}"
            token.attrSet("id", anchor)
            part.headings.append((anchor, "".join(word.content for word in tokens[at + 1].children or ())))
        for child in token.children or ():
            if child.type == "link_open" and not str(child.attrGet("href")).startswith(("https:", "#")):
                child.attrs.pop("href")  # the report travels without its neighbours
    return Markup(MARKDOWN.renderer.render(tokens, MARKDOWN.options, {}))


def _outputs(cell: Any) -> Iterator[Markup]:
    for output in cell.get("outputs", ()):
        data, metadata = output.get("data", {}), output.get("metadata", {})
        if "image/png" in data:
            size = metadata.get("image/png", {})
            yield image(data["image/png"], width=size.get("width", ""), alt=size.get("alt", ""))
        elif "text/html" in data:
            if metadata.get("implicata") != "unreported":
                yield Markup('<div class="output">{}</div>').format(Markup(data["text/html"]))
        elif output.get("name") != "stderr":
            yield Markup("<pre>{}</pre>").format(data.get("text/plain") or output.get("text", ""))
