"""Drops a tree of tests: passed ones, failed ones that are explained later, and suites' titles.

`result` matches a test's line, with the group `failed` holding its name if it did not pass.
`explained` matches the title of an explanation, and `after` a line that a tree may follow.
"""

import re

from lean_ctx.compress.job import Job, Step


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip(" "))


def reduce(lines: list[str], step: Step, job: Job) -> list[str]:
    """What tests print stays: a title is one step left of its tests, and follows no other text."""
    is_result, is_explanation, follows = (
        job.matcher(step[key]) for key in ("result", "explained", "after")
    )
    explained = {re.split(" [›>●] |failed: ", line)[-1] for line in filter(is_explanation, lines)}
    kept, depth = [], 0
    for line, previous in zip(reversed(lines), reversed(["", *lines[:-1]]), strict=True):
        indent = _indent(line)
        if match := is_result(line):
            depth = indent
            if match["failed"] and match["failed"] not in explained:
                kept.append(line)
        elif 0 < indent == depth - 2 and (
            follows(previous) or is_result(previous) or _indent(previous) == indent - 2 > 0
        ):
            depth = indent
        else:
            kept.append(line)
            depth = depth if line else 0
    return kept[::-1]
