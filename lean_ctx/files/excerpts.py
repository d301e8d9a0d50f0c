"""Views that show some of a file's lines, exactly, and the line range of each gap."""

import re
from collections.abc import Container
from difflib import get_close_matches
from itertools import groupby

from lean_ctx.errors import LeanCtxError
from lean_ctx.files.outline.model import Outline, Symbol, descend
from lean_ctx.files.result import plural, span
from lean_ctx.files.source import Source

GAP = "…"
_RANGE = re.compile(r"L?(\d{1,12})(?:(-|:|\.\.)L?(\d{0,12}))?|-(\d{1,12})")
# Comments that a compiler or the system reads.
_DIRECTIVE = re.compile(r"#!|//go:|// ?\+build|/// <reference|# frozen_string_literal")
_HASH_COMMENTED = re.compile(
    r"(docker|container|make|just)file.*|\.\w*ignore|cmakelists\.txt|requirements.*\.txt"
    r"|.*\.(ini|cfg|conf|properties|mk|cmake|tf|r|pl|pm|ps1|fish|nix|jl|graphql|example)"
)
_SLASH_COMMENTED = re.compile(r".*\.(dart|proto|groovy|gradle|scss|less|m|mm|sol|fs|vue|svelte)")
_DASH_COMMENTED = re.compile(r".*\.(sql|hs|elm)")


def with_gaps(lines: list[str], kept: Container[int], *, blanks: bool = True) -> str:
    """With `blanks`, a gap that is shorter than its mark is shown instead."""
    pieces = []
    for shown, run in groupby(range(1, len(lines) + 1), kept.__contains__):
        numbers = list(run)
        text = "".join(lines[numbers[0] - 1 : numbers[-1]])
        if shown or (blanks and len(numbers) < 4 and len(text.strip()) < 8):
            pieces.append(text)
        elif blanks or text.strip():
            pieces.append(f"{GAP}{span(numbers[0], numbers[-1])}\n")
    return "".join(pieces)


def line_ranges(source: Source, asked: str) -> tuple[str, int]:
    """The text, and its first line if it has no gap.

    `asked` is `10-20`, `10-`, `7`, `-20` (the last 20), or several with commas.
    """
    total = len(source.lines)
    kept: set[int] = set()
    for part in asked.replace(" ", "").split(","):
        if not (match := _RANGE.fullmatch(part)):
            raise LeanCtxError(f"lines must look like 10-20, 10-, -20 or 3,8-9, not {asked!r}")
        if match[4]:
            first, last = max(total - max(int(match[4]), 1) + 1, 1), total
        else:
            first = max(int(match[1]), 1)
            last = int(match[3] or max(total, first)) if match[2] else first
        if first > total:
            raise LeanCtxError(f"{source.path} has only {plural(total, 'line')}")
        if last < first:
            raise LeanCtxError(f"lines {part} run backwards")
        kept.update(range(first, min(last, total) + 1))
    start, end = min(kept), max(kept)
    if len(kept) == end - start + 1:
        return "".join(source.lines[start - 1 : end]), start
    return with_gaps(source.lines, kept), 0


def without_comments(source: Source, outline: Outline | None) -> str:
    name = source.path.name.lower()
    styles = {"#": _HASH_COMMENTED, "//": _SLASH_COMMENTED, "--": _DASH_COMMENTED}
    signs = () if outline else tuple(s for s, names in styles.items() if names.fullmatch(name))
    comments = outline.comments if outline else set()
    kept = {
        number
        for number, line in enumerate(map(str.strip, source.lines), 1)
        if line and (_DIRECTIVE.match(line) or not (number in comments or line.startswith(signs)))
    }
    return with_gaps(source.lines, kept, blanks=False)


def whole_lines(source: Source, outline: Outline, symbol: Symbol) -> range:
    """With the comments and attributes just above it."""
    first = symbol.first
    while first > 1 and (
        first - 1 in outline.comments
        or (outline.is_code and source.lines[first - 2].lstrip().startswith(("#[", "@")))
    ):
        first -= 1
    return range(first, symbol.last + 1)


def _parts(name: str) -> str:
    return "." + re.sub(r"::|->|(?<=\w)[#:/]", ".", name.strip().removesuffix("()")).lstrip("$# ")


def one_symbol(source: Source, outline: Outline, asked: str) -> str:
    """`name` or `Owner.name`. Every definition of that name is shown."""
    known = [
        ("".join(_parts(owner.name) for owner in owners) + _parts(name), symbol)
        for owners, symbol in descend(outline.symbols)
        for name in {symbol.name, *symbol.name.split(", ")}
    ]
    wanted = _parts(asked)
    found = [symbol for name, symbol in known if name.endswith(wanted)]
    found = found or [symbol for name, symbol in known if name.lower().endswith(wanted.lower())]
    if not found:
        near = get_close_matches(asked, {symbol.name for _, symbol in known[:5000]})
        hint = f"did you mean {', '.join(near)}?" if near else "mode signatures lists them"
        raise LeanCtxError(f"no symbol {asked!r} in {source.path}: {hint}")
    kept = {line for symbol in found for line in whole_lines(source, outline, symbol)}
    return with_gaps(source.lines, kept)
