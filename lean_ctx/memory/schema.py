"""The tables of `memory.db`, and how it is opened."""

import os
import sqlite3

from lean_ctx import paths
from lean_ctx.store import database

TOKENIZER = "porter unicode61 remove_diacritics 2"

_FIRST = (
    """CREATE TABLE scopes (
        number INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, project TEXT NOT NULL,
        refers TEXT NOT NULL DEFAULT '[]', last_handoff INTEGER NOT NULL DEFAULT 0)""",
    """CREATE TABLE bindings (
        kind TEXT, name TEXT, scope TEXT NOT NULL, PRIMARY KEY (kind, name)) WITHOUT ROWID""",
    # A key is the scope's number, then 32 bits of position. So a scope is one range of the
    # index, and entries that were stored next to each other have consecutive keys.
    """CREATE TABLE entries (
        key INTEGER PRIMARY KEY, scope TEXT NOT NULL, id TEXT NOT NULL, revision INTEGER NOT NULL,
        kind TEXT NOT NULL, status TEXT NOT NULL, text TEXT NOT NULL, tags TEXT NOT NULL,
        sources TEXT NOT NULL, origin TEXT NOT NULL, created TEXT NOT NULL, updated TEXT NOT NULL,
        history TEXT NOT NULL, UNIQUE (scope, id))""",
    "CREATE INDEX tagged ON entries (key, tags) WHERE tags != '[]' AND status = 'active'",
    "CREATE INDEX citing ON entries (key, sources) WHERE sources != '[]'",
    f"CREATE VIRTUAL TABLE words USING fts5(label, body, tokenize='{TOKENIZER}', columnsize=0)",
    "CREATE TABLE vectors (key INTEGER PRIMARY KEY, model TEXT NOT NULL, vector BLOB NOT NULL)",
    """CREATE TABLE prompts (
        scope TEXT, id TEXT, conversation TEXT NOT NULL, text TEXT NOT NULL,
        created TEXT NOT NULL, expires TEXT, UNIQUE (scope, id))""",
    "CREATE INDEX expiring ON prompts (expires)",
    "CREATE INDEX asked_in ON prompts (conversation)",
    """CREATE TABLE delivered (
        conversation TEXT, key INTEGER, revision INTEGER NOT NULL, at TEXT NOT NULL,
        PRIMARY KEY (conversation, key)) WITHOUT ROWID""",
    "CREATE INDEX delivered_at ON delivered (at)",
    "CREATE TABLE receipts (conversation TEXT PRIMARY KEY, event TEXT NOT NULL) WITHOUT ROWID",
    """CREATE TABLE sessions (
        scope TEXT, conversation TEXT, notes TEXT NOT NULL, updated TEXT NOT NULL,
        UNIQUE (scope, conversation))""",
    """CREATE TABLE handoffs (
        scope TEXT, id TEXT, work TEXT NOT NULL, git TEXT NOT NULL, created TEXT NOT NULL,
        expires TEXT, replies TEXT NOT NULL, UNIQUE (scope, id))""",
    """CREATE TRIGGER handoffs_are_immutable BEFORE UPDATE OF id, work, git, created ON handoffs
        BEGIN SELECT RAISE(ABORT, 'a handoff cannot be changed'); END""",
)
MIGRATIONS = (_FIRST,)


def store_file() -> str:
    return os.path.join(paths.data_dir(), "memory.db")


def is_writable() -> bool:
    return os.access(paths.data_dir(), os.W_OK)


def _connect_read_only(path: str) -> sqlite3.Connection:
    from pathlib import Path

    # With no log beside it nobody is writing, and SQLite could not make one here.
    mode = "mode=ro" if os.path.exists(f"{path}-wal") else "immutable=1"
    connection = sqlite3.connect(f"{Path(path).as_uri()}?{mode}", uri=True, isolation_level=None)
    database.checked_version(connection, path, len(MIGRATIONS))
    return connection


def connect(wait: float) -> sqlite3.Connection:
    """The store. Inside an agent's sandbox it can still be read."""
    path = store_file()
    if os.path.exists(path) and not is_writable():
        connection = _connect_read_only(path)
    else:
        connection = database.connect(path, MIGRATIONS, wait)
    connection.row_factory = sqlite3.Row
    connection.execute("PRAGMA secure_delete = ON")
    connection.execute("PRAGMA temp_store = MEMORY")
    return connection
