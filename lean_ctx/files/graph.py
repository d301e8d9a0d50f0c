"""What a file imports, what imports it, and what a change to it can reach."""

from collections import defaultdict
from collections.abc import Collection
from pathlib import Path

from lean_ctx.errors import LeanCtxError
from lean_ctx.files.dependencies import dependencies, is_test
from lean_ctx.files.listings import listed
from lean_ctx.files.result import Result, fitting, label, plural, unmatched
from lean_ctx.files.source import missing
from lean_ctx.files.walk import Permitted

SECTION_BUDGET = 600


def _section(title: str, files: Collection[str], root: Path) -> str:
    """Grouped by folder. Of too many, the first in `files` are kept."""
    kept = fitting((f"{label(file, root)} " for file in files), SECTION_BUDGET * 2)
    folders = defaultdict(list)
    for name in sorted(kept):
        folder, slash, name = name.rstrip().rpartition("/")
        folders[folder + slash].append(name)
    lines = [
        f" {folder}{' ' * bool(folder and names[1:])}{' '.join(names)}\n"
        for folder, names in folders.items()
    ]
    more = f" (+{len(files) - len(kept)} more)\n" * (len(kept) < len(files))
    return f"{title} ({len(files)}):\n{''.join(lines)}{more}" if files else ""


def _reach(start: set[str], used_by: dict[str, set[str]]) -> list[list[str]]:
    """The files one step away, those two steps away, and so on."""
    seen, rings, ring = set(start), [], sorted(start)
    while ring := sorted({user for file in ring for user in used_by.get(file, ())} - seen):
        rings.append(ring)
        seen.update(ring)
    return rings


def graph(path: Path, *, root: Path, permitted: Permitted) -> Result:
    """`path` may be a folder, which then counts as one. `root` is the project."""
    if not path.exists():
        raise missing(path)
    found = dependencies(root, permitted)
    target = path.as_posix()
    known = found.facts.keys() | found.used_by.keys()
    start = {file for file in known if file == target or file.startswith(f"{target}/")}
    if not start:
        raise LeanCtxError(
            f"{path} is not in the import graph, which holds the source files under {root} "
            "that are not ignored"
        )
    uses = sorted({used for file in start for used in found.uses[file]} - start)
    outside = dict.fromkeys(name for file in sorted(start) for name in found.outside[file])
    direct, *further = _reach(start, found.used_by) or [[]]
    reached = [file for ring in further for file in ring]
    tests = [file for file in reached if is_test(file, root)]
    text = (
        (_section("imports", uses, root) or "imports no file of the project\n")
        + listed("external:", list(outside), SECTION_BUDGET // 2)
        + (
            _section("imported by", direct, root)
            or f"imported by none of {plural(len(found.facts), 'source file')}\n"
        )
        + _section("a change also reaches", [f for f in reached if not is_test(f, root)], root)
        + _section("tests that it also reaches", tests, root)
    )
    return unmatched(text + found.listing.note(), "graph")
