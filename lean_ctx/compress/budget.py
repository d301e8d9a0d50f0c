"""The last stage: keeps the lines that score highest, and notes each gap."""

from itertools import groupby

from lean_ctx.compress.generic import rank
from lean_ctx.compress.job import SHOW, Job, cost, gap, note
from lean_ctx.tokens import count

_GAP_TOKENS = 9
_LONG_LINE, _LINE_START, _LINE_END = 900, 550, 200
_MISSES = 50


def _clipped(line: str) -> str:
    if len(line) <= _LONG_LINE:
        return line
    left_out = note(len(line) - _LINE_START - _LINE_END, "characters")
    return f"{line[:_LINE_START]} {left_out} {line[-_LINE_END:]}"


def _headings(lines: list[str]) -> dict[int, int]:
    """For each line under a heading such as `src/app.py:`, where that heading is."""
    found, last = {}, -1
    for index, line in enumerate(lines):
        if line.endswith(":") and " " not in line:
            last = index
        elif last >= 0:
            found[index] = last
    return found


def _choose(
    lines: list[str], scores: list[float], budget: int, floor: float, headings: dict[int, int]
) -> set[int]:
    """A line comes with its heading, or it would be read as under an earlier one."""
    chosen = {-1, len(lines)}
    spent, misses = _GAP_TOKENS, 0
    for index in sorted(range(len(lines)), key=scores.__getitem__, reverse=True):
        if scores[index] < floor or misses > _MISSES:
            break
        new = {index, headings.get(index, index)} - chosen
        new_gaps = sum(1 - (at - 1 in chosen or at - 1 in new) - (at + 1 in chosen) for at in new)
        price = sum(count(lines[at] + "\n") for at in new) + _GAP_TOKENS * new_gaps
        if spent + price <= budget:
            chosen |= new
            spent += price
        else:
            misses += 1
    return chosen


def _with_notes(lines: list[str], chosen: set[int]) -> list[str]:
    result: list[str] = []
    for kept, group in groupby(range(len(lines)), chosen.__contains__):
        run = [lines[index] for index in group]
        is_tiny = len(run) < 4 and cost(run) < _GAP_TOKENS
        result += run if kept or is_tiny else [gap(run)]
    return result


def cut_log(lines: list[str], job: Job) -> list[str]:
    """Lines that only repeat others go even where the budget has room for them."""
    lines = [_clipped(line) for line in lines if line]
    if not lines:
        return lines
    scores = rank.score_log(lines, failed=job.failed)
    return _with_notes(lines, _choose(lines, scores, job.budget, rank.REPETITIVE, {}))


def cut_report(lines: list[str], job: Job, vital: str, *, failures: bool) -> list[str]:
    lines = list(map(_clipped, lines))
    scores = rank.score_report(lines, failures=failures)
    is_vital = job.compile(vital).search if vital else lambda _: None
    for index, line in enumerate(lines):
        if is_vital(line) or line.endswith(f"{SHOW}]"):
            scores[index] = max(scores[index], 0.95)
    return _with_notes(lines, _choose(lines, scores, job.budget, 0, _headings(lines)))
