"""Which entries bear on a prompt. Unlike a search, this mostly finds nothing."""

import math
import re
from collections import defaultdict

from lean_ctx import config
from lean_ctx.memory import entries, index, ranking, recall, terms
from lean_ctx.memory.entries import Entry
from lean_ctx.memory.index import Clue
from lean_ctx.memory.store import Memory

_KEYS_READ = 15_000  # for each passage of the prompt
_CANDIDATES = 100
_RARE = 3  # a term in this few entries is as telling as a term can be
_SMALL_STORE = 200  # in less, counts say little about how common a word is
_SURER = 0.1  # nobody asked, so similarity has to be this much higher than in a search
_LONG = 0.7  # what a match counts for in the longest entry
_SHARE_OF_BEST = 0.4


def _telling(clue: Clue, size: int) -> float:
    """How far sharing this term shows a shared subject, from 0 to 1."""
    size = max(size, _SMALL_STORE)
    rarity = math.log(1 + size / max(len(clue.keys), _RARE)) / math.log(1 + size / _RARE)
    return clue.weight**3 * rarity  # cubed: a few generic words do not make a subject


def _needed(weights: dict[str, float]) -> float:
    """One telling word is enough in a short prompt. A long one shares some by chance."""
    words = sum(
        weight**3 * (0.5 if terms.is_unspaced(term[0]) else 1) for term, weight in weights.items()
    )
    return max(0.6, 0.45 * math.log2(max(words, 1)) - 0.1)


def _passages(query: str) -> list[str]:
    """Around a pasted log or file, the request is mostly the last sentence or the first."""
    sentences = re.split(r"[.!?]\s|[\n。！？]", query.strip(".!?。！？ \r\n"))
    return list(dict.fromkeys([sentences[-1], sentences[0], query]))


def _by_words(memory: Memory, query: str) -> dict[int, float]:
    """For each likely entry, its evidence over the evidence needed."""
    parts = recall.indexes(memory)
    passages = [terms.weighted(passage) for passage in _passages(query)]
    stems = index.stems(memory.db, list(passages[-1]))
    looked_up: set[str] = set()
    known: list[Clue] = []
    ratios: dict[int, float] = {}
    for weights in (recall.distinct(passage, stems) for passage in passages):
        new = {term: weight for term, weight in weights.items() if term not in looked_up}
        looked_up.update(new)
        known += [clue for part in parts for clue in part.clues(new, _KEYS_READ // len(parts))]
        clues = [clue for clue in known if clue.term in weights]
        likely, needed = set(ranking.strongest(clues, _CANDIDATES)), _needed(weights)
        evidence: dict[int, float] = defaultdict(float)
        for clue in clues:
            for key in likely.intersection(clue.keys):
                evidence[key] += _telling(clue, parts[0].size) / needed
        ratios |= {key: max(ratio, ratios.get(key, 0)) for key, ratio in evidence.items()}
    return ratios


def relevant(memory: Memory, prompt: str) -> list[Entry]:
    """Best first."""
    query = recall.query_of(prompt)
    ratios = _by_words(memory, query)
    similar = recall.similarities(memory, query, hurried=True)
    found = entries.by_keys(memory, {key for key in ratios if ratios[key] >= 1} | similar.keys())
    close = config.load().memory_similarity + _SURER
    scores = {}
    for key, entry in found.items():
        by_words = ratios.get(key, 0) * max(ranking.brevity(entry), _LONG)
        scores[key] = max(by_words, similar.get(key, 0) / close)
    floor = max(1, max(scores.values(), default=0) * _SHARE_OF_BEST)
    best = sorted(((score, key) for key, score in scores.items() if score >= floor), reverse=True)
    return [found[key] for _, key in best]
