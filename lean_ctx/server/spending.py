"""What each conversation was sent, and about what. In memory only: statistics name no files."""

from collections import Counter, deque
from functools import lru_cache

_MOST_CALLS = 20_000
_ROWS = 15


@lru_cache(maxsize=64)
def _calls(conversation: str) -> deque[tuple[str, str, int]]:
    return deque(maxlen=_MOST_CALLS)


@lru_cache(maxsize=64)
def files(conversation: str) -> dict[str, None]:
    """The files that it has read or edited, as an ordered set."""
    return {}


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
