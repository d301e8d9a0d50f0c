"""Blanks out the uses of C's preprocessor that no grammar can parse. Positions stay the same."""

import re

_NAME = rb"(?:_*[A-Z][A-Z0-9]*_[A-Z0-9_]*+|__[a-z_]++)"
_ARGUMENTS = rb"(?:[ \t]*\((?:[^()]|\((?:[^()]|\([^()]{0,200}+\)){0,300}+\)){0,400}+\))"
_MACRO = rb"\b" + _NAME + rb"\b" + _ARGUMENTS + rb"?+"
_USES = (  # compiled only when needed, since that takes milliseconds
    rb"^[ \t]*+#(?:\\\r?\n|.)*+|//.*+|/\*(?s:.*?)(?:\*/|\Z)|\"(?:\\.|[^\"\\\n])*+\"?"  # left alone
    rb"|\b(?:class|struct|union|enum)[ \t]++((?:%b\s++){1,4})"
    rb"(?=\w++\s*+(?:[:{;<]|final|%b\s*+[:{]))"
    rb"|(?<=[a-z0-9] )(%b)(?=\s++(?:: *(?:public|private|protected)\b))"
    rb"|^[ \t]*+(%b)(?=[ \t]*+\r?\n(?!\s*+[{),|=]))"  # alone on its line
    rb"|(?:\)|\bconst|\bnoexcept|\boverride)((?:\s++%b){1,6})(?=\s*+(?:[{:]|[;=]))"
    rb"|(?:^|\b(?:static|inline|extern|constexpr|explicit|virtual|friend)\b|>)"
    rb"[ \t]*+((?:%b\s++){1,4})(?=[\w:]++(?:<|[\s*&]++[\w(]))" % ((_MACRO,) * 6)
)
_CONDITION = re.compile(rb"^[ \t]*+#[ \t]*+(if|el|endif)(?:\\\r?\n|.)*+", re.MULTILINE)
_DEFINE = re.compile(rb"^[ \t]*+#[ \t]*+(?:define|undef)(?:\\\r?\n|.)*+", re.MULTILINE)
_TO_BLANKS = bytes(byte if byte == 10 else 32 for byte in range(256))


def _blank(data: bytearray, start: int, end: int) -> None:
    data[start:end] = data[start:end].translate(_TO_BLANKS)


def _is_enumerator(source: bytes, match: re.Match[bytes]) -> bool:
    """The last one has no comma, and so looks like a macro alone on its line."""
    if b"(" in match[0] or not source[match.end() : match.end() + 200].lstrip().startswith(b"}"):
        return False
    opening = source.rfind(b"{", 0, match.start())
    return b"enum" in source[max(opening - 100, 0) : opening].rpartition(b";")[2]


def without_macros(source: bytes) -> bytes:
    """Conditions go, with each later branch that opens or closes what it does not itself hold."""
    data = bytearray(source)
    for match in re.finditer(_USES, source, re.MULTILINE):
        if match.lastindex and not _is_enumerator(source, match):
            _blank(data, *match.span(match.lastindex))
    for match in _DEFINE.finditer(source):  # `rescue` lists them
        _blank(data, *match.span())
    later_branches: list[int | None] = []  # for each open condition, where its present one began
    for match in _CONDITION.finditer(source):
        start = later_branches.pop() if match[1] != b"if" and later_branches else None
        if start is not None:
            branch = data[start : match.start()]
            if any(branch.count(pair[0]) != branch.count(pair[1]) for pair in (b"{}", b"()")):
                _blank(data, start, match.start())
        if match[1] != b"endif":
            later_branches.append(match.end() if match[1] == b"el" else None)
        _blank(data, *match.span())
    return bytes(data)
