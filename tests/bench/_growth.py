"""Rows that put a small input, the usual one and ten times that side by side."""

import os
import time
from pathlib import Path

import psutil

from tests.bench.harness import measured


def heading(bench, title, sizes):
    bench.row(f"{title}:", *(f"{size:,}" for size in sizes), "last step")


def row(bench, name, measures):
    """Each measure is seconds and megabytes. A last step of 10x or less is linear."""
    measures = list(measures)
    cells = (f"{seconds * 1000:.0f}ms {megabytes:.0f}MB" for seconds, megabytes in measures)
    bench.row(f"  {name}", *cells, f"{measures[-1][0] / measures[-2][0]:.1f}x")


def command(bench, arguments, *, runs=2, **options):
    """The best of some runs of lean-ctx, which must succeed."""
    options = {"cwd": bench.folder, "input": "", "encoding": "utf-8", **options}
    results = [measured([bench.lean_ctx, *arguments], **options) for _ in range(runs)]
    assert not any(status for *_, status in results), arguments
    measures = [(seconds, megabytes) for seconds, megabytes, _ in results]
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
