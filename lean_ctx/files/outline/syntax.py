"""Walks a syntax tree and lists its definitions, by the rules of its language."""

import re
import time
from functools import cache
from importlib import import_module

import tree_sitter
from tree_sitter import Node

from lean_ctx.files.outline.model import Found, Kind, Language, Outline, Symbol, child, text

COMMENTS = frozenset(
    ("comment", "line_comment", "block_comment", "multiline_comment", "documentation_comment")
)
MAX_DEPTH = 60
SECONDS = 2.0  # for a parse, and as much again for each megabyte
# These put something in front of the definition that they hold.
_DECLARING = ("lexical_declaration", "variable_declaration", "declaration_command")
_WRAPPERS = {
    *("decorated_definition", "export_statement", "ambient_declaration"),
    *("template_declaration", "friend_declaration", *_DECLARING),
}
_BODIES = (
    *("function_body", "class_body", "enum_class_body", "block", "computed_property"),
    *("getter", "property_delegate", "do_block", "arrow_expression_clause"),
)
_ANNOTATIONS = ("decorator", "annotation", "attribute_list", "attribute")
_DECLARATORS = ("variable_declaration", "variable_declarator", "property_element", "const_element")
_MAY_DEFINE = re.compile(rb"[\n{]|function|def |=>")
_BREAK = re.compile(r"(?<=[(\[<])\n|,?\n(?=[)\]>])")
_NOT_LOCAL = (Kind.VALUE, Kind.RECORD, Kind.PROTOTYPE)
_SCOPES = (Kind.TYPE, Kind.NAMESPACE)
_SHORT = 80


@cache
def _grammar(name: str) -> tree_sitter.Language:
    module, _, function = name.partition(".")
    load = getattr(import_module(f"tree_sitter_{module}"), function or "language")
    return tree_sitter.Language(load())


def parse(grammar: str, data: bytes) -> Node:
    """Raises TimeoutError: on text that is not of its language, a grammar can take minutes."""
    parser = tree_sitter.Parser(_grammar(grammar))
    deadline = time.monotonic() + SECONDS * (1 + len(data) / 1e6)
    try:
        return parser.parse(
            lambda start, _: data[start : start + 4096],
            progress_callback=lambda *_: time.monotonic() > deadline,
        ).root_node
    except ValueError:
        raise TimeoutError from None


def last_line(node: Node) -> int:
    row, column = node.end_point
    return max(row + (column > 0), node.start_point[0] + 1)


def _name(node: Node) -> str:
    for field in ("name", "declarator", "left", "pattern", "property", "key"):
        if named := node.child_by_field_name(field):
            return _name(named) if "declarator" in named.type else text(named)
    for each in node.named_children:
        if each.type in _DECLARATORS or "declarator" in each.type:
            return _name(each)
        if each.type.endswith(("identifier", "name")):
            return text(each)
    return ""


def _cuts(node: Node, end: int) -> list[tuple[int, int, bytes]]:
    """Comments and long decorators before `end`, each with what replaces it."""
    cuts, waiting = [], [node]
    while waiting:
        node = waiting.pop()
        if node.type in COMMENTS:
            cuts.append((*node.byte_range, b"\n"))
        elif node.type in _ANNOTATIONS and node.end_byte - node.start_byte > _SHORT:
            start = (node.text or b"").partition(b"(")[0][:_SHORT]
            cuts.append((*node.byte_range, start + "(…)".encode() + b"]" * (b"[" in start[:2])))
        else:
            waiting += [each for each in node.named_children if each.start_byte < end]
    return sorted(cuts)


def _one_line(data: bytes, outer: Node, end: int) -> str:
    start = outer.start_byte
    if data.find(b"\n", start, end) < 0:
        return data[start:end].decode(errors="replace").strip()
    pieces = []
    for cut_start, cut_end, replacement in _cuts(outer, end):
        pieces += [data[start:cut_start], replacement]
        start = cut_end
    lines = b"".join([*pieces, data[start:end]]).decode(errors="replace").split("\n")
    return _BREAK.sub("", "\n".join(filter(None, map(str.strip, lines)))).replace("\n", " ")


