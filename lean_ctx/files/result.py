"""What every file engine returns, and the wording that they share."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from lean_ctx.tokens import count

# Codex and Gemini CLI cut a tool's answer past 40,000 bytes, and Claude Code past 50,000.
ANSWER_BYTES = 38_000
BYTES_A_TOKEN = 4


@dataclass(frozen=True)
class Result:
    text: str
    raw_tokens: int  # what the plain way (cat, grep -rn, find) would have cost
    mode: str
    cache_hit: bool = False


def unmatched(text: str, mode: str) -> Result:
    """An answer that no plain command gives, and so claims no saving."""
    return Result(text, count(text), mode)


def weight(text: str, tokens: int = 0) -> int:
    """What `text` takes of a read's budget: hosts limit bytes, whatever their tokens."""
    return max(tokens or count(text), -(-len(text.encode(errors="replace")) // BYTES_A_TOKEN))


def plural(number: int, noun: str) -> str:
    ending = "" if number == 1 else "es" if noun.endswith("ch") else "s"
    return f"{number} {noun}{ending}"


def span(first: int, last: int) -> str:
    return str(first) if first == last else f"{first}-{last}"


def label(path: Path | str, base: Path) -> str:
    """`path` as it can be pasted into the next call: relative to `base` where it lies inside."""
    inside = os.path.join(base, "").replace(os.sep, "/")
    return printable(str(path).replace(os.sep, "/").removeprefix(inside))


def printable(name: str) -> str:
    """A file name on one line, whatever bytes it holds."""
    return name if name.isprintable() else repr(name)


def fitting(pieces: Iterable[str], budget: int) -> list[str]:
    """The leading `pieces` that fit in `budget` tokens."""
    kept = []
    for piece in pieces:
        budget -= count(piece)
        if budget < 0:
            break
        kept.append(piece)
    return kept
