"""Statistics: one appended line for each call. They name commands, never arguments."""

import os
import time

from lean_ctx.store import private

JOURNAL = "calls.tsv"
VERSION = "1"
_ONE_FIELD = str.maketrans("\t\r\n", "   ")


class Call:
    """Set only what applies. The journal's columns are VERSION, then FIELDS in order."""

    time: int = 0
    # "run", "read" (file tools), "refetch" (`show`, a raw re-run) or "overhead" (schemas, rules)
    kind: str = "run"
    way: str = ""  # "cli", "alias", "hook" or "mcp"
    agent: str = ""
    conversation: str = ""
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
        vars(self).update(fields)


FIELDS = (
    *("time", "kind", "way", "agent", "conversation", "project", "name", "pattern"),
    *("raw_tokens", "passed_tokens", "shown_tokens", "cache_hit", "run"),
)


def record(call: Call) -> None:
    """Statistics are never worth a failure, so this is silent where it cannot write."""
    columns = (str(getattr(call, field)).translate(_ONE_FIELD) for field in FIELDS)
    line = "\t".join([VERSION, *columns]) + "\n"
    try:
        private.append(os.path.join(private.writable_dir(), JOURNAL), line.encode(errors="replace"))
    except OSError:
        pass


def recent(conversation: str) -> list[dict[str, str]]:
    """The conversation's calls among the last megabyte of each journal, oldest first."""
    found = []
    for folder in private.readable_dirs() if conversation else ():
        try:
            with open(os.path.join(folder, JOURNAL), "rb") as file:
                file.seek(max(0, file.seek(0, os.SEEK_END) - 1_000_000))
                lines = file.read().decode(errors="replace").split("\n")
        except OSError:
            continue
        for version, *columns in (line.split("\t") for line in lines if conversation in line):
            if version == VERSION and len(columns) == len(FIELDS):
                found.append(dict(zip(FIELDS, columns, strict=True)))
    own = (call for call in found if call["conversation"] == conversation)
    return sorted(own, key=lambda call: call["time"])
