"""Reads and edits a user's file so that all but our own lines stay as they were."""

import codecs
import os
import stat
from collections.abc import Callable
from pathlib import Path

from lean_ctx.errors import LeanCtxError

_MOST_BYTES = 64 << 20
# Windows PowerShell saves its profile as UTF-16.
_BOMS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    b"": "utf-8",
}


def read(path: Path) -> bytes | None:
    """None for a missing file."""
    try:
        status = path.stat()
    except FileNotFoundError:
        return None
    if not stat.S_ISREG(status.st_mode):
        raise LeanCtxError("it is not a regular file")
    if status.st_size > _MOST_BYTES:
        raise LeanCtxError(f"it is over {_MOST_BYTES >> 20} MB")
    return path.read_bytes()


def _decoded(data: bytes) -> tuple[bytes, str, str]:
    """The BOM, the line end, and the text. Bytes of a legacy code page pass through unread."""
    bom = next(filter(data.startswith, _BOMS))
    try:
        errors = "surrogateescape" if _BOMS[bom] == "utf-8" else "strict"
        text = data.removeprefix(bom).decode(_BOMS[bom], errors)
    except UnicodeDecodeError:
        raise LeanCtxError("it is not valid UTF-16") from None
    if "\0" in text:
        raise LeanCtxError("it holds NUL bytes: save it as UTF-8")
    line_end = "\r\n" if 0 < text.count("\r\n") == text.count("\n") else "\n"
    return bom, line_end, text.replace(line_end, "\n")


def text_of(data: bytes | None) -> str:
    return _decoded(data or b"")[2]


def edited(data: bytes | None, edit: Callable[[str], str]) -> bytes:
    """`data` after `edit`, with its encoding and line ends."""
    bom, line_end, text = _decoded(data or b"")
    return bom + edit(text).replace("\n", line_end).encode(_BOMS[bom], "surrogateescape")


def check_writable(path: Path) -> None:
    # Replacing a file needs no right to write it, so its mode has to be asked.
    if path.exists() and not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK)):
        raise LeanCtxError("it is read-only")
