"""Says repeated lines and blocks once, and folds long runs of lines from one template."""

from itertools import groupby

from lean_ctx.compress.job import Final, Job

_LONGEST_BLOCK = 30
_WORTH_FOLDING = 60  # characters
_LONG_RUN = 25
_NO_DIGITS = str.maketrans("", "", "0123456789")


def fold_repeats(lines: list[str]) -> list[str]:
    """A line or block that follows itself is given once, with its count."""
    if len(set(lines)) == len(lines):
        return lines
    following: list[int] = [0] * len(lines)  # how far off each line's next copy is
    seen: dict[str, int] = {}
    for index in range(len(lines) - 1, -1, -1):
        following[index] = seen.get(lines[index], index) - index
        seen[lines[index]] = index
    result: list[str] = []
    index = 0
    while index < len(lines):
        size, times = following[index], 1
        block = lines[index : index + size] if size <= _LONGEST_BLOCK else []
        while block and lines[index + size * times : index + size * (times + 1)] == block:
            times += 1
        if (times - 1) * sum(map(len, block)) < _WORTH_FOLDING or Final in map(type, block):
            size, times = (size, times) if times > 1 else (1, 1)
            result += lines[index : index + size * times]
        elif size == 1:
            result.append(f"{block[0]} [×{times}]")
        else:
            result += [*block, f"[these {size} lines ×{times}]"]
        index += size * times
    return result


def fold_runs(lines: list[str], job: Job) -> list[str]:
    """Of many neighbouring messages that differ only in numbers, the first and last stay."""
    if len(lines) < _LONG_RUN:
        return lines
    from lean_ctx.compress.generic.signals import strength

    result: list[str] = []
    for template, group in groupby(lines, lambda line: line.translate(_NO_DIGITS)):
        run = list(group)
        # Rows of figures are data, and each one may be the one that is wanted.
        is_message = sum(map(str.isalpha, template)) > len(run[0]) / 2 if run[1:] else False
        is_long = is_message and len(run) >= _LONG_RUN and Final not in map(type, run)
        if is_long and not any(map(strength, run)):
            run = [*run[:2], *job.omit(run[2:-2], "like lines"), *run[-2:]]
        result += run
    return result


def tidy_blanks(lines: list[str]) -> list[str]:
    """No blank line at either end or after another."""
    result: list[str] = []
    for line in lines:
        if line or type(line) is Final or (result and result[-1]):
            result.append(line)
    while result and not result[-1]:
        result.pop()
    return result
