"""What is decided before a command runs: capture it or not, and which patterns apply."""

import re

from lean_ctx.command.exact import reads_logs
from lean_ctx.command.parts import Part, split
from lean_ctx.compress.library import Library


class Source:
    """A part of the command line, with its pattern."""

    def __init__(self, part: Part, library: Library, *, keep_lines: bool) -> None:
        self.part = part
        self.command, self.pattern = library.for_tool(part.tool)
        self.exact = part.exact or bool(self.pattern and self.pattern.leaves_alone(part.tool))
        if keep_lines and self.pattern and self.pattern.listing:
            self.exact = True
        self.is_log = self.pattern.log if self.pattern else reads_logs(part.tool)

    def compile(self, expression: str) -> re.Pattern[str]:
        return self.pattern.compiler()(expression) if self.pattern else re.compile(expression)

    @property
    def is_open(self) -> bool:
        """It may print anything, and may be a server: a script, or a tool that runs one."""
        return not self.pattern or self.pattern.runs_others


class Plan:
    def __init__(
        self, command: str | list[str], library: Library, *, keep_lines: bool = False
    ) -> None:
        """With `keep_lines` a script may parse the output, so listings stay as they are."""
        self.library = library
        self.keep_lines = keep_lines
        self.sources = [Source(part, library, keep_lines=keep_lines) for part in split(command)]
        self.needs_terminal = any(source.part.needs_terminal for source in self.sources)
        self.untouched = self.needs_terminal or all(source.exact for source in self.sources)

    @property
    def name(self) -> str:
        """The command's name for statistics, with none of its arguments."""
        known = [source.command for source in self.sources if source.pattern]
        return known[-1] if known else self.sources[-1].part.tool.program[:40]
