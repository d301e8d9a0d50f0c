"""Raw copies of compressed runs, with credentials masked.

A copy is the file `runs/ID`: _FORMAT, then records of one kind byte, eight hex digits of
length, and that many bytes.
"""

import os
import time
from zlib import crc32

from lean_ctx.redact import mask_bytes
from lean_ctx.store import private

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

FOLDER = "runs"
STDOUT, STDERR, SHOWN, _ABOUT = _KINDS = b"o", b"e", b"s", b"a"
_FORMAT = b"lean-ctx run 1\n"
_LETTERS = "bcdfghjklmnpqrstvwxz"  # no vowels, so no words
_ID_LENGTH = 5
_BLOCK = 4096
_DAY = 86_400


def is_id(text: str) -> bool:
    return len(text) == _ID_LENGTH and not text.strip(_LETTERS)


def _path(run_id: str) -> str | None:
    paths = (os.path.join(folder, FOLDER, run_id) for folder in private.readable_dirs())
    return next(filter(os.path.isfile, paths), None)


class Run:
    FIELDS = ("folder", "command", "status", "pattern", "tokens", "name", "digest")

    def __init__(self, path: str) -> None:
        self.path = path
        self.id = os.path.basename(path)
        self.time = os.stat(path).st_mtime
        about = os.fsdecode(b"".join(self.read(_ABOUT))).split("\0")
        self.folder, self.command, status, self.pattern, tokens, *rest = about
        self.name, self.digest = rest
        self.status, self.tokens = int(status), int(tokens)

    def read(self, kind: bytes) -> Iterator[bytes]:
        with open(self.path, "rb") as file:
            if file.read(len(_FORMAT)) != _FORMAT:
                raise ValueError(f"{self.path} is damaged, or from a newer lean-ctx")
            end = os.fstat(file.fileno()).st_size
            while header := file.read(9):
                size = int(header[1:], 16)
                if header[:1] not in _KINDS or not 0 <= size <= end - file.tell():
                    raise ValueError(f"{self.path} is damaged")
                if header[:1] == kind:
                    yield file.read(size)
                else:
                    file.seek(size, os.SEEK_CUR)

    @property
    def was_compressed(self) -> bool:
        return next(self.read(SHOWN), None) is not None

    def raw(self) -> Iterator[bytes]:
        yield from self.read(STDOUT)
        yield from self.read(STDERR)


def find(run_id: str) -> Run | None:
    try:
        return Run(path) if is_id(run_id) and (path := _path(run_id)) else None
    except OSError, ValueError:
        return None


def _entries(folders: list[str]) -> list[tuple[float, int, str]]:
    found = []
    for folder in filter(os.path.isdir, folders):
        for entry in os.scandir(folder):
            try:
                found.append((entry.stat().st_mtime, entry.stat().st_size, entry.path))
            except OSError:
                continue  # expired by another process meanwhile
    return sorted(found, reverse=True)


def newest_first(*, unchanged_too: bool = False) -> Iterator[Run]:
    for _, _, path in _entries([os.path.join(each, FOLDER) for each in private.readable_dirs()]):
        if (run := find(os.path.basename(path))) and (unchanged_too or run.was_compressed):
            yield run


class Copy:
    """A copy being written. It exists under its ID only once `finish` has succeeded."""

    def __init__(self, content: bytes) -> None:
        """The same `content` gets the same ID, so a repeated run takes no more room."""
        self._digest = f"{crc32(content):x}-{len(content):x}"
        number = crc32(content)
        while True:
            self.id = "".join(_LETTERS[number // 20**place % 20] for place in range(_ID_LENGTH))
            if not (taken := find(self.id)) or taken.digest == self._digest:
                break
            number += 1
        self._descriptor = -1
        self._fresh = ""
        self.size = 0
        self.is_abandoned = False

    def try_add(self, kind: bytes, data: bytes) -> bool:
        """One failure abandons the copy."""
        try:
            if not self.is_abandoned:
                self._write(kind, mask_bytes(data))
        except OSError:
            self.abandon()
        return not self.is_abandoned

    def _write(self, kind: bytes, data: bytes) -> None:
        if not self._fresh:
            name = f"{self.id}.{os.urandom(4).hex()}.tmp"
            self._fresh = os.path.join(private.writable_dir(), FOLDER, name)
            self._descriptor = private.create(self._fresh)
            os.write(self._descriptor, _FORMAT)
        with open(self._descriptor, "wb", closefd=False) as file:
            self.size += file.write(b"%b%08x%b" % (kind, len(data), data))

    def finish(self, about: dict[str, object], keep_days: int, keep_bytes: int) -> None:
        about = about | {"digest": self._digest}
        about["command"] = os.fsdecode(mask_bytes(os.fsencode(str(about["command"]))))
        self._write(_ABOUT, os.fsencode("\0".join(str(about[field]) for field in Run.FIELDS)))
        self._close()
        folder = os.path.dirname(self._fresh)
        private.replace(self._fresh, os.path.join(folder, self.id))
        if _is_due(folder, self.size, keep_bytes):
            expire(folder, keep_days, keep_bytes)

    def _close(self) -> None:
        if self._descriptor >= 0:
            os.close(self._descriptor)
            self._descriptor = -1

    def abandon(self) -> None:
        self._close()
        private.remove(self._fresh)
        self.is_abandoned = True


def _tally(folder: str) -> str:
    return os.path.join(folder, f".written-{int(time.time()) // 3600}")


def _is_due(folder: str, added: int, keep_bytes: int) -> bool:
    """Once an hour, and whenever a twentieth of the room has been written: a dot for each block."""
    if not os.path.exists(tally := _tally(folder)):
        return True
    private.append(tally, b"." * (added // _BLOCK + 1))
    return os.path.getsize(tally) * _BLOCK * 20 > keep_bytes


def is_expired(modified: float, keep_days: int) -> bool:
    return time.time() - modified > max(keep_days * _DAY, 60)


def expire(folder: str, keep_days: int, keep_bytes: int) -> None:
    total = 0
    for modified, size, path in _entries([folder]):
        is_copy = is_id(os.path.basename(path))
        is_over = is_copy and total and total + size > keep_bytes
        total += size * is_copy
        if is_over or is_expired(modified, keep_days) or ".written-" in path[-20:]:
            private.remove(path)
    private.append(_tally(folder), b"")
