"""A map of a project within a budget: its folders, then its files by how much rests on them."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path

from lean_ctx.errors import LeanCtxError
from lean_ctx.files.dependencies import Dependencies, dependencies, is_test, text_of
from lean_ctx.files.listings import listed, names, top_level
from lean_ctx.files.outline import outline_of
from lean_ctx.files.outline.model import Kind, Symbol
from lean_ctx.files.relevance import terms
from lean_ctx.files.result import Result, fitting, label, plural, unmatched
from lean_ctx.files.source import load
from lean_ctx.files.walk import Permitted
from lean_ctx.tokens import count

BUDGET = 2000
LEAST_BUDGET = 100
_DAMPING, _ROUNDS = 0.7, 15
_ASIDE = re.compile(r"/(examples?|docs?|vendor|third_party|benchmarks?|fixtures|dist)/|\.min\.")
_USERS_READ = 12
_KIND_WEIGHTS = {Kind.TYPE: 2.0, Kind.NAMESPACE: 2.0, Kind.FUNCTION: 1.0}


def _interest(graph: Dependencies, root: Path, task: str) -> dict[str, float]:
    """What each file is worth by itself: more if it is long, or holds the task's words."""
    worth = {}
    for file, facts in graph.facts.items():
        aside = is_test(file, root) or _ASIDE.search(file.removeprefix(root.as_posix()))
        worth[file] = math.sqrt(min(facts.lines, 1000) + 1) * (0.1 if aside else 1)
    wanted = terms(task)
    holders: dict[str, dict[str, float]] = {term: {} for term in wanted}
    for file in worth if wanted else ():
        text, name = text_of(file).lower(), label(file, root).lower()
        for term in wanted:
            if weight := min(text.count(term), 10) / 10 + 2 * (term in name):
                holders[term][file] = weight
    bearing: Counter[str] = Counter()
    for files in holders.values():
        bearing.update({f: w * math.log(1 + len(worth) / len(files)) for f, w in files.items()})
    return {file: value * (1 + bearing[file]) ** 3 for file, value in worth.items()}


def _ranked(graph: Dependencies, interest: dict[str, float], damping: float) -> list[str]:
    """PageRank: a file passes a share of its rank to those that it uses."""
    rank = interest
    for _ in range(_ROUNDS):
        given = {f: damping * rank[f] / len(graph.uses[f]) for f in interest if graph.uses[f]}
        rank = {f: own + sum(given[u] for u in graph.used_by[f]) for f, own in interest.items()}
    # A short helper that everything imports says little of the design.
    return sorted(rank, key=lambda file: -rank[file] * math.sqrt(interest[file]))


def _folders(files: list[str], base: Path, budget: int) -> str:
    """The largest folders, opening the largest of them while there is room."""
    paths = [label(file, base).split("/")[:-1] for file in files]
    depths = [1] * len(paths)
    for _ in range(12):
        keys = ["/".join(parts[:depth]) for parts, depth in zip(paths, depths, strict=True)]
        sizes = Counter(keys)
        large = {key for key, size in sizes.items() if size > max(len(files) // 4, 8)}
        depths = [depth + (key in large) for depth, key in zip(depths, keys, strict=True)]
    entries = [f"{key or '.'}/ {size}" for key, size in sizes.most_common()]
    return listed("folders:", entries, budget)


def _words(file: str) -> set[str]:
    return set(re.findall(r"\w+", text_of(file)))


def _most_used(file: str, graph: Dependencies, words_of: Callable[[str], set[str]]) -> list[Symbol]:
    try:
        outline = outline_of(load(Path(file)))
    except LeanCtxError:
        return []
    symbols = top_level(outline.symbols) if outline else []
    if len(symbols) == 1:
        symbols += [each for each in symbols[0].members if each.public]
    users = [words_of(user) for user in sorted(graph.used_by[file])[:_USERS_READ]]

    def weight(symbol: Symbol) -> float:
        size = math.log(2 + symbol.last - symbol.first)
        return (
            (1 + sum(symbol.name in words for words in users))
            * size
            * _KIND_WEIGHTS.get(symbol.kind, 0.3)
        )

    return sorted(symbols, key=weight, reverse=True)


def _entries(files: list[str], graph: Dependencies, base: Path, budget: int) -> Iterator[str]:
    """One at a time, so that only the files that fit are parsed."""
    words_of = cache(_words)
    for file in files:
        known = [name for name in names(_most_used(file, graph, words_of)) if name[:2] != "__"]
        title = f"{label(file, base)} ({len(graph.used_by[file])})"
        yield listed(f"{title}:", known, budget) or f"{title}\n"


def architecture(
    path: Path, *, base: Path, permitted: Permitted, budget: int = BUDGET, task: str = ""
) -> Result:
    if budget < LEAST_BUDGET:
        raise LeanCtxError(f"the budget must be at least {LEAST_BUDGET} tokens")
    graph = dependencies(path, permitted)
    if not graph.facts:
        return unmatched(f"no source files\n{graph.listing.note()}", "architecture")
    languages = Counter(Path(file).suffix for file in graph.facts).most_common()
    lines = sum(facts.lines for facts in graph.facts.values())
    title = f"{plural(len(graph.facts), 'source file')}, {lines} lines:"
    head = listed(title, [f"{number} {suffix}" for suffix, number in languages], budget // 20)
    head += _folders(list(graph.facts), base, budget // 8)
    head += "by rank (files that use it): what it defines\n"
    ranked = _ranked(graph, _interest(graph, path, task), _DAMPING / (3 if task else 1))
    note = graph.listing.note()
    room = budget - count(f"{head}(+{len(ranked)} more files)\n{note}")
    share = max(room // len(ranked), min(room // 8, 24))
    entries = fitting(_entries(ranked, graph, base, share), room)
    more = f"(+{len(ranked) - len(entries)} more files)\n" * (len(entries) < len(ranked))
    return unmatched(head + "".join(entries) + more + note, "architecture")