def _body(node: Node, kind: Kind) -> Node | None:
    """Where the signature stops. A short value is part of it."""
    body = node.child_by_field_name("body") or child(node, *_BODIES)
    if body or kind in (Kind.FUNCTION, Kind.PROTOTYPE):
        return body
    if node.end_byte - node.start_byte <= _SHORT and last_line(node) == node.start_point[0] + 1:
        return None
    if len(node.children_by_field_name("declarator")) > 1:  # a cut would lose the later names
        return None
    holder = node.child_by_field_name("declarator") or child(node, *_DECLARATORS) or node
    values = (each.child_by_field_name(f) for each in (node, holder) for f in ("value", "right"))
    equals = child(node, "=") or child(holder, "=")
    return next(filter(None, values), None) or (equals.next_sibling if equals else None)


def _head_start(node: Node) -> int:
    """The line of the name: the node itself may start with annotations."""
    named = node.child_by_field_name("name")
    return (named or node).start_point[0] + 1


def _symbol(data: bytes, node: Node, outer: Node, found: Found, language: Language) -> Symbol:
    body = found.body or _body(node, found.kind)
    end = body.start_byte if body else node.end_byte
    signature = found.prefix + _one_line(data, outer, end)
    if found.kind in (Kind.VALUE, Kind.CONSTANT) or (body and signature.endswith("=")):
        lists_names = signature.count("=") > 1 and "{" not in signature
        cut = len(signature) > 4 * _SHORT and not lists_names
        elided = body and found.kind is not Kind.FUNCTION and signature.endswith("=")
        signature = (f"{signature[: 4 * _SHORT]}…" if cut else signature) + " …" * bool(elided)
    signature = signature.removesuffix(" end").removesuffix("=>").rstrip(" :;,={\\")
    name = " ".join((found.name or _name(node) or signature.partition("(")[0]).split())
    if name not in signature and found.kind is not Kind.FUNCTION:
        signature += f" {{…}} {name}"  # C puts a typedef's name last
    first, start = outer.start_point[0] + 1, _head_start(node)
    head_end = first + data[outer.start_byte : end].rstrip().count(b"\n")
    front = signature[: max(signature.find(f"{name}("), signature.find(name), 0)] + name
    public = not (language.private and language.private.search(f"{front}\0{name}"))
    head = range(min(start, head_end), head_end + 1)
    return Symbol(name, found.kind, signature, first, last_line(node), head, public)


def comment_lines(data: bytes, node: Node) -> range:
    """The lines on which `node` is alone."""
    start, end = node.byte_range
    first, last = node.start_point[0] + 1, last_line(node)
    if node.start_point[1] > 200 or data[start - node.start_point[1] : start].strip():
        first += 1
    if node.end_point[1] and data[end : end + 200].partition(b"\n")[0].strip():
        last -= 1
    return range(first, last + 1)


def _verdict(node: Node, language: Language) -> Found | None:
    rule = Kind.COMMENT if node.type in COMMENTS else language.rules.get(node.type)
    return Found(rule) if isinstance(rule, Kind) else rule(node) if rule else None


def definitions(root: Node, data: bytes, language: Language) -> Outline:
    outline = Outline([], is_code=True)
    # A node, what wraps it, the list that it joins, how deep that is, and whether it is local.
    waiting = [(root, root, outline.symbols, 0, False)]
    while waiting:
        node, outer, siblings, depth, local = waiting.pop()
        inside = 0
        if found := _verdict(node, language):
            if found.kind is Kind.COMMENT:
                outline.comments.update(comment_lines(data, node))
            if found.kind in (Kind.COMMENT, Kind.SKIP) or depth > MAX_DEPTH:
                continue
            if found.kind is not Kind.CLOSURE and not (local and found.kind in _NOT_LOCAL):
                siblings.append(_symbol(data, node, outer, found, language))
                siblings, depth = siblings[-1].members, depth + 1
            if found.kind is Kind.FUNCTION:  # what its parameters define is in its signature
                body = found.body or _body(node, found.kind)
                inside = body.start_byte if body else node.end_byte
            local = local if found.kind is Kind.RECORD else found.kind not in _SCOPES
        elif local and not _MAY_DEFINE.search(data, *node.byte_range):
            continue
        children = node.named_children
        wrapped = _wrapped(node, children) if not found and node.type in _WRAPPERS else None
        for each in reversed(children):
            if each.end_byte > inside or each.type in COMMENTS:
                waiting.append((each, outer if each is wrapped else each, siblings, depth, local))
    return outline


def _wrapped(wrapper: Node, children: list[Node]) -> Node | None:
    code = [each for each in children if each.type not in COMMENTS]
    return code[0 if wrapper.type in _DECLARING else -1] if code else None
