"""What each conversation was sent, and about what. In memory only: statistics name no files."""

import math
import time
from collections import Counter, deque
from functools import lru_cache

_MOST_CALLS = 20_000
_ROWS = 15
_REFETCH_SECONDS = 600


@lru_cache(maxsize=64)
def _calls(conversation: str) -> deque[tuple[str, str, int]]:
    return deque(maxlen=_MOST_CALLS)


@lru_cache(maxsize=64)
def files(conversation: str) -> dict[str, None]:
    """The files that it has read or edited, as an ordered set."""
    return {}


@lru_cache(maxsize=64)
def _shortened(conversation: str) -> dict[str, float]:
    """When each file was last sent in part, or as a stub."""
    return {}


def is_refetch(conversation: str, file: str, *, is_short: bool, cache_hit: bool) -> bool:
    """Whether this read fetches what one just before it left out, and was credited for."""
    times, now = _shortened(conversation), time.monotonic()
    is_again = not cache_hit and now - times.pop(file, -math.inf) < _REFETCH_SECONDS
    if is_short:
        times[file] = now
    return is_again


def note(conversation: str, tool: str, subject: str, tokens: int) -> None:
    _calls(conversation).append((tool, " ".join(subject.split())[:80], tokens))


def heatmap(conversation: str) -> str:
    tokens: Counter[str] = Counter()
    times: Counter[str] = Counter()
    for tool, subject, spent in _calls(conversation).copy():
        row = f"{tool.removeprefix('ctx_')} {subject}".strip()
        tokens[row] += spent
        times[row] += 1
    if not (total := tokens.total()):
        return "These tools have sent nothing in this conversation yet."
    top = tokens.most_common(_ROWS)
    lines = [f"{total} tokens in {times.total()} calls to these tools"]
    for row, spent in top:
        lines.append(
            f"{spent} {spent / total:.0%} {row}" + f" ({times[row]} calls)" * (times[row] > 1)
        )
    if rest := len(tokens) - len(top):
        lines.append(f"{total - sum(spent for _, spent in top)} in {rest} others")
    return "\n".join(lines)
