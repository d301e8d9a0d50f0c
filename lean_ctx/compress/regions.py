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
        ("".join(lines[start:stop]), owners)
        for (start, owners), stop in zip(cuts, stops, strict=True)
        if stop > start
    ]
