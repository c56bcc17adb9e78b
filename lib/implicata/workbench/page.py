"""What a notebook shows, and the files that it leaves."""

import base64
import io
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

import pandas as pd
from IPython import get_ipython
from IPython.display import display
from markupsafe import Markup

from implicata.base.cache import digest
from implicata.base.errors import in_notebooks
from implicata.base.progress import working
from implicata.base.tables import write_csv
from implicata.workbench import markup
from implicata.workbench.output import OutputFolder, check_apart
from implicata.workbench.styles import assets
from implicata.workbench.table import table as table_html

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from implicata.text.analysis import TextAnalysis

SKIPPED, MOST_SKIPPED = "Skipped, and in none of the results", 200
DOCUMENTS_AT_ONCE = 1000
DOTS_PER_INCH = 140
PIXELS_PER_INCH = 100  # on the page; the spare dots keep it sharp on dense screens


class Page:
    """A notebook's output: on the screen, and in the folder `out` (default: `results/<job>`).

    `analysis` is the given one, continued from the last run in that folder.
    """

    # In a batch, files go to this folder, which replaces `out` when every notebook has run.
    draft: ClassVar[Path | None] = None

    def __init__(self, analysis: TextAnalysis[Any], out: str | Path = "") -> None:
        self.out = Path(str(out) or f"results/{analysis.job}").expanduser()
        if isinstance(analysis.source, Path):
            check_apart(self.out, analysis.source)
        self._folder = OutputFolder(Page.draft or self.out)
        pd.set_option("display.html.use_mathjax", False)
        display({"text/html": str(assets())}, raw=True, metadata={"implicata": "unreported"})
        self.analysis, self._documents = analysis, digest(analysis.corpus.text_keys)
        self._claim()
        self.analysis = analysis.continued(OutputFolder(self.out).last_run)
        if len(skipped := analysis.corpus.skipped):  # a report names them once, at its top
            shown = table_html(
                skipped,
                SKIPPED,
                limit=MOST_SKIPPED,
                file="analysis.corpus.skipped",
                note=in_notebooks(" ".join(skipped["reason"])),
            )
            display({"text/html": str(markup.block(shown))}, raw=True, metadata={"implicata": "unreported"})

    def html(self, content: Markup | str) -> None:
        display({"text/html": str(markup.block(content))}, raw=True)

    def say(self, text: str) -> None:
        """Show a computed sentence as plain text."""
        self.html(Markup("<p>{}</p>").format(text))

    def table(self, table: pd.DataFrame, caption: str = "", *, rows: int = 200, file: str = "") -> None:
        """Show the first rows, and name the `file` that holds them all."""
        self.html(table_html(table, caption, limit=rows, file=file))

    def save_figure(self, figure: Figure, name: str) -> dict[str, bytes]:
        """Write a figure under `figures/` as PNG and SVG."""
        images = render(figure)
        for kind, image in images.items():
            with self.writing(f"figures/{name}.{kind}") as path:
                path.write_bytes(image)
        return images

    def figure(self, figure: Figure, name: str) -> None:
        """Show a figure, and save it."""
        images = self.save_figure(figure, name)
        titles = [figure.get_suptitle(), *(axes.get_title("left") for axes in figure.axes), name]
        size = {"width": round(figure.get_figwidth() * PIXELS_PER_INCH), "alt": next(filter(None, titles))}
        data = {"image/png": base64.b64encode(images["png"]).decode()}
        display(data, raw=True, metadata={"image/png": size})

    def save(self, table: pd.DataFrame | Iterable[pd.DataFrame], name: str) -> None:
        with self.writing(name) as path:
            write_csv(table, path)

    def save_documents(self) -> None:
        """Write the texts that every offset refers to."""
        documents = self.analysis.documents
        with self.writing("documents.jsonl") as path, path.open("w", encoding="utf-8", newline="") as file:
            for first in range(0, len(documents), DOCUMENTS_AT_ONCE):
                documents.iloc[first : first + DOCUMENTS_AT_ONCE].to_json(file, orient="records", lines=True)

    @contextmanager
    def writing(self, name: str) -> Iterator[Path]:
        """Yield the path to write a file of the output folder to."""
        self._claim()  # a notebook on another corpus may have run meanwhile
        with working(f"Writing {name}"), self._folder.writing(name) as path:
            yield path

    def _claim(self) -> None:
        in_use = [path for path in self.analysis.parameters.files().values() if path.exists()]
        if aside := self._folder.claim(self.analysis.job, self._documents, in_use=in_use):
            self.say(f"{self.out} held the results for other documents. They are now in {aside}.")

    def explore(self, widget: Callable[[], Any]) -> None:
        """Show a widget, if there is someone to use it."""
        shell = get_ipython()
        # A front end offers its keyboard with each cell; papermill does not.
        if shell is not None and shell.get_parent().get("content", {}).get("allow_stdin"):
            display(widget())
        else:
            self.html(
                Markup('<p class="note">The controls appear when this notebook runs in JupyterLab.</p>')
            )


def render(figure: Figure, kinds: tuple[str, ...] = ("png", "svg")) -> dict[str, bytes]:
    """A figure's bytes in each format, the same on every run."""
    options: dict[str, Any] = {
        "png": {"pil_kwargs": {"compress_level": 4}},
        "svg": {"metadata": {"Date": None}},
    }
    images = {}
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", r"Glyph \d+")  # a script that the font lacks is drawn as boxes
        for kind in kinds:
            image = io.BytesIO()
            figure.savefig(image, format=kind, dpi=DOTS_PER_INCH, **options[kind])
            figure.set_layout_engine("none")  # laid out once is enough
            images[kind] = image.getvalue()
    return images
