"""Export and import of a scope, as JSON Lines."""

import json
from codecs import BOM_UTF8
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import asdict, replace

from lean_ctx import redact
from lean_ctx.errors import LeanCtxError
from lean_ctx.memory import entries, handoffs, index, prompts, records, review, sessions
from lean_ctx.memory.entries import Entry
from lean_ctx.memory.handoffs import Handoff
from lean_ctx.memory.store import Memory, packed, storable, timestamp

MAX_RECORDS = 2_000_000
_WORTH_MERGING = 1000


def export(memory: Memory) -> Iterator[str]:
    """Entries with their revisions, the prompts that they cite, handoffs and sessions."""
    memory.db.execute("BEGIN")  # one moment of the store, whoever writes meanwhile
    with memory.db:
        for entry in entries.select(memory, "key BETWEEN ? AND ? ORDER BY key", memory.scope.keys):
            fields = entry.as_dict() | {"history": entry.history}
            yield packed({key: fields[key] for key in fields if key not in ("scope", "citation")})
        for prompt in reversed(prompts.listed(memory)):
            if not prompt.pop("expires"):
                yield packed({"record": "prompt", **prompt})
        for handoff in reversed(handoffs.listed(memory)):
            if not handoff.expires:
                fields = asdict(handoff)
                del fields["expires"], fields["moved"]
                yield packed({"record": "handoff", **fields})
        for name, session in sessions.every(memory).items():
            yield packed({"record": "session", "conversation": name, "session": asdict(session)})


def parse(lines: Iterable[bytes]) -> list[records.Record]:
    found: list[records.Record] = []
    for number, line in enumerate(lines, 1):
        try:
            if text := line.decode("utf-8-sig").strip():
                found.append(records.checked(json.loads(text)))
            if len(found) > MAX_RECORDS:
                raise LeanCtxError(f"the limit is {MAX_RECORDS:,} records")
        except (ValueError, RecursionError, LeanCtxError) as error:
            cause = str(error)
            if isinstance(error, UnicodeDecodeError) or b"\0" in line:
                cause = "not UTF-8: save the file again as UTF-8"
            elif line.removeprefix(BOM_UTF8).lstrip().startswith(b"["):
                cause = "a JSON array, not one object on each line: `jq -c '.[]'` converts it"
            elif isinstance(error, json.JSONDecodeError):
                cause = f"not one whole JSON object ({error.msg}, column {error.colno})"
            raise LeanCtxError(f"line {number}: {cause}. Nothing was imported.") from None
    return found


def _entry(record: records.EntryRecord) -> Entry:
    entry = Entry(record.text, record.kind, record.origin)
    entry.id, entry.revision, entry.tags = record.id, record.revision, record.tags
    entry.sources = entries.checked_items(record.sources, "sources")
    entry.created = record.created or entry.created
    entry.updated = record.updated or entry.created
    entry.history = [asdict(revision) for revision in record.history]
    approves = record.status == "active" and record.kind in entries.REVIEWED_KINDS
    if record.status and not (approves and review.asked_by_agent()):
        entry.status = record.status
    return entry


def _texts(entry: Entry) -> list[object]:
    return [entry.text, *(revision["text"] for revision in entry.history)]


def _load_entry(memory: Memory, record: records.EntryRecord, attempts: Counter[str]) -> str:
    """Never overwrites what is not an earlier form of the same entry."""
    entry = _entry(record)
    if entry.id and (old := entries.find(memory, entry.id)):
        newer = (entry.revision, record.updated) > (old.revision, old.updated)
        if newer and old.text in _texts(entry):
            entry.key, entry.scope = old.key, old.scope
            entries.save(memory, entry)
            return "updated"
        if entry.text in _texts(old):
            return "known"
        entry.id = ""
    while not entry.id:  # a text that is in the file twice gets two IDs, the same ones each time
        id = entries.derived_id(entry.text, attempts[entry.text])
        attempts[entry.text] += 1
        if not (old := entries.find(memory, id)):
            entry.id = id
        elif entry.text in _texts(old):
            return "known"
    entries.save(memory, entry)
    return "added"


def _load_prompt(memory: Memory, record: records.PromptRecord) -> str:
    row = [memory.scope.name, record.id, record.text, record.created]
    added = memory.db.execute("INSERT OR IGNORE INTO prompts VALUES (?, ?, '', ?, ?, NULL)", row)
    return "added" if added.rowcount else "known"


def _identity(handoff: Handoff) -> str:
    return repr((handoff.work, handoff.git, handoff.created))


def _load_handoff(memory: Memory, record: records.HandoffRecord, known: dict[str, Handoff]) -> str:
    replies = [
        handoffs.Reply(entries.checked_kind(it.kind), storable(it.note), records.in_utc(it.at))
        for it in record.replies
    ]
    git = replace(record.git, changed=[redact.mask(path) for path in record.git.changed])
    new = Handoff(str(record.id), record.work, git, record.created, None, replies)
    if (old := known.setdefault(_identity(new), new)) is not new:
        had = set(old.replies)
        old.replies += (fresh := [reply for reply in replies if reply not in had])
        handoffs.set_replies(memory, old)
        return "updated" if fresh else "known"
    if handoffs.listed(memory, 1, new.id):
        new.id = handoffs.next_revision(memory)
    handoffs.insert(memory, new)
    return "added"


def _load_session(memory: Memory, record: records.SessionRecord) -> str:
    conversation = storable(record.conversation)
    session = sessions.of(memory, conversation)
    before, updated = session.updated, records.in_utc(record.session.updated or timestamp())
    if before >= updated:
        return "known"
    session.add(record.session)
    session.updated = updated
    sessions.write(memory, conversation, session)
    return "updated" if before else "added"


def load(memory: Memory, found: list[records.Record]) -> dict[str, int]:
    """Store all of `found` in order, or none. Counts those added, updated and known already."""
    results = dict.fromkeys(("added", "updated", "known"), 0)
    attempts: Counter[str] = Counter()
    with memory.writing():
        known = {_identity(handoff): handoff for handoff in handoffs.listed(memory)}
        for record in found:
            match record:
                case records.EntryRecord():
                    results[_load_entry(memory, record, attempts)] += 1
                case records.PromptRecord():
                    results[_load_prompt(memory, record)] += 1
                case records.HandoffRecord():
                    results[_load_handoff(memory, record, known)] += 1
                case records.SessionRecord():
                    results[_load_session(memory, record)] += 1
        if len(found) > _WORTH_MERGING:
            index.merge(memory.db)
    return results
