"""Where a grammar fails, finds definitions by their keyword and their end by indentation."""

import re
from bisect import bisect_right
from operator import attrgetter

from tree_sitter import Node

from lean_ctx.files.outline.model import Kind, Outline, Symbol, descend

_WIDTH = 240
_MACRO = re.compile(r"\s*+#\s*+define\s++(\w++)(?:\([^)\\]*+\)?|[^\\/]{0,60}$)?")


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _extent(lines: list[str], first: int) -> tuple[int, int]:
    """The last line of the signature, and that of the definition."""
    head, depth = first, lines[first - 1].count("(") - lines[first - 1].count(")")
    while depth > 0 and head < min(first + 30, len(lines)):
        depth += lines[head].count("(") - lines[head].count(")")
        head += 1
    head = last = head if depth <= 0 else first
    indent = _indent(lines[first - 1])
    for number in range(head + 1, len(lines) + 1):
        line = lines[number - 1].strip()
        if not line:
            continue
        if _indent(lines[number - 1]) <= indent and line != "{":
            return head, number if line[0] in "})" or line == "end" else last
        last = number
    return head, last


def _place(symbols: list[Symbol], new: Symbol) -> None:
    first = attrgetter("first")
    while (start := bisect_right(symbols, new.first, key=first)) and (
        symbols[start - 1].first < new.first <= symbols[start - 1].last
    ):
        symbols = symbols[start - 1].members
    end = bisect_right(symbols, new.last, key=first)
    new.members = symbols[start:end]
    symbols[start:end] = [new]


def rescue_macros(outline: Outline, lines: list[str]) -> None:
    known = {symbol.first for _, symbol in descend(outline.symbols) if symbol.signature[:1] == "#"}
    for number, line in enumerate(lines, 1):
        if number not in known and (match := _MACRO.match(line)):
            last = number
            while last < len(lines) and lines[last - 1].rstrip().endswith("\\"):
                last += 1
            head = range(number, number + 1)
            signature = " ".join(match[0].split())
            _place(outline.symbols, Symbol(match[1], Kind.CONSTANT, signature, number, last, head))


def _is_quoted(root: Node, row: int, column: int) -> bool:
    node = root.named_descendant_for_point_range((row, column), (row, column + 1))
    return bool(node and re.search("string|comment|heredoc", node.type))


def rescue(outline: Outline, root: Node, lines: list[str], keywords: str) -> None:
    start = re.compile(
        rf"\s*+(?:[a-z@][\w()]*+ ){{0,5}}?({keywords}) *(?:<[^>]{{0,80}}> )?(?<!\w)"
        r"((?:[\w.$-]|:(?=\S))++)(?=\s*+(?:$|[({<:\[=]|extends|implements|do\b|final))"
    )
    known = {line for _, symbol in descend(outline.symbols) for line in symbol.head}
    for number, line in enumerate(lines, 1):
        if number in known or not (match := start.match(line[:_WIDTH])):
            continue
        is_variable = match[1] in ("struct", "enum", "union") and re.search("[=;,)]", line)
        if is_variable or _is_quoted(root, number - 1, match.start(2)):
            continue
        head, last = _extent(lines, number)
        signature = " ".join(each.strip()[:_WIDTH] for each in lines[number - 1 : head])
        kind = Kind.FUNCTION if re.match("fu?n|defp?$|$", match[1]) else Kind.TYPE
        name = match[2].rpartition(".")[2]
        symbol = Symbol(name, kind, signature.rstrip(" {:"), number, last, range(number, head + 1))
        _place(outline.symbols, symbol)
