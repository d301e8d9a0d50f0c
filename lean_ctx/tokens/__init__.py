"""Token counts that equal tiktoken's o200k_base, without its third of a second to load."""

from heapq import heapify, heappop, heappush

from lean_ctx.tokens.pieces import split
from lean_ctx.tokens.table import UNKNOWN, Ranks

# Past any of these, an exact count would make the user wait.
_EXACT_CHARACTERS = 3_000_000
_EXACT_NEW_CHARACTERS = 250_000
_EXACT_PIECE = 30_000  # characters in one word, or one run of blanks
_SAMPLES, _SAMPLE_SIZE = 100, 500
_MEMO_ENTRIES = 300_000

_ranks = Ranks()


def _merged_length(data: bytes) -> int:
    ranks = _ranks
    if ranks[data] != UNKNOWN:
        return 1
    size = parts = len(data)
    ends = list(range(1, size + 1))  # of the part that starts at each index; 0 once it is merged
    starts = list(range(-1, size))  # of the part that ends at each index
    pairs = [(ranks[data[start : start + 2]], start, start + 2) for start in range(size - 1)]
    heapify(pairs)
    while pairs:
        rank, start, end = heappop(pairs)
        if rank == UNKNOWN:
            break
        if 0 < (middle := ends[start]) < size and ends[middle] == end:
            ends[start], ends[middle], starts[end] = end, 0, start
            parts -= 1
            if start:
                heappush(pairs, (ranks[data[starts[start] : end]], starts[start], end))
            if end < size:
                heappush(pairs, (ranks[data[start : ends[end]]], start, ends[end]))
    return parts


class _PieceLengths(dict[str, int]):
    def __missing__(self, piece: str) -> int:
        length = self[piece] = _merged_length(piece.encode(errors="replace"))
        return length


_lengths = _PieceLengths()


def _estimate(text: str) -> int:
    step = max(len(text) // _SAMPLES, _SAMPLE_SIZE)
    samples = [text[start : start + _SAMPLE_SIZE] for start in range(0, len(text), step)]
    sampled = sum(_lengths[piece] for sample in samples for piece in split(sample))
    return round(sampled * len(text) / sum(map(len, samples)))


def measure(text: str) -> tuple[int, bool]:
    """The number of tokens, and whether it is exact. Huge or random text is sampled."""
    if len(_ranks) > _MEMO_ENTRIES:
        _ranks.clear()
        _lengths.clear()
    if len(text) > _EXACT_CHARACTERS:
        return _estimate(text), False
    pieces = split(text)
    if len(text) > _EXACT_NEW_CHARACTERS and sum(map(len, set(pieces))) > _EXACT_NEW_CHARACTERS:
        return _estimate(text), False
    if len(text) > _EXACT_PIECE and max(map(len, pieces)) > _EXACT_PIECE:
        return _estimate(text), False
    return sum(map(_lengths.__getitem__, pieces)), True


def count(text: str) -> int:
    return measure(text)[0]
