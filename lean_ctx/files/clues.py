"""Plain strings, one of which every match of an expression must hold.

Looking for them in a file's bytes is many times quicker than running the expression.
"""

import re
import warnings
from dataclasses import dataclass
from re import _parser  # type: ignore[attr-defined]
from typing import Any

# POSIX classes and fuzzy counts: `regex` knows them, and `re` would take them for plain text.
_BEYOND_RE = re.compile(r"\[:|(?<!\\)\{(?![\d,]+\})|\\\\\{")
_FOLDS_CASE = re.compile(r"\(\?[a-zA-Z]*i")
_MOST = 12


@dataclass(frozen=True)
class Clues:
    strings: tuple[bytes, ...] = ()  # none: any line may match
    lowered: bool = False  # look for them in lower-cased text
    enough: bool = False  # the expression is just its one clue


def _required(items: Any, *, ascii_only: bool) -> list[str]:
    """The best choice of strings for a parsed sequence: that whose shortest is the longest."""
    choices: list[list[str]] = []
    run = ""
    for operation, value in items:
        if operation.name == "LITERAL" and value != 10 and (value < 128 or not ascii_only):
            run += chr(value)
            continue
        choices.append([run])
        if operation.name == "BRANCH":
            branches = [_required(branch, ascii_only=ascii_only) for branch in value[1]]
            if all(branches):
                choices.append([string for branch in branches for string in branch])
        elif operation.name == "SUBPATTERN" or (operation.name.endswith("_REPEAT") and value[0]):
            choices.append(_required(value[-1], ascii_only=ascii_only))
        run = ""
    usable = [choice for choice in [*choices, [run]] if 0 < len(choice) <= _MOST and all(choice)]
    return max(usable, key=lambda choice: min(map(len, choice)), default=[])


def find_clues(pattern: str, *, ignore_case: bool) -> Clues:
    if _BEYOND_RE.search(pattern):
        return Clues()
    lowered = ignore_case or bool(_FOLDS_CASE.search(pattern))
    try:
        with warnings.catch_warnings(action="ignore"):
            parsed = _parser.parse(pattern)
        strings = _required(parsed, ascii_only=lowered)
    except re.PatternError, RecursionError, OverflowError:
        return Clues()
    enough = len(strings) == 1 and len(strings[0]) == len(parsed)
    enough = enough and all(operation.name == "LITERAL" for operation, _ in parsed)
    encoded = (string.encode(errors="replace") for string in strings)
    return Clues(tuple(each.lower() if lowered else each for each in encoded), lowered, enough)
