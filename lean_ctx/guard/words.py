"""An argument as the program will get it, and the options among a program's arguments."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from lean_ctx.guard.jail import Refused


@dataclass(frozen=True)
class Word:
    text: str
    known: bool = True  # False when only running the line would tell; `text` is then as typed
    fed: bool = False  # a file's name that `xargs` or `find` will supply

    def certain(self) -> str:
        if not self.known:
            raise Refused(f"The value of {self.text} is known only once it runs. Write it out.")
        return self.text


LONGEST_PATH = 4096
FED = Word("the piped names", known=False, fed=True)


def program_name(path: str) -> str:
    """`/usr/bin/python3.15` and `Python.exe` are both `python`."""
    name = re.sub(r"\.(?:exe|cmd|bat)$", "", re.split(r"[/\\]", path)[-1].lower())
    return re.sub(r"^(python|pip|pypy|ruby|perl|php|lua|gcc|g\+\+|clang)-?\d[\d.]*t?$", r"\1", name)


@dataclass(frozen=True)
class Argument:
    index: int
    option: str  # "-e", "--regexp", or "" for an operand
    value: Word | None = None


def _short_options(word: Word, valued: Collection[str]) -> Iterator[tuple[str, Word | None]]:
    for place, letter in enumerate(word.text[1:], start=2):
        if f"-{letter}" in valued and word.text[place:]:
            yield f"-{letter}", replace(word, text=word.text[place:])
            return
        yield f"-{letter}", None


def scan(words: Sequence[Word], valued: Collection[str] = ()) -> Iterator[Argument]:
    """As getopt reads them: `-rne x` is -r, -n, and -e with x, when -e is in `valued`."""
    rest, operands_only = enumerate(words), False
    for index, word in rest:
        options: list[tuple[str, Word | None]] = []
        if operands_only or not word.text.startswith("-") or word.text == "-":
            options = [("", word)]
        elif word.text == "--":
            operands_only = True
        elif word.text.startswith("--") or word.text in valued:
            name, equals, text = word.text.partition("=")
            options = [(name, replace(word, text=text) if equals else None)]
        else:
            options = list(_short_options(word, valued))
        for option, value in options:
            if value is None and option in valued:
                value = next(rest, (0, None))[1]
            yield Argument(index, option, value)


def leading_options(words: Sequence[Word], valued: Collection[str]) -> tuple[list[Argument], int]:
    """The options before the first operand, and that operand's index."""
    options: list[Argument] = []
    for argument in scan(words, valued):
        words[argument.index].certain()  # it could turn out to be any option
        if not argument.option:
            return options, argument.index
        options.append(argument)
    return options, len(words)
