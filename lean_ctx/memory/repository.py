"""The state of a git repository, and how it has moved since."""

import hashlib
import os
import stat
import subprocess
from dataclasses import dataclass, field

from lean_ctx import paths
from lean_ctx.errors import LeanCtxError
from lean_ctx.memory import scopes
from lean_ctx.memory.store import storable

_MOST_NAMED = 30
_MOST_HASHED = 1_000_000  # bytes of a file; size and time stand for a larger one
_SECONDS = 20.0


@dataclass(frozen=True)
class GitState:
    branch: str = ""
    head: str = ""  # empty outside a repository
    changed: list[str] = field(default_factory=list)  # the first few, as `M path`
    changed_count: int = 0
    fingerprint: str = ""  # of all uncommitted content

    def summary(self) -> str:
        if not self.head:
            return ""
        more = self.changed_count - len(self.changed)
        changed = ", ".join(self.changed + [f"{more} more"] * bool(more))
        return f"{self.branch} at {self.head[:12]}; " + (changed or "nothing uncommitted")


def _git(folder: str, *arguments: str, seconds: float = _SECONDS) -> str | None:
    # Anywhere but at the top, git would name files from a root that is not `folder`.
    if not (git := paths.program("git")) or not os.path.exists(os.path.join(folder, ".git")):
        return None
    command = [git, "--no-optional-locks", "-c", "core.fsmonitor=false", "-C", folder]
    try:
        done = subprocess.run(
            [*command, *arguments],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=seconds,
            check=False,
        )
    except subprocess.TimeoutExpired:
        raise LeanCtxError(f"git {arguments[0]} took over {seconds:g} s in {folder}") from None
    return None if done.returncode else os.fsdecode(done.stdout)


def _content(path: str) -> bytes:
    try:
        status = os.lstat(path)
        if not stat.S_ISREG(status.st_mode) or status.st_size > _MOST_HASHED:
            return f"{status.st_size} {status.st_mtime_ns}".encode()
        with open(path, "rb") as file:
            return hashlib.file_digest(file, "sha256").digest()
    except OSError:
        return b""


def state(folder: str, seconds: float = _SECONDS) -> GitState:
    root = scopes.workspace(folder)
    options = ("--porcelain=v2", "--branch", "--no-renames", "--untracked-files=all", "-z")
    headers, changes = {}, []
    for record in (_git(root, "status", *options, seconds=seconds) or "").split("\0")[:-1]:
        if record.startswith("# "):
            _, name, headers[name] = record.split(" ", 2)
        else:
            *fields, path = record.split(" ", {"1": 8, "u": 10}.get(record[0], 1))
            changes.append((path, fields[1].strip(".") if fields[1:] else "?"))
    digest = hashlib.sha256()
    for path, _ in sorted(changes):
        digest.update(os.fsencode(path) + _content(os.path.join(root, path)))
    return GitState(
        storable(headers.get("branch.head", "")),
        headers.get("branch.oid", ""),
        [storable(f"{code} {path}") for path, code in changes[:_MOST_NAMED]],
        len(changes),
        digest.hexdigest()[:16],
    )


def _distance(folder: str, then: str, now: str, seconds: float) -> str:
    span = ("--end-of-options", f"{then}...{now}")
    counts = _git(folder, "rev-list", "--left-right", "--count", *span, seconds=seconds)
    if not counts:
        return "that commit is not in this repository"
    behind, ahead = counts.split()
    return f"{ahead} ahead, {behind} behind"


def moves(folder: str, then: GitState, seconds: float = _SECONDS) -> list[str]:
    """Each way in which the repository at `folder` differs from `then`."""
    if not then.head:
        return []
    now = state(folder, seconds)
    if not now.head:
        return ["git finds no repository here"]
    found = []
    if now.branch != then.branch:
        found.append(f"the branch is {now.branch}, not {then.branch}")
    if now.head != then.head:
        distance = _distance(scopes.workspace(folder), then.head, now.head, seconds)
        found.append(f"HEAD is {now.head[:12]}, not {then.head[:12]} ({distance})")
    if now.fingerprint != then.fingerprint:
        found.append("the uncommitted changes differ")
    return found
