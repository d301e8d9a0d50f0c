"""Times programs and calls in one run, as ratios to a bare Python start.

A module beside this one defines `run(bench)`. `make bench` runs them all against an installed
wheel, under a new HOME; `make bench BENCH="NAME..."` runs some.
"""

import os
import shutil
import statistics
import subprocess
import sys
import time
from pathlib import Path

_SECONDS_A_ROW = 1.5
_MEGABYTE = 1 << 20 if sys.platform == "darwin" else 1 << 10  # in the unit of ru_maxrss
# A child's peak memory starts from its parent's, so a small parent has to start it.
_MEASURED = """
import os, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ), 0)
print(f"\\n{time.perf_counter() - start} {usage.ru_maxrss} {status}", file=sys.stderr)
"""


def _start(arguments, **options):
    if "input" not in options:
        options.setdefault("stdin", subprocess.DEVNULL)
    options = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, **options}
    return subprocess.run(list(map(str, arguments)), **options)


def measured(arguments, **options):
    """One run's seconds, peak megabytes and status."""
    line = [sys.executable, "-S", "-c", _MEASURED, *arguments]
    report = _start(line, **{**options, "stderr": subprocess.PIPE}).stderr
    seconds, peak, status = map(float, report.split()[-3:])
    return seconds, peak / _MEGABYTE, status


class Bench:
    def __init__(self, folder: Path):
        self.folder = folder  # empty, and this module's own
        self.lean_ctx = shutil.which("lean-ctx", path=Path(sys.executable).parent)

    def _medians(self, *calls):
        """The calls take turns with a bare start, so that a busy machine slows them alike."""
        calls = [lambda: _start([sys.executable, "-c", "pass"]), *calls]
        rounds, deadline = [], time.perf_counter() + _SECONDS_A_ROW
        while len(rounds) < 2 or time.perf_counter() < deadline:
            rounds.append([])
            for call in calls:
                start = time.perf_counter()
                call()
                rounds[-1].append(time.perf_counter() - start)
        return [statistics.median(times) for times in zip(*rounds[1:], strict=True)]

    def row(self, name, *cells):
        print(f"{name:<58}" + "".join(f"{cell:>14}" for cell in cells), flush=True)

    def program(self, name, arguments, *, bare=None, **options):
        """Time a process. With `bare`, show what it adds to that one. Options go to subprocess."""
        programs = [arguments, *([bare] if bare else [])]
        calls = [lambda each=each: _start(each, **options) for each in programs]
        start, ours, *theirs = self._medians(*calls)
        seconds, sign = ours - sum(theirs), "+" if bare else ""
        peak = f"{measured(arguments, **options)[1]:.0f} MB" if os.name == "posix" else ""
        self.row(
            name, f"{sign}{seconds * 1000:.1f} ms", f"{sign}{seconds / start:.1f} starts", peak
        )
        return seconds

    def call(self, name, function):
        """Time a function of this process, warm."""
        start, seconds = self._medians(function)
        self.row(name, f"{seconds * 1000:.1f} ms", f"{seconds / start:.1f} starts")
        return seconds
