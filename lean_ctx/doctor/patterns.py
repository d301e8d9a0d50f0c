"""The pattern library, and the list of programs that comes from it."""

import os
from collections.abc import Iterator

from lean_ctx import config
from lean_ctx.compress import library
from lean_ctx.doctor.check import Check
from lean_ctx.run import aliases


def checks() -> Iterator[Check]:
    loaded = library.load(os.getcwd())
    count = len(loaded.patterns())
    faults = library.load().problems
    if faults:
        yield Check("patterns", "fault", "\n".join(faults), "Correct or remove that file.")
    elif not count:
        yield Check("patterns", "fault", "none were found", "Reinstall lean-ctx.")
    else:
        yield Check("patterns", "ok", f"{count} loaded, {len(aliases.programs())} programs wrapped")
    for problem in loaded.problems:
        if problem not in faults:
            yield Check("project patterns", "warning", problem)
    for name in config.load().wrap_commands:
        if not aliases.can_wrap(name):
            detail = f"`wrap_commands`: {name!r} is a shell built-in, or no program's bare name"
            yield Check("config", "warning", detail, "Take it out of the list.")
