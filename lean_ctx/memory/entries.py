"""Entries: remember, revise, retire, list."""

import hashlib
import json
import re
import sqlite3
import unicodedata
from collections.abc import Iterable, Iterator

from lean_ctx.errors import LeanCtxError
from lean_ctx.memory import index, prompts, scopes
from lean_ctx.memory.store import Memory, packed, storable, storable_list, timestamp

DEFAULT_KIND = "note"
REVIEWED_KINDS = ("experience", "skill")
STATUSES = ("active", "retired", "candidate", "rejected")
_LISTS = ("tags", "sources", "history")
_REVISED = ("revision", "kind", "text", "tags", "updated")
_COLUMNS = (
    *("key", "scope", "id", "revision", "kind", "status", "text", "tags", "sources", "origin"),
    *("created", "updated", "history"),
)
_MAX_ITEMS = 64


class Entry:
    """A plain class: the hooks load entries, and dataclasses are slow to import."""

    def __init__(self, text: str, kind: str, origin: str) -> None:
        self.key = 0
        self.scope = self.id = ""
        self.revision = 1
        self.kind = kind
        self.status = "candidate" if kind in REVIEWED_KINDS else "active"
        self.text = text
        self.tags: list[str] = []
        self.sources: list[str] = []
        self.origin = origin  # "user", "agent", "model" or "import"
        self.created = self.updated = timestamp()
        self.history: list[dict[str, object]] = []  # earlier revisions, oldest first

    @classmethod
    def from_row(cls, row: sqlite3.Row) -> Entry:
        entry = cls.__new__(cls)
        vars(entry).update(row)
        for name in _LISTS:
            setattr(entry, name, [] if row[name] == "[]" else json.loads(row[name]))
        return entry

    @property
    def citation(self) -> str:
        return f"{self.id}@{self.revision}"

    def as_dict(self) -> dict[str, object]:
        fields = {name: getattr(self, name) for name in _COLUMNS[2:-1]}
        return {**fields, "scope": self.scope, "citation": self.citation}


def checked_text(text: str) -> str:
    if not (text := storable(text)).strip():
        raise LeanCtxError("the text is empty")
    return text


def checked_kind(kind: str) -> str:
    kind = "-".join(unicodedata.normalize("NFKC", storable(kind)).lower().split()) or DEFAULT_KIND
    if not re.fullmatch(r"[\w-]{1,40}", kind):
        raise LeanCtxError(f"{kind[:50]!r} cannot be a kind: use one word, such as decision")
    return kind


def checked_items(items: list[str], name: str) -> list[str]:
    items = storable_list(items, name)
    if len(items) > _MAX_ITEMS or any(len(item) > 1000 for item in items):
        raise LeanCtxError(f"an entry takes at most {_MAX_ITEMS} {name} of 1,000 characters")
    return items


def checked_tags(tags: Iterable[str]) -> list[str]:
    return checked_items([tag.lower() for listed in tags for tag in listed.split(",")], "tags")


def select(memory: Memory, condition: str, values: Iterable[object]) -> Iterator[Entry]:
    rows = memory.db.execute(f"SELECT * FROM entries WHERE {condition}", list(values))
    return map(Entry.from_row, rows)


def by_keys(memory: Memory, keys: Iterable[int]) -> dict[int, Entry]:
    wanted = "key IN (SELECT value FROM json_each(?)) AND status = 'active'"
    return {entry.key: entry for entry in select(memory, wanted, [packed(list(keys))])}


def find(memory: Memory, id: str, scope: str = "") -> Entry | None:
    return next(select(memory, "scope = ? AND id = ?", [scope or memory.scope.name, id]), None)


def lookup(memory: Memory, citation: str) -> Entry | None:
    """The entry that `ID` or `ID@REVISION` names, in its latest revision."""
    id = storable(citation).strip().partition("@")[0]
    found = (find(memory, id, scope.name) for scope in scopes.readable(memory.db, memory.scope))
    return next(filter(None, found), None)


def get(memory: Memory, citation: str) -> Entry:
    if entry := lookup(memory, citation):
        return entry
    raise LeanCtxError(f"there is no entry {citation!r} in the scope {memory.scope.name}")


def own(memory: Memory, citation: str) -> Entry:
    """An entry that is about to change. A cited revision must still be the latest."""
    entry = get(memory, citation)
    if entry.scope != memory.scope.name:
        raise LeanCtxError(
            f"{entry.id} belongs to the scope {entry.scope}, which is read-only here"
        )
    if "@" in citation and citation.strip() != entry.citation:
        raise LeanCtxError(f"{citation} is not the latest revision: read {entry.citation} first")
    return entry


