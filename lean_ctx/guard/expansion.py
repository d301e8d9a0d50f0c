"""What bash makes of a word: quotes, variables, braces, `~` and wildcards."""

import codecs
import glob
import os
import re
from collections.abc import Collection, Iterator, Mapping
from itertools import islice
from pathlib import Path

from tree_sitter import Node

from lean_ctx.command.grammar import text_of
from lean_ctx.guard.jail import Refused
from lean_ctx.guard.words import LONGEST_PATH, Word

_MOST_WORDS = 20_000
# A quoted character is moved to a private plane until all expansion is done.
_ACTIVE = "*?[]{},~ \t\n"
_QUOTE = {ord(character): 0xF0000 + ord(character) for character in _ACTIVE}
_UNQUOTE = {quoted: plain for plain, quoted in _QUOTE.items()}
_QUOTE_BRACES = {code: quoted for code, quoted in _QUOTE.items() if chr(code) in "{},~"}
_BRACES = re.compile(r"\{([^{},]*+,[^{}]*+)\}")
_RANGE = re.compile(r"\{-?\w+\.\.-?\w+")
_VARIABLE = re.compile(r"\$(\w+)|\$\{(\w+)\}")


class _Unknown(Exception):
    pass


def _double_quoted(node: Node, variables: Mapping[str, str | None]) -> str:
    source, pieces, done = node.text or b"", [], 1

    def literal(end: int) -> str:
        return re.sub(r'\\(?:\n|([$`"\\]))', r"\1", source[done:end].decode(errors="replace"))

    for child in node.named_children:
        if child.type != "string_content":
            # The grammar counts blanks before a `$` as part of it.
            start = child.end_byte - len((child.text or b"").lstrip()) - node.start_byte
            pieces += [literal(start), _value(child, variables)]
            done = child.end_byte - node.start_byte
    return "".join([*pieces, literal(-1)])


def _value(node: Node, variables: Mapping[str, str | None]) -> str:
    name = _VARIABLE.fullmatch(text_of(node).lstrip())
    if not name or (value := variables.get(name[1] or name[2])) is None:
        raise _Unknown
    return value


def _marked(node: Node, variables: Mapping[str, str | None]) -> str:
    text = text_of(node)
    match node.type:
        case "concatenation" | "command_name":
            return "".join(_marked(child, variables) for child in node.children)
        case "raw_string":
            return text[1:-1].translate(_QUOTE)
        case "string":
            return _double_quoted(node, variables).translate(_QUOTE)
        case "ansi_c_string" if re.fullmatch(r"(?:[ -\[\]-~]|\\[ntr\\'])*+", text):
            return codecs.decode(text[2:-1], "unicode_escape").translate(_QUOTE)
        case "simple_expansion" | "expansion":
            return _value(node, variables).translate(_QUOTE_BRACES)
        case "process_substitution":
            return "/dev/fd/63"
        case "word" | "number" | "==" | "=~" | "$" | "regex" if not node.children:
            return re.sub(r"(?s)\\(.)", lambda found: found[1].translate(_QUOTE), text)
    raise _Unknown


def _without_braces(text: str) -> Iterator[str]:
    if found := _BRACES.search(text):
        for choice in found[1].split(","):
            yield from _without_braces(text[: found.start()] + choice + text[found.end() :])
    else:
        yield text


def matches(pattern: str, folders: Collection[Path]) -> Iterator[str]:
    for folder in folders:
        yield from sorted(_limited(glob.iglob(pattern, root_dir=folder)))


def _limited(texts: Iterator[str]) -> list[str]:
    if len(found := list(islice(texts, _MOST_WORDS + 1))) > _MOST_WORDS:
        raise Refused(f"One word stands for more than {_MOST_WORDS:,}. Name a folder instead.")
    return found


def _fields(marked: str, folders: Collection[Path]) -> Iterator[str]:
    for choice in _without_braces(marked):
        for field in re.split(r"[ \t\n]+", os.path.expanduser(choice)):
            found = []
            if len(field) < LONGEST_PATH and re.search(r"[*?[]", field):
                pattern = re.sub("[\U000f0000-\U000f007f]", _as_literal, field.replace("[^", "[!"))
                found = list(matches(pattern, folders))
            yield from found or [field.translate(_UNQUOTE)]


def _as_literal(quoted: re.Match[str]) -> str:
    return glob.escape(quoted[0].translate(_UNQUOTE))


def expand(
    node: Node, variables: Mapping[str, str | None], folders: Collection[Path]
) -> list[Word]:
    """A variable whose value is None is set by the line itself, to something unknown."""
    try:
        marked = _marked(node, variables)
        if _RANGE.search(marked) or "[[:" in marked or re.match(r"~[-+\d]", marked):
            raise _Unknown
    except _Unknown:
        return [Word(text_of(node), known=False)]
    quoted = re.search("['\"]", text_of(node))
    return [Word(text) for text in _limited(_fields(marked, folders)) if text or quoted]
