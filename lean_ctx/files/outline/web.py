"""The rules for JavaScript, TypeScript and TSX."""

import re
from dataclasses import replace

from tree_sitter import Node

from lean_ctx.files.outline.model import Found, Kind, Language, Outline, child, rules, text

_FUNCTIONS = ("arrow_function", "function_expression", "generator_function")
_BINDINGS = "variable_declarator field_definition public_field_definition"
_BINDERS = (*_BINDINGS.split(), "pair", "assignment_expression")
_TESTS = re.compile(r"(describe|it|test|suite)(\.\w+)?")
_EXPORTED = re.compile(r"(@.* )?export\b|(module\.)?exports\b")
_EXPORT_LIST = re.compile(r"export (type )?(\{|=|default\b)|(module\.)?exports\b")
_MEMBER = re.compile(r"(module\.)?exports\b|\w+\.prototype\b")


def _binding(node: Node) -> Found | None:
    value = node.child_by_field_name("value") or node.child_by_field_name("right")
    if value and value.type in (*_FUNCTIONS, "class"):
        kind = Kind.TYPE if value.type == "class" else Kind.FUNCTION
        return Found(kind, body=value.child_by_field_name("body"))
    if node.type == "assignment_expression" and not _MEMBER.match(text(node.child(0))):
        return Found(Kind.CLOSURE)
    if value and value.type == "call_expression" and text(value.child(0)) == "require":
        return None if node.type == "variable_declarator" else Found(Kind.VALUE)
    if value and value.type == "object" and node.type != "pair" and value.named_child_count:
        return Found(Kind.RECORD, body=value)
    return Found(Kind.VALUE)


def _expression(node: Node) -> Found | None:
    """A function or class that is not bound to a name is listed if it has its own."""
    holder = node.parent.type if node.parent else ""
    if holder in _BINDERS:
        return None
    if holder == "export_statement" or node.child_by_field_name("name"):
        name = text(node.child_by_field_name("name")) or "default"
        return Found(Kind.TYPE if node.type == "class" else Kind.FUNCTION, name)
    return Found(Kind.CLOSURE)


def _export(node: Node) -> Found | None:
    value = node.child_by_field_name("value")
    if node.child_by_field_name("declaration") or (value and value.type in (*_FUNCTIONS, "class")):
        return None
    if clause := child(node, "export_clause"):
        names = [each.named_children[-1] for each in clause.named_children if each.named_children]
        return Found(Kind.FUNCTION, ", ".join(map(text, names)) or "{}")
    if value and value.type == "object":
        return Found(Kind.RECORD, "default", value)
    if value:
        return Found(Kind.VALUE, text(value) if value.type == "identifier" else "default")
    return Found(Kind.VALUE, "*" if node.child_by_field_name("source") else "export")


def _test(node: Node) -> Found | None:
    callee, arguments = node.child(0), node.child_by_field_name("arguments")
    if callee.end_byte - callee.start_byte > 30 or not _TESTS.fullmatch(text(callee)):
        return None
    title, run = child(arguments, "string", "template_string"), child(arguments, *_FUNCTIONS)
    return Found(Kind.FUNCTION, text(title)[1:-1], run) if title and run else None


def _alias(node: Node) -> Found:
    value = node.child_by_field_name("value")
    whole = value and value.type != "object_type" and len(text(value)) <= 240
    return Found(Kind.FUNCTION) if whole else Found(Kind.TYPE, body=value)


def mark_exports(outline: Outline) -> None:
    """In a module, what is not exported is private."""
    exported = [symbol for symbol in outline.symbols if _EXPORTED.match(symbol.signature)]
    lists = [symbol for symbol in exported if _EXPORT_LIST.match(symbol.signature)]
    signatures = " ".join(each.signature for symbol in lists for each in (symbol, *symbol.members))
    named = set(re.findall(r"[\w$]+", signatures))
    for symbol in outline.symbols if exported else ():
        owner = symbol.name.partition(".")[0]
        symbol.public = owner in named or bool(_EXPORTED.match(symbol.signature))


JAVASCRIPT = Language(
    "javascript",
    "javascript",
    rules(Kind.TYPE, "class_declaration abstract_class_declaration")
    | rules(Kind.TYPE, "interface_declaration enum_declaration")
    | rules(Kind.NAMESPACE, "internal_module module")
    | rules(Kind.FUNCTION, "function_declaration generator_function_declaration method_definition")
    | rules(Kind.FUNCTION, "function_signature method_signature abstract_method_signature")
    | rules(Kind.FUNCTION, "call_signature construct_signature index_signature")
    | rules(Kind.VALUE, "property_signature enum_assignment shorthand_property_identifier")
    | rules(Kind.CLOSURE, "for_statement for_in_statement while_statement class_static_block")
    | rules(Kind.CLOSURE, "arguments type_annotation")
    | rules(_binding, " ".join(_BINDERS))
    | rules(_expression, " ".join([*_FUNCTIONS, "class"]))
    | {"export_statement": _export, "call_expression": _test, "type_alias_declaration": _alias}
    | {
        "property_identifier": lambda node: (
            Found(Kind.VALUE) if node.parent and node.parent.type == "enum_body" else None
        )
    },
    private=re.compile(r"\bprivate\b|\0#"),
    keywords=r"function\*?|class|interface|enum|export (?:const|let|var|type)",
)
TYPESCRIPT = replace(JAVASCRIPT, grammar="typescript.language_typescript")
TSX = replace(JAVASCRIPT, grammar="typescript.language_tsx")
