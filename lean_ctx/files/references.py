"""Which files a file uses, in languages whose imports name a namespace, or that need none.

A file uses another if it mentions a name that the other defines, in a namespace that it can see.
"""

import re
from dataclasses import dataclass

from lean_ctx.files.imports import Import

_TYPES = (
    r"(?:class|interface|enum|record|struct|trait|object|protocol|actor|typealias) +([A-Z]\w*+)"
)
_DEFINED = {
    "java": _TYPES,
    "csharp": _TYPES,
    "php": _TYPES,
    "scala": _TYPES,
    "kotlin": _TYPES + r"|\n(?:[a-z]++ ){0,3}?(?:fun|val) (?:<[^>\n]*+> )?(?:[\w<>?]++\.)?(\w++)",
    "swift": r"\n(?:[@\w]++ ){0,4}?" + _TYPES,
    "ruby": r"\n *+(?:class|module) (?:\w++::)*+(\w++)",
    "go": r"\n(?:func|type|var|const) (\w++)|\n(?:var|const|type) \(((?:\n(?:\t.*+)?+)*+)",
    "elixir": r"def(?:module|protocol) +([\w.]++)",
}
LANGUAGES = frozenset(_DEFINED)
_NAMESPACE = re.compile(r"\n *(?:package|namespace) +([\w.\\]++)")
_COMMENT_OR_STRING = re.compile(r'//.*+|/\*(?s:.*?)(?:\*/|\Z)|#(?![\[{]).*+|"(?:\\.|[^"\\\n])*+"?')
_QUALIFIED = re.compile(r"\b((?:\w++[.\\]){1,12})[A-Z]")


@dataclass(frozen=True)
class Names:
    defined: frozenset[tuple[str, str]]  # namespace and name
    visible: frozenset[str]  # namespaces
    mentioned: frozenset[str]


def _go(folder: str, text: str, words: frozenset[str]) -> Names:
    """A package is known by its folder; the graph adds the folders that are imported."""
    defined = set()
    for name, group in re.findall(_DEFINED["go"], text):
        defined.update([name] if name else re.findall(r"\n\t(\w+)", group))
    defined -= {"_", "init", "main"}
    return Names(frozenset((folder, name) for name in defined), frozenset([folder]), words)


def names_in(language: str, folder: str, text: str, imports: list[Import]) -> Names:
    text = "\n" + _COMMENT_OR_STRING.sub("", text.replace("\r", ""))
    words = frozenset(re.findall(r"\w+" if language in ("go", "kotlin") else r"\b[A-Z]\w*", text))
    if language == "go":
        return _go(folder, text, words)
    own = ".".join(_NAMESPACE.findall(text)[: 3 if language == "scala" else 1]).replace("\\", ".")
    defined = set()
    for match in re.finditer(_DEFINED[language], text):
        outer, _, name = match[match.lastindex or 0].rpartition(".")
        defined.add((outer or own, name))
    visible = {own} | {prefix[:-1].replace("\\", ".") for prefix in _QUALIFIED.findall(text)}
    for found in imports:
        outer, _, last = found.module.rpartition(".")
        nested = language in ("java", "kotlin", "scala") and last[:1].isupper()  # a.b.Outer.Inner
        visible.add(outer if nested else found.module.replace("\\", "."))
    while language == "csharp" and own:
        visible.add(own := own.rpartition(".")[0])
    return Names(frozenset(defined), frozenset(visible), words)
