"""The rules for Python, Ruby, PHP, Bash, Lua and Elixir."""

import re

from tree_sitter import Node

from lean_ctx.files.outline.model import Found, Kind, Language, child, rules, text


def _python_statement(node: Node) -> Found | None:
    inner = node.child(0)
    if inner.type == "string" and node.child_count == 1:
        return Found(Kind.COMMENT)
    return None if inner.type == "assignment" else Found(Kind.CLOSURE)


def _python_assignment(node: Node) -> Found:
    target = node.child(0).type
    return Found(Kind.CLOSURE if target in ("attribute", "subscript") else Kind.VALUE)


PYTHON = Language(
    "python",
    "python",
    {
        "class_definition": Kind.TYPE,
        "function_definition": Kind.FUNCTION,
        "type_alias_statement": Kind.VALUE,
        "expression_statement": _python_statement,
        "assignment": _python_assignment,
    },
    private=re.compile(r"\0_(?!_\w+__$)"),
    keywords="def|class",
)

_RUBY_MEMBERS = re.compile(r"[cm]?attr(_reader|_writer|_accessor)?|(define|alias)_method")


def _ruby_call(node: Node) -> Found | None:
    method = text(node.child_by_field_name("method"))
    arguments = node.child_by_field_name("arguments")
    if arguments and _RUBY_MEMBERS.fullmatch(method):
        named = arguments.named_children[: 1 if method.endswith("method") else None]
        names = ", ".join(text(each).strip(":'\"") for each in named)
        return Found(Kind.FUNCTION, names, node.child_by_field_name("block"))
    if arguments and method in ("describe", "context", "it", "test"):
        block = node.child_by_field_name("block")
        return block and Found(Kind.FUNCTION, text(arguments).strip("()'\""), block)
    return None


def _ruby_assignment(node: Node) -> Found | None:
    return Found(Kind.CONSTANT) if node.child(0).type == "constant" else None


RUBY = Language(
    "ruby",
    "ruby",
    rules(Kind.TYPE, "class singleton_class")
    | rules(Kind.FUNCTION, "method singleton_method alias")
    | {"module": Kind.NAMESPACE, "call": _ruby_call, "assignment": _ruby_assignment},
    keywords="def|class|module",
)


def _php_define(node: Node) -> Found | None:
    if text(node.child(0)) == "define" and (first := child(child(node, "arguments"), "argument")):
        return Found(Kind.CONSTANT, text(first).strip("'\""))
    return None


PHP = Language(
    "php",
    "php.language_php",
    rules(Kind.TYPE, "class_declaration interface_declaration trait_declaration enum_declaration")
    | rules(Kind.FUNCTION, "function_definition method_declaration")
    | rules(Kind.VALUE, "const_declaration property_declaration enum_case")
    | rules(Kind.CLOSURE, "anonymous_function arrow_function")
    | {
        "namespace_definition": Kind.NAMESPACE,
        "anonymous_class": lambda _: Found(Kind.TYPE, "class"),
        "function_call_expression": _php_define,
    },
    private=re.compile(r"\bprivate\b"),
    keywords="function|class|interface|trait|enum",
)


def _bash_command(node: Node) -> Found:
    if text(node.child_by_field_name("name")) == "alias":
        name = text(node.child_by_field_name("argument")).partition("=")[0]
        return Found(Kind.CONSTANT if name else Kind.CLOSURE, name)
    return Found(Kind.CLOSURE)


BASH = Language(
    "bash",
    "bash",
    rules(Kind.CLOSURE, "for_statement c_style_for_statement while_statement subshell")
    | {
        "function_definition": Kind.FUNCTION,
        "variable_assignment": Kind.VALUE,
        "command": _bash_command,
    },
    keywords=r"function|(?=[\w:.-]+ ?\(\))",
)


def _lua_binding(node: Node) -> Found | None:
    """`name = value`, as a statement or in a table."""
    values = child(node, "expression_list") or node
    value = values.child_by_field_name("value")
    name = text(child(node, "variable_list") or node.child_by_field_name("name"))
    if name and value and value.type == "function_definition":
        return Found(Kind.FUNCTION, name, value.child_by_field_name("body"))
    if node.type == "field" or text(value).startswith("require"):
        return None
    return Found(Kind.VALUE, name, value if len(text(value)) > 60 or "\n" in text(value) else None)


LUA = Language(
    "lua",
    "lua",
    {"function_declaration": Kind.FUNCTION, "function_definition": Kind.CLOSURE}
    | rules(_lua_binding, "assignment_statement field")
    | rules(Kind.CLOSURE, "for_statement while_statement"),
    private=re.compile(r"^local "),
    keywords="function",
)

_ELIXIR_CALLS = (
    rules(Kind.NAMESPACE, "defmodule")
    | rules(Kind.TYPE, "defprotocol defimpl")
    | rules(Kind.FUNCTION, "def defp defmacro defmacrop defguard defguardp defdelegate defn defnp")
    | rules(Kind.FUNCTION, "test describe")
    | rules(Kind.CONSTANT, "defstruct defexception defrecord defrecordp")
)
_ELIXIR_NAME = re.compile(r'"(.*?)"|([\w.?!]+)')


def _elixir_call(node: Node) -> Found | None:
    keyword, arguments = text(node.child(0)).removeprefix("Record."), child(node, "arguments")
    kind = _ELIXIR_CALLS.get(keyword)
    if not isinstance(kind, Kind) or not arguments:
        return None
    name = _ELIXIR_NAME.search(text(arguments.named_child(0)) if arguments.named_children else "")
    pairs = child(arguments, "keywords")
    inline = [pair for pair in pairs.children if text(pair).startswith("do:")] if pairs else []
    named = name[name.lastindex or 0] if name and keyword != "defstruct" else keyword
    return Found(kind, named, inline[0] if inline else None)


def _elixir_attribute(node: Node) -> Found | None:
    call = child(node, "call")
    if node.child(0).type != "@" or not call:
        return None
    attribute, value = text(call.child(0)), child(call, "arguments")
    if attribute in ("doc", "moduledoc", "typedoc"):
        return Found(Kind.COMMENT)
    if attribute in ("type", "typep", "opaque", "callback", "macrocallback", "spec"):
        name = _ELIXIR_NAME.search(text(value))
        return Found(
            Kind.CONSTANT if attribute == "spec" else Kind.FUNCTION, name[0] if name else ""
        )
    if attribute == "impl":
        return Found(Kind.SKIP)
    return Found(Kind.VALUE, f"@{attribute}", value if "\n" in text(value) else None)


ELIXIR = Language(
    "elixir",
    "elixir",
    {"call": _elixir_call, "unary_operator": _elixir_attribute},
    private=re.compile(r"^(def(macro|guard|n|record)?p|@typep|@spec) |\0@"),
    keywords="def|defp|defmodule|defmacro",
)
