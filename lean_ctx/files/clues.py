"""Plain strings, one of which every match of an expression must hold.

Looking for them in a file's bytes is many times quicker than running the expression. Only the
common syntax is understood here. An expression with anything else in it has no clues.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

_TOKEN = re.compile(
    r"""(?: (?P<open>\((?:\?:|(?P<aside>\?<?[=!]))?(?![?*]))
          | (?P<bar>\|)
          | (?: (?P<close>\))
              | (?P<literal>[^\\\[(){|.^$*+?\n\r] | \\[!-/:-@\[-`{-~ ])
              | [.^$] | \\[AbBdDsStwWZ] | \[\^?+(?:[^\\\[\]]|\\.)++\]
            ) (?P<count>(?:[*+?]|\{\d+(?:,\d*)?\})[?+]?)?
          | (?P<unknown>.))""",
    re.VERBOSE | re.DOTALL | re.ASCII,
)
_FOLDS_CASE = "(?i)"
_MOST = 12
_MOST_GROUPS = 100


@dataclass(frozen=True)
class Clues:
    strings: tuple[bytes, ...] = ()  # none: any line may match
    lowered: bool = False  # look for them in lower-cased text
    enough: bool = False  # the expression is just its one clue


def _is_needed(token: re.Match[str]) -> bool:
    return not (token["count"] or "").startswith(("*", "?", "{0"))


def _best(choices: list[list[str]]) -> list[str]:
    """That whose shortest string is the longest."""
    usable = [choice for choice in choices if 0 < len(choice) <= _MOST and all(choice)]
    return max(usable, key=lambda choice: min(map(len, choice)), default=[])


def _required(tokens: Iterator[re.Match[str]], *, ascii_only: bool) -> list[str]:
    """The strings for all up to the end of the group, or of the expression."""
    branches: list[list[list[str]]] = [[[""]]]  # the last choice of each is the run being read
    for token in tokens:
        choices, letter = branches[-1], (token["literal"] or "")[-1:]
        if token["close"]:
            if not _is_needed(token):
                return []
            break
        if token["bar"]:
            branches.append([[""]])
            continue
        if is_plain := letter and _is_needed(token) and (letter.isascii() or not ascii_only):
            choices[-1][0] += letter
        elif token["open"]:
            inner = _required(tokens, ascii_only=ascii_only)
            choices.append([] if token["aside"] else inner)
        if token["count"] or not is_plain:
            choices.append([""])
    strings = list(map(_best, branches))
    return _best([[string for branch in strings for string in branch]]) if all(strings) else []


def find_clues(pattern: str, *, ignore_case: bool) -> Clues:
    """`pattern` is one that compiles."""
    lowered = ignore_case or pattern.startswith(_FOLDS_CASE)
    tokens = list(_TOKEN.finditer(pattern.removeprefix(_FOLDS_CASE)))
    if any(token["unknown"] for token in tokens) or pattern.count("(") > _MOST_GROUPS:
        return Clues()
    strings = _required(iter(tokens), ascii_only=lowered)
    is_plain = all(token["literal"] and not token["count"] for token in tokens)
    enough = is_plain and list(map(len, strings)) == [len(tokens)]
    encoded = (string.encode(errors="replace") for string in strings)
    return Clues(tuple(each.lower() if lowered else each for each in encoded), lowered, enough)
