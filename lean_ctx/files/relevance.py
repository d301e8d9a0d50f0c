"""The `task` view: the outline's lines, and the bodies that bear on a task."""

import math
import re
from collections.abc import Iterator
from itertools import batched, groupby

from lean_ctx.files.excerpts import whole_lines
from lean_ctx.files.outline.model import Kind, Outline, descend
from lean_ctx.files.source import Source

_WORD = re.compile(r"[A-Z]{2,}(?![a-z])|[A-Z]?[a-z]+|\d{3,}|[^\W\x00-\x7f]{2}")
_ENDING = re.compile(r"(?<=\w{3})(?:ations?|ions?|ing|ies|ied|ed|es|(?<!s)s|e|y)$")
_FILLER_WORDS = """
a add an and are as at be bug by can change code do does file find fix for from function how if in
into is it its make method no not of on or should so that the this to use we what when where which
why with work works
"""
_FILLER = frozenset(_FILLER_WORDS.split())
_PARAGRAPH = 20  # lines
_LEAST, _MOST = 4000, 16_000  # characters of bodies


def terms(task: str) -> set[str]:
    """The stems of its words, with identifiers split."""
    words = {word.lower() for word in _WORD.findall(task)}
    return {_ENDING.sub("", word) for word in words - _FILLER or words if len(word) > 1}


def paragraphs(lines: list[str], taken: set[int], most: int = _PARAGRAPH) -> Iterator[range]:
    """The runs of lines between blank lines and those `taken`, cut to `most` lines."""
    numbers = range(1, len(lines) + 1)
    for free, run in groupby(numbers, lambda n: n not in taken and not lines[n - 1].isspace()):
        if free:
            yield from (range(part[0], part[-1] + 1) for part in batched(run, most, strict=False))


def _units(source: Source, outline: Outline | None) -> tuple[set[int], list[tuple[str, range]]]:
    """The outline's own lines; then each function, section and other paragraph, with its name."""
    heads: set[int] = set()
    units = []
    for owners, symbol in descend(outline.symbols) if outline else ():
        if any(owner.kind is Kind.FUNCTION and owner.last - owner.first < 150 for owner in owners):
            continue
        lengthy = symbol.members and symbol.last - symbol.first >= 150
        if symbol.kind is Kind.SECTION:
            shallow = len(owners) < 2 or symbol.signature.startswith("#")
            heads.update(symbol.head if shallow and symbol.last > symbol.first else ())
            end = symbol.members[0].first if symbol.members else symbol.last + 1
            units.append((symbol.name, range(symbol.first, max(end, symbol.first + 1))))
        elif symbol.kind not in (Kind.VALUE, Kind.CONSTANT):
            heads.update(symbol.head)
            if outline and symbol.kind is Kind.FUNCTION and not lengthy:
                units.append((symbol.name, whole_lines(source, outline, symbol)))
    units = list({lines: (name, lines) for name, lines in units}.values())  # minified code
    taken = {line for _, lines in units for line in lines}
    return heads, units + [("", lines) for lines in paragraphs(source.lines, taken)]


def _scores(task: str, names: list[str], bodies: list[str]) -> list[float]:
    """BM25, in which a word of the name counts for much more than one of the body."""
    scores = [0.0] * len(bodies)
    mean = sum(map(len, bodies)) / len(bodies)
    lowered = [name.lower() for name in names]
    for term in terms(task):
        counts = [body.count(term) for body in bodies]
        holders = len(counts) - counts.count(0)
        rarity = math.log(1 + (len(counts) - holders + 0.5) / (holders + 0.5))
        for index, times in enumerate(counts):
            if times:
                usual = 0.3 + 0.9 * len(bodies[index]) / mean
                scores[index] += rarity * (times / (times + usual) + (term in lowered[index]))
    spelled = set(re.findall(r"\w+", task)) - _FILLER
    best = max(scores)
    return [score + best * (name in spelled) for name, score in zip(names, scores, strict=True)]


def lines_for_task(source: Source, outline: Outline | None, task: str) -> tuple[set[int], bool]:
    """The lines to show, and whether anything bears on the task."""
    kept, units = _units(source, outline)
    if not units:
        return kept, False
    bodies = ["".join(source.lines[lines.start - 1 : lines.stop - 1]).lower() for _, lines in units]
    scores = _scores(task, [name for name, _ in units], bodies)
    best = max(scores)
    room = min(max(len(source.text) // 4, _LEAST), _MOST)
    for rank, index in enumerate(sorted(range(len(units)), key=lambda index: -scores[index])):
        if scores[index] <= best * 0.3:
            break
        if not rank or len(bodies[index]) <= room:
            kept.update(units[index][1])
            room -= len(bodies[index])
    return kept, best > 0
