"""Reads one file in one mode."""

from dataclasses import replace
from pathlib import Path

from lean_ctx.errors import LeanCtxError
from lean_ctx.files import changes, excerpts, listings, outline
from lean_ctx.files.novelty import without_repeats
from lean_ctx.files.readers import Reader, Seen
from lean_ctx.files.relevance import lines_for_task
from lean_ctx.files.result import ANSWER_BYTES, BYTES_A_TOKEN, Result, fitting, plural, span, weight
from lean_ctx.files.source import Source, load, split_lines
from lean_ctx.tokens import count

MODES = ("full", "map", "signatures", "diff", "aggressive", "entropy", "task")
BUDGET = ANSWER_BYTES // BYTES_A_TOKEN
STUB = "[unchanged; read again if you lack it]\n"
_STUB_TOKENS = 13
_NOTE_TOKENS = 30


def _within(text: str, tokens: int, budget: int, first: int = 0) -> str:
    """The start of `text`, if all is too much. `first` is the file's line that it starts at."""
    if weight(text, tokens) <= budget:
        return text
    room = max(budget - _NOTE_TOKENS, 1)
    most = room * BYTES_A_TOKEN
    head = text[:most].encode(errors="replace")[:most].decode(errors="ignore")
    kept = fitting(split_lines(text[: head.rfind("\n") + 1]), room)
    total = text.count("\n") + (not text.endswith("\n"))
    if not kept:
        start = text[: room // 3]
        rest = f"{len(text) - len(start):,} more characters in {plural(total, 'line')}"
        return f"{start}\n[cut inside a long line; {rest}: use search]\n"
    if first:
        rest = span(first + len(kept), first + total - 1)
        return f"{''.join(kept)}[cut to fit; the rest: lines={rest}]\n"
    rest = plural(total - len(kept), "more line")
    return f"{''.join(kept)}[cut to fit; {rest}: ask for lines or a symbol]\n"


def _content(source: Source, budget: int) -> str:
    return source.note + _within(source.text, source.tokens, budget, 1) or "[empty file]\n"


def _is_briefer(text: str, source: Source, budget: int) -> bool:
    return (tokens := count(text)) < source.tokens and weight(text, tokens) <= budget


def _full(source: Source, reader: Reader | None, budget: int, *, fresh: bool) -> Result:
    content = _content(source, budget)
    whole = source.weight <= budget
    result = Result(content, source.tokens, "full")
    if not reader:
        return result
    seen = reader.recall(source.path)
    now = Seen(source.text, len(source.text) if whole else len(content))
    if seen and not (fresh or seen.stubbed) and source.tokens > _STUB_TOKENS:
        if seen == now:
            reader.remember(source.path, replace(now, stubbed=True))
            return Result(STUB, min(source.tokens, budget), "full", cache_hit=True)
        had_all = reader.identified and seen.shown == len(seen.text) > 0
        if had_all and (hunks := changes.difference(seen.text, source)):
            text = f"[changed since your last read]\n{hunks}"
            if _is_briefer(text, source, budget):
                result = Result(text, min(source.tokens, budget), "diff", cache_hit=True)
                now = Seen(source.text, len(source.text))
    reader.remember(source.path, now)
    return result


def _diff(source: Source, reader: Reader | None, budget: int) -> Result:
    """Against the reader's last read, else against git's HEAD; with neither, the content."""
    seen = reader.recall(source.path) if reader else None
    before = seen.text if seen and seen.shown else changes.committed(source)
    since = "the last read" if seen and seen.shown else "HEAD"
    if before is not None and (hunks := changes.difference(before, source)) is not None:
        text = f"[{'changed' if hunks else 'unchanged'} since {since}]\n{hunks}"
        if not hunks or _is_briefer(text, source, budget):
            if reader and seen and seen.shown and hunks:
                had_all = reader.identified and seen.shown == len(seen.text)
                reader.remember(source.path, Seen(source.text, len(source.text), not had_all))
            return Result(text, source.tokens, "diff", cache_hit=since != "HEAD")
    return _full(source, reader, budget, fresh=True)


def _no_outline(source: Source) -> str:
    if outline.file_type(source.path, source.text):
        return f"no outline: over {outline.MAX_CHARACTERS // 10**6} MB, or too tangled to parse"
    return "no outline for this type of file"


def _one_symbol(source: Source, name: str) -> str:
    if not (found := outline.outline_of(source)):
        raise LeanCtxError(f"{source.path}: {_no_outline(source)}; use search, then lines")
    return excerpts.one_symbol(source, found, name)


def _for_task(source: Source, task: str) -> str:
    kept, bears = lines_for_task(source, outline.outline_of(source), task)
    note = "" if bears else "[nothing here names the task's words]\n"
    return note + excerpts.with_gaps(source.lines, kept)


def _view(source: Source, mode: str, budget: int) -> tuple[str, str]:
    """The text, and the mode that gave it."""
    if mode == "entropy":
        return without_repeats(source.lines, budget), mode
    found = outline.outline_of(source)
    if mode == "aggressive":
        return excerpts.without_comments(source, found), mode
    if found and mode == "signatures" and found.symbols:
        return listings.signatures(found) + found.note, mode
    if found and (text := listings.file_map(source, found, min(budget, listings.MAP_MOST))):
        return text, "map"
    reason = "no definitions" if found else _no_outline(source)
    start = _within(source.text, source.tokens, min(max(source.tokens // 12, 100), 500), 1)
    return f"[{reason}; its start:]\n{start}", "lines"


def _kept_view(source: Source, mode: str, budget: int) -> tuple[str, str, int]:
    """With its tokens."""
    if (mode, budget) not in source.views:
        text, used = _view(source, mode, budget)
        source.views[mode, budget] = text, used, count(text)
    return source.views[mode, budget]


def check(mode: str, task: str, lines: str = "", symbol: str = "") -> None:
    if mode not in MODES:
        raise LeanCtxError(f"no mode {mode!r}: choose {', '.join(MODES)}")
    if lines and symbol:
        raise LeanCtxError("give lines or symbol, not both")
    if mode == "task" and not (task.strip() or lines or symbol):
        raise LeanCtxError("mode task needs task: a few words on what you are doing")


def read(
    path: Path,
    mode: str = "full",
    *,
    lines: str = "",
    symbol: str = "",
    task: str = "",
    fresh: bool = False,
    reader: Reader | None = None,
    budget: int = BUDGET,
) -> Result:
    """`lines` and `symbol` come before `mode`. Without a `reader`, nothing is remembered."""
    mode = mode.lower() or "full"
    check(mode, task, lines, symbol)
    source = load(path)
    if lines:
        text, first = excerpts.line_ranges(source, lines)
        tokens = count(text)
        return Result(source.note + _within(text, tokens, budget, first), tokens, "lines")
    if symbol:
        text, mode = _one_symbol(source, symbol), "symbol"
        tokens = count(text)
    elif mode == "diff":
        return _diff(source, reader, budget)
    elif mode == "full":
        return _full(source, reader, budget, fresh=fresh)
    elif mode == "task":
        tokens = count(text := _for_task(source, task))
    else:
        text, mode, tokens = _kept_view(source, mode, budget)
    if not text or tokens >= source.tokens:
        return Result(_content(source, budget), source.tokens, "full")
    return Result(source.note + _within(text, tokens, budget), source.tokens, mode)
