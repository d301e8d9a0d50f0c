"""Outlines of Markdown, JSON, YAML and TOML: headings and keys."""

from tree_sitter import Node

from lean_ctx.files.outline.model import Kind, Outline, Symbol, text
from lean_ctx.files.outline.syntax import MAX_DEPTH, comment_lines, last_line, parse
from lean_ctx.files.result import plural

_PAIRS = ("pair", "block_mapping_pair", "flow_pair")
_TABLES = ("table", "table_array_element")
_LISTS = ("array", "block_sequence", "flow_sequence")
_SHORT = 60
_NAMED_ITEMS = 30  # of a longer list, the first item stands for all


def _section(name: str, signature: str, first: int, last: int) -> Symbol:
    return Symbol(name, Kind.SECTION, signature, first, last, range(first, first + 1))


def markdown(data: bytes) -> Outline:
    outline = Outline([])
    opened: list[tuple[int, Symbol]] = []
    end = data.count(b"\n") + (not data.endswith(b"\n"))
    waiting = [parse("markdown", data + b"\n")]
    while waiting:
        node = waiting.pop()
        if node.type in ("document", "section"):
            waiting += reversed(node.named_children)
        elif node.type == "html_block" and text(node).lstrip().startswith("<!--"):
            if text(node).rstrip().endswith("-->"):
                outline.comments.update(range(node.start_point[0] + 1, last_line(node) + 1))
        elif node.type in ("atx_heading", "setext_heading"):
            marker = node.child(0) if node.type == "atx_heading" else node.named_children[-1]
            level = int(marker.type.split("_")[1][1])  # atx_h2_marker, setext_h1_underline
            title = " ".join(text(node.child_by_field_name("heading_content")).split())
            first = node.start_point[0] + 1
            while opened and opened[-1][0] >= level:
                opened.pop()[1].last = first - 1
            symbol = _section(title, f"{'#' * level} {title}", first, end)
            (opened[-1][1].members if opened else outline.symbols).append(symbol)
            opened.append((level, symbol))
    return outline


def _items(node: Node) -> list[Node]:
    return [each for each in node.named_children if each.type != "comment"]


def _key(node: Node) -> tuple[Symbol, bool]:
    """The symbol, and whether its signature holds the whole value."""
    first, parts = node.start_point[0] + 1, _items(node)
    key = text(parts[0]) if parts else ""
    name, last = key.strip("\"'"), last_line(node)
    if node.type in _TABLES:
        depth = 1 + _TABLES.index(node.type)
        return _section(name, "[" * depth + key + "]" * depth, first, last_line(parts[-1])), False
    value = parts[-1] if len(parts) > 1 else None
    if value and value.end_byte - value.start_byte <= _SHORT and first == last:
        return _section(name, f"{name}: {text(value)}", first, last), True
    while value and value.type in ("block_node", "flow_node") and value.named_children:
        value = value.named_children[-1]
    size = f" [{plural(len(_items(value)), 'item')}]" if value and value.type in _LISTS else ""
    return _section(name, name + size, first, last), False


def keys(grammar: str, data: bytes) -> Outline:
    root = parse(grammar, data)
    outline = Outline([])
    if root.has_error:
        outline.note = f"[not all of this parses as {grammar.upper()}: keys may be missing]\n"
    unlisted: list[Symbol] = []
    waiting = [(root, outline.symbols, 0)]
    while waiting:
        node, siblings, depth = waiting.pop()
        children = node.named_children
        if node.type == "comment":
            outline.comments.update(comment_lines(data, node))
        elif node.type in _PAIRS + _TABLES:
            symbol, whole = _key(node)
            siblings.append(symbol)
            siblings, depth = symbol.members, depth + 1
            children = [] if whole or depth > MAX_DEPTH else children[1:]
        elif node.type in _LISTS and len(items := _items(node)) > _NAMED_ITEMS:
            if siblings is outline.symbols:
                size = f"[{plural(len(items), 'item')}; the first:]"
                siblings.append(_section(size, size, node.start_point[0] + 1, last_line(node)))
                siblings = siblings[-1].members
            commented = any(
                data.find(sign, *node.byte_range) >= 0 for sign in (b" #", b"\n#", b" //")
            )
            waiting += [
                (each, unlisted, depth) for each in children if commented and each != items[0]
            ]
            children = items[:1]
        waiting += [(each, siblings, depth) for each in reversed(children)]
    return outline
