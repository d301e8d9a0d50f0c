"""The `signatures` and `map` views: an outline as text."""

from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter

from lean_ctx.files.imports import imports_of
from lean_ctx.files.outline import file_type
from lean_ctx.files.outline.model import Kind, Language, Outline, Symbol, descend
from lean_ctx.files.result import fitting, plural, span
from lean_ctx.files.source import Source
from lean_ctx.tokens import count

MAP_SHARE = 0.09  # of the file's tokens
MAP_LEAST, MAP_MOST = 30, 2000
_CALLABLE = (Kind.FUNCTION, Kind.PROTOTYPE)


def signatures(outline: Outline, deepest: int = 99) -> str:
    """A line for each symbol; neighbours with the same range share one."""
    entries = (
        (f"{' ' * len(owners)}{span(symbol.first, symbol.last)}", symbol.signature)
        for owners, symbol in descend(outline.symbols)
        if len(owners) <= deepest
    )
    return "".join(
        f"{start} {'; '.join(signature for _, signature in shared)}\n"
        for start, shared in groupby(entries, key=itemgetter(0))
    )


def _public(symbols: list[Symbol]) -> list[Symbol]:
    """Where nothing is marked public, as in a program's main file, everything is of interest."""
    return [symbol for symbol in symbols if symbol.public] or symbols


def top_level(symbols: list[Symbol]) -> list[Symbol]:
    """The public symbols, with those in namespaces. Of overloads, only the first."""
    found: dict[tuple[str, str], Symbol] = {}
    for symbol in _public(symbols):
        inner = top_level(symbol.members) if symbol.kind is Kind.NAMESPACE else []
        if not any(each.kind is Kind.TYPE for each in inner):
            found.setdefault((symbol.name, ""), symbol)
        for each in inner:
            found.setdefault((each.name, each.signature * (each.kind is Kind.TYPE)), each)
        if symbol.kind is Kind.TYPE and found[symbol.name, ""] is not symbol:
            found[symbol.name, symbol.signature] = symbol  # an impl or an extension
    return list(found.values())


def _members(symbol: Symbol) -> list[Symbol]:
    """A type's methods, or its fields if it has none."""
    if symbol.kind is Kind.RECORD:
        return symbol.members
    members = _public(symbol.members) if symbol.kind is Kind.TYPE else []
    return [each for each in members if each.kind in (*_CALLABLE, Kind.TYPE)] or members


def names(symbols: list[Symbol]) -> list[str]:
    return list(dict.fromkeys(symbol.name for symbol in symbols))


def _entry(symbol: Symbol, *, signed: bool, members: bool) -> str:
    listed = ", ".join(names(_members(symbol))) if members else ""
    title = symbol.signature if signed else symbol.name
    title = title.removesuffix(" = …") if listed else title
    return f"{span(symbol.first, symbol.last)} {title}{': ' * bool(listed)}{listed}\n"


def _with_member_signatures(symbol: Symbol) -> str:
    if symbol.first == symbol.last or symbol.kind is Kind.RECORD:
        return _entry(symbol, signed=True, members=True)
    entries = (_entry(each, signed=True, members=False) for each in (symbol, *_members(symbol)))
    return " ".join(entries)


def _split(symbols: list[Symbol]) -> tuple[list[Symbol], list[Symbol]]:
    """Types and functions; then plain values."""
    values = [each for each in symbols if each.kind in (Kind.VALUE, Kind.CONSTANT)]
    return [each for each in symbols if each.kind not in (Kind.VALUE, Kind.CONSTANT)], values


def _code_layouts(symbols: list[Symbol]) -> Iterator[str]:
    """From the fullest to the briefest."""
    main, values = _split(symbols)
    rest = f"values: {', '.join(names(values))}\n" if values else ""
    yield "".join(map(_with_member_signatures, symbols))
    for signed, members in ((True, True), (False, True), (True, False), (False, False)):
        yield "".join(_entry(each, signed=signed, members=members) for each in main) + rest


def _imported(source: Source, outline: Outline) -> list[str]:
    language = file_type(source.path, source.text)
    modules = []
    line, counted = 1, 0
    for found in imports_of(language.name, source.text) if isinstance(language, Language) else []:
        line += source.text.count("\n", counted, found.position)
        counted = found.position
        if line not in outline.comments and found.module != "self":
            bare = not found.module.strip(".")  # from . import a
            modules += [found.module + name for name in found.names] if bare else [found.module]
    return list(dict.fromkeys(modules))


def listed(title: str, entries: list[str], budget: int) -> str:
    kept = fitting((f" {entry}," for entry in entries), budget) or [f" {e}" for e in entries[:1]]
    more = f" (+{len(entries) - len(kept)} more)" * (len(kept) < len(entries))
    return f"{title}{''.join(kept).rstrip(',')}{more}\n" if entries else ""


def _fits(text: str, budget: int) -> bool:
    return len(text) <= budget * 8 and count(text) <= budget


def file_map(source: Source, outline: Outline, most: int = MAP_MOST) -> str:
    """The fullest layout that stays within a small share of the file's tokens."""
    budget = min(max(int(source.tokens * MAP_SHARE), MAP_LEAST), most)
    if file_type(source.path) == "lock":
        entries = [symbol.signature for symbol in outline.symbols]
        return listed(f"{plural(len(entries), 'package')}:", entries, budget - 15)
    if not outline.is_code:
        layouts = (signatures(outline, deepest) for deepest in (3, 2, 1, 0))
        fitted = next((layout for layout in layouts if _fits(layout, budget)), "")
        return fitted or listed("top level:", names(outline.symbols), max(budget, 80) - 10)
    imports = listed("imports:", _imported(source, outline), most // 4)
    symbols = top_level(outline.symbols)
    for layout in _code_layouts(symbols):
        if _fits(imports + layout, budget):
            return imports + layout
    main, values = _split(symbols)
    text = imports + listed("defines:", names(main), most // 2)
    return text + listed("values:", names(values), max(budget - count(text) - 8, MAP_LEAST))
