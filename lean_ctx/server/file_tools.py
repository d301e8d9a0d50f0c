"""Reading, searching and editing, inside the jail."""

from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Literal

from lean_ctx.files.readers import Reader, Readers
from lean_ctx.files.result import Result, label
from lean_ctx.guard.jail import Refused
from lean_ctx.server import spending
from lean_ctx.server.context import Context, Reply
from lean_ctx.server.registry import tool

# The engines are imported by the tool that needs them, so that counting the schemas is quick.

Mode = Literal["full", "map", "signatures", "diff", "aggressive", "entropy", "task"]


@lru_cache(maxsize=16)
def _readers(conversation: str) -> Readers:
    return Readers()


def _reader(context: Context) -> Reader:
    """Compaction changes `context.reader`, and so starts an empty cache."""
    return _readers(context.conversation).get(context.reader)


def _noted(context: Context, file: Path) -> Path:
    if file.is_file():
        spending.files(context.conversation)[label(file, context.root)] = None
    return file


def _opened(context: Context, path: str) -> Path:
    return _noted(context, context.jail.read(path))


def files_touched(context: Context) -> list[str]:
    """What the conversation has read or edited through these tools, for its checkpoint."""
    return list(spending.files(context.conversation))


def reply_of(result: Result) -> Reply:
    return Reply(
        result.text, raw_tokens=result.raw_tokens, pattern=result.mode, cache_hit=result.cache_hit
    )


@tool(read_only=True)
def ctx_read(
    context: Context,
    path: str,
    mode: Mode | None = None,
    lines: Annotated[str, "10-40"] = "",
    symbol: str = "",
    fresh: bool = False,
    task: str = "",
) -> Reply:
    """Read a file; re-reads are nearly free. map: its API. signatures: all definitions.

    diff: since your last read. aggressive: no comments. entropy: no repeats. task: the code that
    bears on `task`. `symbol` gives one definition. `fresh` skips the re-read cache.
    """
    from lean_ctx.files.read import read

    file, chosen = _opened(context, path), mode or ("task" if task else "full")
    reader = _reader(context)
    return reply_of(
        read(file, chosen, lines=lines, symbol=symbol, task=task, fresh=fresh, reader=reader)
    )


@tool(read_only=True)
def ctx_smart_read(context: Context, path: str, task: str = "") -> Reply:
    """Read a file in the mode that suits its type, size and history."""
    from lean_ctx.files.smart import smart_read

    return reply_of(smart_read(_opened(context, path), task=task, reader=_reader(context)))


@tool(read_only=True, unlisted=("task",))
def ctx_multi_read(
    context: Context, paths: list[str], mode: str = "full", budget: int = 0, task: str = ""
) -> Reply:
    """Read several files within one token budget.

    Modes are those of ctx_read.
    """
    from lean_ctx.files.read import BUDGET
    from lean_ctx.files.smart import multi_read

    files, refusals = [], ""
    for path in paths:
        try:
            files.append(_opened(context, path))
        except Refused as refusal:
            refusals += f"[{refusal}]\n"
    if refusals and not files:
        return Reply(refusals, failed=True)
    result = multi_read(
        files,
        base=context.jail.folder,
        mode=mode.lower(),
        task=task,
        budget=min(budget or BUDGET, BUDGET),
        reader=_reader(context),
    )
    return reply_of(replace(result, text=result.text + refusals))


@tool(read_only=True, unlisted=("ignore_case",))
def ctx_search(
    context: Context,
    pattern: str,
    path: str = ".",
    glob: str = "",
    ignore_case: bool = False,
    context_lines: int = 0,
) -> Reply:
    """Search files by regex, grouped by file."""
    from lean_ctx.files.search import search

    jail = context.jail
    found = search(
        pattern,
        jail.search(path),
        base=jail.folder,
        permitted=jail.permits,
        glob=glob,
        ignore_case=ignore_case,
        context=context_lines,
    )
    return reply_of(found)


@tool(read_only=True)
def ctx_tree(context: Context, path: str = ".", depth: int = 0) -> Reply:
    """List a folder's tree."""
    from lean_ctx.files.tree import tree

    return reply_of(tree(context.jail.search(path), permitted=context.jail.permits, depth=depth))


@tool(destructive=True)
def ctx_edit(context: Context, path: str, old: str, new: str) -> Reply:
    """Replace the one exact match of old."""
    from lean_ctx.files.edit import edit

    return reply_of(edit(_noted(context, context.jail.write(path)), old, new))
