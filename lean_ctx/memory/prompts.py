"""Captured prompts: what entries cite. They are never recalled."""

import os

from lean_ctx import redact
from lean_ctx.memory.store import MAX_CHARACTERS, Memory, storable, timestamp

KEEP_DAYS = 30
PREFIX = "prompt-"


def capture(memory: Memory, prompt: str) -> None:
    """Keep `prompt`, unless it holds a credential or is too long to check in time."""
    if prompt.strip() and len(prompt) <= MAX_CHARACTERS and not redact.holds_credential(prompt):
        names = [memory.scope.name, PREFIX + os.urandom(5).hex(), memory.conversation]
        row = [*names, storable(prompt), timestamp(), timestamp(KEEP_DAYS)]
        memory.db.execute("INSERT INTO prompts VALUES (?, ?, ?, ?, ?, ?)", row)


def end_turn(memory: Memory) -> None:
    """A new prompt has come, kept or not, so new entries no longer stem from the last one."""
    if memory.conversation:
        unlink = "UPDATE prompts SET conversation = '' WHERE conversation = ?"
        memory.db.execute(unlink, [memory.conversation])


def latest(memory: Memory) -> list[str]:
    """The ID of the prompt that the conversation is answering, if it was kept."""
    found = memory.db.execute(
        "SELECT id FROM prompts WHERE conversation = ? AND conversation != '' AND +scope = ?",
        [memory.conversation, memory.scope.name],
    )
    return [id for (id,) in found]


def keep(memory: Memory, sources: list[str]) -> None:
    """A cited prompt does not expire."""
    for id in sources:
        if id.startswith(PREFIX):
            cited = "UPDATE prompts SET expires = NULL WHERE scope = ? AND id = ?"
            memory.db.execute(cited, [memory.scope.name, id])


def expire(memory: Memory) -> None:
    memory.db.execute("DELETE FROM prompts WHERE expires < ?", [timestamp()])


def listed(memory: Memory, limit: int = -1, id: str = "") -> list[dict[str, str]]:
    """Newest first. With `id`, that prompt alone."""
    found = memory.db.execute(
        f"""SELECT id, text, created, expires FROM prompts
        WHERE scope = ? AND id {"=" if id else "!="} ? AND (expires IS NULL OR expires >= ?)
        ORDER BY rowid DESC LIMIT ?""",
        [memory.scope.name, id, timestamp(), limit],
    )
    return [dict(row) for row in found]
