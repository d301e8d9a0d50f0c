"""Finds the lines of a file that match an expression."""

import math
import time

import regex

from lean_ctx.errors import LeanCtxError
from lean_ctx.files.clues import find_clues

SECONDS = 20.0
_MOST_REPEATS = 100_000


def _unrolled_size(pattern: str) -> int:
    """At most how often one item is repeated. Compiling takes memory for every repeat."""
    counts = regex.findall(r"(?<=([^\\]))\{(\d{1,18})\d*+,?\d*+\}", pattern)
    of_groups = math.prod(max(int(count), 1) for before, count in counts if before == ")")
    return of_groups * max((int(count) for before, count in counts if before != ")"), default=1)


class Matcher:
    """Raises TimeoutError once a search has taken SECONDS."""

    def __init__(self, pattern: str, *, ignore_case: bool) -> None:
        if not pattern:
            raise LeanCtxError("the pattern is empty")
        if _unrolled_size(pattern) > _MOST_REPEATS:
            raise LeanCtxError(f"the pattern's counts, such as {{9}}, pass {_MOST_REPEATS} in all")
        self.note = ""
        flags = regex.MULTILINE | (regex.IGNORECASE if ignore_case else 0)
        try:
            self._expression = regex.compile(pattern, flags)
        except (regex.error, RecursionError, OverflowError) as error:
            self.note = f"[not a regular expression ({error}): searched as plain text]\n"
            pattern = regex.escape(pattern)
            self._expression = regex.compile(pattern, flags)
        self._clues = find_clues(pattern, ignore_case=ignore_case)
        # These can fail in a whole file and still match one of its lines, or search backwards.
        self._sees_past_line = bool(regex.search(r"\(\?(?:<?!|\w*r)|\\[AZzGK]", pattern))
        self._sees_line_end = "$" in pattern
        self._deadline = time.monotonic() + SECONDS

    def find(self, text: str, start: int = 0) -> regex.Match[str] | None:
        left = self._deadline - time.monotonic()
        if left <= 0:
            raise TimeoutError
        return self._expression.search(text, start, timeout=left)

    def line_starts(self, data: bytes) -> list[int]:
        """Where in `data` each matching line starts."""
        if not self._clues.strings:
            return self._scan(data)
        haystack = data.lower() if self._clues.lowered else data
        starts = []
        for clue in self._clues.strings:
            if len(clue) < 3 and not self._clues.enough and data.count(clue) * 150 > len(data):
                return self._scan(data)  # it is on most lines, so it saves nothing
            position = haystack.find(clue)
            while position >= 0:
                start = data.rfind(b"\n", 0, position) + 1
                end = data.find(b"\n", position) + 1 or len(data)
                if self._clues.enough or self.find(line_text(data[start:end])):
                    starts.append(start)
                position = haystack.find(clue, end)
        return sorted(set(starts)) if len(self._clues.strings) > 1 else starts

    def _scan(self, data: bytes) -> list[int]:
        text = data.decode(errors="surrogateescape")
        by_line = self._sees_past_line or (self._sees_line_end and "\r" in text)
        starts = []
        position = counted = offset = 0
        while position < len(text):
            start = position
            if not by_line:  # skip to the next line that may match
                if not (match := self.find(text, position)):
                    break
                start = text.rfind("\n", 0, match.start()) + 1
            position = text.find("\n", start) + 1 or len(text)
            if start < len(text) and self.find(text[start:position].rstrip("\r\n")):
                offset += len(text[counted:start].encode(errors="surrogateescape"))
                counted = start
                starts.append(offset)
        return starts


def line_text(line: bytes) -> str:
    return line.decode(errors="backslashreplace").rstrip("\r\n")
