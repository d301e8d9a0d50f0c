"""How strongly a line of any program's log speaks of a failure."""

import re

# Looked for first, in lower case: most lines hold none, and that is quick to see.
_CLUES = re.compile(
    r"err|fail|fatal|panic|exception|traceback|assert|denied|refused|not |no |cannot|can't|could"
    r"|unable|invalid|missing|time|abort|fault|kill|crash|expect|warn|undefined|exit|critical"
    r"|conflict|reject|forbid|unauth|received|[✕✖✗✘×●❌]|^e  |[ =][45]\d\d\b"
)
_PASSED = re.compile(
    r"\b(?:PASS(?:ED)?|SKIP(?:PED)?|XFAIL)\b|^\s*(?:ok|[✓✔√]|=== (?:RUN|PAUSE|CONT))\s|\.\.\. ok$"
)
_NONE_FAILED = re.compile(
    r"(?i)\b(?:0|no) (?:errors?|fail\w*|warnings?)|(?:errors?|fail\w{0,4})[:=] ?0\b"
)
_STRONG = re.compile(
    r"##\[error|::error|(?<![\w./-])(?:ERROR|ERR!|FAIL(?:ED|URE|URES)?|FATAL|CRITICAL|PANIC)(?![\w./-]\w)"
    r"|(?<![\w./-])(?:[Ee]rror|[Ff]atal|panic)(?:\[\w+\]| [A-Z]+\d+)?:|^\s*error |panicked at"
    r"|[a-z](?:Error|Exception|Failure)(?::|$)|^Traceback |^E   "
    r"|^\s*(?:[✕✖✗✘×●❌]|not ok) (?!Console$)"
    r"|\b[1-9]\d* (?:\w+ )?(?:failed|failing|failures?|errors?)\b|Segmentation fault|\*\*\* "
    r"|(?i:exit(?:ed|ing)? (?:with )?(?:code|status):? [1-9])|^Killed|(?i:assert\w* failed)"
)
_WEAK = re.compile(
    r"(?i)(?<![\w./-])(?:errors?|fail(?:s|ed|ing|ures?)?|exception|denied|refused|not found|no such"
    r"|cannot|can't|could not|unable to|invalid|missing|timed out|abort(?:ed|ing)?|killed|crash\w*"
    r"|(?:un)?expected|received:|undefined reference|conflict|rejected|forbidden|unauthorized)"
    r"""(?![\w/-])|(?:" |status[=: ]+|HTTP\S* )[45]\d\d\b"""
)
_WARNING = re.compile(r"(?i)\bwarn(?:ing)?\b|[a-z]Warning:")
_LOOKED_AT = 500  # characters of a line


def says_passed(line: str) -> bool:
    return bool(_PASSED.search(line, 0, _LOOKED_AT))


def strength(line: str) -> float:
    """1 for a failure, less for a line that may be one, 0 for most."""
    line = line[:_LOOKED_AT]
    if not _CLUES.search(line.lower()) or says_passed(line):
        return 0
    line = _NONE_FAILED.sub("", line)
    if _STRONG.search(line):
        return 1
    if _WARNING.search(line):
        return 0.2
    return 0.4 if _WEAK.search(line) else 0
