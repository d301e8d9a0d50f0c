"""Narrows the context of a diff's hunks."""

import re

from lean_ctx.compress.reducers.diff_parser import Hunk

_DEFINITION = r"(?:(?:async|pub|export|public|private|static) )*(?:def|class|fn|func|function) "
_SHORT_GAP = 3  # lines between two changes that cost no more than a new header


def _tells(context: str) -> bool:
    return bool(context.strip(" \t\r\"'()[]{},;"))


def _changed_spans(lines: list[str], *, bare: bool) -> list[range]:
    """Runs of changes. Unless `bare`, each has its neighbours that hold more than brackets."""
    spans: list[range] = []
    for index, line in enumerate(lines):
        if line[0] != " ":
            is_near = spans and index - spans[-1].stop <= (1 if bare else _SHORT_GAP)
            spans.append(range(spans.pop().start if is_near else index, index + 1))
    if bare:
        return spans
    return [
        range(
            span.start - (span.start > 0 and _tells(lines[span.start - 1])),
            span.stop + (span.stop < len(lines) and _tells(lines[span.stop])),
        )
        for span in spans
    ]


def _opens_block(line: str) -> bool:
    """Git takes any line with a letter at the margin. A method is a better heading yet."""
    return line[1:2].isalpha() or ("(" in line and bool(re.match(_DEFINITION, line[1:].lstrip())))


def narrowed(hunk: Hunk, *, bare: bool) -> list[Hunk]:
    hunks, number, heading, done = [], hunk.start, hunk.heading, 0
    for span in _changed_spans(hunk.lines, bare=bare):
        skipped, lines = hunk.lines[done : span.start], hunk.lines[span.start : span.stop]
        heading = next((line[1:].strip() for line in skipped[::-1] if _opens_block(line)), heading)
        hunks.append(Hunk(number + len(skipped), heading, lines))
        heading = "" if any(map(_opens_block, lines)) else heading
        number += len(skipped) + sum(line[0] in " +" for line in lines)
        done = span.stop
    return hunks


def trimmed(hunk: Hunk) -> Hunk:
    """Without empty lines at either end."""
    filled = [index for index, line in enumerate(hunk.lines) if line != " "] or [0]
    return Hunk(hunk.start + filled[0], hunk.heading, hunk.lines[filled[0] : filled[-1] + 1])


def context(hunks: list[Hunk]) -> list[str]:
    return [line for hunk in hunks for line in hunk.lines if line[0] == " " and line != " "]
