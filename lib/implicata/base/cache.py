"""The disk cache: Arrow tables in one SQLite file, so that runs can share it and a kill cannot damage it."""

import hashlib
import os
import sqlite3
import zlib
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import closing, suppress
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import platformdirs
import pyarrow as pa

from implicata.base.errors import InputError
from implicata.base.files import PACKAGE, file_digest

LOCK_WAIT_SECONDS = 120
CHECK = 4  # bytes of checksum at the end of each entry
DAMAGE = ("SQLITE_CORRUPT", "SQLITE_NOTADB")


def cache_folder() -> Path:
    return Path(os.environ.get("IMPLICATA_CACHE") or platformdirs.user_cache_dir("implicata")).expanduser()


def digest(*parts: Any) -> str:
    """Hash tables and arrays by content, and anything else by its `repr`."""
    total = hashlib.sha256()
    for part in parts:
        if isinstance(part, pd.DataFrame):
            total.update(repr(list(part.columns)).encode())
            part = pd.util.hash_pandas_object(part, index=False).to_numpy()
        if isinstance(part, np.ndarray) and part.dtype != object:
            total.update(f"{part.dtype}{part.shape}".encode() + part.tobytes())
        else:
            total.update(ascii(part.tolist() if isinstance(part, np.ndarray) else part).encode())
    return total.hexdigest()


def encode(table: pa.Table) -> bytes:
    sink = pa.BufferOutputStream()
    options = pa.ipc.IpcWriteOptions(compression="lz4", use_threads=False)
    with pa.ipc.new_stream(sink, table.schema, options=options) as stream:
        stream.write_table(table)
    return sink.getvalue().to_pybytes()


def decode(entry: bytes) -> pa.Table:
    return pa.ipc.open_stream(entry, options=pa.ipc.IpcReadOptions(use_threads=False)).read_all()


def load(keys: Collection[str]) -> dict[str, bytes]:
    """The entries that the cache holds for these keys. A damaged one is left out, to be computed again."""

    def read(database: sqlite3.Connection) -> dict[str, bytes]:
        query = "SELECT CAST(content AS BLOB) FROM entries WHERE key = ?"
        rows = ((key, held) for key in keys for (held,) in database.execute(query, (key,)))
        return {key: held[:-CHECK] for key, held in rows if held and held == _checked(key, held[:-CHECK])}

    return _with_database(read)


def known(keys: Collection[str]) -> set[str]:
    """Those of these keys that have an entry, which is not read."""
    query = "SELECT key FROM entries WHERE key = ?"
    return _with_database(
        lambda database: {key for key in keys if database.execute(query, (key,)).fetchone()}
    )


def store(entries: Mapping[str, bytes]) -> None:
    rows = [(key, _checked(key, entry)) for key, entry in entries.items()]
    _with_database(
        lambda database: database.executemany("INSERT OR REPLACE INTO entries VALUES (?, ?)", rows)
    )


def _checked(key: str, entry: bytes) -> bytes:
    return entry + zlib.crc32(entry, zlib.crc32(key.encode())).to_bytes(CHECK)


def cached(name: str, key_parts: Iterable[Any], compute: Callable[[], pd.DataFrame]) -> pd.DataFrame:
    """Compute a table once for these inputs and this version of the library's code."""
    key = digest(name, code_digest(), *key_parts)
    entry = load([key]).get(key)
    if entry is None:
        entry = encode(pa.Table.from_pandas(compute()))
        store({key: entry})
    return decode(entry).to_pandas()


@cache
def code_digest() -> str:
    """A hash of the library's code, and of the fitted tables that the schema job reads."""
    files = [*PACKAGE.rglob("*.py"), *PACKAGE.glob("schema/*/*.json"), *PACKAGE.glob("schema/*/*.npz")]
    return digest(*map(file_digest, sorted(files)))


def _with_database[T](work: Callable[[sqlite3.Connection], T], *, again: bool = True) -> T:
    path = cache_folder() / "cache.sqlite"
    try:
        path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)  # it holds the words of users' texts
        with closing(sqlite3.connect(path, timeout=LOCK_WAIT_SECONDS)) as database, database:
            database.execute("CREATE TABLE IF NOT EXISTS entries (key TEXT PRIMARY KEY, content BLOB)")
            return work(database)
    except (OSError, sqlite3.Error) as error:
        if again and getattr(error, "sqlite_errorname", "").startswith(DAMAGE):
            with suppress(OSError):
                path.unlink()
            return _with_database(work, again=False)
        raise InputError(
            f"Cannot use the cache {path} ({error}): set IMPLICATA_CACHE to a folder that has space "
            "and is not read-only"
        ) from error
