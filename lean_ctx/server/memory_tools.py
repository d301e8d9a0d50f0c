"""Knowledge, sessions and handoffs. No argument names a scope: the caller's context does."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

from lean_ctx.errors import LeanCtxError
from lean_ctx.memory import checkpoint, entries, frame, handoffs, recall, sessions, store
from lean_ctx.memory.entries import Entry
from lean_ctx.memory.store import Memory
from lean_ctx.server.context import Context
from lean_ctx.server.file_tools import files_touched
from lean_ctx.server.registry import tool

_ANSWER_BYTES = 12_000
_MOST_ENTRIES = 40


@contextmanager
def _opened(context: Context) -> Iterator[Memory]:
    with store.opened(str(context.root), context.conversation, named=context.scope) as memory:
        memory.fix_scope()
        yield memory


def _needed(action: str, **arguments: str) -> str:
    ((name, value),) = arguments.items()
    if not value.strip():
        raise LeanCtxError(f"{action}: missing argument `{name}`")
    return value


def _stored(entry: Entry) -> str:
    if entry.status == "candidate":
        return f"Proposed {entry.citation}. It counts once the user approves it: lean-ctx review"
    return f"{'Stored' if entry.status == 'active' else entry.status.title()} {entry.citation}."


@tool(unlisted=("sources", "limit", "query"))
def ctx_knowledge(
    context: Context,
    action: Literal["remember", "recall", "revise", "retire", "list"],
    text: str = "",
    id: str = "",
    kind: str = "",
    tags: list[str] | None = None,
    sources: list[str] | None = None,
    limit: int = 8,
    query: str = "",
) -> str:
    """Lasting project memory. text: the fact, or a query. kind: decision, fact, experience, skill…

    `id` names the entry to revise, retire or recall whole. An experience or a skill must cite
    `sources` (entry IDs, files, URLs), and counts once the user approves it. `kind` and `tags`
    narrow recall and list.
    """
    limit = min(max(limit, 1), _MOST_ENTRIES)
    with _opened(context) as memory:
        match action:
            case "remember":
                fact = _needed(action, text=text)
                return _stored(
                    entries.remember(memory, fact, kind, tags or (), sources or (), "agent")
                )
            case "revise":
                citation = _needed(action, id=id)
                return _stored(entries.revise(memory, citation, text, kind, tags, sources or ()))
            case "retire":
                return _stored(entries.retire(memory, _needed(action, id=id)))
            case "recall" if id:
                found = [entry for entry in [entries.get(memory, id)] if entry.status == "active"]
            case "recall":
                asked = _needed(action, text=text or query)
                found = recall.search(memory, asked, limit, kind, tags or ())
            case "list":
                found = entries.listed(memory, limit + 1, kind, tags or ())
    shown = frame.of_entries(found[:limit], memory.scope.name, _ANSWER_BYTES) or "Nothing found."
    return shown + "\nThere are more: raise `limit`." * (len(found) > limit)


@tool()
def ctx_session(
    context: Context,
    action: Literal["save", "resume"],
    task: str = "",
    findings: list[str] | None = None,
    decisions: list[str] | None = None,
    files: list[str] | None = None,
) -> str:
    """Save progress, or resume the last conversation's.

    Each save adds to the lists. Decisions are also remembered as knowledge.
    """
    with _opened(context) as memory:
        if action == "resume":
            return sessions.as_text(sessions.resume(memory))
        news = sessions.Session(task, findings or [], decisions or [], files or [])
        sessions.save(memory, news, "agent")
    return "Saved."


@tool()
def ctx_compress(context: Context, note: str = "") -> str:
    """Checkpoint this conversation's reads, runs and notes.

    `lean-ctx show RUN` gives a run's output. The note and the files read are saved in the session.
    """
    with _opened(context) as memory:
        return checkpoint.as_text(checkpoint.make(memory, files_touched(context), note))


@tool()
def ctx_handoff(
    context: Context,
    action: Literal[
        "create", "preview", "commit", "show", "list", "acknowledge", "outcome"
    ] = "create",
    goal: str = "",
    state: str = "",
    checks: list[str] | None = None,
    omissions: list[str] | None = None,
    next_steps: list[str] | None = None,
    id: str = "",
    note: str = "",
) -> str:
    """Pass work to another conversation. create is temporary, commit permanent.

    The git state is added for you. commit takes new work, or the `id` of a temporary handoff.
    show gives `id`, else the newest, and says if the repository has moved. acknowledge and
    outcome take `id` and `note`.
    """
    work = handoffs.Work(goal, state, checks or [], omissions or [], next_steps or [])
    if action == "preview":
        return handoffs.as_text(handoffs.preview(str(context.root), work))
    with _opened(context) as memory:
        match action:
            case "create":
                return handoffs.stored_notice(handoffs.create(memory, work))
            case "commit":
                return handoffs.stored_notice(handoffs.commit(memory, work, id))
            case "show":
                return handoffs.as_text(handoffs.receive(memory, id))
            case "list":
                return handoffs.overview(handoffs.listed(memory, _MOST_ENTRIES))
            case "acknowledge":
                return handoffs.reply_notice(handoffs.acknowledge(memory, id, note))
            case "outcome":
                return handoffs.reply_notice(handoffs.record_outcome(memory, id, note))
