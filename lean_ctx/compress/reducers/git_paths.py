"""Git quotes a path that is not ASCII, and writes its bytes in octal, at two tokens each."""

import re

from lean_ctx.compress.job import Job, Step

_QUOTED = r'(?<!\\)"((?:[^"\\]|\\.)*+)"'


def _spelled_out(quoted: re.Match[str]) -> str:
    octets = re.sub(r"\\([23][0-7]{2})", lambda code: chr(0xDC00 + int(code[1], 8)), quoted[1])
    path = octets.encode(errors="surrogateescape").decode(errors="surrogateescape")
    return path if path.isprintable() and "\\" not in path else quoted[0]


def unquoted(text: str) -> str:
    """A path with a control character, a backslash or another encoding stays as git gave it."""
    return re.sub(_QUOTED, _spelled_out, text) if '"' in text[:4096] else text


def reduce(lines: list[str], step: Step, job: Job) -> list[str]:
    """For lines that are a path, with or without a status before it."""
    is_entry = job.matcher(r'^(?:[A-Z]\d*\t.*)?"[^"]*"$')
    return [unquoted(line) if is_entry(line) else line for line in lines]
