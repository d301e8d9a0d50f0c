"""The difference between two versions of a file."""

import subprocess
from difflib import SequenceMatcher
from itertools import takewhile
from operator import eq

from lean_ctx import paths
from lean_ctx.files.source import Source, split_lines

CONTEXT = 2
_MOST_COMPARED = 10_000  # lines; comparing takes quadratic time at worst


def _shared(old: list[str], new: list[str]) -> int:
    """How many leading lines are the same, less those needed as context."""
    return max(sum(takewhile(bool, map(eq, old, new, strict=False))) - CONTEXT, 0)


def _signed(sign: str, lines: list[str]) -> str:
    text = "".join(sign + line for line in lines)
    return text + "\n\\ No newline at end of file\n" * (text[-1:] not in "\n")


def difference(before: str, source: Source) -> str | None:
    """The hunks of a unified diff, or None if too much differs to compare."""
    old, new = split_lines(before), source.lines
    skipped = _shared(old, new)
    old, new = old[skipped:], new[skipped:]
    tail = _shared(old[:CONTEXT:-1], new[:CONTEXT:-1])
    old, new = old[: len(old) - tail], new[: len(new) - tail]
    if min(len(old), len(new)) > _MOST_COMPARED:
        return None
    pieces = []
    for hunk in SequenceMatcher(None, old, new).get_grouped_opcodes(CONTEXT):
        sides = ((hunk[0][1], hunk[-1][2]), (hunk[0][3], hunk[-1][4]))
        ranges = [f"{skipped + start + (end > start)},{end - start}" for start, end in sides]
        pieces.append(f"@@ -{ranges[0]} +{ranges[1]} @@\n")
        for kind, old_start, old_end, new_start, new_end in hunk:
            pieces.append(_signed(" " if kind == "equal" else "-", old[old_start:old_end]))
            if kind != "equal":
                pieces.append(_signed("+", new[new_start:new_end]))
    return "".join(pieces)


def committed(source: Source) -> str | None:
    """The file's text in git's HEAD, with the line ends that it has now."""
    if not (git := paths.program("git")):
        return None
    path = source.path
    command = [git, "-C", str(path.parent), "cat-file", "blob", f"HEAD:./{path.name}"]
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=False)
    if done.returncode:
        return None
    text = Source(path, done.stdout).text
    converted = "\r\n" in source.text and "\r\n" not in text  # by core.autocrlf
    return text.replace("\n", "\r\n") if converted else text
