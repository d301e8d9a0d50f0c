"""Reads, search and the project tools, on copies of Python's own library."""

import shutil
import subprocess
import sysconfig
from functools import partial
from itertools import cycle
from pathlib import Path

from lean_ctx import config
from lean_ctx.files.architecture import architecture
from lean_ctx.files.dedup import dedup
from lean_ctx.files.edit import edit
from lean_ctx.files.graph import graph
from lean_ctx.files.read import MODES, read
from lean_ctx.files.search import search
from lean_ctx.files.smart import multi_read, smart_read
from lean_ctx.files.tree import tree
from lean_ctx.guard.jail import Jail
from lean_ctx.tokens import count

LIBRARY = Path(sysconfig.get_path("stdlib"))
PACKAGES = ("asyncio", "email", "http", "importlib", "logging", "unittest", "xml")
TASK = "parse optional arguments"


def _sources():
    return sorted(file for name in PACKAGES for file in (LIBRARY / name).rglob("*.py"))


def _reads(bench):
    files = [LIBRARY / "argparse.py", *_sources()]
    lines = [line for file in files for line in file.read_bytes().splitlines(keepends=True)]
    for size in (200, 2000, 20_000):
        file = bench.folder / f"lines{size}.py"
        file.write_bytes(b"".join(lines[:size]) + b"# first\n")
        for mode in MODES:
            bench.call(f"read {mode}, {size} lines", partial(read, file, mode, task=TASK))
        bench.call(f"smart read, {size} lines", partial(smart_read, file))
        swaps = cycle([("# first\n", "# second\n"), ("# second\n", "# first\n")])
        bench.call(f"edit, {size} lines", lambda file=file, swaps=swaps: edit(file, *next(swaps)))
        bench.program(
            f"lean-ctx read -m map, {size} lines", [bench.lean_ctx, "read", file, "-mmap"]
        )
    for size in (2, 10, 100):
        call = partial(multi_read, _sources()[:size], base=LIBRARY, budget=1200 * size)
        bench.call(f"multi read, {size} files", call)


def _shares(bench):
    for mode in ("map", "signatures", "task", "aggressive", "entropy"):
        results = [read(file, mode, task=TASK, budget=10**6) for file in _sources()]
        share = sum(count(each.text) for each in results) / sum(each.raw_tokens for each in results)
        bench.row(f"tokens left by {mode}, {len(results)} files", f"{share:.1%}")


def _project(bench, size):
    root = bench.folder / f"project{size}"
    sources = _sources()
    for number, source in zip(range(size), cycle(sources)):
        copy = root / f"copy{number // len(sources)}" / source.relative_to(LIBRARY)
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(b"".join(source.read_bytes().splitlines(keepends=True)[:250]))
    permitted = Jail([root], config.load(), root).permits
    for pattern in ("TODO", r"def \w+_name\("):
        call = partial(search, pattern, root, base=root, permitted=permitted)
        ours = bench.call(f"search {pattern}, {size} files", call)
        if size == 10_000 and (ripgrep := shutil.which("rg")):
            call = partial(subprocess.run, [ripgrep, "-n", pattern, root], capture_output=True)
            bench.row("  as a multiple of ripgrep", f"{ours / bench.call('  ripgrep', call):.1f}")
    bench.program(f"lean-ctx search, {size} files", [bench.lean_ctx, "search", "TODO", root])
    bench.program(f"lean-ctx tree, {size} files", [bench.lean_ctx, "tree", root])
    calls = {
        "tree": partial(tree, root),
        "graph": partial(graph, root / "copy0/asyncio/events.py", root=root),
        "architecture": partial(architecture, root, base=root),
    }
    if size < 10_000:  # that would take longer than all the rest
        calls["dedup"] = partial(dedup, root, base=root)
    for name, call in calls.items():
        bench.call(f"{name}, {size} files", partial(call, permitted=permitted))


def run(bench):
    _reads(bench)
    _shares(bench)
    for size in (100, 1000, 10_000):
        _project(bench, size)
