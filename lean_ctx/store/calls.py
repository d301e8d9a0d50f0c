"""Statistics: one appended line for each call. They name commands, never arguments."""

import os
import time

from lean_ctx import paths
from lean_ctx.store import private

JOURNAL = "calls.tsv"
VERSION = "1"
_ONE_FIELD = str.maketrans("\t\r\n", "   ")
_NUMBERS = ("time", "raw_tokens", "passed_tokens", "shown_tokens")
_SUM_EVERY = 1 << 18  # bytes, or about 2,000 calls


class Call:
    """Set only what applies. The journal's columns are VERSION, then FIELDS in order."""

    time: int = 0
    # "run"; "read" (other tools); "refetch" (`show`, more of a file) or "rerun" (raw), which take
    # back a saving; "overhead" (schemas, rules, recall); "reset" (of a pattern's back-off)
    kind: str = "run"
    way: str = ""  # "cli", "alias", "hook" or "mcp"
    agent: str = ""
    conversation: str = ""
    role: str = ""
    project: str = ""
    name: str = ""  # "git status", "ctx_read"
    pattern: str = ""  # the pattern or read mode that handled it; of a refetch, the one at fault
    raw_tokens: int = 0
    passed_tokens: int = 0  # of raw_tokens, those that the host would have passed on
    shown_tokens: int = 0  # all that the reader got, marker and notes included
    cache_hit: int = 0
    run: str = ""  # the ID of its raw copy

    def __init__(self, **fields: str | int) -> None:
        if unknown := fields.keys() - FIELDS:
            raise TypeError(f"unknown fields: {sorted(unknown)}")
        self.time = int(time.time())
        self.role = os.environ.get("LEAN_CTX_ROLE", "")[:40]
        vars(self).update(fields)


FIELDS = (
    *("time", "kind", "way", "agent", "conversation", "role", "project", "name", "pattern"),
    *("raw_tokens", "passed_tokens", "shown_tokens", "cache_hit", "run"),
)


def journal() -> str:
    return os.path.join(paths.data_dir(), JOURNAL)


def append(folder: str, lines: bytes) -> None:
    """Now and then the sums are brought up to date, so that no report has much to read."""
    private.append(path := os.path.join(folder, JOURNAL), lines)
    if os.path.getsize(path) % _SUM_EVERY < len(lines) and path == journal():
        from lean_ctx.store import ledger

        ledger.keep_up(4 * _SUM_EVERY)


def record(call: Call) -> None:
    """Statistics are never worth a failure, so this is silent where it cannot write."""
    columns = (str(getattr(call, field)).translate(_ONE_FIELD) for field in FIELDS)
    line = "\t".join([VERSION, *columns]) + "\n"
    try:
        append(private.writable_dir(), line.encode(errors="replace"))
    except OSError:
        pass


def _is_number(text: str) -> bool:
    return text.isdecimal() and len(text) <= 10


def parse(lines: list[str]) -> list[dict[str, str]]:
    """Lines that are torn, or of another version, are passed over."""
    rows = (line.split("\t") for line in lines)
    whole = (row[1:] for row in rows if row[0] == VERSION and len(row) == len(FIELDS) + 1)
    found = (dict(zip(FIELDS, row, strict=True)) for row in whole)
    return [row for row in found if all(_is_number(row[name]) for name in _NUMBERS)]


def latest(containing: str = "", size: int = 1_000_000) -> list[dict[str, str]]:
    """The calls among the last `size` bytes of each journal, oldest first."""
    found = []
    for folder in private.readable_dirs():
        try:
            with open(os.path.join(folder, JOURNAL), "rb") as file:
                file.seek(max(0, file.seek(0, os.SEEK_END) - size))
                lines = file.read().decode(errors="replace").split("\n")[:-1]
        except OSError:
            continue
        found += parse([line for line in lines if containing in line])
    return sorted(found, key=lambda call: call["time"])


def recent(conversation: str) -> list[dict[str, str]]:
    found = latest(conversation) if conversation else []
    return [call for call in found if call["conversation"] == conversation]
