"""Lines that match an expression, grouped by file, within a budget."""

import codecs
import os
from dataclasses import dataclass
from pathlib import Path

import regex

from lean_ctx.files import matching
from lean_ctx.files.matching import Matcher, line_text
from lean_ctx.files.result import Result, fitting, label, plural
from lean_ctx.files.source import MAX_BYTES, WIDE_CODECS, codec, is_binary
from lean_ctx.files.walk import Listing, Permitted, walk
from lean_ctx.tokens import count

BUDGET = 5000
LINE_WIDTH = 240
_FIRST_READ = 65_536
_OPEN = os.O_RDONLY | getattr(os, "O_BINARY", 0)


@dataclass
class _Hits:
    file: str
    total: int
    blocks: list[str]  # the first matches, each with its context


def _content(file: str, listing: Listing) -> bytes:
    """As UTF-8 without a BOM; empty, and counted, if it can't be searched."""
    try:
        descriptor = os.open(file, _OPEN)
        try:
            data = os.read(descriptor, _FIRST_READ)
            if is_binary(data):
                listing.left_out["binary"] += 1
                return b""
            if len(data) == _FIRST_READ:
                if (size := os.fstat(descriptor).st_size) > MAX_BYTES:
                    listing.left_out[f"over {MAX_BYTES // 10**6} MB"] += 1
                    return b""
                data += os.read(descriptor, size)
        finally:
            os.close(descriptor)
    except OSError:
        listing.left_out["unreadable"] += 1
        return b""
    if data[:2] in WIDE_CODECS:
        data = data.decode(codec(data), "replace").encode()
    return data.removeprefix(codecs.BOM_UTF8)


def _clip(line: str, matcher: Matcher) -> str:
    if len(line) <= LINE_WIDTH:
        return line
    start = max(match.start() - LINE_WIDTH // 3, 0) if (match := matcher.find(line)) else 0
    end = start + LINE_WIDTH
    return "…" * (start > 0) + line[start:end] + "…" * (end < len(line))


def _blocks(data: bytes, starts: list[int], matcher: Matcher, context: int) -> list[str]:
    """`12:a match`, and `13-its context`, as grep writes them."""
    blocks = []
    number, counted, done = 1, 0, 0
    for start, following in zip(starts, [*starts[1:], len(data)], strict=False):
        number += data.count(b"\n", counted, start)
        counted = position = start
        row = number
        while position > done and number - row < context:
            position, row = data.rfind(b"\n", 0, position - 1) + 1, row - 1
        block = ""
        while position < following and row <= number + context:
            done = data.find(b"\n", position) + 1 or len(data)
            line = _clip(line_text(data[position:done]), matcher)
            block += f"{row}{':' if row == number else '-'}{line if context else line.strip()}\n"
            position, row = done, row + 1
        blocks.append(block)
    return blocks


def _group(hits: _Hits, base: Path, most: int) -> str:
    blocks = hits.blocks[:most]
    if not blocks:
        return f"{label(hits.file, base)} ({hits.total})\n"
    more = f" (+{hits.total - len(blocks)} more)" if hits.total > len(blocks) else ""
    return f"{label(hits.file, base)}{more}\n{''.join(blocks)}"


def _layout(found: list[_Hits], base: Path, budget: int) -> str:
    """Every match if they fit; else fewer of each file; else the first files, then just names."""
    total = sum(hits.total for hits in found)
    summary = f"[{plural(total, 'match')} in {plural(len(found), 'file')}"
    for most in (total, 400, 200, 100, 50, 25, 10, 5, 2):
        shown = sum(min(hits.total, most) for hits in found)
        if shown * 4 > budget or any(len(h.blocks) < min(h.total, most) for h in found):
            continue
        if count(text := "".join(_group(hits, base, most) for hits in found)) <= budget:
            advice = f"{summary}; {shown} shown: narrow the pattern or path]\n"
            return text + advice * (shown < total)
    groups = fitting((_group(hits, base, 2) for hits in found), budget // 2)
    groups += fitting((_group(hits, base, 0) for hits in found[len(groups) :]), budget // 2 - 50)
    unlisted = f"; {len(found) - len(groups)} files not listed" * (len(groups) < len(found))
    return f"{''.join(groups)}{summary}{unlisted}: narrow the pattern or path]\n"


def _no_match(pattern: str, files: int) -> str:
    hint = "; for either of two, write a|b" * ("\\|" in pattern)  # a habit from grep
    hint += "; each line is matched alone" * ("\n" in pattern or "\\n" in pattern)
    return f"no match in {plural(files, 'file')}{hint}\n"


def _grep_tokens(found: list[_Hits], base: Path) -> int:
    """What `grep -rn` would print, scaled up from the first matches."""
    lines = [
        f"{label(hits.file, base)}:{block}" for hits in found[:200] for block in hits.blocks[:50]
    ]
    return count("".join(lines)) * sum(hits.total for hits in found) // max(len(lines), 1)


def _globbed(files: list[str], glob: str) -> list[str]:
    """`*.py`, `src/**/*.{ts,tsx}`, or `!*.md` for all others."""
    from glob import translate

    globs = [glob.removeprefix("!")]
    if braces := regex.fullmatch(r"([^{]*)\{([^}]*)\}(.*)", globs[0]):
        globs = [braces[1] + choice + braces[3] for choice in braces[2].split(",")]
    choices = (translate(f"**/{each}", recursive=True, include_hidden=True) for each in globs)
    matches = regex.compile("|".join(choices)).match
    return [file for file in files if bool(matches(file)) != glob.startswith("!")]


def search(
    pattern: str,
    path: Path,
    *,
    base: Path,
    permitted: Permitted,
    glob: str = "",
    ignore_case: bool = False,
    context: int = 0,
    budget: int = BUDGET,
) -> Result:
    matcher = Matcher(pattern, ignore_case=ignore_case)
    listing = walk(path, permitted)
    files = _globbed(listing.files, glob) if glob else listing.files
    found: list[_Hits] = []
    notes = matcher.note
    room = budget // 4  # no more lines than this can be shown
    for done, file in enumerate(files):
        data = _content(file, listing)
        try:
            if starts := matcher.line_starts(data):
                most = max(room, 100 if len(found) < 50 else 10) * (len(found) < budget // 8)
                blocks = _blocks(data, starts[:most], matcher, max(context, 0)) if most else []
                found.append(_Hits(file, len(starts), blocks))
                room -= len(blocks)
        except TimeoutError:
            notes += (
                f"[stopped after {matching.SECONDS:.0f} s, at {label(file, base)}, with "
                f"{plural(len(files) - done, 'file')} to go: simplify the pattern]\n"
            )
            break
    text = _layout(found, base, budget) if found else _no_match(pattern, len(files))
    text += notes + listing.note()
    return Result(text, _grep_tokens(found, base) if found else count(text), "search")
