"""Finds the programs of a command line whose output goes straight to the agent.

This knows a small part of the shell's grammar on purpose. A line with anything else in it
(a substitution, a here-document, a loop, a redirected stdout) has no such programs.
"""

import re

_TOKEN = re.compile(
    r"""(?P<blank>[ \t]+)
      | (?P<operator>&&|\|\||[;|\n])
      | (?P<stderr>2>(?:&1|/dev/null))(?=[\s;&|]|\Z)
      | (?P<word>(?!\#)(?: [^\s'"\\$`;&|<>(){}] | \\. | \$\w
                         | '[^']*+' | "(?:[^"\\$`]|\\.|\$(?![({\[]))*+")++)
    """,
    re.VERBOSE,
)
_ASSIGNMENT = re.compile(r"\w+=")
_COMPOUND = {
    *("if", "for", "while", "until", "case", "select", "function", "coproc"),
    *("foreach", "repeat", "begin", "switch", "[["),  # zsh and fish too
}
# After one of these, a name may no longer stand for a program.
_REDEFINES = {".", "source", "eval", "alias", "hash", "enable", "builtin", "command", "autoload"}


class Program:
    def __init__(self, words: list[re.Match[str]]) -> None:
        self.name = words[0][0]
        self.start = words[0].start()
        self.text = " ".join(word[0] for word in words)  # with its arguments, as typed


def _commands(line: str) -> list[tuple[list[re.Match[str]], bool]]:
    """Each command's words, and whether it is part of a pipeline."""
    commands = []
    words: list[re.Match[str]] = []
    piped, at, line = False, 0, f"{line}\n"
    while at < len(line):
        token = _TOKEN.match(line, at)
        if not token:
            return []
        at = token.end()
        if token.lastgroup == "word":
            words.append(token)
        elif token.lastgroup == "operator" and words:
            commands.append((words, piped or token[0] == "|"))
            words, piped = [], token[0] == "|"
    return commands


def programs(line: str) -> list[Program]:
    commands = _commands(line)
    if any(word[0] in _COMPOUND for words, _ in commands for word in _leading(words)):
        return []
    found = []
    for words, piped in commands:
        while words and _ASSIGNMENT.match(words[0][0]) and "LD_" not in words[0][0][:5]:
            words = words[1:]
        if not words:
            continue
        program = Program(words)
        if program.name in _REDEFINES and not program.text.endswith("bin/activate"):
            break
        if not piped:
            found.append(program)
    return found


def _leading(words: list[re.Match[str]]) -> list[re.Match[str]]:
    """The words that could be keywords."""
    return words if words[0][0] in ("!", "time") else words[:1]
