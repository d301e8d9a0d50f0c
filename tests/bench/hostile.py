"""Lines that make expressions backtrack, put amid a case of each pattern, at two sizes.

The larger is four times the smaller, so a growth near 4x is linear, and 16x is quadratic.
"""

import time

from lean_ctx import paths
from lean_ctx.compress import library
from lean_ctx.compress.engine import Limits, Output, compress
from lean_ctx.compress.library.build import build
from lean_ctx.compress.library.cases import read_cases
from lean_ctx.compress.plan import Plan

SIZES = (10_000, 40_000)  # characters
UNITS = (" ", "a", "a/", "a.py:1: ", "  at a (", "=-_ ", "'([", "  a\n")
BUDGET = 500  # both sizes are over it, so both take the same way
WORST = 8
NOISE = 0.01  # seconds, below which a ratio tells nothing


def seconds(plan, case, filler):
    lines = (case.stdout + case.stderr).split("\n")
    lines.insert(len(lines) // 2, f"{filler}!")
    output = Output("\n".join(lines).encode(), b"", case.exit)
    start = time.process_time()
    compress(plan, output, Limits(BUDGET), "ID")
    return time.process_time() - start


def run(bench):
    folder = paths.shipped("patterns")
    built_in = library.Library(build([("built-in", folder, library.pattern_files(folder))]))
    rows = []
    for pattern in built_in.patterns():
        cases = [case for case in read_cases(pattern.path) if not case.unchanged]
        case = max(cases, key=lambda each: len(each.stdout + each.stderr))
        plan = Plan(case.command, built_in)
        seconds(plan, case, "")  # compiles the expressions
        for unit in UNITS:
            fillers = [unit * (size // len(unit)) for size in SIZES]
            small, large = (min(seconds(plan, case, it) for _ in range(3)) for it in fillers)
            rows.append((large / max(small, 1e-6), small, large, f"{pattern.name}, {unit!r}"))
    measurable = sorted((row for row in rows if row[2] > NOISE), reverse=True)[:WORST]
    for title, shown in (
        (f"worst growth of {len(rows)} runs", measurable),
        ("slowest", [max(rows, key=lambda row: row[2])]),
    ):
        bench.row(f"{title}:", *(f"{size:,}" for size in SIZES), "growth")
        for growth, small, large, name in shown:
            bench.row(
                f"  {name}", f"{small * 1000:.1f} ms", f"{large * 1000:.1f} ms", f"{growth:.1f}x"
            )
