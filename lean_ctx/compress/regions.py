"""Shares the output of `a && b; c` out among its parts, as far as the text shows the seams."""

import re

from lean_ctx.compress.clean import strip_escapes
from lean_ctx.compress.plan import Source


def _seams(source: Source) -> tuple[str, str]:
    """Expressions for the first and last line of a part's output, where they are known."""
    if echoed := source.part.echoed_line():
        return (f"^{re.escape(echoed)}$",) * 2
    if source.pattern and not source.exact:
        return source.pattern.begin, source.pattern.end
    return "", ""


def _is_untouchable(source: Source) -> bool:
    return source.exact or (source.part.callers_own and not source.part.echoed_line())


def _without_exact_ends(
    lines: list[str], owners: list[Source]
) -> list[tuple[list[str], list[Source]]]:
    """In `head -20 f; pytest; echo $?`, all but the first twenty lines and the last is pytest's."""
    free = [at for at, source in enumerate(owners) if not _is_untouchable(source)]
    if len(free) in (0, len(owners)) or free[-1] - free[0] >= len(free):
        return [(lines, owners)]
    from lean_ctx.command.length import most_lines

    before, after = owners[: free[0]], owners[free[-1] + 1 :]
    first, last = ([most_lines(source.part) for source in side] for side in (before, after))
    start, stop = sum(first), len(lines) - sum(last)
    if not all(first + last) or start >= stop:
        return [(lines, owners)]
    middle = owners[free[0] : free[-1] + 1]
    return [(lines[:start], before), (lines[start:stop], middle), (lines[stop:], after)]


def regions(text: str, sources: list[Source]) -> list[tuple[str, list[Source]]]:
    """Pieces of `text`, each with the parts that may have printed it."""
    if len(sources) == 1:
        return [(text, sources)]
    lines = re.findall(r"[^\n]*\n|[^\n]+", text)
    plain = [strip_escapes(line).rstrip() for line in lines]
    seams = list(map(_seams, sources))
    has_exact = any(source.exact for source in sources)

    def find(side: int, number: int, start: int) -> int | None:
        if not (expression := seams[number][side]):
            return None
        matches = sources[number].compile(expression).search
        found = [index for index, line in enumerate(plain) if matches(line)]
        # A printed file may hold a line like a seam. Then there are too many, and none is used.
        if has_exact and len(found) != sum(seam[side] == expression for seam in seams):
            return None
        return next((index for index in found if index >= start), None)

    cuts: list[tuple[int, list[Source]]] = [(0, [])]
    for number, source in enumerate(sources):
        if cuts[-1][1] and (begin := find(0, number, cuts[-1][0])) is not None:
            cuts.append((begin, []))
        cuts[-1][1].append(source)
        if number < len(sources) - 1 and (end := find(1, number, cuts[-1][0])) is not None:
            cuts.append((end + 1, []))
    stops = [start for start, _ in cuts[1:]] + [len(lines)]
    return [
        ("".join(own), printers)
        for (start, owners), stop in zip(cuts, stops, strict=True)
        for own, printers in _without_exact_ends(lines[start:stop], owners)
        if own
    ]
