"""Token counts that equal tiktoken's o200k_base, without its third of a second to load."""

from lean_ctx.tokens.pieces import split
from lean_ctx.tokens.table import UNKNOWN, Ranks

# Past any of these, an exact count would make the user wait.
_EXACT_CHARACTERS = 3_000_000
_EXACT_NEW_CHARACTERS = 250_000
_EXACT_PIECE = 2_000
_SAMPLES, _SAMPLE_SIZE = 100, 500
_MEMO_ENTRIES = 300_000

_ranks = Ranks()


def _merged_length(data: bytes) -> int:
    ranks = _ranks
    if ranks[data] != UNKNOWN:
        return 1
    parts = [data[index : index + 1] for index in range(len(data))]
    pairs = [ranks[data[index : index + 2]] for index in range(len(data) - 1)]
    while pairs and (best := min(pairs)) != UNKNOWN:
        index = pairs.index(best)
        parts[index] += parts.pop(index + 1)
        del pairs[index]
        if index:
            pairs[index - 1] = ranks[parts[index - 1] + parts[index]]
        if index < len(pairs):
            pairs[index] = ranks[parts[index] + parts[index + 1]]
    return len(parts)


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
    if len(text) > _EXACT_PIECE:
        sizes = list(map(len, set(pieces)))
        if sum(sizes) > _EXACT_NEW_CHARACTERS or max(sizes) > _EXACT_PIECE:
            return _estimate(text), False
    return sum(map(_lengths.__getitem__, pieces)), True


def count(text: str) -> int:
    return measure(text)[0]
