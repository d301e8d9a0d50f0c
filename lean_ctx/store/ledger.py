"""Daily sums of the journal of calls. They are a cache: the journal can always give them again."""

import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import BinaryIO

from lean_ctx import paths
from lean_ctx.errors import LeanCtxError
from lean_ctx.store import calls, database, private

FILE = "ledger-1.db"  # the number changes with MEASURES and DIMENSIONS
EVERY_PROJECT = "*"

_CALL, _AGAIN = "kind IN ('run', 'read')", "kind IN ('refetch', 'rerun')"
MEASURES = {
    "events": "times",
    "calls": f"times * ({_CALL})",
    "shell_calls": "times * (kind = 'run')",
    "reads": "times * (kind = 'read' AND pattern != '')",
    "cache_hits": "times * (kind = 'read' AND cache_hit = '1')",
    "refetches": f"times * ({_AGAIN})",
    "printed_tokens": f"raw * ({_CALL})",
    "raw_tokens": f"passed * ({_CALL})",
    "handled_tokens": f"passed * ({_CALL} AND (pattern NOT IN ('', 'full') OR cache_hit = '1'))",
    "shown_tokens": f"shown * ({_CALL})",
    "refetched_tokens": f"shown * ({_AGAIN})",
    "overhead_tokens": "shown * (kind = 'overhead')",
}
# What calls are grouped by. A call whose key is NULL is in no group.
DIMENSIONS = {
    "way": "way",
    "agent": "agent",
    "project": "project",
    "command": "iif(kind = 'overhead', NULL, name)",
    "pattern": "iif(kind = 'overhead', NULL, pattern)",
    "overhead": "iif(kind = 'overhead', name, NULL)",
    "cache": "iif(kind = 'read' AND pattern != '', iif(cache_hit = '1', 'hit', 'miss'), NULL)",
    "conversation": "conversation",
    "tool": "CASE WHEN way != 'mcp' THEN NULL WHEN kind = 'run' THEN 'ctx_shell'"
    " WHEN kind IN ('read', 'overhead') OR name GLOB 'ctx_*' THEN name"
    " WHEN kind = 'refetch' THEN 'ctx_expand' END",
}
_SUMS = (
    f"(dimension, project, key, day, {', '.join(MEASURES)},"
    " PRIMARY KEY (dimension, project, key, day)) WITHOUT ROWID"
)
_SCHEMA = (
    f"CREATE TABLE sums {_SUMS}",
    "CREATE TABLE days (day PRIMARY KEY, start, stop)",  # where in the journal its lines lie
    "CREATE TABLE progress (offset, ending)",  # the ending shows that it is still that journal
    "INSERT INTO progress VALUES (0, x'')",
)
_SCRATCH = (
    "CREATE TEMP TABLE batch (day, kind, way, agent, conversation, project, name, pattern,"
    " cache_hit, times, raw, passed, shown, "
    + ", ".join(f"{name} AS ({expression}) STORED" for name, expression in MEASURES.items())
    + ")",
    f"CREATE TEMP TABLE part (dimension, project, key, day, {', '.join(MEASURES)})",
    f"CREATE TEMP TABLE extra {_SUMS}",  # for one report: what `sums` does not hold
)
_BLOCK = 1 << 20
_QUARTER = 900  # seconds. Every time zone starts its days at a multiple of it.
_MOST_TOKENS = 1 << 40

type _Groups = dict[tuple[str, ...], list[int]]


@cache
def _day_of_quarter(quarter: int) -> str:
    return time.strftime("%Y-%m-%d", time.localtime(quarter * _QUARTER))


