"""Patterns whose output is fetched again so often in a project that they stay lossless there."""

import os
from zlib import crc32

from lean_ctx.store import calls, private

FOLDER = "backed-off-1"  # the number is the format's
RUNS, REFETCHED = 10, 3  # of a pattern's last so many shortened runs, so many


def _name(project: str, pattern: str) -> str:
    return f"{crc32(os.fsencode(project)):08x}{crc32(os.fsencode(pattern)):08x}"


def _files(project: str, pattern: str) -> list[str]:
    name = _name(project, pattern)
    return [os.path.join(folder, FOLDER, name) for folder in private.readable_dirs()]


def applies(project: str, pattern: str) -> bool:
    return any(map(os.path.exists, _files(project, pattern)))


def review(project: str, pattern: str) -> None:
    """Called once a refetch is in the journal."""
    runs: list[str] = []
    refetched: set[int] = set()  # places in `runs`: like outputs share an ID
    for call in calls.latest(f"\t{pattern}\t") if pattern else ():
        if (call["project"], call["pattern"]) != (project, pattern):
            continue
        if call["kind"] == "reset":
            runs, refetched = [], set()
        elif call["kind"] == "run" and call["run"]:
            runs.append(call["run"])
        elif call["run"] in runs:
            refetched.add(len(runs) - 1 - runs[::-1].index(call["run"]))
    if sum(place >= len(runs) - RUNS for place in refetched) >= REFETCHED:
        try:
            path = os.path.join(private.writable_dir(), FOLDER, _name(project, pattern))
            private.write(path, os.fsencode(f"{pattern}\0{project}"))
        except OSError:
            pass


def in_force() -> list[tuple[str, str]]:
    """Each project and pattern."""
    found = set()
    folders = (os.path.join(each, FOLDER) for each in private.readable_dirs())
    for folder in filter(os.path.isdir, folders):
        for name in os.listdir(folder):
            with open(os.path.join(folder, name), "rb") as file:
                pattern, _, project = os.fsdecode(file.read()).partition("\0")
            if name == _name(project, pattern):
                found.add((project, pattern))
    return sorted(found)


def reset(project: str, pattern: str) -> None:
    """What was fetched again so far no longer counts against the pattern."""
    calls.record(calls.Call(kind="reset", project=project, pattern=pattern))
    for path in filter(os.path.exists, _files(project, pattern)):
        os.unlink(path)
