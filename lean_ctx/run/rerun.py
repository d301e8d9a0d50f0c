"""A second run of the same tests or linter gives in full only what changed, and names the rest."""

import os
import re
from zlib import crc32

from lean_ctx.compress.engine import Compressed
from lean_ctx.run.context import Context
from lean_ctx.store import conversations
from lean_ctx.tokens import count

_CHECKERS = ("test", "spec", "lint", "types", "clippy")
_LEAST_GAIN = 50  # tokens: below that, a doubt in the reader would cost more
_MARK = " [unchanged]"
_SHORTENED = "shortened"
# A failure's title, or the name of a file above its findings.
_HEADING = r"[ -]*(?:FAIL(?:ED)?\b|ERROR: |not ok |[●✕×✗✖] |\d+\) )|\S+\.\w+:?$"
_TOTALS = (
    r"(?i)\b\d{1,9} (?:fail|pass|error|warning|problem|test|issue|example)|^(?:found|tests?)\b"
)


def _blocks(text: str) -> list[list[str]]:
    """Each heading with what follows it. Totals, and lines under no heading, stand alone."""
    is_heading, is_total = re.compile(_HEADING).match, re.compile(_TOTALS).search
    blocks: list[list[str]] = []
    is_open = False
    for line in text.split("\n"):
        ends = is_total(line) is not None and not line.startswith((" ", "E "))
        if is_heading(line) or ends or not is_open:
            blocks.append([])
            is_open = not ends and is_heading(line) is not None
        blocks[-1].append(line)
    return blocks


def _digest(lines: list[str]) -> str:
    data = "\n".join(lines).encode(errors="surrogateescape")
    return f"{crc32(data):x}-{len(data):x}"


def _without(blocks: list[list[str]], seen: set[str], run_id: str) -> str:
    lines: list[str] = []
    omitted = note_at = 0
    for heading, *body in blocks:
        if len("".join(body)) > 2 * len(_MARK) and _digest([heading, *body]) in seen:
            lines.append(heading + _MARK)
            omitted, note_at = omitted + len(body), len(lines)
        else:
            lines += [heading, *body]
    note = f"[{omitted} unchanged lines omitted, as in your last run: lean-ctx show {run_id}]"
    return "\n".join([*lines[:note_at], *[note] * bool(omitted), *lines[note_at:]])


def shorten(result: Compressed, command: str, run_id: str, context: Context) -> None:
    """Leaves out of `result` what this reader got from the last run of `command`."""
    if not context.config.rerun_changes_only or not any(x in result.pattern for x in _CHECKERS):
        return
    reader = conversations.shell_reader() if context.reader is None else context.reader
    if not reader:
        return
    side = "stdout" if len(result.stdout) >= len(result.stderr) else "stderr"
    text = getattr(result, side).decode(errors="surrogateescape")
    blocks = _blocks(text)
    digests = {_digest(block) for block in blocks if len(block) > 1}
    subject = f"{reader}-{crc32(os.fsencode(f'{context.folder} {command}')):x}"
    seen = set(conversations.recall(subject).split())
    # A reader who repeats a shortened run, with nothing changed, wants to see it whole.
    if seen != digests | {_SHORTENED}:
        shorter = _without(blocks, seen, run_id)
        if shorter != text and count(text) - count(shorter) >= _LEAST_GAIN:
            setattr(result, side, shorter.encode(errors="surrogateescape"))
            result.has_notes = True
            digests.add(_SHORTENED)
    conversations.remember(subject, " ".join(digests))