def save(memory: Memory, entry: Entry) -> Entry:
    """Write `entry` and its index. Call it inside `memory.writing()`."""
    if entry.key:
        index.remove(memory.db, entry.key)
    else:
        entry.scope = memory.scope.name
        entry.key = index.last_key(memory.db, memory.scope) + 1
    fields = vars(entry)
    row = [packed(fields[name]) if name in _LISTS else fields[name] for name in _COLUMNS]
    memory.db.execute(f"REPLACE INTO entries VALUES ({', '.join('?' * len(row))})", row)
    if entry.status == "active":
        index.add(memory.db, entry.key, entry.text, entry.tags)
    prompts.keep(memory, entry.sources)
    return entry


def derived_id(text: str, attempt: int) -> str:
    """IDs come from the text, so that storing it again finds the first copy."""
    return hashlib.sha256(f"{attempt} {text}".encode()).hexdigest()[:8]


def remember(
    memory: Memory,
    text: str,
    kind: str = "",
    tags: Iterable[str] = (),
    sources: Iterable[str] = (),
    origin: str = "user",
) -> Entry:
    """Store `text`, once. It cites the prompt that the conversation is answering."""
    entry = Entry(checked_text(text).strip(), checked_kind(kind), origin)
    entry.tags = checked_tags(tags)
    entry.sources = checked_items([*sources, *prompts.latest(memory)], "sources")
    if entry.kind in REVIEWED_KINDS and not entry.sources:
        raise LeanCtxError(f"a proposed {entry.kind} needs sources: entry IDs, files or URLs")
    with memory.writing():
        attempt = 0
        while old := find(memory, derived_id(entry.text, attempt)):
            same = (old.text, old.kind) == (entry.text, entry.kind if kind else old.kind)
            if same and old.status != "retired":
                return _with_additions(memory, old, entry)
            attempt += 1
        entry.id = derived_id(entry.text, attempt)
        return save(memory, entry)


def _with_additions(memory: Memory, old: Entry, again: Entry) -> Entry:
    if not set(again.tags) <= set(old.tags):
        return revise(memory, old.id, tags=[*old.tags, *again.tags], sources=again.sources)
    old.sources = list(dict.fromkeys(old.sources + again.sources))[:_MAX_ITEMS]
    return save(memory, old)


def revise(
    memory: Memory,
    citation: str,
    text: str = "",
    kind: str = "",
    tags: Iterable[str] | None = None,
    sources: Iterable[str] = (),
) -> Entry:
    """A new revision, which is active again. A changed experience or skill needs a new review."""
    cited = checked_items([*sources, *prompts.latest(memory)], "sources")
    if not (text or kind or tags is not None):
        raise LeanCtxError("nothing to revise: give a text, a kind or tags")
    with memory.writing():
        entry = own(memory, citation)
        unreviewed = entry.status in ("candidate", "rejected")
        entry.history.append({name: getattr(entry, name) for name in _REVISED})
        entry.revision += 1
        entry.text = checked_text(text).strip() if text else entry.text
        entry.kind = checked_kind(kind) if kind else entry.kind
        entry.tags = entry.tags if tags is None else checked_tags(tags)
        entry.sources = list(dict.fromkeys(entry.sources + cited))[:_MAX_ITEMS]
        entry.status = "candidate" if unreviewed or entry.kind in REVIEWED_KINDS else "active"
        entry.updated = timestamp()
        return save(memory, entry)


def set_status(memory: Memory, entry: Entry, status: str) -> Entry:
    entry.status, entry.updated = status, timestamp()
    return save(memory, entry)


def retire(memory: Memory, citation: str) -> Entry:
    """Take an entry out of recall, and keep it on record."""
    with memory.writing():
        return set_status(memory, own(memory, citation), "retired")


def listed(
    memory: Memory, limit: int, kind: str = "", tags: Iterable[str] = (), status: str = "active"
) -> list[Entry]:
    """Newest first: the scope's own entries, then those of the scopes that it refers to."""
    if status not in STATUSES:
        raise LeanCtxError(f"the status must be one of {', '.join(STATUSES)}")
    condition, values = filters(kind, tags)
    found: list[Entry] = []
    readable = scopes.readable(memory.db, memory.scope) if status == "active" else [memory.scope]
    for scope in readable:
        wanted = f"key BETWEEN ? AND ? AND status = '{status}' AND {condition}"
        limited = [*scope.keys, *values, limit - len(found)]
        found += select(memory, f"{wanted} ORDER BY key DESC LIMIT ?", limited)
    return found


def filters(kind: str, tags: Iterable[str]) -> tuple[str, list[str]]:
    """The SQL condition for entries of `kind` with all of `tags`, and its values."""
    values = checked_tags(tags)
    conditions = ["tags != '[]' AND ? IN (SELECT value FROM json_each(tags))"] * len(values)
    if kind:
        conditions.append("kind = ?")
        values.append(checked_kind(kind))
    return " AND ".join(conditions) or "1", values
