"""One look for every figure."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Okabe and Ito's palette, which colour-blind readers can tell apart.
COLOURS = ("#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9", "#F0E442", "#000000")
GREY = "#6B7280"
STYLE: dict[Any, Any] = {
    "font.size": 9.5,
    "text.parse_math": False,  # "$5 to $10" is a price
    "axes.titlesize": 11,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": GREY,
    "axes.axisbelow": True,
    "grid.color": "#E5E7EB",
    "legend.frameon": False,
    "figure.titleweight": "bold",
    "svg.fonttype": "none",
    "svg.hashsalt": "implicata",
}


def figure(
    width: float = 8, height: float = 4, rows: int = 1, columns: int = 1, **options: Any
) -> tuple[Figure, Any]:
    """A styled figure and its axes, unknown to pyplot so that it is shown once and then freed."""
    import matplotlib
    from cycler import cycler
    from matplotlib.figure import Figure

    # Set for good, because tick labels are only made when a figure is drawn.
    matplotlib.rcParams.update(STYLE | {"axes.prop_cycle": cycler(color=COLOURS)})
    made = Figure(figsize=(width, height), layout="constrained")
    return made, made.subplots(rows, columns, **options)


def shorten(text: str, length: int) -> str:
    """One line of at most `length` characters."""
    line = " ".join(str(text).split())
    return line if len(line) <= length else line[: length - 1].rstrip() + "…"
