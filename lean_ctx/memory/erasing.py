"""Forgetting: afterwards the text is in no row, index segment, free page or log."""

import sqlite3

from lean_ctx.errors import LeanCtxError
from lean_ctx.memory import entries, handoffs, index, prompts, sessions
from lean_ctx.memory.entries import Entry
from lean_ctx.memory.store import Memory, storable


def _erase_prompt(memory: Memory, id: str) -> bool:
    erase = "DELETE FROM prompts WHERE scope = ? AND id = ?"
    return memory.db.execute(erase, [memory.scope.name, id]).rowcount > 0


def _erase_copies(memory: Memory, entry: Entry) -> None:
    """The prompts that only this entry cited or that quote it, and the same note in a session."""
    texts = {entry.text, *(str(revision["text"]) for revision in entry.history)}
    cited = """SELECT 1 FROM entries WHERE key BETWEEN ? AND ? AND sources != '[]'
        AND ? IN (SELECT value FROM json_each(sources))"""
    for source in entry.sources:
        if not memory.db.execute(cited, [*memory.scope.keys, source]).fetchone():
            _erase_prompt(memory, source)
    # A word or two may be in another entry's source by chance.
    quoting = "DELETE FROM prompts WHERE scope = ? AND instr(text, ?) AND (expires NOT NULL OR ?)"
    memory.db.executemany(quoting, [(memory.scope.name, text, len(text) > 16) for text in texts])
    for conversation, session in sessions.every(memory).items():
        session.task = "" if session.task in texts else session.task
        for name in sessions.LISTS:
            setattr(session, name, [item for item in getattr(session, name) if item not in texts])
        sessions.write(memory, conversation, session)


def _erase(memory: Memory, id: str) -> None:
    if id.startswith(prompts.PREFIX) and _erase_prompt(memory, id):
        return
    entry = entries.own(memory, id.partition("@")[0])
    index.remove(memory.db, entry.key)
    for table in ("entries", "delivered"):
        memory.db.execute(f"DELETE FROM {table} WHERE key = ?", [entry.key])
    _erase_copies(memory, entry)


def _scrub(memory: Memory) -> None:
    try:
        index.merge(memory.db)
        memory.db.execute("VACUUM")
    except sqlite3.OperationalError as error:
        raise LeanCtxError(
            f"it is erased, but traces stay in the store until a later `forget` succeeds: {error}"
        ) from error
    if memory.db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
        raise LeanCtxError(
            "it is erased, but stays in the store's log until the program that is reading it ends"
        )


def forget(memory: Memory, ids: list[str]) -> int:
    """Erase entries, with their revisions, and prompts. All of them, or none."""
    named = dict.fromkeys(map(storable, ids))
    with memory.writing():
        for id in named:
            _erase(memory, id)
    _scrub(memory)
    return len(named)


def forget_handoff(memory: Memory, id: str) -> None:
    with memory.writing():
        handoffs.remove(memory, handoffs.get(memory, id).id)
    _scrub(memory)


def forget_all(memory: Memory) -> int:
    """Empty the scope. Returns how many entries it had."""
    with memory.writing():
        run, keys = memory.db.execute, memory.scope.keys
        for table in ("prompts", "sessions", "handoffs"):
            run(f"DELETE FROM {table} WHERE scope = ?", [memory.scope.name])
        run("DELETE FROM delivered WHERE key BETWEEN ? AND ?", keys)
        for table in ("words", "vectors", "entries"):
            count = run(f"DELETE FROM {table} WHERE rowid BETWEEN ? AND ?", keys).rowcount
    _scrub(memory)
    return count
