"""Replaces one exact passage of a file, and leaves every other byte as it was."""

import threading
from itertools import islice
from pathlib import Path

import regex

from lean_ctx.errors import LeanCtxError
from lean_ctx.files.result import Result, span, unmatched
from lean_ctx.files.source import codec, read_bytes
from lean_ctx.store import user_file

_LISTED = 10
_editing = threading.Lock()  # agents send edits of one file side by side


def _line_of(text: str, position: int) -> int:
    return text.count("\n", 0, position) + 1


def _loose_match(text: str, old: str) -> regex.Match[str] | None:
    """Given up in a file that repeats itself, where it would take quadratic time."""
    expression = r"\s+".join(map(regex.escape, old.split()))
    try:
        return regex.search(expression, text, timeout=0.5) if expression else None
    except TimeoutError:
        return None


def _why_absent(text: str, old: str, new: str) -> str:
    if loose := _loose_match(text, old):
        lines = span(_line_of(text, loose.start()), _line_of(text, loose.end()))
        return f"line {lines} differs from it only in white space"
    if len(new) > 20 and text.count(new) == 1:
        return f"the new text is already at line {_line_of(text, text.index(new))}"
    first = old.strip().partition("\n")[0].strip()
    if first and text.count(first) == 1:
        return f"its first line is at line {_line_of(text, text.index(first))}, the rest differs"
    return "read the file again"


def _only_match(path: Path, text: str, old: str, new: str) -> tuple[int, int]:
    """A line end in `old` matches either kind."""
    expression = r"(?:\r\n|(?<!\r)\n)".join(map(regex.escape, old.split("\n")))
    matches = list(islice(regex.finditer(expression, text, overlapped=True), _LISTED + 1))
    if not matches:
        raise LeanCtxError(f"{path} is unchanged: no match for old; {_why_absent(text, old, new)}")
    if len(matches) > 1:
        lines = ", ".join(str(_line_of(text, match.start())) for match in matches[:_LISTED])
        number = f"over {_LISTED}" if len(matches) > _LISTED else len(matches)
        raise LeanCtxError(
            f"{path} is unchanged: old has {number} matches (lines {lines}); "
            "add nearby lines to make it unique"
        )
    return matches[0].span()


def _line_end(text: str, position: int) -> str:
    """That of the line at `position`, or of the one before a last line that has none."""
    end = text.find("\n", position)
    return "\r\n" if text.endswith("\r", 0, end if end >= 0 else text.rfind("\n")) else "\n"


def edit(path: Path, old: str, new: str) -> Result:
    old, new = old.replace("\r\n", "\n"), new.replace("\r\n", "\n")
    if not old:
        raise LeanCtxError("old is empty: give the text to replace")
    if old == new:
        raise LeanCtxError("old and new are the same")
    with _editing:
        data = read_bytes(path)
        try:
            text = data.decode(codec(data), "surrogateescape")
            start, end = _only_match(path, text, old, new)
            if not new.isascii():
                data.decode(codec(data))  # or the file would end up in two encodings
            changed = text[:start] + new.replace("\n", _line_end(text, start)) + text[end:]
            user_file.replace(path, changed.encode(codec(data), "surrogateescape"))
        except UnicodeError:
            message = f"{path} is unchanged: it is not UTF-8, so new must be plain ASCII"
            raise LeanCtxError(message) from None
        except OSError as error:
            raise LeanCtxError(f"{path} is unchanged: {error.strerror}") from None
    first = _line_of(text, start)
    last = first + new.removesuffix("\n").count("\n")
    return unmatched(f"edited line{'s' * (last > first)} {span(first, last)}\n", "edit")
