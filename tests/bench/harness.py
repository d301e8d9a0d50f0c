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
_PEAK = (
    "import os, sys; pid = os.posix_spawnp(sys.argv[2], sys.argv[2:], os.environ);"
    "open(sys.argv[1], 'w').write(str(os.wait4(pid, 0)[2].ru_maxrss))"
)


class Bench:
    def __init__(self, folder: Path):
        self.folder = folder  # empty, and this module's own
        self.lean_ctx = shutil.which("lean-ctx", path=Path(sys.executable).parent)

    @staticmethod
    def _start(arguments, **options):
        if "input" not in options:
            options.setdefault("stdin", subprocess.DEVNULL)
        options = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, **options}
        return subprocess.run(list(map(str, arguments)), **options)

    def _medians(self, *calls):
        """The calls take turns with a bare start, so that a busy machine slows them alike."""
        calls = [lambda: self._start([sys.executable, "-c", "pass"]), *calls]
        rounds, deadline = [], time.perf_counter() + _SECONDS_A_ROW
        while len(rounds) < 2 or time.perf_counter() < deadline:
            rounds.append([])
            for call in calls:
                start = time.perf_counter()
                call()
                rounds[-1].append(time.perf_counter() - start)
        return [statistics.median(times) for times in zip(*rounds[1:], strict=True)]

    def _peak(self, arguments, **options):
        report = self.folder.with_suffix(".peak")
        self._start([sys.executable, "-S", "-c", _PEAK, report, *arguments], **options)
        return f"{int(report.read_text()) / _MEGABYTE:.0f} MB"

    def row(self, name, *cells):
        print(f"{name:<58}" + "".join(f"{cell:>14}" for cell in cells), flush=True)

    def program(self, name, arguments, *, bare=None, **options):
        """Time a process. With `bare`, show what it adds to that one. Options go to subprocess."""
        programs = [arguments, *([bare] if bare else [])]
        calls = [lambda each=each: self._start(each, **options) for each in programs]
        start, ours, *theirs = self._medians(*calls)
        seconds, sign = ours - sum(theirs), "+" if bare else ""
        peak = self._peak(arguments, **options) if os.name == "posix" else ""
        self.row(
            name, f"{sign}{seconds * 1000:.1f} ms", f"{sign}{seconds / start:.1f} starts", peak
        )
        return seconds

    def call(self, name, function):
        """Time a function of this process, warm."""
        start, seconds = self._medians(function)
        self.row(name, f"{seconds * 1000:.1f} ms", f"{seconds / start:.1f} starts")
        return seconds
