"""A box to type a sentence into, and its parse."""

from typing import Any

import ipywidgets as widgets
import pandas as pd

from implicata.text.analysis import TextAnalysis
from implicata.text.overview import plot_parse
from implicata.workbench.controls import Explorer, Status, control, row
from implicata.workbench.page import render


def explore_parse(analysis: TextAnalysis[Any]) -> widgets.VBox:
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
