"""Tells when a running command's output cannot wait for its end."""

import re

from lean_ctx.compress.clean import strip_escapes

_LOOKED_AT = 4096
_QUESTION = (
    r"(?i)\[y(?:es)?/no?\b|\(y(?:es)?/no?\b|^\? |\?\s*$|^\s*(?:press|enter|type|choose|select)\b"
    r"|(?:password|passphrase|username|one-time code)\b[^:]{0,80}:\s*$|waiting for .{0,40}lock"
)
_PROMPT_END = r"[:>»›$#)\]]\s*$"
_PROGRESS = r"\d ?%|\d/\d|\.\.\.?\s*$|::|^\S*\s*[.FEsxX*]+$|[#=━█]{3}|[\u2800-\u28ff]"
_READY = (
    r"(?i)\b(?:ready|listening|serving|server (?:is )?(?:running|started|up)|running (?:on|at)"
    r"|started (?:\w+ )?(?:server|on|at|in)|startup complete|watching for|ctrl[-+ ]?c"
    r"|waiting for (?:file )?changes|forwarding from|accepting connections|compiled successfully)\b"
    r"|\b(?:localhost|127\.0\.0\.1|0\.0\.0\.0):\d|\bon port \d"
)


def _ending(data: bytes | bytearray) -> str:
    return strip_escapes(data[-_LOOKED_AT:].decode(errors="replace")).replace("\r\n", "\n")


def asks(data: bytes | bytearray, *, known_tool: bool) -> bool:
    """Whether `data` ends with a prompt. A known tool's unfinished line is mostly progress."""
    *lines, unfinished = _ending(data).split("\n")
    unfinished = unfinished.rpartition("\r")[2][-300:]
    last = unfinished or next((line[-300:] for line in reversed(lines) if line.strip()), "")
    if re.search(_QUESTION, last):
        return True
    if not unfinished.strip() or re.search(_PROGRESS, unfinished):
        return False
    return not known_tool or bool(re.search(_PROMPT_END, unfinished))


def says_ready(data: bytes | bytearray) -> bool:
    return bool(re.search(_READY, strip_escapes(data[-16 * _LOOKED_AT :].decode(errors="replace"))))
