"""Masks credentials in whatever we store. Text that goes to the reader is never masked."""

import re

MASK = b"[masked]"
_VALUE = rb"[^\s\"'`,;&(){}<>\[\]$\\]"

# By a clue that each match holds. An expression is compiled only when its clue is present, and
# starts with plain text, which `re` finds ten times sooner. Its group is what gets masked.
_EXACT_CASE = {
    b"PRIVATE KEY": rb"-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----\s*+"
    rb"((?:[\w+/=:,\s]|\\[nr]|-(?!----)){16,}+)",
    b"gh": rb"(gh[pousr]_[A-Za-z0-9]{20,})",
    b"github_pat_": rb"(github_pat_\w{20,})",
    b"glpat-": rb"(glpat-[\w-]{16,})",
    b"sk-": rb"(sk-(?<![\w-]sk-)[\w-]{20,})",
    b"k_live_": rb"([sr]k_live_\w{16,})",
    b"k_test_": rb"([sr]k_test_\w{16,})",
    b"xox": rb"(xox[abeoprs]-[\w-]{10,})",
    b"hooks.slack.com": rb"hooks\.slack\.com/services/([\w/]{20,})",
    b"IA": rb"(A[KS]IA[A-Z0-9]{16})\b",
    b"AIza": rb"(AIza[\w-]{35})",
    b"ya29.": rb"(ya29\.[\w-]{20,})",
    b"npm_": rb"(npm_[A-Za-z0-9]{30,})",
    b"hf_": rb"(hf_[A-Za-z0-9]{30,})",
    b"pypi-Ag": rb"(pypi-Ag[\w-]{40,})",
    b"eyJ": rb"(eyJ(?<![\w-]eyJ)[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*)",
    b"://": rb"://[^\s/:@]{0,200}+:([^\s/@]{1,500}+)@",
    b"curl ": rb"curl [^\n]{0,300}?(?:-u|--user)[ =]?[\"']?[\w.@-]{1,80}:([^\s\"']+)",
}
# What follows a credential's name: `=value`, `: "value"`, or a value with a digit.
# `token = next(tokens)` and `password: str` are code. A long run that is no value is passed over,
# or each name inside it would read it again.
_ASSIGNED = (
    rb"(?:_?key(?:_base)?)?(?:[\"']? ?[:=] ?[\"']([^\s\"']{6,}+)[\"']"
    rb"|=(%b{6,}+)(?![(\[),])|=%b{200,}"
    rb"|(?:[\"']? ?[:=]| is)? (?=%b{0,80}\d)(%b{8,}+)(?![(\[]))"
) % ((_VALUE,) * 4)
_KEY_NAME = rb"key(?:(?<=apikey)|(?<=api[_-]key)|(?<=access_key)|(?<=private_key)|(?<=accountkey))"
_LOWER_CASE = {
    b"bearer ": rb"bearer +((?=[a-z]*+[\d._~+/=-])[\w.~+/=-]{12,})",
    b"authorization": rb"authorization[\"']?: *[\"']?(?:basic|token) +([\w.~+/=-]{8,})",
    b"cookie: ": rb"cookie: +[\w.-]{1,80}=([^\r\n]{12,})",
}
_NAMES = {
    b"pass": rb"pass(?:word|wd|phrase)",
    b"secret": b"secret",
    b"token": b"token",
    b"key": _KEY_NAME,
}


def _found(rules: dict[bytes, bytes], text: bytes) -> list[re.Match[bytes]]:
    present = (expression for clue, expression in rules.items() if clue in text)
    return [match for expression in present for match in re.finditer(expression, text)]


def _assigned_values(lowered: bytes) -> list[re.Match[bytes]]:
    """The names share one expression, which is the dearest to compile."""
    values: list[re.Match[bytes]] = []
    if ends := sorted(name.end() for name in _found(_NAMES, lowered)):
        value_at, done = re.compile(_ASSIGNED).match, 0
        for end in ends:
            # A name at the very end of one value may have another: `token=a.password="b"`.
            if end >= done - len("_key_base=") and (value := value_at(lowered, end)):
                values.append(value)
                done = value.end()
    return values


def _secret_spans(data: bytes) -> list[tuple[int, int]]:
    lowered = data.lower()
    matches = _found(_EXACT_CASE, data) + _found(_LOWER_CASE, lowered) + _assigned_values(lowered)
    return sorted(match.span(match.lastindex) for match in matches if match.lastindex)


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
