"""A file's definitions, headings or keys, with their lines."""

import re
from pathlib import PurePath
from weakref import WeakKeyDictionary

from lean_ctx.files.outline import documents, locks, managed, native, scripting, web
from lean_ctx.files.outline.model import Language, Outline, descend
from lean_ctx.files.outline.rescue import rescue, rescue_macros
from lean_ctx.files.outline.syntax import definitions, parse
from lean_ctx.files.source import Source

MAX_CHARACTERS = 5_000_000

# By extension, by whole name, or by the program on the #! line; all in lower case.
_TYPES: list[tuple[Language | str, str]] = [
    (scripting.PYTHON, ".py .pyi .pyw .bzl sconstruct python uv"),
    (scripting.RUBY, ".rb .rake .gemspec .ru rakefile gemfile ruby"),
    (scripting.PHP, ".php .phtml php"),
    (scripting.BASH, ".sh .bash .zsh .ksh .bats .bashrc .zshrc .profile sh bash zsh dash ksh"),
    (scripting.LUA, ".lua lua luajit"),
    (scripting.ELIXIR, ".ex .exs elixir"),
    (web.JAVASCRIPT, ".js .jsx .mjs .cjs node"),
    (web.TYPESCRIPT, ".ts .mts .cts deno bun tsx"),
    (web.TSX, ".tsx"),
    (native.C, ".c .h"),
    (native.CPP, ".cc .cpp .cxx .c++ .hh .hpp .hxx .h++ .ipp .tpp .tcc .inl .cu .cuh .ino"),
    (native.RUST, ".rs"),
    (native.GO, ".go"),
    (native.ZIG, ".zig"),
    (managed.JAVA, ".java"),
    (managed.CSHARP, ".cs .csx"),
    (managed.KOTLIN, ".kt .kts"),
    (managed.SCALA, ".scala .sc .sbt"),
    (managed.SWIFT, ".swift"),
    ("markdown", ".md .markdown .mdx .mdc"),
    ("json", ".json .jsonc .ipynb .webmanifest flake.lock deno.lock package.resolved"),
    ("yaml", ".yaml .yml podfile.lock"),
    ("toml", ".toml pipfile"),
    ("lock", " ".join(locks.ENTRIES)),
]
_BY_NAME = {name: kind for kind, names in _TYPES for name in names.split()}
_INTERPRETER = re.compile(r"#! ?\S*/(?:env +(?:-\S+ +)*)?([a-z]+)")
_CPLUSPLUS = re.compile(r"^[ \t]*+(?:class \w|namespace\b|template ?<|public:)|\w::\w", re.M)
_DEEP_YAML = re.compile(r"(?:^|[\r\n])[ \t?:-]{120}")  # its grammar crashes at 250 levels
_outlines: WeakKeyDictionary[Source, Outline | None] = WeakKeyDictionary()


def file_type(path: PurePath, text: str = "") -> Language | str | None:
    name, suffix = path.name.lower(), path.suffix.lower()
    if suffix == ".h" and _CPLUSPLUS.search(text):
        return native.CPP
    program = _INTERPRETER.match(text[:200])
    return _BY_NAME.get(name) or _BY_NAME.get(suffix) or _BY_NAME.get(program[1] if program else "")


def _code(source: Source, language: Language) -> Outline:
    data = source.text.encode()
    root = parse(language.grammar, data)
    outline = definitions(root, data, language)
    if root.has_error and language.simplify:
        simple_root = parse(language.grammar, language.simplify(data))
        simple = definitions(simple_root, data, language)
        for each in (outline, simple):
            rescue_macros(each, source.lines)
        sizes = [sum(1 for _ in descend(each.symbols)) for each in (outline, simple)]
        if not simple_root.has_error or sizes[1] >= sizes[0]:
            root, outline = simple_root, simple
    if root.has_error:
        rescue(outline, root, source.lines, language.keywords)
        outline.note = "[some syntax here was not understood: definitions may be missing]\n"
    if language.name == "javascript":
        web.mark_exports(outline)
    return outline


def _build(source: Source) -> Outline | None:
    kind = file_type(source.path, source.text)
    if kind == "lock":
        return locks.packages(source.path.name.lower(), source.text)
    if not kind or len(source.text) > MAX_CHARACTERS:
        return None
    if kind == "yaml" and _DEEP_YAML.search(source.text):
        return None
    if isinstance(kind, Language):
        return _code(source, kind)
    data = source.text.encode()
    return documents.markdown(data) if kind == "markdown" else documents.keys(kind, data)


def outline_of(source: Source) -> Outline | None:
    """None for a type that has no outline, or a file too large or tangled to parse."""
    if source not in _outlines:
        try:
            _outlines[source] = _build(source)
        except TimeoutError:
            _outlines[source] = None
    return _outlines[source]
