"""A pattern, as checked by `schema` and kept in the cache."""

import re

from lean_ctx.command.tool import Tool
from lean_ctx.compress.job import Step

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence


class Pattern:
    """docs/writing-patterns.md explains each field."""

    name = ""  # CATEGORY/NAME
    path = ""
    origin = "built-in"  # or "user", or "project"
    broken = ""  # why it cannot be used; its commands then pass through
    summary = ""
    commands: Sequence[str] = ()
    if_flags: Sequence[str] = ()
    exact_flags: Sequence[str] = ()
    detect: Sequence[Sequence[str]] = ()
    begin = ""
    end = ""
    keep = ""
    listing = False
    keep_blanks = False
    log = False
    runs_others = False
    first = False
    alias = True
    steps: list[Step]

    def __init__(self, fields: dict[str, object]) -> None:
        vars(self).update(fields)

    def leaves_alone(self, tool: Tool) -> bool:
        return bool(self.broken) or tool.has(*self.exact_flags)

    def compiler(self) -> Callable[[str], re.Pattern[str]]:
        """Users' expressions run against a clock."""
        if self.origin == "built-in":
            return re.compile
        from lean_ctx.compress.library.timed import compiler

        return compiler(self.path)
