"""The parts of a command line that print, and how each one's output may be treated."""

from lean_ctx.command.exact import edits_in_place, is_callers_own, is_exact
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
        self.callers_own = False
        self.needs_terminal = False
        self.stderr_only = False
        self.pipe_end = tool  # the command whose output the reader gets
        self.is_in_turn = True  # it prints once, after the parts before it and before the next

    def echoed_line(self) -> str:
        """What a plain `echo TEXT` prints. Callers put these between the parts of a chain."""
        program, words = self.tool.program, self.tool.arguments
        if program == "echo" and words[:1] == ["-e"]:
            text = _between_line_ends(" ".join(words[1:]))
        elif program == "printf" and words[:1] == ["%s\\n"] and len(words) == 2:
            text = words[1]
        elif program == "printf" and len(words) == 1 and words[0].endswith("\\n"):
            text = "" if "%" in words[0] else _between_line_ends(words[0])
        else:
            text = " ".join(words) if program == "echo" and words[:1] != ["-n"] else ""
        return text if set("$\\*`\n").isdisjoint(text) else ""

    def is_silent(self) -> bool:
        """It prints nothing to stdout, or an empty line."""
        tool = self.tool
        if self.stderr_only and (self.exact or self.callers_own):
            return True
        if edits_in_place(tool) or (tool.program == "echo" and not any(tool.arguments)):
            return True
        return tool.program in _SILENT and not self.exact and not tool.has("-v")


def _between_line_ends(text: str) -> str:
    return text.replace("\\n", "\n").strip("\n")


def _only_cuts(words: list[str]) -> bool:
    return words == ["cat"] or (bool(words) and program_name(words[0]) in _CUTTERS)


def _parts(pipeline: Pipeline, line: str) -> list[Part]:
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
        parts[0].callers_own, parts[0].pipe_end = is_callers_own(tool, line), tools[-1]
        parts[0].is_in_turn = not any(program_name(each.words[0]) == "xargs" for each in pipeline)
        parts[0].needs_terminal = any(map(needs_terminal, tools))
    for part in parts:
        part.stderr_only |= pipeline[-1].redirected
    return parts


def _overlaps(line: str) -> bool:
    """A loop or a job in the background mixes the output of the parts."""
    words = line.replace(";", " ").split()
    return "do" in words or "&" in words


def split(command: str | list[str]) -> list[Part]:
    """A string is a shell's command line, and a list is a program with its arguments."""
    pipelines = parse(command) if isinstance(command, str) else [[Command(command)]]
    if pipelines is None:
        return [Part(Tool("", []), exact=True)]
    line = command if isinstance(command, str) else " ".join(command)
    parts = [part for pipeline in pipelines for part in _parts(pipeline, line)]
    if _overlaps(line):
        for part in parts:
            part.is_in_turn = False
    printing = [part for part in parts if not part.is_silent()]
    return printing or parts[-1:] or [Part(Tool("", []))]
