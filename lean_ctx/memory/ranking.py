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
_QUESTION_KEEPS, _QUESTION_LENDS = 0.55, 0.75
_APART = 0.15  # entries stored one by one need not be about the same thing
REACH = 2  # how far from a match an entry can be found without one of its own

_SATURATION = 1.0
_USUAL_CHARACTERS = 400
_LABEL_GAIN = 0.8
_ANSWER_GAIN = 0.35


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


def asks(entry: Entry) -> bool:
    return "?" in entry.text[-80:] or entry.text.endswith("？")


def brevity(entry: Entry) -> float:
    """A very long entry matches by chance."""
    return float(min(1, _USUAL_CHARACTERS / len(entry.text)) ** 0.25)


def spread(strengths: dict[int, float], entries: dict[int, Entry]) -> dict[int, float]:
    """For each of `entries`, its own strength and what its neighbours lend of theirs."""
    totals: dict[int, float] = defaultdict(float)
    for key, strength in strengths.items():
        lender = entries.get(key)
        question = lender is not None and in_sequence(lender) and asks(lender)
        if lender:
            totals[key] += strength * (_QUESTION_KEEPS if question else 1)
        for distance, share in _LENT.items():
            if borrower := entries.get(key + distance):
                share = _QUESTION_LENDS if question and distance == 1 else share
                totals[borrower.key] += strength * share * (1 if in_sequence(borrower) else _APART)
    return totals


def by_words(clues: Iterable[Clue], entries: dict[int, Entry]) -> dict[int, float]:
    near = {key - distance for key in entries for distance in (0, *_LENT)}
    scores: dict[int, float] = defaultdict(float)
    for clue in clues:
        holders = dict.fromkeys(near.intersection(clue.keys), 1.0)
        for key, amount in spread(holders, entries).items():
            scores[key] += clue.worth * amount * (_SATURATION + 1) / (amount + _SATURATION)
    return {key: score * brevity(entries[key]) for key, score in scores.items()}


def _substance(entry: Entry) -> float:
    """A bare "Sounds good!" is no answer, however well its neighbours match."""
    return float(min(1, len(entry.text) / 160) ** 0.25) if in_sequence(entry) else 1.0


def fitness(query: str, labelled: list[set[int]], entries: dict[int, Entry]) -> dict[int, float]:
    """A factor for each entry: is it labelled as the query asks, and could it be the answer?"""
    signs = [re.compile(sign) for asked, sign in ANSWER_SIGNS if re.search(asked, query.lower())]
    factors = {}
    for key, entry in entries.items():
        factor = _substance(entry)
        if labelled:
            factor *= 1 + _LABEL_GAIN * sum(key in keys for keys in labelled) / len(labelled)
        if signs:
            body = entry.text[len(terms.label(entry.text)) : 2000].lower()
            factor *= 1 + _ANSWER_GAIN * any(sign.search(body) for sign in signs)
        factors[key] = factor
    return factors
