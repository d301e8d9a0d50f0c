"""Test and lint reports: a recorded one, then ten and a hundred runs' worth of it."""

from lean_ctx.compress import library
from lean_ctx.compress.library.cases import read_cases

PATTERNS = (
    "python-test/pytest",
    "js-test/jest",
    "js-test/vitest",
    "python-lint/ruff",
    "js-types/tsc",
)


def run(bench):
    patterns = library.load()
    for name in PATTERNS:
        case = next(case for case in read_cases(patterns.pattern(name).path) if case.exit)
        words = [bench.lean_ctx, "compress", "--command", case.command, "--exit", "1"]
        for times in (1, 10, 100):
            report = (case.stdout + case.stderr).encode() * times
            bench.program(f"compress {name}, {len(report) // 1000} KB", words, input=report)
