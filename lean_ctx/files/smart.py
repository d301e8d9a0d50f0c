"""Reads in which we choose the mode: one file by its type, size and history; many by a budget."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from lean_ctx.errors import LeanCtxError
from lean_ctx.files.outline import file_type, outline_of
from lean_ctx.files.read import BUDGET, check, read
from lean_ctx.files.readers import Reader, Seen
from lean_ctx.files.result import Result, label, weight
from lean_ctx.files.source import Source, load
from lean_ctx.tokens import count

SMALL = 2000  # tokens; below this, a second call would cost more than a view saves
MAX_FILES = 200
_LEAST_SHARE = 50


def _briefer(source: Source, task: str, budget: int) -> Result:
    """The most telling view that fits in `budget`, or the briefest, cut."""
    found = outline_of(source)
    if file_type(source.path) == "lock":
        modes = ["map"]
    else:
        modes = ["task"] * bool(task.strip())
        modes += ["signatures", "map"] if found and found.symbols else ["entropy"]
    for mode in modes[:-1]:
        if weight((result := read(source.path, mode, task=task)).text) <= budget:
            return result
    return read(source.path, modes[-1], task=task, budget=budget)


def smart_read(path: Path, *, task: str = "", reader: Reader | None = None) -> Result:
    source = load(path)
    seen = reader.recall(path) if reader else None
    # One who has had the text gets a stub or a diff; one who comes back after a view needs more.
    returning = seen and (seen.shown or (not task and source.weight <= BUDGET))
    if source.tokens <= SMALL or (returning and file_type(path) != "lock"):
        result = read(path, reader=reader)
    else:
        result = _briefer(source, task, min(max(source.tokens // 2, SMALL), 4 * SMALL))
        if reader and not seen:
            reader.remember(path, Seen("", shown=0))
    if result.cache_hit:  # a stub or a diff says what it is
        return result
    size = f" of {len(source.lines)} lines" * (result.mode != "full")
    return replace(result, text=f"[{result.mode}{size}]\n{result.text}")


def _share(path: Path, mode: str, task: str, budget: int, reader: Reader | None) -> Result:
    source = load(path)
    if mode == "diff" or (mode == "full" and source.weight <= budget):
        return read(path, mode, reader=reader, budget=budget)
    if mode != "full" and weight((result := read(path, mode, task=task)).text) <= budget:
        return result
    return _briefer(source, task, budget)


def _need(path: Path, mode: str, task: str) -> int:
    try:
        if mode in ("full", "diff"):
            return load(path).weight
        return weight(read(path, mode, task=task).text)
    except LeanCtxError:
        return 0


def multi_read(
    paths: Sequence[Path],
    *,
    base: Path,
    mode: str = "full",
    task: str = "",
    budget: int = BUDGET,
    reader: Reader | None = None,
) -> Result:
    """Small files come whole, and leave the rest of their share to the larger ones."""
    paths = list(dict.fromkeys(paths))
    check(mode, task)
    if not 0 < len(paths) <= MAX_FILES:
        raise LeanCtxError(f"give from 1 to {MAX_FILES} paths, not {len(paths)}")
    titles = {path: f"==> {label(path, base)}" for path in paths}
    room = budget - sum(count(title) + 4 for title in titles.values())
    if room < _LEAST_SHARE * len(paths):
        least = budget - room + _LEAST_SHARE * len(paths)
        raise LeanCtxError(
            f"a budget of {budget} is too small for {len(paths)} files: they need {least}"
        )
    results: dict[Path, Result] = {}
    for path in sorted(paths, key=lambda path: _need(path, mode, task)):
        try:
            result = _share(path, mode, task, room // (len(paths) - len(results)), reader)
        except LeanCtxError as error:
            result = Result(f"[{str(error).removeprefix(f'{path} ')}]", 0, mode)
        results[path] = result
        room -= weight(result.text)
        titles[path] += f" [{result.mode}]" * (result.mode != mode)
    text = "".join(f"{titles[path]}\n{results[path].text.removesuffix('\n')}\n" for path in paths)
    raw_tokens = sum(result.raw_tokens for result in results.values())
    return Result(text, raw_tokens, "multi", any(each.cache_hit for each in results.values()))