def day_of(moment: int) -> str:
    return _day_of_quarter(moment // _QUARTER)


def _grouped(block: bytes, since: int) -> _Groups:
    groups: _Groups = {}
    for line in block.decode(errors="replace").split("\n"):
        try:
            (version, at, kind, way, agent, conversation, _, project, name, pattern,
             raw_text, passed_text, shown_text, hit, _) = line.split("\t")  # fmt: skip
            moment, raw, passed, shown = int(at), int(raw_text), int(passed_text), int(shown_text)
            day = _day_of_quarter(moment // _QUARTER)
        except ValueError, OverflowError, OSError:
            continue
        is_sound = version == calls.VERSION and 0 <= raw | passed | shown < _MOST_TOKENS
        if not is_sound or moment < since or kind == "reset":
            continue
        key = (day, kind, way, agent, conversation, project, name, pattern, hit)
        if sums := groups.get(key):
            groups[key] = [sums[0] + 1, sums[1] + raw, sums[2] + passed, sums[3] + shown]
        else:
            groups[key] = [1, raw, passed, shown]
    return groups


def _add(ledger: sqlite3.Connection, table: str, groups: _Groups) -> None:
    rows = ((*key, *sums) for key, sums in groups.items())
    ledger.executemany(f"INSERT INTO batch VALUES ({', '.join('?' * 13)})", rows)
    sums = ", ".join(f"sum({name})" for name in MEASURES)
    added = ", ".join(f"{name} = {name} + excluded.{name}" for name in MEASURES)
    for dimension, key in DIMENSIONS.items():
        ledger.execute(
            f"INSERT INTO part SELECT '{dimension}', project, {key}, day, {sums}"
            f" FROM batch WHERE ({key}) IS NOT NULL GROUP BY 2, 3, 4"
        )
    for select in (
        "SELECT * FROM part WHERE true",
        f"SELECT dimension, '{EVERY_PROJECT}', key, day, {sums} FROM part GROUP BY 1, 3, 4",
    ):
        ledger.execute(f"INSERT INTO {table} {select} ON CONFLICT DO UPDATE SET {added}")
    ledger.execute("DELETE FROM batch")
    ledger.execute("DELETE FROM part")


def _blocks(file: BinaryIO, start: int, stop: float) -> Iterator[tuple[int, bytes]]:
    """Whole lines, with where they start. A last line may still be on its way."""
    file.seek(start)
    while start < stop and (block := file.read(int(min(_BLOCK, stop - start))) + file.readline()):
        yield start, block[: block.rfind(b"\n") + 1]
        if not block.endswith(b"\n"):
            return
        start += len(block)


def _ending(file: BinaryIO, offset: int) -> bytes:
    file.seek(start := max(offset - 200, 0))
    return file.read(offset - start)


def _catch_up(ledger: sqlite3.Connection, most: float) -> None:
    with open(calls.journal(), "rb") as file, database.transaction(ledger):
        offset, ending = ledger.execute("SELECT * FROM progress").fetchone()
        if _ending(file, offset) != ending:
            offset = 0
            ledger.execute("DELETE FROM sums")
            ledger.execute("DELETE FROM days")
        for start, block in _blocks(file, offset, offset + most):
            _add(ledger, "sums", groups := _grouped(block, 0))
            offset = start + len(block)
            ledger.executemany(
                "INSERT INTO days VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET stop = excluded.stop",
                ((day, start, offset) for day in {key[0] for key in groups}),
            )
        ledger.execute(
            "UPDATE progress SET offset = ?, ending = ?", (offset, _ending(file, offset))
        )


def _ready(ledger: sqlite3.Connection, most: float) -> sqlite3.Connection:
    try:
        ledger.execute("PRAGMA synchronous = NORMAL")
        ledger.execute("PRAGMA temp_store = MEMORY")
        for statement in _SCRATCH:
            ledger.execute(statement)
        if os.path.exists(calls.journal()):
            _catch_up(ledger, most)
    except BaseException:
        ledger.close()
        raise
    return ledger


def _path() -> str:
    return os.path.join(paths.cache_dir(), FILE)


def keep_up(most: int) -> None:
    """Takes in up to `most` bytes of the journal, unless another process is doing so."""
    with suppress(OSError, sqlite3.Error, LeanCtxError):
        _ready(database.connect(_path(), [_SCHEMA], wait=0), most).close()


def discard() -> None:
    for suffix in ("", "-wal", "-shm"):
        private.remove(_path() + suffix)


def connect() -> sqlite3.Connection:
    """Up to date. A file that can't be used is made anew, if need be in memory."""
    for _ in range(2):
        with suppress(OSError, sqlite3.Error, LeanCtxError):
            if os.path.exists(calls.journal()):
                return _ready(database.connect(_path(), [_SCHEMA]), float("inf"))
        discard()
    ledger = sqlite3.connect(":memory:", isolation_level=None)
    for statement in _SCHEMA:
        ledger.execute(statement)
    return _ready(ledger, float("inf"))


def fill_extra(ledger: sqlite3.Connection, since: int) -> str:
    """Sums what sandboxes have spooled, and the part of a day from `since` on.

    Returns the first day that is to be taken whole from `sums`.
    """
    for spool in private.readable_dirs()[1:]:
        with suppress(OSError), open(os.path.join(spool, calls.JOURNAL), "rb") as file:
            for _, block in _blocks(file, 0, float("inf")):
                _add(ledger, "extra", _grouped(block, since))
    if not since or day_of(since - 1) != (day := day_of(since)):
        return day_of(since) if since else ""
    if span := ledger.execute("SELECT start, stop FROM days WHERE day = ?", (day,)).fetchone():
        with open(calls.journal(), "rb") as file:
            for _, block in _blocks(file, span[0], span[1] - 1):
                groups = _grouped(block, since)
                _add(ledger, "extra", {key: sums for key, sums in groups.items() if key[0] == day})
    return f"{day}+"  # which sorts between that day and the next
