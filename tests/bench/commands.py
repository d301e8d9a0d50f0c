"""The commands that people type now and then, as users' patterns and config grow."""

import os
import subprocess
from pathlib import Path

from lean_ctx import paths
from lean_ctx.compress import library
from tests.bench.run import repository

PATTERN = 'summary = "A tool."\ncommands = ["tool{0}"]\n\n[[step]]\ndrop = ["^noise {0}"]\n'


def run(bench):
    os.chdir(bench.folder)
    repository(bench.folder)
    for words in ("--version", "--help", "setup --dry-run", "doctor", "patterns verify git/log"):
        bench.program(words, [bench.lean_ctx, *words.split()])
    own = Path(library.project_folder(str(bench.folder)))
    own.mkdir(parents=True)
    Path(paths.config_dir()).mkdir(parents=True, exist_ok=True)
    for count in (1, 10, 100):
        for number in range(count):
            (own / f"tool{number}.toml").write_text(PATTERN.format(number))
        Path(paths.config_file()).write_text(
            f"bypass_patterns = {[f'^x{n}' for n in range(count)]}"
        )
        subprocess.run([bench.lean_ctx, "trust"], capture_output=True, check=True)
        for words in ("trust", "patterns list", "patterns which tool0", "config set budget 4000"):
            bench.program(f"{words}, {count} of the user's", [bench.lean_ctx, *words.split()])
        words = ["git", "status"]
        bench.program(f"-c, {count} of the user's", [bench.lean_ctx, "-c", *words], bare=words)
