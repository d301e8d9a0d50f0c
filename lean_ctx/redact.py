"""Masks credentials in whatever we store. Text that goes to the reader is never masked."""

import re

MASK = b"[masked]"
_KEY_LINE = rb"(?:\\n|[\w+/=:,\s-])"
_VALUE = rb"[^\s\"'`,;&(){}<>\[\]$\\]"

# (lower-case clues, expression). An expression is compiled only when a clue is present.
# Its group is what gets masked.
_RULES: tuple[tuple[tuple[bytes, ...], bytes], ...] = (
    (
        (b"private key",),
        rb"-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----\s*(" + _KEY_LINE + rb"{16,8192}?)"
        rb"(?=\s*-----END|\s*\Z|[^\w+/=:,\s\\-])",
    ),
    (
        (b"ghp_", b"gho_", b"ghu_", b"ghs_", b"ghr_", b"github_pat_", b"glpat-"),
        rb"(gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{20,}|glpat-[\w-]{16,})",
    ),
    ((b"sk-",), rb"(sk-(?<![\w-]sk-)[\w-]{20,})"),
    ((b"k_live_", b"k_test_"), rb"([sr]k_(?:live|test)_\w{16,})"),
    ((b"xox",), rb"(xox[abeoprs]-[\w-]{10,})"),
    ((b"hooks.slack.com",), rb"hooks\.slack\.com/services/([\w/]{20,})"),
    ((b"akia", b"asia"), rb"(A[KS]IA[A-Z0-9]{16})\b"),
    ((b"aiza", b"ya29."), rb"(AIza[\w-]{35}|ya29\.[\w-]{20,})"),
    (
        (b"npm_", b"hf_", b"pypi-ag"),
        rb"(npm_[A-Za-z0-9]{30,}|hf_[A-Za-z0-9]{30,}|pypi-Ag[\w-]{40,})",
    ),
    ((b"eyj",), rb"(eyJ(?<![\w-]eyJ)[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*)"),
    ((b"://",), rb"://[^\s/:@]{0,200}:([^\s/@]{1,500})@"),
    ((b"bearer ",), rb"(?i)bearer +((?=[a-z]*+[\d._~+/=-])[\w.~+/=-]{12,})"),
    ((b"authorization",), rb"(?i)authorization[\"']?: *[\"']?(?:basic|token) +([\w.~+/=-]{8,})"),
    ((b"cookie: ",), rb"(?i)cookie: +[\w.-]{1,80}=([^\r\n]{12,})"),
    ((b"curl ",), rb"curl [^\n]{0,300}?(?:-u|--user)[ =]?[\"']?[\w.@-]{1,80}:([^\s\"']+)"),
)
_NAMES = (
    *(b"password", b"passwd", b"passphrase", b"secret", b"token"),
    *(b"api_key", b"api-key", b"apikey", b"access_key", b"private_key", b"accountkey"),
)
# What follows such a name: `=value`, `: "value"`, or a value with a digit. `token = next(tokens)`
# and `password: str` are code.
_ASSIGNED = (
    rb"(?i)(?:_?key(?:_base)?)?(?:[\"']? ?[:=] ?[\"']([^\s\"']{6,})[\"']"
    rb"|=(%b{6,}+)(?![(\[),])"
    rb"|(?:[\"']? ?[:=]| is)? (?=%b{0,80}\d)(%b{8,}+)(?![(\[]))"
) % (_VALUE, _VALUE, _VALUE)


def _secret_spans(data: bytes) -> list[tuple[int, int]]:
    lowered = data.lower()
    spans = []
    for clues, expression in _RULES:
        if any(clue in lowered for clue in clues):
            spans += [match.span(1) for match in re.finditer(expression, data)]
    for name in _NAMES:
        position = lowered.find(name)
        while position >= 0:
            position += len(name)
            if match := re.compile(_ASSIGNED).match(data, position):
                spans.append(match.span(match.lastindex or 0))
                position = match.end()
            position = lowered.find(name, position)
    return sorted(spans)


def mask_bytes(data: bytes) -> bytes:
    """`data` with each credential replaced. Line numbers stay as they were."""
    pieces, done = [], 0
    for start, end in _secret_spans(data):
        if start >= done:
            pieces += [data[done:start], MASK]
        pieces.append(b"\n" * data.count(b"\n", max(start, done), end))
        done = max(done, end)
    return b"".join([*pieces, data[done:]])


def mask(text: str) -> str:
    return mask_bytes(text.encode(errors="surrogatepass")).decode(errors="surrogatepass")


def holds_credential(text: str) -> bool:
    return mask(text) != text
