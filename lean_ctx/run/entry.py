"""`-c`, `--via`, `raw` and `bypass`. Whatever goes wrong on our side, the command runs, once."""

import errno
import os
import sys

from lean_ctx.command.tool import find_tool
from lean_ctx.errors import LeanCtxError
from lean_ctx.run.context import Context
from lean_ctx.run.hold import Hold
from lean_ctx.run.present import Presenter, command_line
from lean_ctx.run.shell import shell_arguments
from lean_ctx.store.log import log_error

if sys.platform == "win32":
    from lean_ctx.run import windows as system
else:
    from lean_ctx.run import posix as system

_TICK = 0.2  # seconds


class Request:
    """`[--budget N] [--via WAY] [--lossless] [--keep-lines]`, then `-c COMMAND` or `-- WORDS`."""

    def __init__(self, arguments: list[str]) -> None:
        self.options: dict[str, str] = {}
        words, start = list(arguments), ""
        while words and (not start or words[0].startswith("--budget")) and start != "--":
            name, _, value = words.pop(0).partition("=")
            if name in ("-c", "--", "raw", "bypass"):
                start = name
            elif name in ("--budget", "--via"):
                self.options[name] = value or (words.pop(0) if words else "")
            elif name in ("--lossless", "--keep-lines"):
                self.options[name] = "on"
            else:
                raise LeanCtxError(f"unknown option {name}; see `lean-ctx --help`")
        if start != "--" and words[:1] == ["--"]:
            words.pop(0)
        if not words:
            raise LeanCtxError(
                f'a command is missing, as in: lean-ctx {start or "-c"} "git status"'
            )
        if not (budget := self.options.get("--budget", "0")).isdecimal():
            raise LeanCtxError(f"--budget takes a number of tokens, not {budget!r}")
        self.is_raw = start in ("raw", "bypass")
        self.command: str | list[str] = words[0] if len(words) == 1 and start != "--" else words

    def context(self) -> Context:
        context = Context(self.options.get("--via", "cli"))
        context.budget = int(self.options.get("--budget", context.budget))
        context.lossless = "--lossless" in self.options
        context.keep_lines |= "--keep-lines" in self.options
        return context


def _alias_steps_aside(words: list[str], context: Context) -> bool:
    """The config is asked again here, since an open shell has the script that it started with."""
    is_agent = context.host.name or os.environ.get("LEAN_CTX_AGENT") or context.way == "hook"
    if words[0] in context.config.exclude_commands or (context.config.agents_only and not is_agent):
        return True
    if not os.isatty(1):
        return False
    if words[0] == "ls" and not is_agent and not find_tool(words).has("-l", "-R"):
        return True  # its columns and colours are as brief as ours
    from lean_ctx.run.pager import opens_pager

    return opens_pager(words)


def _prepare(request: Request) -> tuple[str, Presenter | None]:
    """The configured shell, and a presenter unless the streams must stay untouched."""
    shell = ""
    try:
        context = request.context()
        shell = context.config.shell
        if request.is_raw:
            from lean_ctx.run.show import count_rerun

            count_rerun(command_line(request.command), context)
            return shell, None
        words = request.command
        if context.way != "cli" and isinstance(words, list) and _alias_steps_aside(words, context):
            return shell, None
        os.fstat(1), os.fstat(2)  # a closed stream stays closed for the command
        presenter = Presenter(request.command, context)
        if news := presenter.news():
            system.write(1, news)
        return shell, None if presenter.untouched else presenter
    except Exception as error:
        log_error("planning a run", error)
        return shell, None


def _capture(child: system.Child, presenter: Presenter) -> int:
    lost: list[OSError] = []

    def write(side: int, data: bytes) -> None:
        try:
            system.write(side, data)
        except OSError as error:
            child.close(side)
            lost.append(error)

    hold = Hold(presenter, write)
    while child.status is None:
        for side, data in child.read(_TICK):
            hold.add(side, data)
        if child.status is None:
            hold.tick(interrupted=child.interrupted)
    for side, data in child.drain():
        hold.add(side, data)
    hold.finish(child.status)
    presenter.record(child.status)
    if news := presenter.news():
        write(1, news)
    try:
        child.hand_over()
    except OSError as error:
        log_error("handing over to background jobs", error)
    if faults := [error for error in lost if error.errno in (errno.ENOSPC, errno.EFBIG)]:
        write(1, f"lean-ctx: write error: {faults[0].strerror}\n".encode())
        return child.status or 1
    return child.status


def _run(request: Request, instead: list[str] | None) -> int:
    shell, presenter = _prepare(request)
    command = request.command
    arguments = instead or (
        shell_arguments(command, shell) if isinstance(command, str) else command
    )
    if request.is_raw:
        os.environ["LEAN_CTX_DISABLED"] = "1"
    if "BASH_ENV" in os.environ:  # or env.sh might take a shell below us for the agent's own
        os.environ["LEAN_CTX_NESTED"] = "1"
    try:
        if presenter is None:
            return system.run_bare(arguments)
        child = system.Child(arguments, merged=system.streams_are_one())
    except (OSError, ValueError) as error:
        is_missing = isinstance(error, FileNotFoundError | ValueError)
        cause = "command not found" if is_missing else getattr(error, "strerror", error)
        origin = " (the `shell` in config.toml)" if shell and isinstance(command, str) else ""
        print(f"lean-ctx: {arguments[0]}{origin}: {cause}", file=sys.stderr, flush=True)
        return 127 if is_missing else 126
    return _capture(child, presenter)


def main(arguments: list[str], instead: list[str] | None = None) -> None:
    """`instead` is what really starts, where a host has put the command into a script."""
    try:
        request = Request(arguments)
    except LeanCtxError as error:
        print(f"lean-ctx: {error}", file=sys.stderr)
        sys.exit(2)
    system.leave(_run(request, instead))
