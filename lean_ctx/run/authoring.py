"""Help for those who write patterns: why one is chosen, and a new one from the last run."""

import os
import re

import tomlkit

from lean_ctx.command.parts import split
from lean_ctx.compress import library
from lean_ctx.compress.library.cases import Case, add_case
from lean_ctx.compress.plan import Source
from lean_ctx.errors import LeanCtxError
from lean_ctx.run.context import Context
from lean_ctx.run.present import Presenter
from lean_ctx.run.show import find_run
from lean_ctx.store import private, runs

_TEMPLATE = """\
summary = "What this pattern keeps, and what it drops."
commands = {commands}

# Each step works on what the one before it left. Lines that no step knows stay.
[[step]]
drop = ['^$']
"""


def _reason(source: Source) -> str:
    pattern = source.pattern
    if source.part.exact:
        return "stays exact: it was asked for as exact, or the caller shaped it"
    if pattern and pattern.broken:
        return f"passes through, since its pattern is broken: {pattern.broken}"
    if pattern and source.exact:
        flags = ", ".join(filter(source.part.tool.has, pattern.exact_flags))
        return f"stays exact: pattern {pattern.name} leaves {flags} alone"
    if pattern:
        more = "; the tools that it runs are recognised from the output" * pattern.runs_others
        chosen = f"pattern {pattern.name} ({pattern.origin}), for `{source.command}`"
        return f"{chosen}{more}\n  {pattern.path}"
    if source.part.callers_own:
        return "the caller's own output: untouched unless it is over the budget"
    if source.is_log:
        return "a log: repeats are folded, and failures kept"
    return (
        "no pattern for the command: one is recognised from the output, or generic reducers apply"
    )


def explain(command: str, context: Context) -> list[str]:
    presenter = Presenter(command, context)
    if context.is_bypassed(command):
        return ["passes through: LEAN_CTX_DISABLED is set, or it matches `bypass_patterns`"]
    if presenter.plan.needs_terminal:
        return ["passes through: it needs the terminal, or does not end"]
    reasons = [
        f"{source.part.tool.program or command}: {_reason(source)}"
        for source in presenter.plan.sources
    ]
    return reasons + [f"note: {problem}" for problem in presenter.problems]


def _last_run(run_id: str | None, context: Context) -> Case:
    run = find_run(run_id, context, unchanged_too=True)
    stdout, stderr = (b"".join(run.read(kind)) for kind in (runs.STDOUT, runs.STDERR))
    return Case(
        "failure" if run.status else "success",
        run.command,
        run.status,
        stdout=stdout.decode(errors="replace"),
        stderr=stderr.decode(errors="replace"),
    )


def new_pattern(name: str, context: Context, *, run_id: str | None, project: bool) -> str:
    """Adds a case to the pattern `name`, which is made if need be. Returns its path."""
    if not re.fullmatch(r"[\w+-]+(/[\w+-]+)?", name):
        raise LeanCtxError(f"a pattern's name is NAME or CATEGORY/NAME, not {name!r}")
    case = _last_run(run_id, context)
    folder = library.project_folder(context.folder) if project else library.user_folder()
    stem = os.path.join(folder, *name.split("/"))
    known = (path for path in library.pattern_files(folder) if os.path.splitext(path)[0] == stem)
    if (path := next(known, None)) is None:
        tool = split(case.command)[-1].tool
        has_subcommand = tool.operands and tool.operands[0].isalpha()
        commands = tomlkit.item([tool.commands()[-2 if has_subcommand else -1]]).as_string()
        private.write(path := f"{stem}.toml", _TEMPLATE.format(commands=commands).encode())
    add_case(path, case)
    return path
