"""A progress bar for reports that take a while."""

from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

from lean_ctx.report import display


def progress_bar() -> Progress:
    """On stderr, and only where that is a terminal. It leaves no trace."""
    console = display.console(stderr=True)
    title = TextColumn("{task.description}", markup=False)
    columns = (title, BarColumn(), TaskProgressColumn(), TimeRemainingColumn())
    return Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
