"""What the hooks add to a conversation: at its start, and to each prompt."""

import os
import sqlite3
from collections import Counter

from lean_ctx import config
from lean_ctx.errors import LeanCtxError
from lean_ctx.memory import entries, frame, prompts, relevance
from lean_ctx.memory.entries import Entry
from lean_ctx.memory.store import Memory, timestamp
from lean_ctx.store.log import log_error

STARTUP_TAG = "bootstrap-context"
_STARTUP_ENTRIES = 6
_STARTS = ("startup", "resume", "clear", "compact", "fork")
_FORGETTING = ("clear", "compact")
_SWITCHES = {
    **dict.fromkeys(("1", "true", "on", "yes"), True),
    **dict.fromkeys(("0", "false", "off", "no"), False),
}


def switched(setting: str) -> bool:
    """A setting, unless its variable overrides it. A value that we can't read means off."""
    value = os.environ.get(f"LEAN_CTX_{setting.upper()}", "").strip().lower()
    if value:
        return _SWITCHES.get(value, False)
    settings = config.load()
    # A broken file may have been meant to switch this off.
    return getattr(settings, setting) and not (settings.problem and setting not in vars(settings))


def _undelivered(memory: Memory, found: list[Entry]) -> list[Entry]:
    known = "SELECT key, revision FROM delivered WHERE conversation = ?"
    delivered = set(map(tuple, memory.db.execute(known, [memory.conversation])))
    return [entry for entry in found if (entry.key, entry.revision) not in delivered]


def _note_delivery(memory: Memory, found: list[Entry]) -> None:
    if memory.conversation:
        rows = [(memory.conversation, entry.key, entry.revision, timestamp()) for entry in found]
        memory.db.executemany("REPLACE INTO delivered VALUES (?, ?, ?, ?)", rows)


def _chosen(found: list[Entry]) -> list[Entry]:
    """The best of `found` in the configured kinds, counts and order."""
    settings = config.load()
    kinds = [kind.lower() for kind in settings.recall_kinds] or ["*"]
    counts = {kind.lower(): count for kind, count in settings.recall_counts.items()}
    taken: Counter[str] = Counter()
    places = {}
    for entry in found:
        taken[entry.kind] += 1
        group = entry.kind if entry.kind in kinds else "*"
        if group in kinds and taken[entry.kind] <= counts.get(entry.kind, len(found)):
            places[entry] = kinds.index(group)
    return sorted(list(places)[: settings.recall_limit], key=places.__getitem__)


def for_prompt(memory: Memory, prompt: str) -> str:
    """What bears on `prompt` and is new to the conversation. Also keeps the prompt."""
    chosen = _undelivered(memory, _chosen(relevance.relevant(memory, prompt)))
    room = config.load().recall_bytes - frame.OVERHEAD
    lines = frame.entry_lines(chosen, memory.scope.name, room)
    try:
        with memory.writing():
            memory.fix_scope()
            _note_delivery(memory, [entry for entry, _, _ in lines])
            memory.db.execute("DELETE FROM receipts WHERE conversation = ?", [memory.conversation])
            memory.db.execute("DELETE FROM delivered WHERE at < ?", [timestamp(-prompts.KEEP_DAYS)])
            prompts.expire(memory)
            prompts.end_turn(memory)
            if switched("capture_prompts"):
                prompts.capture(memory, prompt)
    except sqlite3.Error as error:  # a busy or full store can still be read
        log_error("recording a prompt", error)
    return frame.framed([line for _, line, _ in lines])


def _handoff_lines(memory: Memory, room: int) -> list[str]:
    configured = str(config.load().startup_handoffs.get(memory.scope.name, ""))
    if not (revision := os.environ.get("LEAN_CTX_STARTUP_HANDOFF", "").strip() or configured):
        return []
    from lean_ctx.memory import handoffs

    try:
        return handoffs.brief(memory, revision, room)
    except LeanCtxError as error:
        log_error("loading the start-up handoff", error)
        return []


def _startup_context(memory: Memory) -> tuple[str, list[Entry]]:
    """The text, and the entries that it holds whole."""
    room = config.load().startup_bytes - frame.OVERHEAD
    tagged = entries.listed(memory, _STARTUP_ENTRIES, tags=[STARTUP_TAG])
    handoff = _handoff_lines(memory, room * 2 // 3 if tagged else room)
    room -= sum(frame.size(line) + 1 for line in handoff)
    lines = frame.entry_lines(tagged, memory.scope.name, room)
    text = frame.framed([line for _, line, _ in lines] + handoff)
    return text, [entry for entry, _, whole in lines if whole]


def for_start(memory: Memory, source: str, moment: str) -> str:
    """Start-up context. A retry, which has the same `source` and `moment`, adds nothing."""
    wanted = source in _STARTS and switched("startup_context")
    text, whole = _startup_context(memory) if wanted else ("", [])
    receipt = [memory.conversation, f"{source} {moment}"]
    try:
        with memory.writing():
            memory.fix_scope()
            prompts.expire(memory)
            seen = "SELECT 1 FROM receipts WHERE conversation = ? AND event = ?"
            if memory.db.execute(seen, receipt).fetchone():
                return ""
            if source in _FORGETTING:
                memory.db.execute("DELETE FROM delivered WHERE conversation = ?", receipt[:1])
            if text and memory.conversation:
                memory.db.execute("REPLACE INTO receipts VALUES (?, ?)", receipt)
                _note_delivery(memory, whole)
    except sqlite3.Error as error:
        log_error("recording a start", error)
    return text
