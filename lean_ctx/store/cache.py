"""Values worked out from files, kept until one of those files changes."""

import marshal
import os
import time
from zlib import crc32

from lean_ctx import __version__, paths
from lean_ctx.store import private

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

read_only = False  # for --dry-run
_KEEP_SECONDS = 30 * 86_400


def stamps(files: Iterable[str]) -> list[tuple[str, int, int, int]]:
    found = []
    for path in files:
        status = os.stat(path)
        found.append((path, status.st_mtime_ns, status.st_ctime_ns, status.st_size))
    return found


def _sum(data: bytes) -> bytes:
    return crc32(data).to_bytes(4)


def _expire() -> None:
    """Clears away what other versions and projects left. What is still wanted is built again."""
    for entry in os.scandir(paths.cache_dir()):
        if ".marshal" in entry.name and time.time() - entry.stat().st_mtime > _KEEP_SECONDS:
            private.remove(entry.path)


def cached[T](name: str, key: object, build: Callable[[], T]) -> T:
    """`build()`, or its stored result if `key` is as it was. Both must be plain data."""
    # Each version has its own file: an old server runs on beside a new command.
    path = os.path.join(paths.cache_dir(), f"{name}-{__version__}.marshal")
    value: T
    try:
        with open(path, "rb") as file:
            stored_sum, data = file.read(4), file.read()
        if stored_sum == _sum(data):  # marshal would believe damaged data
            stored_key, value = marshal.loads(data)
            if stored_key == key:
                return value
    except OSError, EOFError, ValueError:
        pass
    value = build()
    if read_only:
        return value
    try:
        data = marshal.dumps((key, value))  # type: ignore[arg-type]
        private.write(path, _sum(data) + data)
        _expire()
    except OSError:
        pass
    return value
