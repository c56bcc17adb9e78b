"""The widgets that the explorers share."""

import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import fields
from datetime import datetime, timedelta
from functools import partial
from typing import Any

import ipywidgets as widgets
from anywidget import AnyWidget
from IPython import get_ipython
from markupsafe import Markup

from implicata.base.errors import InputError, in_notebooks
from implicata.base.parameters import Parameters
from implicata.base.progress import working
from implicata.workbench import markup
from implicata.workbench.styles import stylesheet, template

DOUBLE_CLICK = timedelta(seconds=0.4)
LABELLED = {"style": {"description_width": "initial"}}
WRAPPING = {"flex_flow": "row wrap"}
# A list, and what it shows: beside it, or on a phone below it.
LIST = {"width": "23em", "max_width": "98%", "flex": "0 0 auto"}
DETAIL = {"flex": "1 1 22em", "min_width": "0", "padding": "0 0 0 0.5em"}


class _Assets(AnyWidget):
    _esm, _css = template("page.js") + "export default { render() {} };", stylesheet()


class Explorer(widgets.VBox):
    """A box of widgets that brings the styles and the script of its tables and graphs."""

    def __init__(self, children: Sequence[widgets.Widget]) -> None:
        super().__init__([_Assets(), *children])
        self.add_class("implicata-explorer")


def row(*groups: Sequence[widgets.Widget]) -> widgets.HBox:
    """Controls that belong together stay together when the row wraps."""
    look = {"margin": "0 0.6em 0 0", "align_items": "center", "max_width": "100%"}
    return widgets.HBox([widgets.HBox(group, layout=look) for group in groups], layout=WRAPPING)


def control(parameters: Parameters, name: str) -> widgets.ValueWidget:
    """A control for one parameter, at its current value. Typed values count on Enter or on leaving."""
    rules = next(declared.metadata for declared in fields(parameters) if declared.name == name)
    value = getattr(parameters, name)
    common = {
        "value": value,
        "description": name.replace("_", " "),
        "tooltip": rules["help"],
        "style": {"description_width": "initial"},
        "layout": {"width": "15em"},
    }
    if rules["choices"]:
        return widgets.Dropdown(options=rules["choices"], **common)
    if isinstance(value, bool):
        return widgets.Checkbox(indent=False, **common)
    if isinstance(value, str):
        return widgets.Text(continuous_update=False, **common)
    return widgets.IntText(**common) if isinstance(value, int) else widgets.FloatText(step=0.01, **common)


def button(
    label: str, tooltip: str, status: Status, action: Callable[[], Any], **look: Any
) -> widgets.Button:
    """A button that acts once on a double click, and not on a click that was sent before it was disabled."""
    made = widgets.Button(
        description=label, tooltip=tooltip, layout={"width": "auto", "flex": "none"}, **look
    )
    last: datetime | None = None

    def clicked(_: widgets.Button) -> None:
        nonlocal last
        # The second click waits for the first one's work, so only the browser's own times tell of it.
        message = shell.get_parent() if (shell := get_ipython()) else {}
        before, last = last, message["header"]["date"] if message.get("msg_type") == "comm_msg" else None
        if not made.disabled and not (before and last and last - before < DOUBLE_CLICK):
            status.guard(action)()

    made.on_click(clicked)
    return made


def html(content: Markup | str = "") -> widgets.HTML:
    """A widget of escaped text, or of `Markup`. Change it with `show`."""
    widget = widgets.HTML(layout={"min_width": "0"})
    show(widget, content)
    return widget


def show(widget: widgets.HTML, content: Markup | str) -> None:
    widget.value = str(markup.block(content))


class Status(widgets.VBox):
    """A line of progress and one for messages. Callbacks run under it, so that no error is swallowed."""

    def __init__(self) -> None:
        self.progress, self.message = html(), html()
        super().__init__([self.progress, self.message])

    def say(self, text: str) -> None:
        show(self.message, text)

    @contextmanager
    def working(self) -> Iterator[None]:
        self.say("")
        try:
            with working("Working", display=partial(show, self.progress)):
                yield
        except Exception as error:
            text = str(error) if isinstance(error, InputError | OSError) else traceback.format_exc()
            text += f"\n{advice}" if (advice := in_notebooks(text)) else ""
            show(self.message, Markup('<div class="error" role="alert">{}</div>').format(text))

    def guard(self, callback: Callable[[], Any]) -> Callable[..., None]:
        """Make a callback for `observe` or `on_click`, which ignores what they pass."""

        def guarded(*_: Any) -> None:
            with self.working():
                callback()

        return guarded
