"""Experiences and skills count only once a person has approved them."""

from lean_ctx import hosts
from lean_ctx.errors import LeanCtxError
from lean_ctx.memory import entries, prompts
from lean_ctx.memory.entries import Entry
from lean_ctx.memory.store import Memory


def asked_by_agent() -> bool:
    return hosts.current_host() is not hosts.NO_HOST


def evidence(memory: Memory, sources: list[str]) -> dict[str, str]:
    """The text of each source that is an entry or a kept prompt, and "" for any other."""
    texts = dict.fromkeys(sources, "")
    for source in filter(None, sources):
        if kept := prompts.listed(memory, 1, source):
            texts[source] = kept[0]["text"]
        elif entry := entries.lookup(memory, source):
            cited = (it for it in entry.history if source == f"{entry.id}@{it['revision']}")
            texts[source] = next((str(revision["text"]) for revision in cited), entry.text)
    return texts


def decide(memory: Memory, citation: str, *, approved: bool) -> Entry:
    if asked_by_agent():
        raise LeanCtxError("only a person can review: run this in a terminal outside the agent")
    with memory.writing():
        entry = entries.own(memory, citation)
        if entry.status not in ("candidate", "rejected"):
            raise LeanCtxError(f"{entry.id} is {entry.status}, and no candidate")
        return entries.set_status(memory, entry, "active" if approved else "rejected")
