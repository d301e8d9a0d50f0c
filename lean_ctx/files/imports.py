"""What a file imports. Expressions, not a grammar: a graph needs this of every file."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple


class Import(NamedTuple):
    module: str
    names: tuple[str, ...] = ()  # what is taken from it; each may be a module too
    position: int = 0


type _Reader = Callable[[re.Match[str]], Iterator[tuple[str, tuple[str, ...]]]]


def _first_words(listing: str) -> tuple[str, ...]:
    """`a as b, c  # why` gives a and c."""
    entries = re.sub(r"(#|//).*|[\\(){}]\s", " ", listing + " ").strip("({ ").split(",")
    return tuple(words[0] for entry in entries if (words := entry.split()))


def _whole(match: re.Match[str]) -> Iterator[tuple[str, tuple[str, ...]]]:
    yield match[match.lastindex or 0], ()


def _python(match: re.Match[str]) -> Iterator[tuple[str, tuple[str, ...]]]:
    if match[1]:
        yield match[1], _first_words(match[2])
    else:
        yield from ((module, ()) for module in _first_words(match[3]))


def _go(match: re.Match[str]) -> Iterator[tuple[str, tuple[str, ...]]]:
    yield from ((module, ()) for module in re.findall(r'(?m)^[^"/\n]*+"([^"\n]+)"', match[1]))


def _qualified(match: re.Match[str]) -> Iterator[tuple[str, tuple[str, ...]]]:
    """`a.b.C` and `a.b.{C, D}` take names from a.b."""
    path = match[1].strip(".\\")
    if match[2]:
        yield path, _first_words(match[2])
    else:
        module, _, name = path.rpartition("\\" if "\\" in path else ".")
        yield (module, (name,)) if module else (name, ())


def _rust(match: re.Match[str]) -> Iterator[tuple[str, tuple[str, ...]]]:
    if match[2]:
        yield "self", (match[2],)
        return
    prefixes, path = [""], ""
    for piece in re.findall(r"[{},]|[\w:*#]+", re.sub(r"//.*|\bas\s+\w+", "", match[1]) + ","):
        if piece == "{":
            prefixes.append(prefixes[-1] + path)
        elif piece in "}," and path:
            module, _, name = (prefixes[-1] + path).removeprefix("::").rpartition("::")
            yield (module, (name,)) if module else (name, ())
        if piece == "}" and len(prefixes) > 1:
            prefixes.pop()
        path = "" if piece in "{}," else piece


# Each starts with a plain character, which makes it many times quicker than with ^.
_LINE = r"\n[ \t]*+"
_GROUP = r"(\{[^{}]*+\})?"
_JVM = (_LINE + r"import +(?:static +)?([\w.*]++)" + _GROUP, _qualified)
_FORMS: dict[str, tuple[str, _Reader]] = {
    "python": (
        _LINE + r"(?:from +([\w.]++) +import *(\([^()]*+\)|(?:\\\r?\n|[^\n;])++)"
        r"|import +([\w., ]++)(?=[\r\n;#]|\Z))",
        _python,
    ),
    "javascript": (r"""(?:from|import|import\(|require\()\s*+["']([^"'\s]++)["']""", _whole),
    "go": (r"\nimport *(\([^()]*+\)|.*)", _go),
    "rust": (
        _LINE + r"(?:pub(?:\([\w :]*+\))? +)?(?:use +([\w\s:{},*#]{1,4000}+);|mod +(\w++);)",
        _rust,
    ),
    "c": (_LINE + r"""#[ \t]*+(?:include|import) *["<]([^">\n]++)""", _whole),
    "java": _JVM,
    "kotlin": _JVM,
    "scala": _JVM,
    "csharp": (_LINE + r"(?:global +)?using +(?:static +|\w++ *= *)?([\w.]++);", _whole),
    "swift": (_LINE + r"(?:@\w++ +)?import +(?:[a-z]++ +)?([\w.]++)", _whole),
    "php": (r"\nuse +(?:function +|const +)?([\w\\]++)" + _GROUP, _qualified),
    "ruby": (r"""(?:require(?:_relative)?|autoload[ (]:\w++,)[ (]+["']([^"'\n#]++)["']""", _whole),
    "bash": (
        _LINE + r"""(?:source|\.) +"?(?:\$\([^\n]{0,99}\)"?|\$\{?\w++\}?"?)?([\w./~-]++)""",
        _whole,
    ),
    "lua": (r"""require[ (]*+["']([\w./-]++)["']""", _whole),
    "elixir": (_LINE + r"(?:alias|import|use|require) +([A-Z][\w.]*+)" + _GROUP, _qualified),
    "zig": (r'@import\("([^"\n]++)"', _whole),
}
_PHP_FILES = (
    _LINE + r"""(?:\$\w++ = )?(?:require|include)(?:_once)?\b[^;'"\n]{0,80}+["']([^"'\n]++)["']""",
    _whole,
)


def imports_of(language: str, text: str) -> list[Import]:
    forms = [_FORMS[language], _PHP_FILES] if language == "php" else [_FORMS[language]]
    return [
        Import(module, names, match.start())
        for expression, read in forms
        for match in re.finditer(expression, "\n" + text)
        for module, names in read(match)
    ]
