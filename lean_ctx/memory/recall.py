"""Search: the entries that best answer a query."""

from collections.abc import Iterable
from itertools import pairwise

from lean_ctx import config
from lean_ctx.errors import LeanCtxError
from lean_ctx.memory import entries, index, ranking, scopes, terms
from lean_ctx.memory.entries import Entry
from lean_ctx.memory.index import Clue, Index
from lean_ctx.memory.store import Memory
from lean_ctx.store.log import log_error

QUERY_BYTES = 8192
_KEYS_READ = 300_000
_SEEDS = 200
_SHORT_QUERY = 16
_KIN_WEIGHT, _PHRASE_WEIGHT = 0.35, 0.2


def query_of(text: str) -> str:
    return text[-QUERY_BYTES:].encode(errors="replace")[-QUERY_BYTES:].decode(errors="ignore")


def indexes(memory: Memory) -> list[Index]:
    readable = scopes.readable(memory.db, memory.scope)
    sizes = {scope: index.last_key(memory.db, scope) - scope.keys[0] for scope in readable}
    return [Index(memory.db, scope, sum(sizes.values())) for scope, size in sizes.items() if size]


def distinct(weights: dict[str, float], stems: dict[str, str]) -> dict[str, float]:
    """One term for each stem, and no stop words."""
    chosen: dict[str, str] = {}
    for term, weight in weights.items():
        if weight and term in stems:
            chosen.setdefault(stems[term], term)
    return {term: weights[term] for term in chosen.values()}


def _finer_clues(part: Index, weights: dict[str, float], stems: dict[str, str]) -> list[Clue]:
    """Words that begin alike (`config`, `configuration`), and words that stand together."""
    telling = [term for term, weight in weights.items() if weight == 1]
    starts = [stems[term][:6] for term in telling if len(stems[term]) >= 4 and term.isalpha()]
    kin = [part.clue(f'"{start}"*', _KIN_WEIGHT) for start in starts]
    phrases = [f'NEAR("{first}" "{second}", 2)' for first, second in pairwise(weights)]
    return kin + [part.clue(phrase, _PHRASE_WEIGHT) for phrase in phrases]


def similarities(memory: Memory, query: str, *, hurried: bool = False) -> dict[int, float]:
    """The entries nearest in meaning, by key. Empty unless a model is configured."""
    if not (model := config.load().memory_model):
        return {}
    from lean_ctx.memory import semantic

    try:
        return semantic.nearest(memory, model, query, hurried=hurried)
    except LeanCtxError as error:  # words still work, and `doctor` reports the model
        log_error("recall by meaning", error)
        return {}


def _allowed(memory: Memory, parts: list[Index], kind: str, tags: Iterable[str]) -> set[int] | None:
    condition, values = entries.filters(kind, tags)
    if not values:
        return None
    wanted = f"SELECT key FROM entries WHERE key BETWEEN ? AND ? AND {condition}"
    found = (memory.db.execute(wanted, [part.first, part.last, *values]) for part in parts)
    return {key for rows in found for (key,) in rows}


def _clues(
    memory: Memory, parts: list[Index], query: str
) -> tuple[list[Clue], dict[str, set[int]]]:
    """What to score by, and for each term that is some entries' label, those entries."""
    weights = terms.weighted(query)
    stems = index.stems(memory.db, list(weights))
    weights = distinct(weights, stems) or dict.fromkeys(stems, terms.GENERIC_WEIGHT)
    clues = [clue for part in parts for clue in part.clues(weights, _KEYS_READ)]
    if len(weights) > _SHORT_QUERY:
        return clues, {}
    clues += [clue for part in parts for clue in _finer_clues(part, weights, stems)]
    labelled = {
        term: {key for part in parts for key in part.matching(f'label: "{term}"')}
        for term, weight in weights.items()
        if weight == 1
    }
    return clues, labelled


def _subject(query: str, labelled: dict[str, set[int]], size: int) -> str:
    """`query` without labels that much of the store has. To a model they drown the rest."""
    usual = {term for term, keys in labelled.items() if len(keys) > max(10, size / 5)}
    words = (word for word in query.split() if usual.isdisjoint(terms.weighted(word)))
    return " ".join(words) or query


def search(
    memory: Memory, query: str, limit: int = 10, kind: str = "", tags: Iterable[str] = ()
) -> list[Entry]:
    """The best active entries for `query`, from the scope and those that it refers to."""
    if not (query := query_of(query).strip()):
        raise LeanCtxError("the query is empty")
    parts = indexes(memory)
    allowed = _allowed(memory, parts, kind, tags)
    clues, labelled = _clues(memory, parts, query)
    similar = similarities(memory, _subject(query, labelled, parts[0].size)) if parts else {}
    close = config.load().memory_similarity
    matches = {key for key, value in similar.items() if value >= close}
    matches.update(ranking.strongest(clues, max(_SEEDS, limit), allowed))
    # A word or two look something up. The answer to a question may be in the next entry.
    reach = ranking.REACH if len(query.split()) > 2 else 0
    near = {key + step for key in matches for step in range(-reach, reach + 1)}
    found = entries.by_keys(memory, near if allowed is None else near & allowed)
    neighbourhood = ranking.Neighbourhood(found)
    scores = neighbourhood.by_words(clues)
    if similar:
        scores = neighbourhood.blended(scores, similar)
    factors = ranking.fitness(query, list(labelled.values()), found)
    shown = [entry for key, entry in found.items() if key in matches or ranking.in_sequence(entry)]
    shown.sort(key=lambda entry: (entry.scope != memory.scope.name, -entry.key))  # among equals
    return sorted(shown, key=lambda entry: -scores.get(entry.key, 0) * factors[entry.key])[:limit]
