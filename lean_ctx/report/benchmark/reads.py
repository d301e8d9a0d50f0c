"""What each read mode costs on a sample of a project's files."""

import os
import random
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from lean_ctx.errors import LeanCtxError
from lean_ctx.files import outline
from lean_ctx.files.outline.model import Language
from lean_ctx.files.read import read
from lean_ctx.files.result import label
from lean_ctx.files.smart import smart_read
from lean_ctx.files.source import load
from lean_ctx.files.walk import walk
from lean_ctx.tokens import count

MODES = {
    "aggressive": "no comments or blank lines",
    "entropy": "no repeated lines",
    "smart": "small files whole, else an outline",
    "signatures": "every definition",
    "map": "imports and public API",
}
_OUTLINES = ("signatures", "map")
MOST_FILES = 300
_MOST_TRIED = 5000  # most may be binary
_MOST_BYTES = 500_000


@dataclass(frozen=True)
class File:
    path: str
    kind: str
    full_tokens: int
    modes: dict[str, int]


def listed(root: Path) -> tuple[list[str], bool]:
    """The files that are not ignored, and whether those are all: a walk has a limit."""
    met: list[str] = []

    def note(path: os.PathLike[str]) -> bool:
        met.append(os.fspath(path))
        return True

    try:
        return walk(root, note).files, True
    except LeanCtxError:
        return sorted(met), False


def _is_plain(path: str) -> bool:
    """A link may lead out of the project."""
    try:
        is_file = os.path.isfile(path) and not os.path.islink(path)
        return is_file and 0 < os.path.getsize(path) <= _MOST_BYTES
    except OSError:
        return False


def _measured(path: Path, root: Path) -> File:
    source = load(path)
    found, kind = outline.outline_of(source), outline.file_type(path, source.text)
    modes = {
        mode: count((smart_read(path) if mode == "smart" else read(path, mode)).text)
        for mode in MODES
        # With no outline these give a file's first lines, which is no saving to claim.
        if (found and found.symbols) or mode not in _OUTLINES
    }
    name = kind.name if isinstance(kind, Language) else kind or "other"
    return File(label(path, root), name, count(read(path).text), modes)


def measure(root: Path, files: list[str], advance: Callable[[], None]) -> list[File]:
    """The same files give the same sample."""
    measured: list[File] = []
    for path in filter(_is_plain, random.Random(0).sample(files, min(len(files), _MOST_TRIED))):
        try:
            measured.append(_measured(Path(path), root))
        except LeanCtxError:  # binary or unreadable
            continue
        advance()
        if len(measured) == MOST_FILES:
            break
    return sorted(measured, key=lambda file: (-file.full_tokens, file.path))
