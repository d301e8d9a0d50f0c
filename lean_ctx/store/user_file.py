"""Writes a file of the user's in one step, so that a crash leaves the old text or the new."""

import os
import shutil
import sys
from contextlib import suppress
from functools import partial
from pathlib import Path

from lean_ctx.store import private


def write(path: Path, data: bytes, *, like: Path, mode: int = 0o600) -> None:
    """`path` is no link. It gets the owner, mode and attributes of `like`, or else `mode`."""
    private.make_folder(str(path.parent))
    fresh = path.with_name(f".lean-ctx-{os.urandom(4).hex()}.tmp")
    old = like.stat() if like.exists() else None
    try:
        with open(fresh, "xb", opener=partial(os.open, mode=0o600 if old else mode)) as file:
            file.write(data)
            file.flush()
            if old:
                os.fsync(file.fileno())
        if old:
            if sys.platform != "win32":
                with suppress(PermissionError):  # a file of another user's that we may write
                    os.chown(fresh, old.st_uid, old.st_gid)
            shutil.copystat(like, fresh)
            os.utime(fresh)
        private.replace(str(fresh), str(path))
    finally:
        fresh.unlink(missing_ok=True)


def replace(path: Path, data: bytes) -> None:
    # Replacing a file needs no right to write it, so that has to be asked.
    if path.exists() and not os.access(path, os.W_OK):
        raise PermissionError(None, "it is read-only")
    write(path, data, like=path)
