"""The files under a folder, as git would see them, less those that the caller may not show."""

import os
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

import rignore

from lean_ctx import paths
from lean_ctx.errors import LeanCtxError
from lean_ctx.files.result import plural
from lean_ctx.files.source import missing

type Permitted = Callable[[Path | os.DirEntry[str]], bool]  # an entry knows its type already

MAX_ENTRIES = 500_000
_VERSION_CONTROL = (".git", ".hg", ".svn", ".jj")
# Skipped even where no ignore file names them.
_INSTALLED = ("node_modules/", "__pycache__/", ".venv/")


def everything(_: object) -> bool:
    return True


@dataclass
class Listing:
    files: list[str] = field(default_factory=list)  # sorted; strings are quicker than Paths
    folders: list[str] = field(default_factory=list)
    left_out: Counter[str] = field(default_factory=Counter)  # by reason

    def note(self) -> str:
        reasons = [f"{number} {reason}" for reason, number in self.left_out.items() if number]
        return f"[left out: {', '.join(reasons)}]\n" if reasons else ""


def _not_ignored(root: Path, *, in_repository: bool) -> Iterator[Path]:
    walker = rignore.walk(
        root,
        ignore_hidden=False,
        require_git=in_repository,
        read_parents_ignores=in_repository,
        overrides=[f"!{name}" for name in _VERSION_CONTROL + _INSTALLED],
    )
    while True:
        try:
            yield from walker
            return
        except OSError:  # a folder that can't be listed, which `_list` counts
            continue


def _list(root: Path, permitted: Permitted, *, in_repository: bool) -> Listing:
    listing = Listing()
    # The walker tells neither an entry's type nor what it ignored; a listing of our own does.
    waiting: dict[str, os.DirEntry[str]] = {}

    def enter(folder: str) -> None:
        try:
            with os.scandir(folder) as entries:
                waiting.update({entry.path: entry for entry in entries})
        except OSError:
            listing.left_out["unreadable"] += 1

    enter(str(root))
    for number, path in enumerate(_not_ignored(root, in_repository=in_repository)):
        if number > MAX_ENTRIES:
            limit = plural(MAX_ENTRIES, "file")
            raise LeanCtxError(f"{root} holds over {limit}: name a folder inside it")
        if not (entry := waiting.pop(str(path), None)):
            continue
        if not permitted(entry):
            listing.left_out["protected"] += 1
        elif entry.is_dir(follow_symlinks=False):
            listing.folders.append(entry.path)
            enter(entry.path)
        elif entry.is_file(follow_symlinks=False) or os.path.isfile(entry.path):
            listing.files.append(entry.path)
        else:
            listing.left_out["linked or special"] += 1
    listing.left_out["ignored"] = sum(e.name not in _VERSION_CONTROL for e in waiting.values())
    listing.files.sort()
    return listing


def walk(root: Path, permitted: Permitted) -> Listing:
    """Links to folders are not followed. `root` may be a file."""
    if root.is_file():
        return Listing([str(root)]) if permitted(root) else Listing(left_out=Counter(protected=1))
    if not root.is_dir():
        raise missing(root)
    project = Path(paths.project_root(str(root)))
    listing = _list(root, permitted, in_repository=(project / ".git").exists())
    if project != root and listing.left_out["ignored"] and not (listing.files or listing.folders):
        # The folder is itself ignored, yet it was asked for.
        return _list(root, permitted, in_repository=False)
    return listing
