"""The look that all reports share in a terminal."""

from collections.abc import Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

_BARS = "▁▂▃▄▅▆▇█"


def console(*, stderr: bool = False) -> Console:
    """Names come from users, so no text is read as markup."""
    return Console(markup=False, emoji=False, highlight=False, stderr=stderr)


def plain(name: str) -> str:
    """`name` with no character that a terminal would act on."""
    return "".join(char if char.isprintable() else "?" for char in name)


def compact(number: int) -> str:
    """9,999, then 10.0k, 1.2M, 3.4B."""
    for size, unit in ((10**9, "B"), (10**6, "M")):
        if abs(number) >= size * 0.99995:
            return f"{number / size:.1f}{unit}"
    return f"{number / 1000:.1f}k" if abs(number) >= 10_000 else f"{number:,}"


def percent(share: float) -> str:
    return f"{round(share * 100)}%"


def dollars(amount: float) -> str:
    digits = 4 if 0 < abs(amount) < 0.01 else 2
    return f"{'-' * (amount < 0)}${abs(amount):,.{digits}f}"


def signed(text: str, number: float) -> Text:
    return Text(text, style="red" if number < 0 else "green" if number else "")


def table(names: str, *numbers: str) -> Table:
    """A column of names, then columns of numbers."""
    grid = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, header_style="bold")
    grid.add_column(names, overflow="fold")
    for heading in numbers:
        grid.add_column(heading, justify="right", no_wrap=True)
    return grid


def sparkline(values: Sequence[int]) -> Text:
    """A bar for each value. A loss is red."""
    top = max(map(abs, values), default=0)
    line = Text()
    for value in values:
        bar = _BARS[(len(_BARS) - 1) * abs(value) // top] if value else "·"
        line.append(signed(bar, value) if value else Text(bar, style="dim"))
    return line


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
