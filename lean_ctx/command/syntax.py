"""Splits a command line into pipelines of simple commands. It only reads: the shell runs it."""

import re

_TOKEN = re.compile(
    r"""[ \t]*(?:(\d?>>?&?|&>>?|\d?<)|(&&|\|[|&]?|[;&\n])"""
    r"""|((?:[^\s'"\\|&;<>]|\\.|'[^']*'|"(?:[^"\\]|\\.)*+")++)|(.))""",
    re.DOTALL,
)
# A backslash before a letter stays, so that a Windows path keeps its parts.
_QUOTED = r"""(?s)'([^']*)'|"((?:[^"\\]|\\.)*+)"|\\(\W)"""
_KEYWORDS = {"if", "for", "while", "until", "case", "function", "select", "{", "!", "[["}


class Command:
    def __init__(self, words: list[str], *, redirected: bool = False) -> None:
        self.words = words
        self.redirected = redirected  # its stdout goes to a file


type Pipeline = list[Command]


def unquote(word: str) -> str:
    if "'" in word or '"' in word or "\\" in word:
        return re.sub(_QUOTED, lambda match: match[match.lastindex or 0], word)
    return word


def sends_stdout_away(operator: str, target: str) -> bool:
    return operator.lstrip("1&") in (">", ">>", ">|") and not target.startswith("/dev/std")


def parse_plain(line: str) -> list[Pipeline] | None:
    """Words, quotes, redirections, pipes and lists. None for anything that needs a grammar."""
    pipelines = [[Command([])]]
    redirection = ""
    for operator, separator, word, stray in _TOKEN.findall(line.strip()):
        command = pipelines[-1][-1]
        if stray or (redirection and not word) or _needs_grammar(word, command):
            return None
        if redirection:
            command.redirected |= sends_stdout_away(redirection, word)
        elif word:
            command.words.append(unquote(word))
        elif separator in ("|", "|&"):
            pipelines[-1].append(Command([]))
        elif separator and command.words:
            pipelines.append([Command([])])
        redirection = operator
    return [pipeline for pipeline in pipelines if all(each.words for each in pipeline)]


def _needs_grammar(word: str, command: Command) -> bool:
    if word.startswith("#") or "\\\n" in word or (word in _KEYWORDS and not command.words):
        return True
    if "(" not in word and ")" not in word and "`" not in word:
        return False
    bare = re.sub(_QUOTED, "", word)
    return "$(" in word or "`" in word or "(" in bare or ")" in bare


def parse(line: str) -> list[Pipeline] | None:
    """The pipelines that print to the caller, in order. None if the line cannot be read."""
    if line.replace(" ", "").replace("-", "").isalnum():
        return [[Command(line.split())]]
    if (pipelines := parse_plain(line)) is not None:
        return pipelines
    from lean_ctx.command.grammar import parse_any

    return parse_any(line)
