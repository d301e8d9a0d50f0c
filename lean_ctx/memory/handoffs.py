"""Handoffs: work passed to another conversation, with the state of the repository."""

import json
import os
import re
import sqlite3
from dataclasses import asdict, dataclass, field

from lean_ctx.errors import LeanCtxError
from lean_ctx.memory import frame, repository
from lean_ctx.memory.repository import GitState
from lean_ctx.memory.store import Memory, packed, storable, storable_list, timestamp

TEMPORARY_DAYS = 7
_MOST_CHARACTERS = 30_000
_HOOK_SECONDS = 1.5


@dataclass(frozen=True)
class Work:
    goal: str = ""
    state: str = ""
    checks: list[str] = field(default_factory=list)
    omissions: list[str] = field(default_factory=list)
    next_steps: list[str] = field(default_factory=list)

    def checked(self) -> Work:
        goal, state = (storable(text).strip() for text in (self.goal, self.state))
        lists = (self.checks, self.omissions, self.next_steps)
        work = Work(goal, state, *(storable_list(items, "an item") for items in lists))
        if not work.goal:
            raise LeanCtxError("a handoff needs a goal")
        if len(packed(asdict(work))) > _MOST_CHARACTERS:
            raise LeanCtxError(f"a handoff holds at most {_MOST_CHARACTERS:,} characters")
        return work


@dataclass(frozen=True)
class Reply:
    kind: str  # "acknowledged" or "outcome"
    note: str
    at: str


@dataclass
class Handoff:
    id: str  # a revision's number, `tmp-...`, or "preview"
    work: Work
    git: GitState
    created: str
    expires: str | None = None
    replies: list[Reply] = field(default_factory=list)
    moved: list[str] = field(default_factory=list)  # worked out on receipt, and never stored

    @classmethod
    def from_row(cls, row: sqlite3.Row) -> Handoff:
        work, git, replies = (json.loads(row[name]) for name in ("work", "git", "replies"))
        times = row["created"], row["expires"]
        return cls(row["id"], Work(**work), GitState(**git), *times, [Reply(**r) for r in replies])

    def fields(self) -> dict[str, object]:
        replies = [f"{reply.at[:10]} {reply.kind} {reply.note}".strip() for reply in self.replies]
        return {
            "handoff": f"{self.id}, made {self.created}",
            "repository has moved since": self.moved,
            **asdict(self.work),
            "git": self.git.summary(),
            "replies": replies,
        }


def preview(folder: str, work: Work) -> Handoff:
    return Handoff("preview", work.checked(), repository.state(folder), timestamp())


def insert(memory: Memory, handoff: Handoff) -> Handoff:
    plain = asdict(handoff)
    row = [memory.scope.name, handoff.id, packed(plain["work"]), packed(plain["git"])]
    row += [plain["created"], plain["expires"], packed(plain["replies"])]
    memory.db.execute("INSERT INTO handoffs VALUES (?, ?, ?, ?, ?, ?, ?)", row)
    if not handoff.expires:
        count = "UPDATE scopes SET last_handoff = max(last_handoff, ?) WHERE name = ?"
        memory.db.execute(count, [int(handoff.id), memory.scope.name])
    return handoff


def next_revision(memory: Memory) -> str:
    """A number is never used twice, even if its handoff was erased."""
    query = "SELECT last_handoff + 1 FROM scopes WHERE name = ?"
    return str(memory.db.execute(query, [memory.scope.name]).fetchone()[0])


def _expire(memory: Memory) -> None:
    memory.db.execute("DELETE FROM handoffs WHERE expires < ?", [timestamp()])


def create(memory: Memory, work: Work) -> Handoff:
    """A temporary handoff."""
    handoff = preview(memory.folder, work)
    handoff.id, handoff.expires = f"tmp-{os.urandom(3).hex()}", timestamp(TEMPORARY_DAYS)
    with memory.writing():
        _expire(memory)
        return insert(memory, handoff)


def commit(memory: Memory, work: Work, temporary: str = "") -> Handoff:
    """A numbered revision: of `work`, or without any, of a temporary handoff."""
    if temporary and work != Work():
        raise LeanCtxError("commit either a temporary handoff as it is, or new work")
    fresh = None if work == Work() else preview(memory.folder, work)
    with memory.writing():
        handoff = fresh or get(memory, temporary)
        if not (fresh or handoff.expires):
            raise LeanCtxError(f"handoff {handoff.id} is committed already")
        remove(memory, handoff.id)
        _expire(memory)
        handoff.id, handoff.expires = next_revision(memory), None
        return insert(memory, handoff)


