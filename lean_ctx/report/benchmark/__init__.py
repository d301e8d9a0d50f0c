"""What lean-ctx does to one project's files and commands. No statistics or copies are kept."""

import shlex
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from rich.progress import Progress

from lean_ctx import __version__
from lean_ctx.report.benchmark import reads
from lean_ctx.report.benchmark.commands import Command, Runner
from lean_ctx.report.benchmark.reads import File


@dataclass(frozen=True)
class Mode:
    mode: str
    files: int
    raw_tokens: int
    shown_tokens: int


def total(mode: str, files: Iterable[File]) -> Mode:
    """Over those of `files` that the mode applies to."""
    fit = [file for file in files if mode in file.modes]
    raw, shown = sum(x.full_tokens for x in fit), sum(x.modes[mode] for x in fit)
    return Mode(mode, len(fit), raw, shown)


@dataclass(frozen=True)
class Results:
    project: str
    files_found: int
    found_all: bool
    files: list[File]
    commands: list[Command]
    unmeasured: list[str]  # commands that printed nothing, failed or were too slow

    def modes(self) -> list[Mode]:
        return [each for mode in reads.MODES if (each := total(mode, self.files)).files]

    def as_json(self) -> dict[str, Any]:
        return {"version": __version__, **asdict(self), "modes": list(map(asdict, self.modes()))}


def run(root: Path, progress: Progress) -> Results:
    task = progress.add_task("Listing files", total=None)
    files, found_all = reads.listed(root)
    runner = Runner(root)
    commands = runner.commands(files)
    steps = min(len(files), reads.MOST_FILES) + len(commands)
    progress.update(task, description="Reading files", total=steps)
    measured = reads.measure(root, files, lambda: progress.advance(task))
    progress.update(task, description="Running commands", completed=steps - len(commands))
    ran, unmeasured = [], []
    for words in commands:
        if command := runner.measure(words):
            ran.append(command)
        else:
            unmeasured.append(shlex.join(words))
        progress.advance(task)
    return Results(root.name or str(root), len(files), found_all, measured, ran, unmeasured)
