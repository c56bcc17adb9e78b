"""A box to type a sentence into, and its parse."""

from typing import TYPE_CHECKING, Any

import pandas as pd

from implicata.text.analysis import TextAnalysis
from implicata.text.overview import plot_parse
from implicata.workbench.page import render

if TYPE_CHECKING:
    from implicata.workbench.controls import Explorer


def parse_explorer(analysis: TextAnalysis[Any]) -> Explorer:
    import ipywidgets as widgets  # only now: a batch run imports this module, and shows no widget

    from implicata.workbench.controls import Explorer, Status, control, row

    sentence = widgets.Text(
        "Brown onions, then add the stock.", continuous_update=False, layout={"width": "32em"}
    )
    parser, status = control(analysis.parameters, "parser"), Status()
    picture = widgets.Image(layout={"max_height": "16em", "object_fit": "contain", "object_position": "left"})

    def draw() -> None:
        model = analysis.parameters.parser_model if parser.value == analysis.parameters.parser else ""
        typed = type(analysis)(
            pd.DataFrame({"text": [sentence.value]}), parser=parser.value, parser_model=model
        )
        picture.value = render(plot_parse(typed.tokens), ("png",))["png"]

    for widget in (sentence, parser):
        widget.observe(status.guard(draw), "value")
    status.guard(draw)()
    return Explorer([row([sentence], [parser]), status, picture])
