"""Commands, by the engine of `lean-ctx -c`."""

import math
import os
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from lean_ctx import paths
from lean_ctx.errors import LeanCtxError
from lean_ctx.files.result import ANSWER_BYTES
from lean_ctx.guard.jail import Refused
from lean_ctx.hosts import Host
from lean_ctx.server.context import Context, Reply
from lean_ctx.server.registry import tool

if TYPE_CHECKING:
    from lean_ctx.run.context import Context as RunContext

_HALF = ANSWER_BYTES // 2


class _Answer:
    """Of output that is too long for one answer, the start and the end."""

    def __init__(self) -> None:
        self._data = bytearray()
        self._omitted = 0

    def add(self, data: bytes) -> None:
        self._data += data
        if (excess := len(self._data) - 2 * _HALF) > 0:
            del self._data[_HALF : _HALF + excess]
            self._omitted += excess

    def text(self, remedy: str) -> str:
        data = self._data
        if self._omitted:
            start = data[: data.rfind(b"\n", _HALF // 2, _HALF) + 1 or _HALF]
            end = data[data.find(b"\n", _HALF, -_HALF // 2) + 1 or _HALF :]
            size = self._omitted + len(data) - len(start) - len(end)
            note = f"[{size:,} bytes omitted, too long for one answer: {remedy}]\n"
            data = start.removesuffix(b"\n") + b"\n" + note.encode() + end
        return data.decode(errors="replace")


def _run_context(context: Context, folder: Path) -> RunContext:
    from lean_ctx.run.context import Context as RunContext

    host = Host(context.agent, "", "", (2 * _HALF, 2 * _HALF))
    made = RunContext("mcp", host=host, conversation=context.conversation, folder=str(folder))
    made.reader = context.reader
    return made


def _checked_shell(configured: str) -> str:
    """A shell that reads the line as the guard does. zsh, fish and cmd each have their own way."""
    from lean_ctx.guard.words import program_name
    from lean_ctx.run.shell import user_shell

    shell = user_shell(configured)
    if program_name(shell) in ("bash", "pwsh", "powershell"):
        return shell
    names = ("pwsh.exe", "powershell.exe") if os.name == "nt" else ("bash", "/bin/sh")
    return next(filter(None, map(paths.program, names)), names[-1])


def _approved(context: Context, command: str, cwd: str) -> tuple[str, Path]:
    """The shell and the folder in which `command` may run."""
    from lean_ctx.guard.shell import blocked, check_line

    if not command.strip() or "\0" in command:
        raise LeanCtxError("the command is empty, or holds a NUL character")
    try:
        folder = context.jail.search(cwd)
    except Refused as refusal:
        raise blocked(command, refusal) from None
    if not folder.is_dir():
        raise LeanCtxError(f"cwd is not a folder: {cwd}")
    shell = context.config.shell
    if context.config.allowlist_mode != "open":
        shell = _checked_shell(shell)
        check_line(command, shell, folder, context.jail)
    return shell, folder


def _ending(status: int | None, timeout: float) -> str:
    if status is None:
        return f"[timed out after {timeout:g} s, and was ended]"
    return f"[killed by signal {-status}]" if status < 0 else f"[exit {status}]"


@tool(destructive=True)
def ctx_shell(
    context: Context,
    command: str,
    cwd: str = ".",
    raw: bool = False,
    timeout: Annotated[float, "seconds"] = 0,
) -> Reply:
    """Run a command, with compressed output.

    A failure ends in [exit N]. `raw` leaves the output as it is.
    """
    from lean_ctx.run.hold import Hold
    from lean_ctx.run.present import Presenter
    from lean_ctx.run.shell import shell_arguments
    from lean_ctx.run.show import count_rerun
    from lean_ctx.server import process

    if timeout < 0:
        raise LeanCtxError("timeout is a number of seconds, or 0 for none")
    shell, folder = _approved(context, command, cwd)
    run_context, answer = _run_context(context, folder), _Answer()
    if raw:
        count_rerun(command, run_context)
    presenter = Presenter(command, run_context)
    presenter.untouched |= raw
    hold = Hold(presenter, lambda _, data: answer.add(data))

    def take(data: bytes) -> None:
        if presenter.untouched:
            answer.add(presenter.pass_on(data, b"")[0])
        else:
            hold.add(0, data)

    deadline = time.monotonic() + (timeout or math.inf)
    status = process.run(
        shell_arguments(command, shell),
        folder,
        take,
        stop=lambda: context.cancelled.is_set() or time.monotonic() > deadline,
    )
    hold.finish(1 if status is None else status)
    presenter.record(1 if status is None else status)
    answer.add(presenter.news())
    text = answer.text("filter it, or send it to a file and read that")
    if status != 0 or not text:
        text += "\n" * (text[-1:] not in ("", "\n")) + _ending(status, timeout)
    return Reply(text, failed=status is None, recorded=True)


@tool(read_only=True)
def ctx_expand(context: Context, id: str = "", lines: str = "", grep: str = "") -> Reply:
    """What a note's `lean-ctx show ID` left out: the raw output. Default: the last run."""
    from lean_ctx.run.show import find_run, show

    run_context, answer = _run_context(context, context.jail.folder), _Answer()
    run = find_run(id.split()[-1] if id.strip() else None, run_context)
    context.jail.search(run.folder)  # another project's runs are not this agent's to read
    answer.add(show(run.id, run_context, lines=lines, grep=grep))
    return Reply(answer.text("ask for lines, or grep") or "[no such lines]", recorded=True)
