"""The graph of which source files use which."""

import os
import posixpath
import re
from collections import defaultdict
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from lean_ctx.errors import LeanCtxError
from lean_ctx.files import references
from lean_ctx.files.imports import Import, imports_of
from lean_ctx.files.outline import file_type
from lean_ctx.files.outline.model import Language
from lean_ctx.files.resolve import MANIFESTS, Resolver
from lean_ctx.files.source import Source, read_bytes
from lean_ctx.files.walk import Listing, Permitted, walk

MAX_SOURCES = 50_000
_COMPONENTS = (".vue", ".svelte", ".astro")
_TEST = re.compile(r"/(tests?|specs?|__tests__|testdata)/|/test_|[._](test|spec)\.|Tests?\.")
_MOST_DEFINERS = 4  # a name that more files define tells nothing


@dataclass(frozen=True)
class Facts:
    language: str
    lines: int
    imports: list[Import]
    names: references.Names | None


@dataclass
class Dependencies:
    """Files are absolute, with forward slashes."""

    listing: Listing
    facts: dict[str, Facts] = field(default_factory=dict)
    uses: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    used_by: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    outside: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))

    def link(self, user: str, used: list[str]) -> None:
        for file in used:
            if file != user:
                self.uses[user].add(file)
                self.used_by[file].add(user)


def is_test(file: str, root: Path) -> bool:
    return bool(_TEST.search(file.removeprefix(root.as_posix())))


def text_of(file: str) -> str:
    """Empty for a file that can't be read as text."""
    try:
        return Source(Path(file), read_bytes(Path(file))).text
    except LeanCtxError:
        return ""


def _language(file: str) -> str:
    kind = file_type(Path(file))
    return kind.name if isinstance(kind, Language) else "javascript" * file.endswith(_COMPONENTS)


@lru_cache(maxsize=MAX_SOURCES)
def _facts(file: str, language: str, _stamp: tuple[int, ...]) -> Facts:
    text = text_of(file)
    imports = imports_of(language, text)
    if language == "rust":  # an inner module's `super` is this very file
        imports = [i for i in imports if i.module != "super" or not text[i.position].isspace()]
        imports += [Import(path) for path in set(re.findall(r"crate(?:::\w+)+(?![\w:])", text))]
    names = None
    if language in references.LANGUAGES:
        names = references.names_in(language, posixpath.dirname(file), text, imports)
    return Facts(language, text.count("\n"), imports, names)


def _go_folder(module: str, packages: dict[str, str]) -> str:
    owners = (name for name in packages if f"{module}/".startswith(f"{name}/"))
    owner = max(owners, key=len, default="")
    return packages[owner] + module.removeprefix(owner) if owner else module


def _may_use(graph: Dependencies, user: str, used: str) -> bool:
    languages = {graph.facts[user].language, graph.facts[used].language}
    related = len(languages) == 1 or languages <= {"java", "kotlin", "scala"}
    return related and (user.endswith("_test.go") or not used.endswith("_test.go"))


def _link_by_names(graph: Dependencies, packages: dict[str, str]) -> set[str]:
    """Returns the namespaces that the project defines."""
    definers: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for file, facts in graph.facts.items():
        for namespace, name in facts.names.defined if facts.names else ():
            definers[namespace][name].append(file)
    for file, facts in graph.facts.items():
        if not facts.names:
            continue
        imported = {_go_folder(i.module, packages) for i in facts.imports if facts.language == "go"}
        for namespace in (facts.names.visible | imported) & definers.keys():
            known = definers[namespace]
            for name in known.keys() & facts.names.mentioned:
                reachable = namespace not in imported or name[0].isupper()
                if reachable and len(known[name]) <= _MOST_DEFINERS and file not in known[name]:
                    graph.link(file, [each for each in known[name] if _may_use(graph, file, each)])
    return set(definers)


def dependencies(root: Path, permitted: Permitted) -> Dependencies:
    graph = Dependencies(walk(root, permitted))
    files = [file.replace(os.sep, "/") for file in graph.listing.files]
    sources = {file: language for file in files if (language := _language(file))}
    if len(sources) > MAX_SOURCES:
        raise LeanCtxError(f"{root} holds over {MAX_SOURCES} source files, too many to follow")
    for file, language in sources.items():
        try:
            status = os.stat(file)
        except OSError:
            continue
        stamp = (status.st_mtime_ns, status.st_ctime_ns, status.st_size)
        graph.facts[file] = _facts(file, language, stamp)
    manifests = {file: text_of(file) for file in files if posixpath.basename(file) in MANIFESTS}
    resolver = Resolver(files, manifests)
    namespaces = _link_by_names(graph, resolver.packages)
    for file, facts in graph.facts.items():
        names_files = not facts.names or facts.language in ("ruby", "php")
        for found in facts.imports:
            if names_files and (used := resolver.files_for(facts.language, file, found)):
                graph.link(file, used)
            elif _go_folder(found.module, resolver.packages).replace("\\", ".") not in namespaces:
                graph.outside[file].append(found.module)
    return graph
