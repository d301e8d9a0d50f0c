"""Reads a JavaScript error, as test runners print it, into text and frames."""

import re
from itertools import groupby
from textwrap import dedent

from lean_ctx.compress.job import Job
from lean_ctx.compress.reducers.failed_test import Frame, Item

_FRAME = r" +(at|❯|›) (?:async )?(?=.*[./])(.+):(\d+):\d+\)?(?: \{)?$"
_RUNNER = (
    r" +(?:at|❯|›)(?= ).*(?:[ (](?:node:|ext:)|\(<anonymous>\)|\(index \d+\)|\(native\)"
    r"|node_modules[/\\](?:@?(?:jest|vitest|playwright)|mocha|chai|expect|tinypool|ava|tape)\b)"
)
_SOURCE = r" *+(>?) *+(\d+) ?[|:](.*)"
_CARET = r" *+\|? *+\^+$"
_NAMELESS = r"<anonymous>|^(?:Object|Context|TestContext)\.|^_callee|^fn$"
_MATCHER = r" *(?:[Ee]rror: )?expect\(received\)((?:\.\w+)+\()(?:expected)?\)$"
_DIFF_TITLE = r"(?m)^ *[-+] (?:Expected|Received|expected|actual)\b"
_CONTEXT = 3


def is_frame(line: str) -> bool:
    return bool(re.match(_RUNNER, line) or re.match(_FRAME, line))


def _without_source(lines: list[str], job: Job) -> tuple[list[str], dict[str, str]]:
    """Of an excerpt of source, only the marked line is of use: by its number."""
    rest: list[str] = []
    marked: dict[str, str] = {}
    for is_source, group in groupby(
        lines, lambda line: bool(re.match(f"{_SOURCE}|{_CARET}", line))
    ):
        run = list(group)
        rows = [re.match(_SOURCE, line) for line in run] if is_source else []
        found = {
            row[2]: row[3].strip()
            for row, following in zip(rows, [*rows[1:], True], strict=False)
            if row and (row[1] or not following)
        }
        marked |= found
        job.leave_out(0 < len(found) < sum(map(bool, rows)))
        if not found:
            rest += [line for line in run if not is_source or line.strip(" ^")]
    return rest, marked


def _text(lines: list[str], job: Job) -> str:
    """In a diff, a long stretch without a change gives way to a note."""
    lines = dedent("\n".join(lines)).split("\n")
    if lines[0].lstrip()[:1].isupper():
        lines[0] = lines[0].lstrip()
    if not re.search(_DIFF_TITLE, "\n".join(lines)):
        return "\n".join(lines)
    result = []
    for is_same, group in groupby(lines, lambda line: line.startswith("  ")):
        run = list(group)
        if (
            is_same
            and len(run) > 4 * _CONTEXT
            and not any(line.lstrip()[0] in "+-" for line in run)
        ):
            run[_CONTEXT:-_CONTEXT] = job.omit(run[_CONTEXT:-_CONTEXT], "unchanged lines")
        result += run
    return "\n".join(result)


def _frame(line: str, marked: dict[str, str]) -> list[Frame]:
    if re.match(_RUNNER, line) or not (match := re.match(_FRAME, line)):
        return []
    sign, place, number = match.groups()
    function, _, file = place.rpartition(" (" if sign == "at" else " ")
    function = "" if re.search(_NAMELESS, function) else function.removeprefix("Module.")
    return [(file.removeprefix("file://"), number, function, marked.pop(number, ""))]


def parse(lines: list[str], job: Job) -> list[Item]:
    lines, marked = (lines, {}) if job.lossless else _without_source(lines, job)
    source = "".join(marked.values())
    lines = [
        line for line in lines if not (call := re.match(_MATCHER, line)) or call[1] not in source
    ]
    items: list[Item] = []
    for are_frames, group in groupby(filter(None, lines), is_frame):
        if are_frames:
            frames = (frame for line in group for frame in _frame(line, marked))
            items += (next(same) for _, same in groupby(frames, lambda frame: frame[:3]))
        else:
            items.append(_text(list(group), job))
    return items + [f"{number} | {code}" for number, code in marked.items()]
