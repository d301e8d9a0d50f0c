"""Rows that put a small input, the usual one and ten times that side by side."""

import os
import subprocess
import sys
import time
from pathlib import Path

import psutil

# A child's peak memory starts from its parent's, so a small parent has to start it.
_MEASURED = """
import os, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
print(time.perf_counter() - start, usage.ru_maxrss, file=sys.stderr)
sys.exit(status != 0)
"""
_MEGABYTE = 1 << 20 if sys.platform == "darwin" else 1 << 10  # in the unit of ru_maxrss


def heading(bench, title, sizes):
    bench.row(f"{title}:", *(f"{size:,}" for size in sizes), "last step")


def row(bench, name, measures):
    """Each measure is seconds and megabytes. A last step of 10x or less is linear."""
    measures = list(measures)
    cells = (f"{seconds * 1000:.0f}ms {megabytes:.0f}MB" for seconds, megabytes in measures)
    bench.row(f"  {name}", *cells, f"{measures[-1][0] / measures[-2][0]:.1f}x")


def command(bench, arguments, *, runs=2, **options):
    """The best of some runs of lean-ctx, which must succeed."""
    line = [sys.executable, "-S", "-c", _MEASURED, bench.lean_ctx, *map(str, arguments)]
    options = {"cwd": bench.folder, "input": "", "stdout": subprocess.DEVNULL, **options}
    measures = []
    for _ in range(runs):
        done = subprocess.run(line, stderr=subprocess.PIPE, encoding="utf-8", **options)
        assert not done.returncode, done.stderr
        seconds, peak = map(float, done.stderr.split()[-2:])
        measures.append((seconds, peak / _MEGABYTE))
    return min(measures)


def in_server(server: psutil.Process, call):
    """One call, and the server's peak memory during it: on Linux, where that can be reset."""
    status = Path(f"/proc/{server.pid}/status")
    if status.exists():
        status.with_name("clear_refs").write_text("5")
    start = time.perf_counter()
    call()
    seconds = time.perf_counter() - start
    if status.exists():
        return seconds, int(status.read_text().partition("VmHWM:")[2].split()[0]) / 1024
    return seconds, server.memory_info().rss / (1 << 20)


def with_home(home):
    return os.environ | {"LEAN_CTX_HOME": str(home)}
