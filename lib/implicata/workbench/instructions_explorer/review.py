"""The graph of one text, with the means to choose a link, judge it, add one, and save the result."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any

import ipywidgets as widgets
from markupsafe import Markup

from implicata.base.errors import InputError
from implicata.base.words import counted
from implicata.workbench.controls import DETAIL, LIST, WRAPPING, Status, button, html, show
from implicata.workbench.instructions_explorer.labels import Labels, LinkKey, Verdict
from implicata.workbench.instructions_explorer.view import WINDOW, View

KINDS = {
    "an action needs an action": "event-event",
    "an action brings about a state": "event-state",
    "an action needs a state": "state-event",
}
KEYS = Markup(
    '<p class="note">In the list, the arrow keys choose a link, A accepts, R rejects and U unmarks.</p>'
)
MORE = Markup("<b>Add a link, or correct the actions</b>")
FINISH, REOPEN = "Nothing is missing", "Reopen the text"


class Review(widgets.VBox):
    """Messages about labels appear beside their buttons, so this has a status line of its own."""

    def __init__(self) -> None:
        self.view: View | None = None
        self.status, self._updating = Status(), False
        self.links = widgets.Select(rows=10, layout=LIST | {"width": "27em"}, tooltip="links")
        self.evidence, self.graph, self.tally = html(), html(), html()
        self.evidence.layout.min_height = "9em"
        self.first = widgets.Dropdown(description="steps", layout={"display": "none"})
        self.accept = self._button("Accept", "check", partial(self._judge, "accepted"))
        self.reject = self._button("Reject", "times", partial(self._judge, "rejected"))
        self.undo = self._button("Unmark", "undo", partial(self._judge, ""))
        self.accept_rest = self._button("Accept the rest", "check-double", self._accept_rest)
        self.finish = self._button(FINISH, "flag-checkered", self._finish)
        self.save = self._button("Save labels", "save", self._save)
        self.cause, self.effect, self.word, self.kind = map(_menu, ("cause", "effect", "word", "kind"))
        self.kind.options, self.kind.index = KINDS, 0
        self.add = self._button("Add link", "plus", self._add)
        self.is_action = self._button("An action", "check", partial(self._mark_action, True))
        self.no_action = self._button("Not an action", "times", partial(self._mark_action, False))
        self.not_sure = self._button("Not sure", "undo", partial(self._mark_action, None))
        self.links.observe(self._on_choice(self._show_link), "value")
        self.first.observe(
            self._on_choice(lambda: self.show(replace(self._view, first=self.first.value))), "value"
        )

        buttons = widgets.HBox(
            [self.accept, self.reject, self.undo, self.accept_rest, self.finish, self.save], layout=WRAPPING
        )
        for key, pressed in zip("aru", (self.accept, self.reject, self.undo), strict=True):
            pressed.add_class(f"key-{key}")
        beside = widgets.VBox([self.evidence, buttons, html(KEYS)], layout=DETAIL)
        judging = widgets.HBox([self.links, beside], layout=WRAPPING).add_class("implicata-keys")
        adding = widgets.HBox([self.cause, self.effect, self.kind, self.add], layout=WRAPPING)
        marking = widgets.HBox([self.word, self.is_action, self.no_action, self.not_sure], layout=WRAPPING)
        super().__init__(
            [judging, self.tally, self.status, html(MORE), adding, marking, self.first, self.graph]
        )

    def show(self, view: View, chosen: LinkKey | None = None) -> None:
        """Show a text, keeping the chosen link and words where it still has them."""
        same = self.view is not None and self.view.text[:2] == view.text[:2]
        actions = len(view.graph.actions)
        self.view = view = view if view.first <= max(actions, 1) else replace(view, first=1)
        windows = [(view.window_name(at), at) for at in range(1, actions + 1, WINDOW)]
        words = view.word_options()
        with self._quietly():
            _offer(self.links, view.link_options(), chosen or (self.links.value if same else None))
            _offer(self.first, windows, view.first)
            for menu, at in ((self.cause, 0), (self.effect, 1), (self.word, 0)):
                _offer(menu, words, menu.value if same else words[at][1] if len(words) > at else None)
        self.first.layout.display = "" if len(windows) > 1 else "none"
        self._show_link()
        self._show_tally()

    @property
    def _view(self) -> View:
        if self.view is None:
            raise InputError("There is no text to label: choose one above")
        return self.view

    def _show_link(self) -> None:
        link = self._view.links.get(self.links.value)
        show(self.evidence, self._view.evidence(link))
        show(self.graph, Markup('<div class="window">{}</div>').format(self._view.drawing(link)))
        for judging in (self.accept, self.reject, self.accept_rest):
            judging.disabled = link is None
        self.undo.disabled = not self._view.labels.links.get(self.links.value)

    def _show_tally(self) -> None:
        view, unsaved = self._view, self._view.store.unsaved
        verdicts = Counter(map(view.verdict, view.graph.links))
        tally = f"{verdicts['accepted']} accepted, {verdicts['rejected']} rejected, {verdicts['']} open."
        if view.labels.finished:
            tally += " This text is finished: whatever is not accepted counts as wrong."
        elif view.labels.accepted or verdicts["rejected"]:
            tally += " Open links count as neither right nor wrong."
        tally = " ".join([tally, *view.store.notes])
        self.finish.description = REOPEN if view.labels.finished else FINISH
        pending = f"{counted(unsaved, 'change')} not saved yet." if unsaved else ""
        show(self.tally, Markup('<p class="note">{} <b>{}</b></p>').format(tally, pending))
        self.save.disabled, self.save.button_style = not unsaved, "primary" if unsaved else ""

    def _change(self, labels: Labels, chosen: LinkKey | None = None) -> None:
        self._view.store.change(self._view.text, labels)
        self.show(replace(self._view), chosen)

    def _judge(self, verdict: Verdict) -> None:
        """Judge the chosen link, and go on to the next that is open."""
        key, keys = self.links.value, list(self._view.links)
        if verdict == "accepted":
            self._check_ends(key)
        following = (other for other in keys[keys.index(key) + 1 :] if not self._view.labels.verdict(other))
        self._change(Labels({key: verdict}), next(following, key) if verdict else key)

    def _accept_rest(self) -> None:
        labels = self._view.labels
        self._change(Labels({key: "accepted" for key in self._view.links if not labels.verdict(key)}))

    def _finish(self) -> None:
        view = self._view
        left = sum(not view.verdict(link) for link in view.graph.links)
        if left and not view.labels.finished:
            raise InputError(f"This text has {counted(left, 'open link')}: accept or reject each one first")
        self._change(Labels(finished=not view.labels.finished))

    def _add(self) -> None:
        if self.cause.value == self.effect.value and (
            self.kind.value == "event-event" or not self.cause.value
        ):
            raise InputError("An action cannot need itself: choose two different words")
        key = LinkKey(self.kind.value, self.cause.value, self.effect.value)
        self._check_ends(key)
        self._change(Labels({key: "accepted"}), key)

    def _check_ends(self, key: LinkKey) -> None:
        for span in key.actions:
            if not self._view.labels.may_act(span):
                word = self._view.text.text[slice(*span)]
                raise InputError(f"“{word}” is labelled as no action: mark it as an action first, below")

    def _mark_action(self, holds: bool | None) -> None:
        if (span := self.word.value) is None:
            raise InputError("This text has no word to mark: choose another")
        self._change(Labels(actions={span: holds}))

    def _save(self) -> None:
        store = self._view.store
        store.save()
        self.show(replace(self._view))
        self.status.say(f"Saved in {store.folder}. Give that folder as the input to evaluate or refit on it.")

    def _button(self, label: str, icon: str, action: Callable[[], None]) -> widgets.Button:
        return button(label, "", self.status, action, icon=icon)

    def _on_choice(self, callback: Callable[[], None]) -> Callable[..., None]:
        """An observer of the user's choices, which the menus' own refilling does not set off."""
        guarded = self.status.guard(callback)
        return lambda _: None if self._updating else guarded()

    @contextmanager
    def _quietly(self) -> Iterator[None]:
        self._updating = True
        try:
            yield
        finally:
            self._updating = False


def _menu(description: str) -> widgets.Dropdown:
    return widgets.Dropdown(
        description=description, style={"description_width": "3.2em"}, layout={"width": "18em"}
    )


def _offer(menu: widgets.Select | widgets.Dropdown, options: list[tuple[str, Any]], wanted: Any) -> None:
    values = [value for _, value in options]
    with menu.hold_sync():
        if list(menu.options) != options:
            menu.options = options
        menu.index = values.index(wanted) if wanted in values else 0 if values else None
