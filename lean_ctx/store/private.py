"""Files and folders that only their owner can read."""

import errno
import os
import stat
import sys

from lean_ctx import paths

_BINARY: int = getattr(os, "O_BINARY", 0)


def _folder_mode(path: str) -> int:
    """A Windows profile is private already, and Codex's sandbox cannot open a 0o700 folder."""
    if sys.platform == "win32":
        home = os.path.realpath(os.path.expanduser("~")).lower()
        if os.path.realpath(path).lower().startswith(home + os.sep):
            return 0o777
    return 0o700


def make_folder(path: str) -> str:
    if not os.path.isdir(path):
        if (parent := os.path.dirname(path)) != path:  # a drive may be missing
            make_folder(parent)
        os.makedirs(path, _folder_mode(path), exist_ok=True)
    return path


def create(path: str, flags: int = os.O_TRUNC) -> int:
    """A descriptor for writing to `path`, whose folder is made if need be."""
    make_folder(os.path.dirname(path))
    return os.open(path, os.O_WRONLY | os.O_CREAT | _BINARY | flags, 0o600)


def replace(fresh: str, path: str) -> None:
    """Windows refuses while another process, such as a virus scanner, has either file open."""
    if sys.platform == "win32":
        import time

        for pause in (0.002, 0.01, 0.05, 0.2):
            try:
                return os.replace(fresh, path)
            except PermissionError:
                time.sleep(pause)
    return os.replace(fresh, path)


def write(path: str, data: bytes) -> None:
    """Replace `path` whole: a reader or a crash sees the old content or the new."""
    fresh = f"{path}.{os.urandom(4).hex()}.tmp"
    try:
        with open(create(fresh), "wb") as file:
            file.write(data)
        replace(fresh, path)
    except OSError as error:
        remove(fresh)
        raise OSError(error.errno, error.strerror, path) from error


def _lock(descriptor: int) -> None:
    """Appending on Windows is a seek and then a write. The lock is far past the end of the file."""
    if sys.platform == "win32":
        import msvcrt
        import time

        os.lseek(descriptor, 0x7FFF_FFF0, os.SEEK_SET)
        for _ in range(2000):  # a share may have no locks
            try:
                msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
                return
            except OSError:
                time.sleep(0.002)


def append(path: str, line: bytes) -> None:
    """Add `line` in one piece, however many processes write at once."""
    with open(create(path, os.O_APPEND), "wb", buffering=0) as file:
        _lock(file.fileno())
        if (written := file.write(line)) < len(line):  # half a line would spoil the next one too
            file.truncate(file.tell() - written)
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), path)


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


def _is_writable(folder: str) -> bool:
    if sys.platform == "win32":  # `access` says yes of any folder there, so this raises instead
        trial = os.path.join(folder, f"{os.urandom(4).hex()}.tmp")
        os.close(create(trial, os.O_TEMPORARY))
    return os.access(folder, os.W_OK)


def writable_dir() -> str:
    """The data folder, else the spool. Raises OSError when neither can be written."""
    try:
        if _is_writable(folder := make_folder(paths.data_dir())):
            return folder
    except OSError:
        pass
    if not is_ours(folder := make_folder(spool_dir())):
        raise PermissionError(f"{folder} is not private")
    return folder
