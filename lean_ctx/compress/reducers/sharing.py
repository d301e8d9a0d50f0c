"""Shares the budget among the files of a diff or a search, so that none goes unnamed."""

from lean_ctx.compress.job import Job, exceeds, note
from lean_ctx.compress.steps.paths import factor
from lean_ctx.tokens import count

type Titled = tuple[str, list[str]]  # a file's heading, and its lines

_NAME_TOKENS = 5  # for a file that is only named
_NOTE_TOKENS = 10
_LEAST_SHARE = 100  # tokens; a smaller piece of a file tells nothing


def is_over(lines: list[str], job: Job) -> bool:
    return not job.lossless and exceeds("\n".join(lines), job.budget)


def _taken(file: Titled, start: int, allowance: int) -> tuple[int, int]:
    """Up to where `allowance` pays for lines, and what they cost."""
    title, lines = file
    if allowance < _NOTE_TOKENS:
        return start, 0
    spent = 0 if start else count(f"{title}:\n") - _NAME_TOKENS
    for end in range(start, len(lines)):
        line = lines[end]
        price = allowance + 1 if exceeds(line, allowance) else count(line + "\n")
        if spent + price > allowance:
            return end, spent + _NOTE_TOKENS if end else 0
        spent += price
    return len(lines), spent


def shares(files: list[Titled], budget: int) -> list[int]:
    """How many of each file's lines stay: those at the start, then small files before large."""
    left = max(budget * 19 // 20 - _NAME_TOKENS * len(files), budget // 4)
    kept = [0] * len(files)
    opening = left // 3
    for index, file in enumerate(files):
        kept[index], spent = _taken(file, 0, opening)
        opening, left = opening - spent, left - spent
        if kept[index] < len(file[1]):
            break
    waiting = [index for index, (_, lines) in enumerate(files) if kept[index] < len(lines)]
    waiting.sort(key=lambda index: sum(map(len, files[index][1][kept[index] :])))
    for done, index in enumerate(waiting):
        allowance = min(max(left // (len(waiting) - done), _LEAST_SHARE), left)
        kept[index], spent = _taken(files[index], kept[index], allowance)
        left -= spent
    return kept


def only_named(paths: list[str], amount: int, whose: str = "files") -> list[str]:
    return [f"{note(amount)} from these {whose}:", *factor(paths)] if paths else []
