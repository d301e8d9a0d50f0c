"""The `entropy` view: leaves out runs of lines that say nothing new."""

import re
from collections import defaultdict
from itertools import groupby, pairwise

from lean_ctx.files.excerpts import with_gaps
from lean_ctx.files.result import weight

_WORD = re.compile(r"\w+")
_COUNTED = re.compile(r"\b[^\W\d]*+\d[\w+/=]*+")  # a number, an ID, a hash or encoded data
ALWAYS = 5  # lines at each end
_KNOWN_SHARE = 0.7  # of a line's word pairs, for it to say nothing new
_FEW_VALUES = 6


def _telling_numbers(lines: list[str], shapes: list[str]) -> set[int]:
    """In a column of few values, such as a status, the first line with each value."""
    by_shape = defaultdict(list)
    for index, shape in enumerate(shapes):
        by_shape[shape].append(index)
    telling: set[int] = set()
    for shape, indexes in by_shape.items():
        if len(indexes) > 1 and "0" in shape:
            indexes.reverse()
            for column in zip(*(_COUNTED.findall(lines[index]) for index in indexes), strict=False):
                firsts = dict(zip(column, indexes, strict=True))
                if len(firsts) <= _FEW_VALUES:
                    telling.update(firsts.values())
    return telling


def _dull_lines(lines: list[str]) -> list[bool]:
    shapes = _COUNTED.sub("0", "".join(lines)).split("\n")[: len(lines)]
    telling = _telling_numbers(lines, shapes)
    edge = len(lines) // 10
    seen_shapes: set[str] = set()
    seen_words: set[str] = set()
    seen_pairs: set[tuple[str, str]] = set()
    dull = []
    for index, shape in enumerate(shapes):
        if shape in seen_shapes:
            dull.append(index not in telling)
            continue
        words = _WORD.findall(shape)
        pairs = set(pairwise(words))
        # Near the start and the end, only what is wholly known is dull.
        share = _KNOWN_SHARE if edge <= index < len(lines) - edge else 1
        known = seen_words.issuperset(words) and len(pairs & seen_pairs) >= share * len(pairs)
        dull.append(known and index not in telling)
        seen_shapes.add(shape)
        seen_words.update(words)
        seen_pairs |= pairs
    return dull


def _informative_lines(lines: list[str]) -> set[int]:
    kept = set(range(1, ALWAYS + 1)) | set(range(len(lines) - ALWAYS + 1, len(lines) + 1))
    for dull, run in groupby(enumerate(_dull_lines(lines), 1), key=lambda entry: entry[1]):
        numbers = [number for number, _ in run]
        filled = [line for number in numbers if (line := lines[number - 1].strip())]
        size = sum(map(len, filled))
        if not dull or size < 60 or (len(filled) < 3 and size < 400):
            kept.update(numbers)
    return kept


def without_repeats(lines: list[str], budget: int) -> str:
    """If that is still over `budget`, the middle gives way to the start and the end."""
    kept = sorted(number for number in _informative_lines(lines) if 0 < number <= len(lines))
    while (tokens := weight(text := with_gaps(lines, set(kept)))) > budget and len(kept) > 2:
        each_end = max(int(len(kept) * 0.47 * budget / tokens), 1)
        kept = kept[:each_end] + kept[-each_end:]
    return text
