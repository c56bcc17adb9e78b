"""One figure that follows a few parameters."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from implicata.text.analysis import TextAnalysis
from implicata.workbench.page import PIXELS_PER_INCH, render

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from implicata.workbench.controls import Explorer


def figure_explorer(
    analysis: TextAnalysis[Any],
    draw: Callable[..., Figure],
    parameters: Sequence[str],
    **choices: Sequence[str],
) -> Explorer:
    """Show `draw(analysis, **chosen)`, with a control for each parameter and a menu for each of `choices`."""
    import ipywidgets as widgets  # only now: a batch run imports this module, and shows no widget

    from implicata.workbench.controls import Explorer, Status, control, row

    controls = {name: control(analysis.parameters, name) for name in parameters}
    menus = {
        name: widgets.Dropdown(
            options=list(options), description=name, style={"description_width": "initial"}
        )
        for name, options in choices.items()
    }
    status, picture = Status(), widgets.Image(layout={"object_fit": "contain"})

    def redraw() -> None:
        changed = analysis.replace(**{name: widget.value for name, widget in controls.items()})
        figure = draw(changed, **{name: menu.value for name, menu in menus.items()})
        picture.value = render(figure, ("png",))["png"]
        picture.width = round(figure.get_figwidth() * PIXELS_PER_INCH)

    inputs = [*menus.values(), *controls.values()]
    for widget in inputs:
        widget.observe(status.guard(redraw), "value")
    status.guard(redraw)()
    return Explorer([row(*([each] for each in inputs)), status, picture])