def remove(memory: Memory, id: str) -> bool:
    erase = "DELETE FROM handoffs WHERE scope = ? AND id = ?"
    return memory.db.execute(erase, [memory.scope.name, id]).rowcount > 0


def listed(memory: Memory, limit: int = -1, id: str = "") -> list[Handoff]:
    """Newest first."""
    id = storable(id).strip()
    rows = memory.db.execute(
        f"""SELECT * FROM handoffs WHERE scope = ? AND id {"=" if id else "!="} ?
        AND (expires IS NULL OR expires >= ?) ORDER BY rowid DESC LIMIT ?""",
        [memory.scope.name, id, timestamp(), limit],
    )
    return [Handoff.from_row(row) for row in rows]


def get(memory: Memory, id: str = "") -> Handoff:
    """The handoff `id`, else the newest."""
    if found := listed(memory, 1, "" if id == "latest" else id):
        return found[0]
    raise LeanCtxError(f"there is no handoff{f' {id}' if id else ''} in {memory.scope.name}")


def receive(memory: Memory, id: str = "") -> Handoff:
    handoff = get(memory, id)
    handoff.moved = repository.moves(memory.folder, handoff.git)
    return handoff


def set_replies(memory: Memory, handoff: Handoff) -> None:
    row = [packed(asdict(handoff)["replies"]), memory.scope.name, handoff.id]
    memory.db.execute("UPDATE handoffs SET replies = ? WHERE scope = ? AND id = ?", row)


def _reply(memory: Memory, id: str, kind: str, note: str) -> Handoff:
    if not id.strip():  # the newest may no longer be the one that was read
        raise LeanCtxError("name the handoff by its id")
    received = receive(memory, id)
    with memory.writing():
        handoff = get(memory, received.id)
        handoff.replies.append(Reply(kind, storable(note).strip(), timestamp()))
        set_replies(memory, handoff)
    handoff.moved = received.moved
    return handoff


def acknowledge(memory: Memory, id: str, note: str = "") -> Handoff:
    return _reply(memory, id, "acknowledged", note)


def record_outcome(memory: Memory, id: str, note: str) -> Handoff:
    if not note.strip():
        raise LeanCtxError("an outcome needs a note that says how the work ended")
    return _reply(memory, id, "outcome", note)


def brief(memory: Memory, revision: str, room: int) -> list[str]:
    """Lines of a frame for one exact revision, in `room` bytes."""
    if not re.fullmatch(r"[0-9]+", revision):
        raise LeanCtxError(f"{revision!r} is not the number of a committed handoff")
    handoff = get(memory, revision)
    try:
        handoff.moved = repository.moves(memory.folder, handoff.git, _HOOK_SECONDS)
    except LeanCtxError:
        handoff.moved = ["perhaps: git was too slow to tell"]
    rest = f"(the rest: lean-ctx handoff show {revision})"
    room -= frame.size(rest) + 1
    fields = frame.field_lines(handoff.fields())
    lines = []
    for line in fields:
        if frame.size(line) < room:
            lines.append(line)
            room -= frame.size(line) + 1
    return lines if lines == fields else [*lines, rest]


def as_text(handoff: Handoff) -> str:
    return frame.of_fields(handoff.fields())


def stored_notice(handoff: Handoff) -> str:
    notice = f"Committed handoff {handoff.id}."
    if handoff.expires:
        notice = f"Handoff {handoff.id} is kept for {TEMPORARY_DAYS} days. Commit it to keep it."
    return notice + " It has no git state: git found no repository." * (not handoff.git.head)


def reply_notice(handoff: Handoff) -> str:
    notice = f"Handoff {handoff.id}: {handoff.replies[-1].kind} recorded."
    moved = handoff.moved and handoff.replies[-1].kind == "acknowledged"
    return f"{notice} The repository has moved: {frame.quoted(handoff.moved)}" if moved else notice


def overview(found: list[Handoff]) -> str:
    lines = []
    for handoff in found:
        facts = [handoff.id, handoff.created[:10], *(reply.kind for reply in handoff.replies[-1:])]
        rest = f"lean-ctx handoff show {handoff.id}"
        lines.append(frame.fitted(f"[{' '.join(facts)}]", handoff.work.goal, rest, 400)[0])
    return frame.framed(lines) or "No handoffs."
