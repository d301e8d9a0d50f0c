"""What a step or reducer knows about the output in hand, and how it leaves content out."""

import re

from lean_ctx.command.tool import Tool
from lean_ctx.tokens import count

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

type Step = dict[str, Any]

# Marks where a note may name `lean-ctx show ID`. Output that holds a NUL is never compressed.
SHOW = "\0"
EXCERPTS = "source excerpts"
_NOTE_TOKENS = 16
_SURELY_OVER = 12  # characters a token


class Final(str):
    """A line that later steps and patterns leave as it is, such as a line of a diff."""

    __slots__ = ()


def note(amount: int, what: str = "lines") -> Final:
    return Final(f"[{amount} {what.removesuffix('s') if amount == 1 else what} omitted{SHOW}]")


def _lines_meant(line: str) -> int:
    """A note inside a gap stands for as many lines as it says."""
    amount, _, rest = line[1:30].partition(" ")
    is_note = amount.isdecimal() and rest.startswith(("lines omitted", "like lines omitted"))
    return int(amount) if is_note else 1


def gap(lines: list[str]) -> Final:
    return note(sum(map(_lines_meant, lines)))


def cost(lines: list[str]) -> int:
    return count("\n".join(lines))


def exceeds(text: str, budget: int) -> bool:
    return len(text) > budget and (len(text) > budget * _SURELY_OVER or count(text) > budget)


def cheapest(*layouts: list[str]) -> list[str]:
    return min(layouts, key=cost)


class Job:
    def __init__(self, tool: Tool, *, failed: bool, budget: int, lossless: bool) -> None:
        self.tool = tool
        self.failed = failed  # also true when a pipe hid the exit status
        self.budget = budget  # in tokens
        self.lossless = lossless
        self.alone = True  # every line is this tool's: no chain or script mixed others in
        self.output = ""  # both streams, as the command wrote them but for escape codes
        self.compile: Callable[[str], re.Pattern[str]] = re.compile
        self.left_out: dict[str, int] = {}  # here and there: one note at the end counts each kind

    def omit(self, lines: list[str], what: str = "lines", amount: int = 0) -> list[str]:
        """A note to stand for `lines`; or they themselves, if that is as short or must be."""
        if self.lossless or cost(lines[: 2 * _NOTE_TOKENS]) <= _NOTE_TOKENS:
            return lines
        return [note(amount or len(lines), what)]

    def leave_out(self, amount: int, what: str = EXCERPTS) -> None:
        if amount:
            self.left_out[what] = self.left_out.get(what, 0) + amount

    def matcher(self, expression: str) -> Callable[[str], re.Match[str] | None]:
        """Searches a line for `expression`. A Final line never matches."""
        search = self.compile(expression).search
        return lambda line: None if type(line) is Final else search(line)
