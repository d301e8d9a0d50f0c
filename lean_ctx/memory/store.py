"""An open store, tied to one scope. Every operation takes one, and none takes a scope."""

import json
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager

from lean_ctx import redact
from lean_ctx.errors import LeanCtxError
from lean_ctx.memory import schema, scopes
from lean_ctx.store import database

MAX_CHARACTERS = 100_000
_NO_ROOM = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR)


class Memory:
    def __init__(self, db: sqlite3.Connection, folder: str, conversation: str, named: str) -> None:
        self.db = db
        self.folder = folder
        self.conversation = conversation
        self.scope = scopes.resolve(db, folder, conversation, named)

    @contextmanager
    def writing(self) -> Iterator[None]:
        """One transaction, however deeply nested. The scope exists from its first write."""
        if self.db.in_transaction:
            yield
            return
        with database.transaction(self.db):
            scopes.register(self.db, self.scope)
            yield

    @contextmanager
    def writing_if_room(self) -> Iterator[None]:
        """For a write that a read can do without, so that a full disk does not stop that."""
        is_nested = self.db.in_transaction
        try:
            with self.writing():
                yield
        except sqlite3.OperationalError as error:
            if is_nested or error.sqlite_errorcode & 0xFF not in _NO_ROOM:
                raise

    def fix_scope(self) -> None:
        """From now on the conversation keeps this scope, wherever it goes."""
        is_new = not scopes.bound(self.db, "conversation", self.conversation)
        if self.conversation and is_new and schema.is_writable():
            with self.writing_if_room():
                scopes.set_binding(self.db, "conversation", self.conversation, self.scope.name)


@contextmanager
def opened(
    folder: str, conversation: str = "", wait: float = 60.0, *, named: str = ""
) -> Iterator[Memory]:
    """The memory of `conversation`, which runs in `folder`. `named`: a remote client's scope."""
    try:
        db = schema.connect(wait)
        try:
            yield Memory(db, folder, conversation, named)
        finally:
            db.close()
    except sqlite3.Error as error:
        cause = database.explained(error)
        if "readonly" in cause:
            cause = "it is read-only here. Inside an agent's sandbox, write through the MCP tools."
        raise LeanCtxError(f"cannot use {schema.store_file()}: {cause}") from error
    except json.JSONDecodeError as error:  # SQLite does not check what a row holds
        raise LeanCtxError(f"cannot use {schema.store_file()}. {database.DAMAGED}") from error


def timestamp(days_from_now: float = 0) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(time.time() + days_from_now * 86400))


def packed(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def storable(text: str, name: str = "the text") -> str:
    """`text` as it may go to disk: valid Unicode, with its credentials masked."""
    if len(text) > MAX_CHARACTERS:
        raise LeanCtxError(f"{name} has {len(text):,} characters; the limit is {MAX_CHARACTERS:,}")
    return redact.mask(text.encode(errors="replace").decode().replace("\0", ""))


def storable_list(texts: list[str], name: str) -> list[str]:
    return list(dict.fromkeys(filter(None, (storable(text, name).strip() for text in texts))))
