"""Moves what commands stored from inside a sandbox to the data folder. Hooks run outside it.

A sandboxed command can put anything into a spool, so only files of our own formats are taken.
"""

import os
import stat

from lean_ctx import paths
from lean_ctx.store import backoff, calls, conversations, private

_MOST_BYTES = 1 << 28


def _spools() -> list[str]:
    """A sandbox may give its commands a temp folder of their own, inside the usual one."""
    temp, name = os.path.split(private.spool_dir())
    found = []
    for folder in filter(os.path.isdir, {temp, "/tmp", os.environ.get("CLAUDE_CODE_TMPDIR", "")}):
        found += [os.path.join(folder, inner, name) for inner in ["", *os.listdir(folder)]]
    return list(filter(private.is_ours, found))


def _is_plain(path: str) -> bool:
    status = os.lstat(path)
    return stat.S_ISREG(status.st_mode) and status.st_size < _MOST_BYTES


def _review(spooled: list[dict[str, str]], spool: str) -> None:
    """A back-off that began in the sandbox is decided again, from the whole journal."""
    again = (call for call in spooled if call["kind"] in ("refetch", "rerun"))
    for project, pattern in {(call["project"], call["pattern"]) for call in again}:
        backoff.review(project, pattern)
    if private.is_ours(folder := os.path.join(spool, backoff.FOLDER)):
        for name in os.listdir(folder):
            private.remove(os.path.join(folder, name))


def _collect_journal(spool: str) -> None:
    taken = os.path.join(spool, f"{calls.JOURNAL}.{os.getpid()}.tmp")
    try:
        os.rename(os.path.join(spool, calls.JOURNAL), taken)  # so that only one hook gets it
    except FileNotFoundError:
        return
    if _is_plain(taken):
        with open(taken, "rb") as file:
            whole = [x for x in file if x.count(b"\t") == len(calls.FIELDS) and x.endswith(b"\n")]
        calls.append(paths.data_dir(), lines := b"".join(whole))
        _review(calls.parse(lines.decode(errors="replace").split("\n")), spool)
    private.remove(taken)


def _collect_runs(spool: str) -> None:
    from lean_ctx.store import runs

    folder = os.path.join(spool, runs.FOLDER)
    for name in filter(runs.is_id, os.listdir(folder) if private.is_ours(folder) else []):
        path, target = (os.path.join(at, runs.FOLDER, name) for at in (spool, paths.data_dir()))
        try:
            if not _is_plain(path):
                continue
            made = runs.Run(path).time
            with open(path, "rb") as file:
                private.write(target, file.read())
        except FileNotFoundError, ValueError:
            continue
        os.utime(target, (made, made))
        private.remove(path)  # only now, so that `show` finds it at every moment


def collect() -> None:
    if private.writable_dir() != paths.data_dir():
        return
    for spool in _spools():
        _collect_runs(spool)
        _collect_journal(spool)
        conversations.expire(spool)
