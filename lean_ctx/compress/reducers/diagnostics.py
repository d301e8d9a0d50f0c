"""What the compilers' reducers share: which source lines to show, and where findings stand."""

import re
from itertools import groupby

from lean_ctx.compress.job import Job
from lean_ctx.compress.steps.findings import Finding, lay_out


def needs_source(code: str, column: int, message: str) -> bool:
    """A source line adds little where the message names what the compiler points at."""
    word = re.match(r"\W?(\w+)", code[max(column, 0) :])
    return bool(code.strip(" \t{}")) and not (word and word[1] in re.findall(r"\w+", message))


def arrange(items: list[str | Finding], job: Job) -> list[str]:
    """Errors stay between the lines around them. Warnings are gathered where the first was."""
    warnings: list[Finding] = []
    rest: list[str | Finding | None] = []
    for item in items:
        if isinstance(item, tuple) and item[2].startswith("warning"):
            rest += [] if warnings else [None]
            warnings.append(item)
        elif item or not rest or isinstance(rest[-1], str):
            rest.append(item)
    lines: list[str] = []
    for is_text, group in groupby(rest, lambda item: isinstance(item, str)):
        run = list(group)
        if is_text:
            lines += [item for item in run if isinstance(item, str)]
            continue
        errors = [item for item in run if isinstance(item, tuple)]
        lines += lay_out(errors, job) if errors else []
        lines += lay_out(warnings, job) if None in run else []
    return lines
