"""Values worked out from files, kept until one of those files changes."""

import marshal
import os

from lean_ctx import __version__, paths
from lean_ctx.store import private

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

read_only = False  # for --dry-run


def stamps(files: Iterable[str]) -> list[tuple[str, int, int, int]]:
    found = []
    for path in files:
        status = os.stat(path)
        found.append((path, status.st_mtime_ns, status.st_ctime_ns, status.st_size))
    return found


def cached[T](name: str, key: object, build: Callable[[], T]) -> T:
    """`build()`, or its stored result if `key` is as it was. Both must be plain data."""
    path = os.path.join(paths.cache_dir(), f"{name}.marshal")
    value: T
    try:
        with open(path, "rb") as file:
            version, stored_key, value = marshal.loads(file.read())
        if (version, stored_key) == (__version__, key):
            return value
    except OSError, EOFError, ValueError, TypeError:
        pass
    value = build()
    if read_only:
        return value
    try:
        private.write(path, marshal.dumps((__version__, key, value)))  # type: ignore[arg-type]
    except OSError:
        pass
    return value
