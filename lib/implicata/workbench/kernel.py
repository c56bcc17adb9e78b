"""One kernel for all of a job's notebooks, so that they pay for imports and stages once."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from jupyter_client.asynchronous import AsyncKernelClient
from jupyter_client.kernelspec import KernelSpec, KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from jupyter_core.utils import run_sync

from implicata.base.progress import Terminal

LONGEST_FOLDER = 80  # bytes: macOS allows 103 for the path of a socket, and Linux 107
OPTIONS = (
    "--IPKernelApp.capture_fd_output=False",  # progress goes to the terminal, not into the notebook
    "--IPKernelApp.log_level=CRITICAL",
    "--HistoryManager.enabled=False",
    # Start on the imports while the command line is still loading papermill.
    "--IPKernelApp.exec_lines=import implicata.workbench.batch",
)


class _ThisPython(KernelSpecManager):
    """A user's own kernelspec of the same name could belong to an environment without implicata."""

    def get_kernel_spec(self, kernel_name: str) -> KernelSpec:
        # -P and ignore_cwd: a file called random.py beside the user's data must not be imported.
        launch = [sys.executable, "-P", "-m", "ipykernel_launcher", "--InteractiveShellApp.ignore_cwd=True"]
        return KernelSpec(argv=[*launch, "-f", "{connection_file}", *OPTIONS], language="python")


class _LastingClient(AsyncKernelClient):
    """Connects once. A new client for each notebook would wait a fifth of a second for stray messages."""

    _is_ready = False

    def start_channels(self, *channels: bool, **named: bool) -> None:
        if not self._is_ready:
            super().start_channels(*channels, **named)

    async def wait_for_ready(self, timeout: float | None = None) -> None:  # type: ignore[override]
        if not self._is_ready:
            await super().wait_for_ready(timeout)
        self._is_ready = True


class _Manager(AsyncKernelManager):
    client_factory = _LastingClient
    _client: Any = None

    def client(self, **options: Any) -> Any:
        self._client = self._client or super().client(**options)
        return self._client


def _socket_folder() -> str | None:
    """A temporary folder whose path leaves room for a Unix socket's name, if there is one."""
    folders = (tempfile.gettempdir(), "/tmp") if os.name == "posix" else ()
    usable = (f for f in folders if len(os.fsencode(f)) <= LONGEST_FOLDER and os.access(f, os.W_OK))
    return next(usable, None)


@contextmanager
def kernel() -> Iterator[AsyncKernelManager]:
    folder = _socket_folder()
    with tempfile.TemporaryDirectory(dir=folder) as private:
        manager = _Manager(
            kernel_spec_manager=_ThisPython(),
            connection_file=str(Path(private, "kernel.json")),
            transport="ipc" if folder else "tcp",
        )
        if folder:
            manager.ip = str(Path(private, "ipc"))
        # A profile of its own keeps the user's start-up scripts out of the results.
        environment = os.environ | {"IPYTHONDIR": private, "PYDEVD_DISABLE_FILE_VALIDATION": "1"}
        environment["PYTHONSAFEPATH"] = "1"  # -P for the worker processes, which joblib starts with -m
        environment.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")  # Arrow's own keeps what it has freed
        environment.setdefault("MALLOC_ARENA_MAX", "2")  # and so does glibc, for each thread
        run_sync(manager.start_kernel)(env=environment, stdout=subprocess.DEVNULL)
        try:
            yield manager
        finally:
            run_sync(manager.shutdown_kernel)(now=True)
            Terminal()("")  # the kernel's last line of progress
