"""The first stage: what a terminal would not have shown."""

import re

_ESCAPE = r"\x1b(?:\[[0-?]*+[ -/]*+[@-~]|\][^\x07\x1b\n]*+(?:\x07|\x1b\\)|[()][0-9A-B]|[78=>M])"
_TO_COLUMN_ONE = r"\x1b\[[01]?G"
# A carriage return lets the next text replace a line. Only progress is replaced on purpose:
# in a file with old Mac line ends, or in a message, the earlier text counts.
_PROGRESS = r"\d ?%|\d/\d|\d ?[kKMG]i?B|\.\.\.|…|[#=━█-]{3}|[\u2800-\u28ff]|^\W*$|\d:\d\d"


def strip_escapes(text: str) -> str:
    return re.sub(_ESCAPE, "", text) if "\x1b" in text else text


def _last_drawn(line: str) -> list[str]:
    *earlier, last = line.rstrip("\r").split("\r")
    is_progress = re.compile(_PROGRESS).search
    kept = [text for text in earlier if not is_progress(text) or _is_alarming(text)]
    if not last.strip():
        return kept or [""]
    return [*kept, last]


def _is_alarming(text: str) -> bool:
    lowered = text.lower()
    return "error" in lowered or "fail" in lowered or "fatal" in lowered


def clean(text: str, *, keep_blanks: bool = False) -> list[str]:
    """Lines without escape codes and redraws. In a diff, a trailing blank or CR is content."""
    text = text.removesuffix("\n")
    if keep_blanks:
        return strip_escapes(text).split("\n")
    if "\x1b" in text:
        text = strip_escapes(re.sub(_TO_COLUMN_ONE, "\r", text))
    lines = text.split("\n")
    if "\r" in text:
        lines = [drawn for line in lines for drawn in _last_drawn(line)]
    return [line.rstrip() for line in lines]
