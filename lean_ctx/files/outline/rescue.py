"""Where a grammar fails, finds definitions by their keyword and their end by indentation."""

import re
from bisect import insort

from tree_sitter import Node

from lean_ctx.files.outline.model import Kind, Outline, Symbol, descend

_WIDTH = 240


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
    while owner := next((each for each in symbols if each.first < new.first <= each.last), None):
        symbols = owner.members
    new.members = [each for each in symbols if new.first < each.first <= new.last]
    symbols[:] = [each for each in symbols if not new.first < each.first <= new.last]
    insort(symbols, new, key=lambda symbol: symbol.first)


def _is_quoted(root: Node, row: int, column: int) -> bool:
    node = root.named_descendant_for_point_range((row, column), (row, column + 1))
    return bool(node and re.search("string|comment|heredoc", node.type))


def rescue(outline: Outline, root: Node, lines: list[str], keywords: str) -> None:
    start = re.compile(
        rf"\s*+(?:[a-z@][\w()]*+ ){{0,5}}?({keywords}) *(?:<[^>]{{0,80}}> )?(?<![\w])([\w.:$-]++)"
        r"(?=\s*+(?:$|[({<:\[=]|extends|implements|do\b|final))"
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
        name = match[2].rstrip(":").rpartition(".")[2]
        symbol = Symbol(name, kind, signature.rstrip(" {:"), number, last, range(number, head + 1))
        _place(outline.symbols, symbol)
