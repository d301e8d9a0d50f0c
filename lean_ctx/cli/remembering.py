"""What the `memory`, `handoff`, `scope` and `review` commands share."""

import json
import os
import re
from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Annotated

import typer

from lean_ctx.hosts import current_host

if TYPE_CHECKING:
    from lean_ctx.memory.entries import Entry
    from lean_ctx.memory.store import Memory

Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Limit = Annotated[int, typer.Option("--limit", "-n", min=1, max=10**9, help="At most this many.")]
Sources = Annotated[
    list[str] | None, typer.Option("--source", help="An entry, prompt, file or URL to cite.")
]


def opened() -> AbstractContextManager[Memory]:
    """The memory of this folder, or of the conversation whose agent runs the command."""
    from lean_ctx.memory import store

    # Codex's subagents have their own thread, and share the session that hooks are told of.
    conversation = os.environ.get("CODEX_SESSION_ID") or current_host().conversation()
    return store.opened(os.getcwd(), conversation)


def show(as_json: bool, data: object, text: str) -> None:
    if as_json:
        print(json.dumps(data, ensure_ascii=False, indent=2))
    else:  # stored text must not steer the terminal, or hide part of itself from a reviewer
        print(re.sub(r"[^\n\t -~]", _visible, text.replace("\r\n", "\n")))


def _visible(found: re.Match[str]) -> str:
    character = found[0]
    harmless = character.isprintable() or character in "\xa0\u3000\u200c\u200d"
    return character if harmless else ascii(character)[1:-1]


def indented(text: str) -> str:
    return text.strip().replace("\n", "\n    ")


def entry_text(entry: Entry) -> str:
    facts = [entry.kind, *[entry.status] * (entry.status != "active")]
    facts += [f"#{tag}" for tag in entry.tags]
    return indented(f"{entry.citation} [{' '.join(facts)}] {entry.text}")


def show_entry(as_json: bool, entry: Entry) -> None:
    show(as_json, entry.as_dict(), entry_text(entry))


def show_entries(as_json: bool, found: Sequence[Entry], otherwise: str) -> None:
    text = "\n".join(map(entry_text, found)) or otherwise
    show(as_json, [entry.as_dict() for entry in found], text)


def show_record(as_json: bool, memory: Memory, entry: Entry) -> None:
    """An entry with its sources and its earlier revisions."""
    from lean_ctx.memory import review

    evidence = review.evidence(memory, entry.sources)
    lines = [entry_text(entry), f"In {entry.scope}, from {entry.origin}, updated {entry.updated}"]
    lines += [indented(f"Source {source}  {text}") for source, text in evidence.items()]
    lines += [indented(f"Revision {old['revision']}  {old['text']}") for old in entry.history]
    data = entry.as_dict() | {"history": entry.history, "evidence": evidence}
    show(as_json, data, "\n".join(lines))
