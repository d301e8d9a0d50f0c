"""Starts each shell with the user's own start-up files, and runs a wrapped command in it."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from lean_ctx import paths
from lean_ctx.doctor.check import Check
from lean_ctx.errors import LeanCtxError
from lean_ctx.hosts import HOSTS
from lean_ctx.install import shells
from lean_ctx.install.apply import apply
from lean_ctx.install.plan import plan
from lean_ctx.run import aliases

_SECONDS = 30
_TRIALS = {"git": "git status"}
if os.name != "nt":  # there these are a cmdlet, another `find`, or Git Bash's own, which stay raw
    _TRIALS |= {"ls": "ls -la", "find": "find . -name '*.txt'"}


def checks() -> Iterator[Check]:
    installed = shells.installed()
    wanted = [shell for shell in aliases.SHELLS if shell in installed + shells.found()]
    if not wanted:
        yield Check("shell", "skipped", f"none of {', '.join(aliases.SHELLS)} is in use")
    if stale := [edit for edit in plan(shells.refreshed()) if edit.changes_file]:
        detail = "out of date: " + ", ".join(str(edit.path) for edit in stale)
        fix = partial(_install, [])
        yield Check("shell scripts", "warning", detail, "Run `lean-ctx init --refresh`.", fix)
    starts = [(shell, program) for shell in wanted for program in shells.executables(shell)]
    with ThreadPoolExecutor() as pool:
        running = [pool.submit(_check, shell, at, shell in installed) for shell, at in starts]
        yield from (check.result() for check in running)


def _install(names: list[str]) -> None:
    for edit in apply(shells.changes(names) if names else shells.refreshed()):
        if edit.problem:
            raise LeanCtxError(edit.problem)


def _check(shell: str, program: str, installed: bool) -> Check:
    name, install = Path(program).stem, f"Run `lean-ctx init {shell} --global`."
    if shell == "powershell" and shells.blocked_by_policy(program):
        remedy = f"In it, run `Set-ExecutionPolicy -Scope CurrentUser RemoteSigned`. {install}"
        return Check(name, "warning", "its execution policy allows no profile", remedy)
    trials = [
        line for tool, line in _TRIALS.items() if tool in aliases.programs() and paths.program(tool)
    ]
    if not trials:
        return Check(name, "skipped", f"it needs a wrapped {' or '.join(_TRIALS)} to try")
    try:
        output = _try(shell, program, trials)
    except subprocess.TimeoutExpired:
        remedy = "See whether its start-up file waits for input."
        return Check(name, "fault", f"{program} did not start in {_SECONDS} s", remedy)
    if "[lean-ctx: " in output:
        return Check(name, "ok", f"{program} compressed a wrapped command")
    if not installed:
        return Check(name, "warning", "not set up", install)
    if any(edit.changes_file or edit.problem for edit in plan(shells.changes([shell]))):
        detail = "its script, or the line that loads it, is missing or altered"
        return Check(name, "fault", detail, install, partial(_install, [shell]))
    files = " and ".join(map(str, shells.startup_files(shell)))
    remedy = (
        f"In {files}, look for a return, exit or exec above our block, or for LEAN_CTX_ variables."
    )
    return Check(name, "fault", f"{program} started, but compressed nothing", remedy)


def _try(shell: str, program: str, trials: list[str]) -> str:
    """Reads as an agent does, which needs no terminal. Statistics go to a scratch folder."""
    hidden = {aliases.NESTED, "AI_AGENT", *(host.sign for host in HOSTS.values())}
    env = {k: v for k, v in os.environ.items() if k not in hidden and not k.startswith("GIT_")}
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        project = Path(scratch, "project")
        (project / "a-folder-of-samples").mkdir(parents=True)
        for number in range(12):
            (project / f"{number}.txt").touch()
            (project / "a-folder-of-samples" / f"{number}.txt").touch()
        if git := paths.program("git"):
            subprocess.run([git, "init", "-q"], cwd=project, env=env, capture_output=True)
        # A file, since a job that a start-up file leaves running would hold a pipe open.
        with open(Path(scratch, "output"), "w+b") as output:
            subprocess.run(
                [program, *_arguments(shell, Path(scratch), "; ".join(trials))],
                env=env | {"LEAN_CTX_AGENT": "1"},
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,  # or an interactive shell would take our terminal
                timeout=_SECONDS,
            )
            output.seek(0)
            return output.read().decode(errors="replace")


def _arguments(shell: str, scratch: Path, line: str) -> list[str]:
    home, project = (aliases.quote(shell, at.as_posix()) for at in (scratch, scratch / "project"))
    if shell == "powershell":
        return ["-NoLogo", "-Command", f"$env:LEAN_CTX_HOME = {home}; cd {project}; {line}"]
    if shell == "fish":
        line = f"emit fish_preexec {aliases.quote(shell, line)}; {line}"
    flags = "-lic" if sys.platform == "darwin" else "-ic"
    return [flags, f"export LEAN_CTX_HOME={home}; cd {project}; {line}"]
