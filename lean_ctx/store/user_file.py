"""Replaces a file of the user's in one step, so that a crash leaves the old text or the new."""

import os
import shutil
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from lean_ctx.store import private


def replace(path: Path, data: bytes) -> None:
    """`path` exists, and is no link. It keeps its owner, mode and attributes."""
    if not os.access(path, os.W_OK):  # replacing a file needs no right to write it
        raise PermissionError(None, "it is read-only")
    descriptor, fresh = tempfile.mkstemp(dir=path.parent, prefix=".lean-ctx-", suffix=".tmp")
    try:
        with open(descriptor, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(descriptor)
        if sys.platform != "win32":
            status = path.stat()
            with suppress(PermissionError):  # a file of another user's that we may write
                os.chown(fresh, status.st_uid, status.st_gid)
        shutil.copystat(path, fresh)
        os.utime(fresh)
        private.replace(fresh, str(path))
    except BaseException:
        os.unlink(fresh)
        raise
