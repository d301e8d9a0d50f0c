"""What an outline is made of, and how a language is described."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple

from tree_sitter import Node

Kind = Enum(
    "Kind",
    [
        "TYPE",  # has members
        "NAMESPACE",  # its members count as top-level
        "FUNCTION",
        "PROTOTYPE",  # a function's declaration; not listed inside a function
        "VALUE",  # a field, constant or variable; not listed inside a function
        "RECORD",  # a value that has members; not listed inside a function
        "CONSTANT",  # a macro, alias or case; listed wherever it is
        "SECTION",  # a heading, or a key of a data file
        "CLOSURE",  # not listed, but what it holds is local
        "COMMENT",
        "SKIP",
    ],
)


@dataclass(eq=False)
class Symbol:
    name: str
    kind: Kind
    signature: str  # on one line
    first: int  # line numbers, from 1
    last: int
    head: range  # the lines of the signature, without decorators
    public: bool = True
    members: list[Symbol] = field(default_factory=list)


@dataclass
class Outline:
    symbols: list[Symbol]
    comments: set[int] = field(default_factory=set)  # lines that hold nothing else
    note: str = ""
    is_code: bool = False


def descend(symbols: list[Symbol]) -> Iterator[tuple[tuple[Symbol, ...], Symbol]]:
    """Each symbol in the file's order, after those that enclose it."""
    waiting: list[tuple[tuple[Symbol, ...], Symbol]] = [((), each) for each in reversed(symbols)]
    while waiting:
        yield (entry := waiting.pop())
        if members := entry[1].members:
            owners = (*entry[0], entry[1])
            waiting += [(owners, member) for member in reversed(members)]


class Found(NamedTuple):
    """A rule's verdict on a node. What it leaves empty is worked out in the usual way."""

    kind: Kind
    name: str = ""
    body: Node | None = None
    prefix: str = ""  # for the signature


type Rule = Kind | Callable[[Node], Found | None]


@dataclass(frozen=True)
class Language:
    name: str
    grammar: str  # `module` or `module.function`, after `tree_sitter_`
    rules: Mapping[str, Rule]
    private: re.Pattern[str] | None = None  # found in a signature, up to the end of the name
    keywords: str = ""  # those that start a definition, for where the grammar fails
    simplify: Callable[[bytes], bytes] | None = None  # blanks out what the grammar fails on


def rules(kind: Rule, node_types: str) -> dict[str, Rule]:
    return dict.fromkeys(node_types.split(), kind)


def text(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def child(node: Node | None, *types: str) -> Node | None:
    return next((each for each in node.children if each.type in types), None) if node else None
