"""The one error that users are meant to see."""


class InputError(ValueError):
    """Something the user can mend. The message is one line that names the cause and the fix."""

    def _render_traceback_(self) -> list[str]:
        # IPython shows this in place of a traceback.
        return [f"InputError: {self}"]
