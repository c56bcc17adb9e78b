"""The one error that users are meant to see."""

import re

OPTION = re.compile(r"(?<!\w)-p (\w+)(?: ([A-Z][\w.]+|true|false|spacy|folder))?")


class InputError(ValueError):
    """Something the user can mend. The message is one line that names the cause and the fix."""

    def _render_traceback_(self) -> list[str]:
        # IPython shows this in place of a traceback.
        return [f"InputError: {self}", *filter(None, [in_notebooks(str(self))])]


def in_notebooks(message: str) -> str:
    """How to follow, away from the command line, a message that advises a parameter."""
    advised = {name: value.rstrip(".") or "..." for name, value in OPTION.findall(message)}
    if not advised:
        return ""
    name, value = next(iter(advised.items()))
    given = ", ".join(f'"{name}": "{value}"' for name, value in advised.items())
    return f'In a notebook, put upstream = {{{given}}} in its first cell. In Python, pass {name}="{value}".'
