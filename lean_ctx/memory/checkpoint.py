"""A conversation in a few hundred tokens: its notes, what it read, and what it ran."""

from collections.abc import Iterable
from operator import itemgetter

from lean_ctx import tokens
from lean_ctx.memory import frame, sessions
from lean_ctx.memory.store import Memory
from lean_ctx.store import calls, runs

MOST_TOKENS = 500
_MOST_RUNS = 300
_FIRST_ROOM = 600  # bytes for each list


def _runs(conversation: str) -> list[str]:
    """The last run of each command, failures last: a list is cut from its start."""
    latest: dict[str, tuple[bool, str]] = {}
    for call in calls.recent(conversation)[-_MOST_RUNS:]:
        if call["kind"] != "run":
            continue
        command, line = call["name"], (False, call["name"])  # all we know without a raw copy
        if run := runs.find(call["run"]):
            command = run.command
            line = (run.status != 0, f"exit {run.status}, run {run.id}: {command}")
        latest.pop(command, None)
        latest[command] = line
    return [line for _, line in sorted(latest.values(), key=itemgetter(0)) if line]


def make(memory: Memory, read: Iterable[str] = (), note: str = "") -> dict[str, object]:
    """Also saves `note` and the files read into the session, for `resume`."""
    news = sessions.Session(findings=[note] if note else [], files=list(read))
    if news != sessions.Session():
        sessions.save(memory, news)
    session = sessions.of(memory, memory.conversation)
    lists = {name: getattr(session, name) for name in sessions.LISTS}
    lists["runs"] = _runs(memory.conversation)
    room = _FIRST_ROOM
    while True:
        fields: dict[str, object] = {"task": "".join(sessions.newest([session.task], room))}
        fields |= {name: sessions.newest(items, room) for name, items in lists.items()}
        if tokens.count(frame.of_fields(fields)) <= MOST_TOKENS:
            return fields
        room = room * 3 // 4


def as_text(fields: dict[str, object]) -> str:
    return frame.of_fields(fields) or "Nothing has been read, run or noted in this conversation."
