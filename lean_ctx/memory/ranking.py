"""Scores entries: BM25 over each entry together with those stored around it."""

import heapq
import re
from collections import defaultdict
from collections.abc import Iterable

from lean_ctx.memory import terms
from lean_ctx.memory.entries import Entry
from lean_ctx.memory.index import Clue
from lean_ctx.memory.language import ANSWER_SIGNS

# The share of a match that goes to the entry so many places later. What follows an entry tends
# to answer or continue it, and the topic lasts for a while on both sides.
_LENT = {1: 0.3, -1: 0.2, 2: 0.22, -2: 0.15}
_LENT |= {side * far: 0.08 for far in (3, 4) for side in (1, -1)}
_LENT |= {side * far: 0.04 for far in (5, 6, 7, 8) for side in (1, -1)}
_QUESTION_GIVES_UP, _ANSWER_GETS = 0.45, 0.5
_APART = 0.15  # entries stored one by one need not be about the same thing
REACH = 2  # how far from a match an entry can be found without one of its own

_SATURATION = 1.2
_USUAL_CHARACTERS = 400
_LABEL_GAIN = 0.8
_ANSWER_GAIN = 0.35
_MEANING = 0.45  # its share, where there is a model


def strongest(clues: Iterable[Clue], count: int, allowed: set[int] | None = None) -> list[int]:
    """The keys whose own matches are worth most, the newer first among equals."""
    totals: dict[int, float] = defaultdict(float)
    for clue in clues:
        worth = clue.worth
        for key in clue.keys if allowed is None else allowed.intersection(clue.keys):
            totals[key] += worth
    return [key for _, key in heapq.nlargest(count, zip(totals.values(), totals, strict=True))]


def in_sequence(entry: Entry) -> bool:
    """Whether it came as part of a longer text, such as a transcript."""
    return entry.origin == "import"


def brevity(entry: Entry) -> float:
    """A very long entry matches by chance."""
    return float(min(1, _USUAL_CHARACTERS / len(entry.text)) ** 0.25)


def _asking(entry: Entry) -> float:
    """The share of a turn that is questions."""
    if not in_sequence(entry):
        return 0.0
    sentences = re.split(r"(?<=[.!?])\s+|(?<=[。！？])", entry.text[-2000:])
    return sum(len(it) for it in sentences if it.endswith(("?", "？"))) / sum(map(len, sentences))


class Neighbourhood:
    """The entries being ranked, and what each gets of a match in or near it."""

    def __init__(self, entries: dict[int, Entry]) -> None:
        self.entries = entries
        self._shares: dict[int, list[tuple[int, float]]] = defaultdict(list)  # by lender
        asking = {key: _asking(entry) for key, entry in entries.items()}
        for key, entry in entries.items():
            self._shares[key].append((key, 1 - _QUESTION_GIVES_UP * asking[key]))
            for distance, share in _LENT.items():
                if distance == 1 and (asked := asking.get(key - 1)):
                    share += _ANSWER_GETS * (1 + asked) / 2
                share *= 1 if in_sequence(entry) else _APART
                self._shares[key - distance].append((key, share))

    def spread(self, strengths: dict[int, float]) -> dict[int, float]:
        totals: dict[int, float] = defaultdict(float)
        for lender, strength in strengths.items():
            for key, share in self._shares.get(lender, ()):
                totals[key] += strength * share
        return totals

    def by_words(self, clues: Iterable[Clue]) -> dict[int, float]:
        scores: dict[int, float] = defaultdict(float)
        for clue in clues:
            holders = dict.fromkeys(self._shares.keys() & clue.keys, 1.0)
            for key, amount in self.spread(holders).items():
                scores[key] += clue.worth * amount * (_SATURATION + 1) / (amount + _SATURATION)
        return {key: score * brevity(self.entries[key]) for key, score in scores.items()}

    def blended(self, by_words: dict[int, float], similar: dict[int, float]) -> dict[int, float]:
        """Words and meaning on one scale. Only similarity above the ordinary counts."""
        ordinary = sorted(similar.values())[len(similar) // 2] if len(similar) > 20 else 0
        above = {key: max(0, value - ordinary) ** 1.5 for key, value in similar.items()}
        blend: dict[int, float] = defaultdict(float)
        for weight, part in ((1 - _MEANING, by_words), (_MEANING, self.spread(above))):
            best = max(part.values(), default=0) or 1
            for key, score in part.items():
                blend[key] += weight * score / best
        return blend


def _substance(entry: Entry) -> float:
    """A bare "Sounds good!" is no answer, however well its neighbours match."""
    return float(min(1, len(entry.text) / 160) ** 0.25) if in_sequence(entry) else 1.0


def fitness(query: str, labelled: list[set[int]], entries: dict[int, Entry]) -> dict[int, float]:
    """A factor for each entry: is it labelled as the query asks, and could it be the answer?"""
    signs = [re.compile(sign) for asked, sign in ANSWER_SIGNS if re.search(asked, query.lower())]
    factors = {}
    for key, entry in entries.items():
        labels = sum(key in keys for keys in labelled)
        factor = _substance(entry) * (1 + _LABEL_GAIN * labels**0.5)
        if signs:
            body = entry.text[len(terms.label(entry.text)) : 2000].lower()
            factor *= 1 + _ANSWER_GAIN * any(sign.search(body) for sign in signs)
        factors[key] = factor
    return factors
