"""The rules for C, C++, Rust, Go and Zig."""

import re
from dataclasses import replace

from tree_sitter import Node

from lean_ctx.files.outline.model import Found, Kind, Language, child, rules, text
from lean_ctx.files.outline.preprocessor import without_macros

_RECORDS = ("struct_specifier", "union_specifier", "enum_specifier", "class_specifier")


def _declares_function(node: Node) -> bool:
    """`int *f(void)` does; `int (*f)(void)` does not."""
    declarator = node.child_by_field_name("declarator")
    while declarator and declarator.type in ("pointer_declarator", "reference_declarator"):
        declarator = declarator.named_children[-1]
    if not declarator or declarator.type not in ("function_declarator", "operator_cast"):
        return False
    return not text(declarator.child(0)).startswith("(*")


def _c_declaration(node: Node) -> Found | None:
    record = child(node, *_RECORDS)
    if record and (body := record.child_by_field_name("body")):
        declarators = node.children_by_field_name("declarator")
        names = ", ".join(text(each).partition("=")[0].strip(" *") for each in declarators)
        return Found(Kind.TYPE, names, body) if names else None
    if node.type == "type_definition":
        return Found(Kind.CONSTANT)
    return Found(Kind.PROTOTYPE if _declares_function(node) else Kind.VALUE)


def _c_record(node: Node) -> Found | None:
    if not node.child_by_field_name("body"):
        return None
    holder = node.parent
    if holder and holder.child_by_field_name("declarator") and holder.type in _C_DECLARATIONS:
        return None  # listed with what it declares
    return Found(Kind.TYPE)


def _c_macro(node: Node) -> Found:
    value = node.child_by_field_name("value")
    short = node.type == "preproc_def" and len(text(value)) <= 60 and "\n" not in text(value)
    return Found(Kind.CONSTANT, body=None if short else value)


_GUARD = r"^#\s*define \w+_H(PP)?(_\w*)?\0"
_C_DECLARATIONS = ("declaration", "field_declaration", "type_definition")
C = Language(
    "c",
    "c",
    rules(_c_declaration, " ".join(_C_DECLARATIONS))
    | rules(_c_record, " ".join(_RECORDS))
    | rules(_c_macro, "preproc_def preproc_function_def")
    | rules(Kind.CONSTANT, "enumerator alias_declaration concept_definition")
    | rules(Kind.CLOSURE, "lambda_expression compound_statement")
    | {"function_definition": Kind.FUNCTION, "namespace_definition": Kind.NAMESPACE},
    keywords="class|struct|enum|union|namespace",
    private=re.compile(rf"^static (?!inline)|{_GUARD}"),
    simplify=without_macros,
)
CPP = replace(C, grammar="cpp", private=re.compile(_GUARD))


def _rust_impl(node: Node) -> Found:
    return Found(Kind.TYPE, text(node.child_by_field_name("type")).partition("<")[0])


def _rust_struct(node: Node) -> Found:
    whole = child(node, "ordered_field_declaration_list") or not node.child_by_field_name("body")
    return (
        Found(Kind.CONSTANT, body=child(node, ";") or child(node, "="))
        if whole
        else Found(Kind.TYPE)
    )


RUST = Language(
    "rust",
    "rust",
    rules(Kind.TYPE, "enum_item union_item trait_item")
    | rules(Kind.FUNCTION, "function_item function_signature_item")
    | rules(Kind.CONSTANT, "type_item associated_type const_item static_item")
    | rules(_rust_struct, "struct_item enum_variant")
    | {
        "field_declaration": Kind.VALUE,
        "mod_item": Kind.NAMESPACE,
        "impl_item": _rust_impl,
        "macro_definition": lambda node: Found(Kind.CONSTANT, body=child(node, "{", "(", "[")),
        "use_declaration": lambda node: (
            Found(Kind.VALUE, text(node.child_by_field_name("argument")))
            if child(node, "visibility_modifier")
            else None
        ),
    },
    private=re.compile(r"^(?!pub\b|(unsafe )?impl\b|macro_rules)"),
    keywords="fn|struct|enum|trait|macro_rules!",
)


def _go_type(node: Node) -> Found:
    shape = child(node, "struct_type", "interface_type")
    return Found(Kind.TYPE, body=child(shape, "field_declaration_list", "{"), prefix="type ")


def _go_value(node: Node) -> Found:
    names = ", ".join(text(each) for each in node.children_by_field_name("name") if each.is_named)
    fields = child(child(node, "struct_type"), "field_declaration_list")
    prefix = {"const_spec": "const ", "var_spec": "var "}.get(node.type, "")
    return Found(Kind.TYPE if fields and not prefix else Kind.VALUE, names, fields, prefix)


def _go_method(node: Node) -> Found:
    receiver = child(node.child_by_field_name("receiver"), "parameter_declaration")
    owner = text(receiver and receiver.child_by_field_name("type")).lstrip("*").partition("[")[0]
    return Found(Kind.FUNCTION, f"{owner}.{text(node.child_by_field_name('name'))}")


GO = Language(
    "go",
    "go",
    rules(Kind.FUNCTION, "function_declaration method_elem")
    | rules(_go_type, "type_spec type_alias")
    | rules(_go_value, "const_spec var_spec field_declaration")
    | rules(Kind.SKIP, "type_arguments type_parameter_list")
    | {"method_declaration": _go_method, "func_literal": Kind.CLOSURE, "type_elem": Kind.VALUE},
    private=re.compile(r"\0(\w+\.)?(?!main$)[a-z_]\w*$"),
    keywords="func|type",
)

_ZIG_TYPES = (
    *("struct_declaration", "enum_declaration", "union_declaration"),
    *("opaque_declaration", "error_set_declaration"),
)


def _zig_variable(node: Node) -> Found | None:
    if shape := child(node, *_ZIG_TYPES):
        body = child(shape, "{") if shape.type != "error_set_declaration" else child(node, ";")
        return Found(Kind.TYPE, body=body)
    imported = text(child(node, "builtin_function")).startswith("@import")
    return None if imported and not child(node, "pub") else Found(Kind.VALUE)


ZIG = Language(
    "zig",
    "zig",
    {
        "function_declaration": Kind.FUNCTION,
        "test_declaration": lambda node: Found(
            Kind.FUNCTION, text(child(node, "string", "identifier")).strip('"')
        ),
        "variable_declaration": _zig_variable,
        "container_field": Kind.CONSTANT,
        "comptime_declaration": Kind.CLOSURE,
    },
    private=re.compile(r"^(?!pub |export )"),
    keywords="fn",
)
