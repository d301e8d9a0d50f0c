"""`read`, `search` and `tree`, on parts of Python's own library."""

import subprocess
import sysconfig
from itertools import cycle
from pathlib import Path

from lean_ctx.files.read import MODES, read
from lean_ctx.tokens import count
from tests.bench import _growth

LIBRARY = Path(sysconfig.get_path("stdlib"))
PACKAGES = ("asyncio", "email", "http", "importlib", "logging", "unittest", "xml")
TASK = "parse optional arguments"
LINES, FILES, SEVERAL = (200, 2000, 20_000), (100, 1000, 10_000), (2, 10, 100)


def _sources():
    return sorted(file for name in PACKAGES for file in (LIBRARY / name).rglob("*.py"))


def _whole_statements(lines, most):
    """The first lines, up to where a statement starts at the margin."""
    starts = (n for n in range(most, 0, -1) if lines[n - 1] == b"\n" and lines[n][:1].isalpha())
    return b"".join(lines if len(lines) <= most else lines[: next(starts, most)])


def make_project(folder):
    """`linesN.py` has about N lines, and the folder `N` has N files, no two of them the same."""
    subprocess.run(["git", "init", "-q", folder], check=True)
    texts = {file: file.read_bytes().splitlines(keepends=True) for file in _sources()}
    first = (LIBRARY / "argparse.py").read_bytes().splitlines(keepends=True)
    lines = [*first, *(line for text in texts.values() for line in text)]
    for size in LINES:
        (folder / f"lines{size}.py").write_bytes(_whole_statements(lines, size) + b"# the end\n")
    starts = {file.relative_to(LIBRARY): _whole_statements(it, 150) for file, it in texts.items()}
    for size in FILES:
        for number, name in zip(range(size), cycle(starts)):
            copy = folder / f"{size}/copy{number // len(starts)}" / name
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(starts[name] + b"# %d\n" % number)


def several(folder, size):
    return [str(file) for file in sorted((folder / "1000").rglob("*.py"))[:size]]


def _shares(bench):
    for mode in ("map", "signatures", "task", "aggressive", "entropy"):
        results = [read(file, mode, task=TASK, budget=10**6) for file in _sources()]
        share = sum(count(each.text) for each in results) / sum(each.raw_tokens for each in results)
        bench.row(f"tokens left by {mode}, {len(results)} files", f"{share:.1%}")


def run(bench):
    def timed(name, lines):
        _growth.row(bench, name, (_growth.command(bench, line) for line in lines))

    make_project(bench.folder)
    _growth.heading(bench, "lines in the file", LINES)
    options = [f"--mode={mode}" for mode in (*MODES, "smart")]
    for option in (*options, "--lines=-20", "--symbol=_copy_items"):
        timed(f"read {option}", (["read", f"lines{n}.py", option, "--task", TASK] for n in LINES))
    _growth.heading(bench, "files read", SEVERAL)
    timed("read PATH...", (["read", *several(bench.folder, size)] for size in SEVERAL))
    _growth.heading(bench, "files in the folder", FILES)
    for line in (["search", "TODO"], ["search", r"def \w+_name\("], ["search", r"\d{4}"], ["tree"]):
        timed(" ".join(line), ([*line, size] for size in FILES))
    _shares(bench)
