"""What we can put into a file. A part is a pure function of the file's text."""

import re
from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path

from lean_ctx.errors import LeanCtxError


@dataclass(frozen=True)
class Part(ABC):
    """A subclass lives under `lean_ctx.install`, and its fields are plain JSON for the record.

    Text comes without a BOM, with `\\n` for CRLF, and empty for a missing file. Text that a part
    can't parse makes it raise LeanCtxError, and the file is then left alone.
    """

    @abstractmethod
    def add(self, text: str) -> str:
        """`text` with this part, in place of any older form of it. Twice is the same as once."""

    @abstractmethod
    def remove(self, text: str) -> str:
        """`text` without this part."""

    @property
    def key(self) -> str:
        """Tells apart the parts of one file. An older form of a part has the same key."""
        return type(self).__name__

    def is_blank(self, text: str) -> bool:
        """Whether a file that we created may go, now that only `text` is left in it."""
        return not text.strip()

    def by_hand(self) -> str:
        """What to tell the user to add, when we can't."""
        return self.add("")


@dataclass(frozen=True)
class WholeFile(Part):
    """A file that is ours alone."""

    content: str
    executable: bool = False

    def add(self, text: str) -> str:
        return self.content

    def remove(self, text: str) -> str:
        return ""

    def by_hand(self) -> str:
        return ""


@dataclass(frozen=True)
class Block(Part):
    """Lines between two marker comments, at the end of a file of the user's."""

    body: str
    comment: str = "# {}"  # or "<!-- {} -->"

    @property
    def _markers(self) -> tuple[str, str]:
        return self.comment.format("lean-ctx: begin"), self.comment.format("lean-ctx: end")

    def _around(self, text: str) -> list[str]:
        """The user's text before, between and after our blocks."""
        begin, end = self._markers
        marker = rf"(?m)^[ \t]*({re.escape(begin)}|{re.escape(end)})[ \t\r]*(?:\n|\Z)"
        pieces = re.split(marker, text)
        found = pieces[1::2]
        if found != [begin, end] * (len(found) // 2):
            raise LeanCtxError(f"its `{begin}` and `{end}` lines do not pair up")
        return pieces[::4]

    def add(self, text: str) -> str:
        before, *after = self._around(text)
        if before and not before.endswith("\n"):
            before += "\n"
        begin, end = self._markers
        return f"{before}{begin}\n{self.body.rstrip('\n')}\n{end}\n{''.join(after)}"

    def remove(self, text: str) -> str:
        return "".join(self._around(text))


@dataclass(frozen=True)
class Change:
    """One part in one file, on behalf of a shell or an agent."""

    owner: str  # "bash", "codex"
    path: Path  # absolute
    part: Part
