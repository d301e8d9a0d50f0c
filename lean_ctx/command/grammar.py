"""Command lines read by tree-sitter-bash, which a plain one does not need."""

import sys
from collections.abc import Iterator
from functools import cache

from tree_sitter import Language, Node, Parser

from lean_ctx.command.syntax import Command, Pipeline, sends_stdout_away, unquote

_PRINT_NOTHING = {"command_substitution", "process_substitution", "function_definition"}


@cache
def _bash() -> Language:
    # The package imports importlib.resources for nothing that we use, and that is most of its cost.
    if sys.version_info >= (3, 15):
        sys.set_lazy_imports_filter(lambda importer, *_: importer == "tree_sitter_bash")
        sys.set_lazy_imports("all")
    try:
        import tree_sitter_bash
    finally:
        if sys.version_info >= (3, 15):
            sys.set_lazy_imports("normal")
            sys.set_lazy_imports_filter(None)
    return Language(tree_sitter_bash.language())


def syntax_tree(line: str) -> Node:
    return Parser(_bash()).parse(line.encode(errors="surrogateescape")).root_node


def text_of(node: Node | None) -> str:
    return node.text.decode(errors="surrogateescape") if node and node.text else ""


def _redirects_stdout(node: Node) -> bool:
    if node.type == "heredoc_redirect":
        return any(map(_redirects_stdout, node.children))
    target = node.child_by_field_name("destination")
    if node.type != "file_redirect" or target is None:
        return False
    operator = text_of(node)[: target.start_byte - node.start_byte].strip()
    return sends_stdout_away(operator, text_of(target))


def _command(node: Node) -> Command:
    words = [unquote(text_of(word)) for word in node.children if "redirect" not in word.type]
    return Command(words, redirected=any(map(_redirects_stdout, node.children)))


def _redirected(node: Node) -> Iterator[Pipeline]:
    body = node.child_by_field_name("body")
    pipelines = list(_pipelines(body)) if body else []
    redirects = node.children_by_field_name("redirect")
    if body and pipelines and text_of(node).removeprefix(text_of(body)).startswith(" - <<"):
        pipelines[-1][-1].words.append("-")  # the grammar loses it
    if any(map(_redirects_stdout, redirects)):
        # The grammar hangs `a && b > f` on the whole list; the shell means `b` alone.
        is_list = body and body.type in ("list", "pipeline")
        for pipeline in pipelines[-1:] if is_list else pipelines:
            pipeline[-1].redirected = True
    # What follows `<<EOF` on its line is parsed as part of the here-document.
    for rest in (child for redirect in redirects for child in redirect.named_children):
        following = list(_pipelines(rest))
        if following and pipelines and text_of(rest).startswith("|"):
            pipelines[-1] += following.pop(0)
        pipelines += following
    yield from pipelines


def _pipelines(node: Node) -> Iterator[Pipeline]:
    if node.type == "command":
        yield [_command(node)]
    elif node.type == "redirected_statement":
        yield from _redirected(node)
    elif node.type == "pipeline":
        first, *filters = (list(_pipelines(stage)) for stage in node.named_children)
        rest = [command for stage in filters for pipeline in stage for command in pipeline]
        # Likewise `a && b 2>&1 | c` is read as a pipe from the whole list.
        listed = node.named_children[0].child_by_field_name("body")
        unpiped = first[:-1] if listed and listed.type == "list" else []
        yield from unpiped
        yield from (pipeline + rest for pipeline in first[len(unpiped) :])
    elif node.type not in _PRINT_NOTHING:
        for child in node.named_children:
            yield from _pipelines(child)


def parse_any(line: str) -> list[Pipeline] | None:
    root = syntax_tree(line)
    return None if root.has_error else list(_pipelines(root))
