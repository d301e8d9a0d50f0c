"""Which projects' patterns the user has approved. Any change to them ends the approval."""

import hashlib
import os

from lean_ctx import paths
from lean_ctx.store import private

_VERSION = "1"


def _record(folder: str) -> str:
    name = hashlib.sha256(os.fsencode(os.path.realpath(folder))).hexdigest()[:32]
    return os.path.join(paths.data_dir(), "trusted", name)


def _fingerprint(folder: str, files: list[str]) -> bytes:
    digest = hashlib.sha256()
    for path in files:
        with open(path, "rb") as file:
            content = hashlib.file_digest(file, "sha256").digest()
        digest.update(os.fsencode(os.path.relpath(path, folder)) + b"\0" + content)
    return f"{_VERSION} {digest.hexdigest()}\n".encode()


def is_trusted(folder: str, files: list[str]) -> bool:
    try:
        with open(_record(folder), "rb") as record:
            return record.read() == _fingerprint(folder, files)
    except OSError:
        return False


def grant(folder: str, files: list[str]) -> None:
    private.write(_record(folder), _fingerprint(folder, files))


def revoke(folder: str) -> None:
    private.remove(_record(folder))
