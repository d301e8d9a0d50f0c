"""Files and folders that only their owner can read."""

import os
import stat
import sys

from lean_ctx import paths

_BINARY: int = getattr(os, "O_BINARY", 0)


def make_folder(path: str) -> str:
    if not os.path.isdir(path):
        make_folder(os.path.dirname(path))
        os.makedirs(path, 0o700, exist_ok=True)
    return path


def create(path: str, flags: int = os.O_TRUNC) -> int:
    """A descriptor for writing to `path`, whose folder is made if need be."""
    make_folder(os.path.dirname(path))
    return os.open(path, os.O_WRONLY | os.O_CREAT | _BINARY | flags, 0o600)


def write(path: str, data: bytes) -> None:
    """Replace `path` whole: a reader or a crash sees the old content or the new."""
    fresh = f"{path}.{os.urandom(4).hex()}.tmp"
    try:
        with open(create(fresh), "wb") as file:
            file.write(data)
        os.replace(fresh, path)
    except OSError:
        remove(fresh)
        raise


def append(path: str, line: bytes) -> None:
    """Add `line` in one piece, however many processes write at once."""
    with open(create(path, os.O_APPEND), "wb", buffering=0) as file:
        if sys.platform == "win32":  # appending there is a seek and then a write
            import msvcrt

            os.lseek(file.fileno(), 0x7FFF_FFF0, os.SEEK_SET)
            while True:
                try:
                    msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
                    break
                except PermissionError:
                    import time

                    time.sleep(0.002)
        file.write(line)


def remove(path: str) -> None:
    try:
        os.unlink(path)
    except OSError:
        pass


def spool_dir() -> str:
    """Stands in for the data folder inside a sandbox, which can write only the temp folder."""
    from zlib import crc32

    temp = os.environ.get("TMPDIR") or os.environ.get("TEMP") or "/tmp"
    return os.path.join(temp, f"lean-ctx-{crc32(os.fsencode(paths.data_dir())):08x}")


def is_ours(folder: str) -> bool:
    """Anyone can make a folder in the temp folder, so a spool is checked before each use."""
    try:
        status = os.lstat(folder)
    except OSError:
        return False
    if sys.platform != "win32" and (status.st_uid != os.geteuid() or status.st_mode & 0o077):
        return False
    return stat.S_ISDIR(status.st_mode)


def readable_dirs() -> list[str]:
    """The data folder, then the spool if there is one."""
    return [paths.data_dir(), *filter(is_ours, [spool_dir()])]


def writable_dir() -> str:
    """The data folder, else the spool. Raises OSError when neither can be written."""
    try:
        if os.access(folder := make_folder(paths.data_dir()), os.W_OK):
            return folder
    except OSError:
        pass
    if not is_ours(folder := make_folder(spool_dir())):
        raise PermissionError(f"{folder} is not private")
    return folder
