"""Sessions: where a conversation's work stands, for the next one to resume."""

import json
from dataclasses import asdict, dataclass, field

from lean_ctx.errors import LeanCtxError
from lean_ctx.memory import entries, frame, schema
from lean_ctx.memory.store import Memory, packed, storable, storable_list, timestamp

LISTS = ("findings", "decisions", "files")
_MOST_KEPT = 200
_SHORTEST = 40
_SHOWN_BYTES = 2000  # of each list


@dataclass
class Session:
    task: str = ""
    findings: list[str] = field(default_factory=list)
    decisions: list[str] = field(default_factory=list)
    files: list[str] = field(default_factory=list)
    updated: str = ""

    def add(self, news: Session) -> None:
        self.task = storable(news.task, "the task").strip() or self.task
        for name in LISTS:
            added = storable_list(getattr(news, name), f"one of the {name}")
            earlier = [item for item in getattr(self, name) if item not in added]
            setattr(self, name, (earlier + added)[-_MOST_KEPT:])


def every(memory: Memory) -> dict[str, Session]:
    """By conversation, the last saved last."""
    return _select(memory, "ORDER BY rowid")


def _select(memory: Memory, rest: str, *values: str) -> dict[str, Session]:
    query = f"SELECT conversation, notes, updated FROM sessions WHERE scope = ? {rest}"
    rows = memory.db.execute(query, [memory.scope.name, *values])
    return {name: Session(**json.loads(notes), updated=updated) for name, notes, updated in rows}


def of(memory: Memory, conversation: str) -> Session:
    return _select(memory, "AND conversation = ?", conversation).get(conversation, Session())


def write(memory: Memory, conversation: str, session: Session) -> None:
    notes = asdict(session)
    row = [memory.scope.name, conversation, notes.pop("updated"), packed(notes)]
    columns = "scope, conversation, updated, notes"
    memory.db.execute(f"REPLACE INTO sessions ({columns}) VALUES (?, ?, ?, ?)", row)


def save(memory: Memory, news: Session, origin: str = "user") -> Session:
    """Add to this conversation's session. Decisions outlast a task, so they become entries too."""
    if news == Session():
        raise LeanCtxError("nothing to save: give a task, findings, decisions or files")
    with memory.writing():
        session = of(memory, memory.conversation)
        session.add(news)
        session.updated = timestamp()
        write(memory, memory.conversation, session)
        for decision in filter(str.strip, news.decisions):
            entries.remember(memory, decision, "decision", origin=origin)
    return session


def latest(memory: Memory) -> Session | None:
    return next(iter(_select(memory, "ORDER BY rowid DESC LIMIT 1").values()), None)


def resume(memory: Memory) -> Session | None:
    """This conversation's session. If it has none, it takes over a copy of the latest."""
    if memory.conversation and (session := of(memory, memory.conversation)).updated:
        return session
    if (last := latest(memory)) and schema.is_writable():
        with memory.writing_if_room():
            write(memory, memory.conversation, last)
    return last


def newest(items: list[str], room: int) -> list[str]:
    """The last of `items` that fit in about `room` bytes, after a count of the others."""
    kept: list[str] = []
    for item in reversed(items):
        if room < _SHORTEST:
            return [f"({len(items) - len(kept)} earlier)", *kept]
        clipped = item.encode()[:room].decode(errors="ignore")
        kept.insert(0, item if clipped == item else f"{clipped}…")
        room -= frame.size(clipped) + 3
    return kept


def as_text(session: Session | None) -> str:
    if not session:
        return "No session has been saved."
    lists = {name: newest(getattr(session, name), _SHOWN_BYTES) for name in LISTS}
    fields = {"saved": session.updated, "task": session.task, **lists}
    cut = any(shown != getattr(session, name) for name, shown in lists.items())
    return frame.of_fields(fields) + "\nAll of it: lean-ctx memory resume --json" * cut
