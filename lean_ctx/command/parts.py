"""The parts of a command line that print, and how each one's output may be treated."""

from lean_ctx.command.exact import is_callers_own, is_exact
from lean_ctx.command.syntax import Command, Pipeline, parse
from lean_ctx.command.terminal import needs_terminal
from lean_ctx.command.tool import Tool, find_tool, program_name

_SILENT = {
    *("", "cd", "export", "unset", "set", "source", ".", "true", "false", ":", "exit", "sleep"),
    *("mkdir", "touch", "rm", "cp", "mv", "ln", "chmod", "test", "[", "wait", "kill", "trap"),
    *("read", "set-location"),
}
_CUTTERS = {"head", "tail", "tee"}
_FEEDERS = {"yes", "echo", "printf"}
_SHELLS = {"sh", "bash", "zsh", "dash"}


class Part:
    def __init__(self, tool: Tool, *, exact: bool = False, cut: bool = False) -> None:
        self.tool = tool
        self.exact = exact
        self.cut = cut  # by head or tail, which also hide its exit status
        self.callers_own = is_callers_own(tool)
        self.needs_terminal = False
        self.stderr_only = False

    def echoed_line(self) -> str:
        """What a plain `echo TEXT` prints. Callers put these between the parts of a chain."""
        text = " ".join(self.tool.arguments)
        is_plain = self.tool.program == "echo" and not set("$\\*`").intersection(text)
        return text if is_plain and not self.tool.has("-n", "-e") else ""


def _only_cuts(words: list[str]) -> bool:
    return words == ["cat"] or (bool(words) and program_name(words[0]) in _CUTTERS)


def _parts(pipeline: Pipeline) -> list[Part]:
    tools = [find_tool(command.words) for command in pipeline]
    last = len(tools) - 1
    while last and _only_cuts(pipeline[last].words):
        last -= 1
    tool, cut = tools[last], last < len(tools) - 1
    if tool.program in _SHELLS and len(pipeline) == 1 and tool.operands and tool.has("-c"):
        parts = split(tool.operands[0])
    else:
        starts_afresh = program_name(pipeline[last].words[0]) == "xargs"
        is_filter = last > 0 and not starts_afresh and tools[last - 1].program not in _FEEDERS
        parts = [Part(tool, exact=is_filter or is_exact(tool), cut=cut)]
        parts[0].needs_terminal = any(map(needs_terminal, tools))
    for part in parts:
        part.stderr_only |= pipeline[-1].redirected
    return parts


def split(command: str | list[str]) -> list[Part]:
    """A string is a shell's command line, and a list is a program with its arguments."""
    pipelines = parse(command) if isinstance(command, str) else [[Command(command)]]
    if pipelines is None:
        return [Part(Tool("", []), exact=True)]
    parts = [part for pipeline in pipelines for part in _parts(pipeline)]
    printing = [
        part
        for part in parts
        if part.tool.program not in _SILENT or part.exact or part.tool.has("-v")
        if not (part.stderr_only and (part.exact or part.callers_own))
    ]
    return printing or parts[-1:] or [Part(Tool("", []))]
