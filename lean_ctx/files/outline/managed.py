"""The rules for Java, C#, Kotlin, Scala and Swift."""

import re

from tree_sitter import Node

from lean_ctx.files.outline.model import Found, Kind, Language, child, rules, text

_PRIVATE = re.compile(r"\b(file)?private\b(?!\(set\))")

JAVA = Language(
    "java",
    "java",
    rules(Kind.TYPE, "class_declaration interface_declaration enum_declaration record_declaration")
    | rules(Kind.TYPE, "annotation_type_declaration module_declaration")
    | rules(Kind.FUNCTION, "method_declaration annotation_type_element_declaration")
    | rules(Kind.FUNCTION, "constructor_declaration compact_constructor_declaration")
    | rules(Kind.CONSTANT, "field_declaration constant_declaration enum_constant"),
    private=_PRIVATE,
    keywords="class|interface|enum",
)


def _csharp_property(node: Node) -> Found:
    """`{ get; set; }` is part of the signature; accessors with code are not."""
    accessors = node.child_by_field_name("accessors")
    coded = accessors and any(each.child_by_field_name("body") for each in accessors.children)
    return Found(Kind.VALUE, body=accessors if coded else None)


CSHARP = Language(
    "csharp",
    "c_sharp",
    rules(Kind.TYPE, "class_declaration struct_declaration interface_declaration enum_declaration")
    | rules(Kind.TYPE, "record_declaration union_declaration extension_declaration")
    | rules(Kind.NAMESPACE, "namespace_declaration")
    | rules(Kind.FUNCTION, "method_declaration constructor_declaration destructor_declaration")
    | rules(Kind.FUNCTION, "operator_declaration conversion_operator_declaration")
    | rules(Kind.FUNCTION, "delegate_declaration local_function_statement")
    | rules(Kind.VALUE, "field_declaration event_field_declaration enum_member_declaration")
    | rules(_csharp_property, "property_declaration indexer_declaration event_declaration")
    | {
        "file_scoped_namespace_declaration": lambda node: Found(
            Kind.NAMESPACE, body=child(node, ";")
        )
    },
    private=_PRIVATE,
    keywords="class|struct|interface|enum",
)

KOTLIN = Language(
    "kotlin",
    "kotlin",
    rules(Kind.TYPE, "class_declaration object_declaration companion_object")
    | rules(Kind.FUNCTION, "function_declaration secondary_constructor")
    | rules(Kind.VALUE, "property_declaration enum_entry type_alias")
    | rules(Kind.CLOSURE, "lambda_literal anonymous_function anonymous_initializer getter setter")
    | {"object_literal": lambda _: Found(Kind.TYPE, "object")},
    private=_PRIVATE,
    keywords="fun|class|object|interface",
)

SCALA = Language(
    "scala",
    "scala",
    rules(Kind.TYPE, "class_definition object_definition trait_definition enum_definition")
    | rules(Kind.TYPE, "given_definition extension_definition package_object")
    | rules(Kind.FUNCTION, "function_definition function_declaration")
    | rules(Kind.VALUE, "val_definition val_declaration var_definition var_declaration")
    | rules(Kind.CONSTANT, "type_definition simple_enum_case full_enum_case")
    | rules(Kind.CLOSURE, "block indented_block lambda_expression case_block"),
    private=_PRIVATE,
    keywords="def|class|object|trait",
)


def _swift_cases(node: Node) -> Found:
    names = (each for each in node.children if each.type == "simple_identifier")
    return Found(Kind.VALUE, ", ".join(map(text, names)))


SWIFT = Language(
    "swift",
    "swift",
    rules(Kind.TYPE, "class_declaration protocol_declaration")
    | rules(Kind.FUNCTION, "function_declaration protocol_function_declaration init_declaration")
    | rules(Kind.FUNCTION, "deinit_declaration macro_declaration")
    | rules(Kind.VALUE, "property_declaration typealias_declaration associatedtype_declaration")
    | rules(Kind.VALUE, "operator_declaration")
    | rules(Kind.CLOSURE, "lambda_literal statements")
    | {
        "enum_entry": _swift_cases,
        "subscript_declaration": lambda _: Found(Kind.FUNCTION, "subscript"),
        "protocol_property_declaration": lambda node: Found(
            Kind.VALUE, text(child(child(node, "pattern"), "simple_identifier"))
        ),
    },
    private=_PRIVATE,
    keywords="func|class|struct|enum|protocol|extension",
)
