"""Opens our SQLite stores: private, in WAL mode, and brought up to this release's version."""

import os
import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from lean_ctx.errors import LeanCtxError
from lean_ctx.store import private

DAMAGED = "It is damaged, and was left as it is: move it away to start a new one."
_WAIT_SECONDS = 30.0
_NO_SHARED_FILE = (sqlite3.SQLITE_IOERR_SHMOPEN, sqlite3.SQLITE_IOERR_SHMSIZE)


@contextmanager
def transaction(database: sqlite3.Connection) -> Iterator[sqlite3.Connection]:
    """Takes the write lock at once, so that what is read inside stays true."""
    database.execute("BEGIN IMMEDIATE")
    with database:
        yield database


def explained(error: sqlite3.Error) -> str:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
        return f"{error}. {DAMAGED}"
    return f"{error}. Is the disk full?" if code == sqlite3.SQLITE_IOERR else str(error)


def checked_version(database: sqlite3.Connection, path: str, known: int) -> int:
    version: int = database.execute("PRAGMA user_version").fetchone()[0]
    if version > known:
        raise LeanCtxError(
            f"{path} was written by a newer lean-ctx (format {version}; this one reads up to "
            f"{known}). It was left as it is. Run `lean-ctx update`."
        )
    return version


def _use_wal(database: sqlite3.Connection, wait: float) -> None:
    deadline = time.monotonic() + wait
    while True:  # SQLite's own waiting does not cover this switch
        try:
            database.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.01)


def _open(path: str, wait: float) -> sqlite3.Connection:
    """On a full disk there is no room for the file that WAL shares. Alone, we need none."""
    database = sqlite3.connect(path, timeout=wait, isolation_level=None)
    try:
        database.execute("PRAGMA user_version")
    except sqlite3.Error as error:
        database.close()
        if error.sqlite_errorcode not in _NO_SHARED_FILE:
            raise
        database = sqlite3.connect(path, timeout=wait, isolation_level=None)
        database.execute("PRAGMA locking_mode = EXCLUSIVE")
    return database


def _migrate(
    database: sqlite3.Connection, path: str, migrations: Sequence[Sequence[str]], wait: float
) -> None:
    if checked_version(database, path, len(migrations)) < len(migrations):
        _use_wal(database, wait)
        with transaction(database):
            for statements in migrations[checked_version(database, path, len(migrations)) :]:
                for statement in statements:
                    database.execute(statement)
            database.execute(f"PRAGMA user_version = {len(migrations)}")


def connect(
    path: str, migrations: Sequence[Sequence[str]], wait: float = _WAIT_SECONDS
) -> sqlite3.Connection:
    """`migrations[n]` holds the statements that take a store from version n to n + 1."""
    if not os.path.exists(path):
        os.close(private.create(path, os.O_APPEND))
    try:
        database = _open(path, wait)
        try:
            _migrate(database, path, migrations, wait)
        except BaseException:
            database.close()
            raise
    except sqlite3.Error as error:
        raise LeanCtxError(f"cannot open {path}: {explained(error)}") from error
    return database
