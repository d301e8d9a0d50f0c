"""Diffs, histories, searches and listings: a small one, the usual one, and far larger ones."""

import os
import subprocess

COMMANDS = ("git status", "git diff", "git log -p", "grep -rn value src", "find src", "ls -lR src")


def project(folder, files):
    git = ["git", "-C", folder, "-c", "user.name=dev", "-c", "user.email=dev@example.com"]
    paths = [folder / f"src/part_{number // 10}/module_{number}.py" for number in range(files)]
    for step in (40, 15):
        for number, path in enumerate(paths):
            path.parent.mkdir(parents=True, exist_ok=True)
            values = (
                f"{'other' if line % step else 'value'}({number}, {line})" for line in range(90)
            )
            path.write_text("".join(f"    result = {value}\n" for value in values))
        if step == 40:
            for arguments in (["init", "-q"], ["add", "."], ["commit", "-qm", "Start"]):
                subprocess.run([*git, *arguments], check=True)


def run(bench):
    for files in (2, 20, 200, 2000):
        project(folder := bench.folder / str(files), files)
        os.chdir(folder)
        for command in COMMANDS:
            words = command.split()
            bench.program(
                f"-c {command}, {files} files", [bench.lean_ctx, "-c", *words], bare=words
            )
