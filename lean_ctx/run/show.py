"""`show`: a run's raw output. What is fetched again counts against the savings."""

import os
import time
from collections.abc import Iterable, Iterator

from lean_ctx import paths
from lean_ctx.compress.marker import tokens_in
from lean_ctx.errors import LeanCtxError
from lean_ctx.redact import mask
from lean_ctx.run.context import Context
from lean_ctx.store import backoff, calls, runs

_RERUN_SECONDS = 600
_SEARCH_SECONDS = 5


def find_run(run_id: str | None, context: Context, *, unchanged_too: bool = False) -> runs.Run:
    days = context.config.keep_days
    if run_id is None:
        here = os.path.realpath(context.folder)
        kept = runs.newest_first(unchanged_too=unchanged_too)
        run = next((each for each in kept if os.path.realpath(each.folder) == here), None)
        if run is None or runs.is_expired(run.time, days):
            raise LeanCtxError(f"no compressed run is kept for {context.folder}")
        return run
    if not runs.is_id(run_id.lower()):
        raise LeanCtxError(f"{run_id!r} is not a run ID. One is five letters, as a note gives it")
    run = runs.find(run_id.lower())
    if run is None or runs.is_expired(run.time, days):
        raise LeanCtxError(
            f"run {run_id} has expired, or was never kept here. Copies last {days} days, within "
            f"{context.config.keep_megabytes} MB. Run the command again with `lean-ctx raw`"
        )
    return run


def _line_range(text: str) -> tuple[int, float]:
    first, dash, last = text.replace(":", "-").replace(",", "-").partition("-")
    try:
        start, end = int(first or 1), int(last) if last else float("inf") if dash else int(first)
    except ValueError:
        start = end = 0
    if not 1 <= start <= end:
        raise LeanCtxError(f"lines are given as A-B, counted from 1, not {text!r}")
    return start, end


def _lines(chunks: Iterable[bytes]) -> Iterator[bytes]:
    unfinished = bytearray()
    for chunk in chunks:
        *whole, rest = chunk.split(b"\n")
        for line in whole:
            yield bytes(unfinished) + line + b"\n"
            unfinished.clear()
        unfinished += rest
    if unfinished:
        yield bytes(unfinished)


def _selected(run: runs.Run, lines: str | None, grep: str | None) -> Iterator[bytes]:
    import regex

    start, end = _line_range(lines or "1-")
    try:
        search = regex.compile(grep or "").search
        for number, line in enumerate(_lines(run.raw()), 1):
            if number > end:
                return
            text = line.decode(errors="replace").rstrip("\r\n")
            if number >= start and search(text, timeout=_SEARCH_SECONDS):
                yield line
    except (regex.error, TimeoutError) as error:
        raise LeanCtxError(f"cannot search for {grep!r}: {error}") from None


def show(
    run_id: str | None, context: Context, *, lines: str | None = None, grep: str | None = None
) -> bytes:
    run = find_run(run_id, context)
    data = b"".join(_selected(run, lines, grep) if lines or grep else run.raw())
    seen = context.host.passed_on(tokens_in(data)[0], len(data), failed=False)
    _count_refetch(run, "refetch", seen, context)
    return data


def _count_refetch(run: runs.Run, kind: str, tokens: int, context: Context) -> None:
    call = context.call(kind=kind, name=run.name, pattern=run.pattern, shown_tokens=tokens)
    call.run, call.project = run.id, paths.project_root(run.folder)
    calls.record(call)
    backoff.review(call.project, run.pattern)


def count_rerun(command: str, context: Context) -> None:
    """A raw run of a command that was just compressed is taken to print the same again."""
    for run in runs.newest_first():
        if time.time() - run.time > _RERUN_SECONDS:
            return
        if (run.folder, run.command) == (context.folder, mask(command)):
            size = sum(map(len, run.raw()))
            seen = context.host.passed_on(run.tokens, size, failed=run.status != 0)
            _count_refetch(run, "rerun", seen, context)
            return
