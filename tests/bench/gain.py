"""The reports, and a wrapped command, as the journal grows to a million calls over a year."""

import time
from itertools import batched

from lean_ctx.store import calls, ledger, private
from tests.report import journal

REPORTS = ("gain", "gain --json", "gain --deep", "gain --since 36h", "watch", "wrapped year")


def run(bench):
    for count in (100, 100_000, 1_000_000):
        private.remove(calls.journal())
        for lines in batched(journal.made_up(count, 365), 10_000, strict=False):
            journal.write(*lines)
        start = time.perf_counter()
        ledger.connect().close()
        bench.row(f"sums made anew, {count:,} calls", f"{time.perf_counter() - start:.1f} s")
        for words in (*REPORTS, "tools health") if count != 100_000 else REPORTS[:1]:
            bench.program(f"{words}, {count:,} calls", [bench.lean_ctx, *words.split()])
        words = ["git", "--version"]
        bench.program(f"-c, {count:,} calls", [bench.lean_ctx, "-c", *words], bare=words)
    bench.program("doctor overhead", [bench.lean_ctx, "doctor", "overhead"])
