"""A folder's layout: one line for each folder, opened as deep as a budget allows."""

import os
from collections import deque
from dataclasses import dataclass, field
from pathlib import Path

from lean_ctx.files.result import Result, plural, printable
from lean_ctx.files.walk import Listing, Permitted, walk
from lean_ctx.tokens import count

BUDGET = 2000
_FEW = 12  # names shown of a folder whose files don't all fit


@dataclass
class _Folder:
    name: str
    depth: int
    files: list[str] = field(default_factory=list)
    folders: list[_Folder] = field(default_factory=list)
    total: int = 0  # files at any depth
    opened: bool = False
    most: int = 0  # files and folders shown, of each

    def closed_line(self) -> str:
        return f"{' ' * (self.depth - 1)}{self.name}/ ({plural(self.total, 'file')})\n"

    def open_line(self) -> str:
        words = [f"{' ' * (self.depth - 1)}{self.name}/"] if self.depth else []
        words += self.files[: self.most]
        for entries, noun in ((self.files, "file"), (self.folders, "folder")):
            if len(entries) > self.most:
                words.append(f"(+{plural(len(entries) - self.most, noun)})")
        return " ".join(words) + "\n" if words else ""

    def opening_cost(self) -> int:
        inner = "".join(folder.closed_line() for folder in self.folders[: self.most])
        return count(self.open_line() + inner) - count(self.closed_line())


def _word(name: str) -> str:
    return f'"{name}"' if " " in name and name.isprintable() else printable(name)


def _nest(root: Path, listing: Listing) -> _Folder:
    folders = {str(root): _Folder("", 0)}
    for path in sorted(listing.folders):
        parent, name = os.path.split(path)
        folders[path] = _Folder(_word(name), folders[parent].depth + 1)
        folders[parent].folders.append(folders[path])
    for path in listing.files:
        parent, name = os.path.split(path)
        folders.get(parent, folders[str(root)]).files.append(_word(name))
    for folder in reversed(folders.values()):
        folder.total = len(folder.files) + sum(inner.total for inner in folder.folders)
    return folders[str(root)]


def _open(top: _Folder, depth: int, budget: int) -> None:
    """Shallow folders first. No one folder may take all that the others need."""
    waiting = deque([top])
    while waiting:
        folder = waiting.popleft()
        if depth and folder.depth >= depth:
            return
        share = budget // 3 if folder.depth and len(waiting) > 2 else budget
        entries = max(len(folder.files), len(folder.folders))
        for folder.most in (min(entries, budget), budget // 16, _FEW):
            if (cost := folder.opening_cost()) <= share:
                break
        if cost <= budget or folder is top:
            folder.opened = True
            budget -= cost
            waiting += folder.folders[: folder.most]


def _lines(top: _Folder) -> str:
    lines, waiting = [], [top]
    while waiting:
        folder = waiting.pop()
        lines.append(folder.open_line() if folder.opened else folder.closed_line())
        if folder.opened:
            waiting += reversed(folder.folders[: folder.most])
    return "".join(lines)


def tree(path: Path, *, permitted: Permitted, depth: int = 0, budget: int = BUDGET) -> Result:
    """`depth` 0 goes as deep as `budget` allows."""
    listing = walk(path, permitted)
    top = _nest(path, listing)
    _open(top, max(depth, 0), budget)
    text = (_lines(top) or "no files\n") + listing.note()
    names = [file.removeprefix(str(path)) for file in listing.files]
    found = "\n".join(name for name in names if depth <= 0 or name.count(os.sep) <= depth)
    return Result(text, count(found), "tree")
