"""Where the shipped folders are, and how a file is written without ever being half there."""

import errno
import hashlib
import sqlite3
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from implicata.base.errors import InputError

PACKAGE = Path(__file__).resolve().parents[1]


def shipped(folder: str) -> Path:
    """`notebooks` or `data`: inside the package when installed from a wheel, else in the checkout."""
    inside = PACKAGE / folder
    return inside if inside.is_dir() else PACKAGE.parents[1] / folder


def counted_from(path: Path | str) -> str:
    """For a message about a missing file. A notebook's current folder is its own, which surprises."""
    return "" if Path(path).is_absolute() else f" (a relative path counts from {Path.cwd()})"


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@contextmanager
def replacing(path: Path | str) -> Iterator[Path]:
    """Yield a path to write to, which replaces `path` only if the block ends well."""
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid.uuid4().hex[:12]}{path.suffix}")
    try:
        yield draft
        draft.replace(path)
    finally:
        with suppress(OSError):
            draft.unlink()


@contextmanager
def naming_the_fix(target: Path | str) -> Iterator[None]:
    """Turn a failure to write into one plain line."""
    try:
        yield
    except Exception as error:
        # Libraries wrap a full disk in errors of their own.
        cause = (
            error
            if isinstance(error, OSError) or not isinstance(error.__context__, OSError)
            else error.__context__
        )
        if isinstance(error, InputError) or not isinstance(cause, OSError | sqlite3.OperationalError):
            raise
        if getattr(cause, "errno", None) in (errno.EACCES, errno.EPERM, errno.EROFS):
            raise InputError(f"Cannot write {target}: the folder is read-only. Choose another.") from error
        raise InputError(
            f"Cannot write {target} ({cause}): free some space, or choose another folder"
        ) from error
