"""Windows hands a program one string, which `cmd` reads by rules of its own."""

import errno
import os
import subprocess

from lean_ctx import paths
from lean_ctx.command.tool import program_name
from lean_ctx.run.shell import cmd

_NO_SAFE_QUOTING = '"%\r\n'
_NEEDS_QUOTES = " \t&|<>^(),;=!"


def _for_batch(argument: str, script: str) -> str:
    if any(character in argument for character in _NO_SAFE_QUOTING):
        raise OSError(
            errno.EINVAL,
            f"{os.path.basename(script)} is a batch file, and cmd would reinterpret the argument "
            f"{argument!r}. Give lean-ctx -c the whole command line as one quoted string",
        )
    if argument and not any(character in argument for character in _NEEDS_QUOTES):
        return argument
    backslashes = len(argument) - len(argument.rstrip("\\"))
    return f'"{argument}{"\\" * backslashes}"'


def windows_line(arguments: list[str]) -> str:
    program = paths.program(arguments[0])
    if program is None:
        raise FileNotFoundError(errno.ENOENT, "not found")
    if program.lower().endswith((".cmd", ".bat")):
        line = " ".join(_for_batch(each, program) for each in [program, *arguments[1:]])
        return f'"{cmd()}" /d /v:off /s /c "{line}"'
    if program_name(program) == "cmd" and arguments[1:-1] == ["/d", "/s", "/c"]:
        return f'"{program}" /d /s /c "{arguments[-1]}"'
    return subprocess.list2cmdline([program, *arguments[1:]])
