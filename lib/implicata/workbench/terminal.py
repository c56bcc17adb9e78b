"""Progress on the terminal: a bar for a person, an occasional line for a log."""

import sys
from typing import Any

from tqdm import tqdm

QUIET_SECONDS = 1.5  # a stage that ends sooner shows nothing
LOG_SECONDS = 5.0


class TerminalProgress:
    """A listener for `base.progress`. It writes to the process's own stderr, also from inside a kernel."""

    def __init__(self) -> None:
        self.bars: dict[str, Any] = {}

    def __call__(self, label: str, done: int, total: int) -> None:
        if label not in self.bars:
            live = sys.__stderr__ is not None and sys.__stderr__.isatty()
            self.bars[label] = tqdm(
                desc=label,
                total=total,
                file=sys.__stderr__ if live else _Lines(),
                leave=False,
                delay=QUIET_SECONDS if live else LOG_SECONDS,
                mininterval=0.1 if live else LOG_SECONDS,
                bar_format="{desc}: {percentage:3.0f}%"
                + (" |{bar:30}|" if live else ",")
                + " {remaining} left",
            )
        if done < total:
            self.bars[label].update(done - self.bars[label].n)
        else:
            self.bars.pop(label).close()


class _Lines:
    """Turns a bar's redrawing into whole lines."""

    def write(self, text: str) -> None:
        if line := text.replace("\x1b[A", "").strip():
            print(line, file=sys.__stderr__, flush=True)

    def flush(self) -> None:
        """Each line is flushed as it is written."""
