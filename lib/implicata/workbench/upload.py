"""A button that uploads files piece by piece: Jupyter drops a message of over 10 MB, and says nothing."""

import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path, PureWindowsPath
from typing import Any

import traitlets
from anywidget import AnyWidget

from implicata.base.errors import InputError
from implicata.text.readers import SUFFIXES, limits
from implicata.workbench.controls import Status
from implicata.workbench.styles import template


class Upload(AnyWidget):
    """Calls `received` with a new folder under `home` that holds the chosen files."""

    _esm = template("upload.js")
    accept = traitlets.Unicode(",".join(sorted(SUFFIXES))).tag(sync=True)

    def __init__(self, home: str, status: Status, received: Callable[[Path], None]) -> None:
        super().__init__()
        self._home, self._status, self._received, self._folder = home, status, received, Path(home)
        self.on_msg(self._take)

    def _take(self, _: object, message: dict[str, Any], buffers: Sequence[memoryview]) -> None:
        """The browser lists the files, sends their pieces and says that it is done, and waits after each."""
        goes_on = False
        with self._status.working():
            if "error" in message:
                raise InputError(f"Nothing was uploaded: {message['error']}")
            if "sizes" in message:
                self._folder = Path(tempfile.mkdtemp(dir=self._home))
                for name, size in message["sizes"]:
                    if size > limits.MAX_FILE_BYTES:
                        most = f"{limits.MAX_FILE_BYTES:,}"
                        raise InputError(f"Nothing was uploaded: {name} has over {most} bytes. Divide it.")
            elif "name" in message:
                with (self._folder / PureWindowsPath(message["name"]).name).open("ab") as file:
                    file.writelines(buffers)
            else:
                self._received(self._folder)
            goes_on = True
        self.send(goes_on)
