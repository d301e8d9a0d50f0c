"""Shares the budget among the files of a diff or a search, so that none goes unnamed."""

from lean_ctx.compress.job import Job, note
from lean_ctx.compress.steps.paths import factor
from lean_ctx.tokens import count

_FILE_TOKENS = 22  # a heading and a note
_NAME_TOKENS = 5
_LEAST_SHARE = 100  # tokens; a smaller piece of a file tells nothing
_SURELY_OVER = 12  # characters a token


def is_over(lines: list[str], job: Job) -> bool:
    size = sum(map(len, lines))
    if job.lossless or size < job.budget:
        return False
    return size > job.budget * _SURELY_OVER or count("\n".join(lines)) > job.budget


def _taken(lines: list[str], start: int, allowance: int) -> tuple[int, int]:
    """Up to where `allowance` pays for lines, and what they cost."""
    spent = 0 if start else _FILE_TOKENS
    for end in range(start, len(lines)):
        line = lines[end]
        price = count(line + "\n") if len(line) < allowance * _SURELY_OVER else allowance + 1
        if spent + price > allowance:
            return end, spent if end else 0
        spent += price
    return len(lines), spent


def shares(files: list[list[str]], budget: int) -> list[int]:
    """How many of each file's lines stay: those at the start, then small files before large."""
    left = max(budget - _NAME_TOKENS * len(files), budget // 4)
    kept = [0] * len(files)
    opening = left // 3
    for index, lines in enumerate(files):
        kept[index], spent = _taken(lines, 0, opening)
        opening, left = opening - spent, left - spent
        if kept[index] < len(lines):
            break
    waiting = [index for index, lines in enumerate(files) if kept[index] < len(lines)]
    waiting.sort(key=lambda index: sum(map(len, files[index][kept[index] :])))
    for done, index in enumerate(waiting):
        allowance = min(max(left // (len(waiting) - done), _LEAST_SHARE), left)
        kept[index], spent = _taken(files[index], kept[index], allowance)
        left -= spent
    return kept


def only_named(paths: list[str], amount: int, what: str) -> list[str]:
    return [f"{note(amount, what)} from:", *factor(paths)] if paths else []
