"""Cuts text into the terms that FTS5 indexes. FTS5 itself does the stemming."""

import re
import unicodedata

from lean_ctx.memory.language import GENERIC_WORDS, IRREGULAR, PARTICLES, STOP_WORDS

# Thai, kana, Han and Hangul, in which a space does not end each word
_UNSPACED_RANGES = (
    *((0x0E01, 0x0E30), (0x3041, 0x30FF), (0x3400, 0x9FFF)),
    *((0xAC00, 0xD7AF), (0x20000, 0x323AF)),
)
_WORD = re.compile(r"\w+(?:['’]t\b|\+\+|#(?!\w))?")
_PART = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_]+|\d+")
_LABEL = re.compile(r"([^\n.!?]{1,80}?)(?::\s|：)")
# A capital in mid-sentence makes a name of any word: "in May", "ask Will", "in Go".
_NAMED = re.compile(r"(?<=[a-z\d] )[A-Z][a-z]+\b")
_SYMBOLS = str.maketrans({"+": "p", "#": "sharp", "_": None})

GENERIC_WEIGHT = 0.55
_PART_WEIGHT = 0.35


def is_unspaced(character: str) -> bool:
    code = ord(character)
    return code >= 0x0E01 and any(first <= code <= last for first, last in _UNSPACED_RANGES)


def _words(text: str) -> list[str]:
    """The words of `text`. A run of an unspaced script is one word."""
    if text.isascii():
        return [word for word in _WORD.findall(text) if not word.endswith("'t")]
    from itertools import groupby

    words = _WORD.findall(unicodedata.normalize("NFKC", text))
    kept = (word for word in words if not word.endswith(("'t", "’t")))
    return ["".join(run) for word in kept for _, run in groupby(word, is_unspaced)]


def _term(word: str) -> str:
    """`getUser`, `get_user` and `GET_USER` are one term."""
    term = word.lower() if word.isalnum() else word.lower().translate(_SYMBOLS)
    return IRREGULAR.get(term, term)


def _parts(word: str) -> list[str]:
    if word.isalpha() and word[1:].islower():
        return []
    parts = _PART.findall(word)
    return [_term(part) for part in parts] if len(parts) > 1 else []


def _pairs(run: str) -> list[str]:
    return [run[start : start + 2] for start in range(len(run) - 1)]


def indexed(text: str) -> str:
    terms: list[str] = []
    for word in _words(text):
        terms += [*_pairs(word), *word] if is_unspaced(word[0]) else [_term(word), *_parts(word)]
    return " ".join(terms)


def label(text: str) -> str:
    """What a text says that it is about or from, as in `billing: ...` or `Ana: ...`."""
    found = _LABEL.match(text)
    return found[1] if found else ""


def _weight(term: str) -> float:
    if term in STOP_WORDS:
        return 0.0
    if term in GENERIC_WORDS or term.removesuffix("s") in GENERIC_WORDS:
        return GENERIC_WEIGHT
    return 1.0


def _weighted_run(run: str) -> list[tuple[str, float]]:
    pairs = _pairs(run) or [run]
    return [
        (pair, _weight(pair) * (0.2 if pair[0] in PARTICLES or pair[-1] in PARTICLES else 1))
        for pair in pairs
    ]


def weighted(query: str) -> dict[str, float]:
    """The terms of `query` in order, each with how much it says: 0 for a stop word, up to 1."""
    weights: dict[str, float] = {}
    names = set(_NAMED.findall(query))
    for word in _words(query):
        if is_unspaced(word[0]):
            found = _weighted_run(word)
        else:
            term = _term(word)
            found = [(term, 1.0 if word in names else _weight(term))]
            found += [(part, _weight(part) * _PART_WEIGHT) for part in _parts(word)]
        for term, weight in found:
            if term:
                weights[term] = max(weight, weights.get(term, 0.0))
    return weights
