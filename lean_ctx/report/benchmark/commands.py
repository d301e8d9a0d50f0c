"""Runs read-only commands in a project that may not be trusted, and compresses their output."""

import os
import re
import shlex
import subprocess
import sys
import threading
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from lean_ctx import config, paths
from lean_ctx.compress import library
from lean_ctx.compress.engine import Limits
from lean_ctx.compress.plan import Plan
from lean_ctx.hosts import HOSTS
from lean_ctx.report.trial import try_out
from lean_ctx.tokens import count

HOST = HOSTS["codex"]
SECONDS, _MOST_BYTES = 10, 2_000_000
_NO_DRIVERS = ("--no-ext-diff", "--no-textconv", "--ignore-submodules")
# Each git command, with the options that keep it from starting a program of the repository's.
_GIT = {
    "status": ("--ignore-submodules",),
    "diff": _NO_DRIVERS,
    "log -20": (),
    "log -5 --stat": _NO_DRIVERS,
    "log -1 -p": _NO_DRIVERS,
    "branch -a": (),
}
# An unpacked archive brings its own .git/config. These settings could run code, or write.
_GIT_SETTINGS = {
    "core.fsmonitor": "",
    "core.hooksPath": os.devnull,
    "diff.autoRefreshIndex": "false",
    "format.pretty": "medium",
    "log.showSignature": "false",
    "log.diffMerges": "off",
    "safe.bareRepository": "explicit",  # last: `_disarm_filters` looks for it
}
_GIT_VARIABLES = {"GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": ""}


@dataclass(frozen=True)
class Command:
    command: str
    raw_tokens: int
    shown_tokens: int
    leaves_out: bool  # content, and not decoration alone


def _with_settings(settings: dict[str, str]) -> dict[str, str]:
    variables = {**os.environ, **_GIT_VARIABLES, "GIT_CONFIG_COUNT": str(len(settings))}
    variables.pop("GIT_CONFIG_PARAMETERS", None)  # from an outer `git -c`; it would win
    for number, (key, value) in enumerate(settings.items()):
        variables |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
    return variables


class Runner:
    def __init__(self, root: Path) -> None:
        self._root, self._project = root, Path(paths.project_root(str(root)))
        self._patterns = library.load(str(root))
        self._limits = Limits(config.load().budget, characters=HOST.character_limit(failed=False))
        self._variables = _with_settings(_GIT_SETTINGS)
        self._has_git = (self._project / ".git").exists() and self._disarm_filters()

    def _disarm_filters(self) -> bool:
        """Git passes a changed file through its filter merely to compare it."""
        listed = self._output(["git", "config", "--list", "--name-only", "-z"])
        # Before 2.31, git takes no settings from the environment.
        if not listed or not listed.endswith(b"safe.barerepository\0"):
            return False
        keys = [key for key in os.fsdecode(listed).split("\0") if key.startswith("filter.")]
        self._variables = _with_settings(_GIT_SETTINGS | dict.fromkeys(keys, ""))
        return True

    def commands(self, files: list[str]) -> list[list[str]]:
        found = [["git", *words.split()] for words in _GIT if self._has_git]
        if sys.platform == "win32":  # its `find` is another program
            return found
        found.append(["ls", "-la"])
        endings = Counter(os.path.splitext(path)[1] for path in files)
        for ending in [x for x, _ in endings.most_common() if re.fullmatch(r"\.\w+", x)][:1]:
            found.append(["find", ".", "-name", f"*{ending}"])
            found.append(["grep", "-rnw", "-D", "skip", f"--include=*{ending}", "return", "."])
        return found

    def _program(self, name: str) -> str:
        """Never one of the project's own, as in a `node_modules/.bin` on PATH."""
        found = (x for x in paths.on_path(name) if not _is_inside(Path(x), self._project))
        return next(found, "")

    def _output(self, words: list[str]) -> bytes | None:
        """None if it is missing, fails or is slow. Of a huge output, the start."""
        if not (program := self._program(words[0])):
            return None
        with subprocess.Popen(
            [program, *words[1:]],
            cwd=self._root,
            env=self._variables,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        ) as child:
            assert child.stdout
            timer = threading.Timer(SECONDS, child.kill)
            timer.start()
            try:
                output = child.stdout.read(_MOST_BYTES)
                return output if len(output) == _MOST_BYTES or not child.wait() else None
            finally:
                timer.cancel()
                child.kill()

    def measure(self, words: list[str]) -> Command | None:
        """None if it gave no output to measure."""
        guards = _GIT[" ".join(words[1:])] if words[0] == "git" else ()
        if not (output := self._output([*words, *guards])):
            return None
        text = output.decode(errors="replace")
        trial = try_out(Plan(words, self._patterns), text, 0, self._limits)
        raw, shown = (HOST.passed_on(count(x), len(x), failed=False) for x in (text, trial.text))
        return Command(shlex.join(words), raw, shown, trial.has_notes)


def _is_inside(program: Path, root: Path) -> bool:
    return any(form.is_relative_to(root) for form in (program.parent.resolve(), program.resolve()))
