"""The most lines that a part of a command line can print, where the line itself tells."""

import re

from lean_ctx.command.parts import Part
from lean_ctx.command.tool import Tool

_ONE_LINE = {"pwd", "date", "mktemp", "whoami", "nproc", "hostname", "uname"}
_ONE_LINE_EACH = {"which", "realpath", "readlink", "git rev-parse"}
_PLAIN_WORDS = ("rev-parse", "--short", "--abbrev-ref", "--show-toplevel")
_STATUS = r"\$(?:\?|\{PIPESTATUS\[.\]\})"
_UNFORESEEN = r"[$`*{\\\n]|%n|\.\.[^/]|\^"
_WORD = r"[^\s*?$`{\[]+"  # that the shell leaves one word
_HEAD = rf"(?:-n ?|-)(\d{{1,9}})(?: {_WORD})?"
_SED = rf"-n (\d{{1,9}}),(\d{{1,9}})p(?: {_WORD})?"


def _of_tool(tool: Tool) -> int:
    text = " ".join(tool.arguments)
    if tool.program in ("head", "tail"):
        return int(match[1]) if (match := re.fullmatch(_HEAD, text)) else 0
    if tool.program == "sed":
        match = re.fullmatch(_SED, text)
        return max(int(match[2]) - int(match[1]), 0) + 1 if match else 0
    if re.search(_UNFORESEEN, re.sub(_STATUS, "", text)):
        return 0
    if tool.program in _ONE_LINE or tool.program == "echo":
        return 1
    names = [word for word in tool.arguments if word not in _PLAIN_WORDS]
    if _ONE_LINE_EACH.isdisjoint(tool.commands()) or any(name[:1] in "-" for name in names):
        return 0
    return len(names) + tool.has("--show-toplevel")


def most_lines(part: Part) -> int:
    """0 where there is no telling."""
    return _of_tool(part.pipe_end) if part.is_in_turn else 0
