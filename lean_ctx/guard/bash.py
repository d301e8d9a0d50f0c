"""Walks a POSIX command line by its grammar, and hands each command to the checker."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from tree_sitter import Node

from lean_ctx.command.grammar import syntax_tree, text_of
from lean_ctx.guard.expansion import expand
from lean_ctx.guard.jail import Refused
from lean_ctx.guard.words import Word

if TYPE_CHECKING:
    from lean_ctx.guard.shell import Checker

_REDIRECTS = ("file_redirect", "heredoc_redirect", "herestring_redirect")
_SUBSHELLS = ("subshell", "command_substitution", "process_substitution")
_BRANCHES = ("if_statement", "elif_clause", "else_clause", "case_item", "do_group")
_WORDS = {"word", "number", "string", "raw_string", "concatenation", "simple_expansion"}
_WORDS |= {"expansion", "ansi_c_string", "command_substitution", "brace_expression"}
_LITERAL = ("raw_string", "ansi_c_string", "comment")
_UNROLLED_ROUNDS = 200
# bash runs these from inside a value: `a[$(...)]` in arithmetic, and `${x@P}`.
_HIDDEN_COMMAND = re.compile(r"\w\[[^]\[]{0,200}(?:\$\(|`)|@P\}|[\0\r\v\f]")
_SUBSTITUTION = re.compile(r"`|\$[(\[]|\$\{[\s|]")
_UNCLEAR = "Its syntax cannot be checked for certain. Write it more plainly."


def _loose_text(node: Node) -> Iterator[str]:
    """The text of `node` that belongs to none of its children."""
    source, done = node.text or b"", 0
    for child in node.children:
        yield source[done : child.start_byte - node.start_byte].decode(errors="replace")
        done = child.end_byte - node.start_byte
    yield source[done:].decode(errors="replace")


def _ends_as_in_bash(heredoc: Node) -> bool:
    """The grammar also ends a here-document at a line that merely holds its delimiter."""
    kinds = {child.type: child for child in heredoc.children}
    *body, last = text_of(heredoc).split("\n")
    lines = [line.lstrip("\t" * ("<<-" in kinds)) for line in (*body[1:], last)]
    delimiter = re.sub(r"['\"\\]", "", text_of(kinds.get("heredoc_start")))
    return lines[-1] == delimiter and delimiter not in lines[:-1] and body[-1][-1:] != "\\"


def _is_misread(node: Node) -> bool:
    """Whether this is one of the places where the grammar and bash are known to differ."""
    if node.type in ("``", "translated_string"):
        return True
    if node.type == "command_substitution" and text_of(node).lstrip()[0] == "`":
        return "\\" in text_of(node)
    if not node.is_named or node.type in _LITERAL:
        return False
    loose = list(_loose_text(node))
    plain = re.sub(r"(?s)\\.", "_", "\0".join(loose))
    if node.type != "string" and any(re.fullmatch(r"(?:\\\n)+", gap) for gap in loose):
        return True
    if node.type in ("command", "file_redirect"):
        return "\n" in plain
    if node.type == "heredoc_redirect" and not _ends_as_in_bash(node):
        return True
    in_braces = node.parent is not None and node.parent.type == "expansion"
    if node.type == "word" and not in_braces and re.search(r"[ \t\n]", plain):
        return True
    return bool(_SUBSTITUTION.search(plain) or (in_braces and re.search(r"[<>]\(", plain)))


def _check_reading(node: Node, line: bytes) -> None:
    unended = node.type == "heredoc_end" and line[node.end_byte :][:1] not in (b"", b"\n")
    if unended or _is_misread(node):
        raise Refused(_UNCLEAR)
    exact = any(
        it.type == "heredoc_start" and re.search(r"['\"\\]", text_of(it)) for it in node.children
    )
    for child in node.children:
        if not (exact and child.type == "heredoc_body"):
            _check_reading(child, line)


class _Walk:
    def __init__(self, checker: Checker) -> None:
        self.checker = checker
        self.variables: dict[str, str | None] = {**os.environ, "PWD": None, "_": None}
        self.stranded: set[Path] = set()  # where the shell is if an `&&` stopped early

    def words(self, nodes: Sequence[Node]) -> list[Word]:
        found = []
        folders = self.checker.folders
        self.variables["PWD"] = str(next(iter(folders))) if len(folders) == 1 else None
        for node in nodes:
            self.visit(node)
            found += expand(node, self.variables, folders)
        return found

    def visit(self, node: Node, redirects: Sequence[Node] = ()) -> None:
        """The grammar gives `redirects` to a whole list or pipeline, and bash to its end."""
        match node.type:
            case "command":
                self.command(node, redirects)
            case "redirected_statement" if body := node.child_by_field_name("body"):
                self.visit(body, [*(it for it in node.named_children if it != body), *redirects])
            case "list":
                self.chain(node, redirects)
            case "negated_command":
                self.visit(node.named_children[0], redirects)
            case "pipeline":
                self.pipeline(node.named_children, redirects)
            case _:
                for redirect in redirects:
                    self.redirect(redirect)
                self.compound(node)
                self.after(redirects)

    def pipeline(self, parts: Sequence[Node], redirects: Sequence[Node]) -> None:
        for part in parts:
            before = self.checker.folders
            self.visit(part, redirects if part == parts[-1] else ())
            # `cd a && b 2>&1 | c` is read as a pipe from the whole list, but the cd lasts.
            body = part.child_by_field_name("body") or part
            if body.type != "list":
                self.checker.folders = before

    def compound(self, node: Node) -> None:
        before = self.checker.folders
        match node.type:
            case "function_definition":
                raise Refused("It defines a function, which could stand in for any program.")
            case "variable_assignment":
                self.assign(node, lasting=True)
            case "declaration_command" | "unset_command":
                self.declare(node)
            case "command_substitution":
                feeds, self.checker.feeds = self.checker.feeds, True
                self.sequence(node.named_children)
                self.checker.feeds = feeds
            case "for_statement":
                self.loop(node)
            case kind if kind in _REDIRECTS:
                self.redirect(node)
                self.after([node])
            case _:
                self.sequence(node.named_children)
        if node.type in _SUBSHELLS:
            self.checker.folders = before
        elif node.type == "do_group" and self.checker.folders != before:
            raise Refused("A loop that changes folder cannot be checked. Use (cd ... && ...).")
        elif node.type in _BRANCHES:
            self.checker.folders = self.checker.folders | before

    def sequence(self, nodes: Sequence[Node]) -> None:
        outer = self.stranded
        for node in nodes:
            before, self.stranded = self.checker.folders, set()
            self.visit(node)
            in_background = node.next_sibling is not None and node.next_sibling.type == "&"
            self.checker.folders = before if in_background else self.checker.folders | self.stranded
        self.stranded = outer

    def chain(self, node: Node, redirects: Sequence[Node]) -> None:
        first, *_, last = (it for it in node.named_children if it.type != "comment")
        self.visit(first)
        self.stranded |= self.checker.folders
        either = any(child.type == "||" for child in node.children)
        if either:
            self.checker.folders = set(self.stranded)
        self.visit(last, redirects)
        if either:
            self.checker.folders = self.checker.folders | self.stranded

    def command(self, node: Node, redirects: Sequence[Node]) -> None:
        parts = [it for it in node.children if it.type not in (*_REDIRECTS, "variable_assignment")]
        if any(it.type == "$" and it.next_sibling for it in parts):  # $"..."
            raise Refused(_UNCLEAR)
        for child in node.children:
            if child.type == "variable_assignment":
                self.assign(child, lasting=False)
        words = self.words(parts)
        redirects = [*(it for it in node.children if it.type in _REDIRECTS), *redirects]
        for redirect in redirects:
            words += self.redirect(redirect)
        if words:
            self.checker.command(words)
            if words[0].text == "read":
                self.variables |= {word.text: None for word in words[1:]}
        self.after(redirects)

    def redirect(self, node: Node) -> list[Word]:
        """Returns the words after its target, which are arguments of the command."""
        if node.type == "heredoc_redirect":
            nested = [it for it in node.children if it.type in _REDIRECTS]
            extra = self.words([it for it in node.children if it.type in _WORDS])
            return extra + [word for redirect in nested for word in self.redirect(redirect)]
        targets = [it for it in node.named_children if it.type != "file_descriptor"]
        operator = next(it.type for it in node.children if not it.is_named)
        if operator.endswith("-"):
            return self.words(targets)
        for word in self.words(targets[:1]):
            if operator == "<<<":
                self.checker.assignment("", word)
            elif not (operator.endswith("&") and word.text.isdigit()):
                for operands in self.checker.operands():
                    operands.file(word, write=">" in operator)
        return self.words(targets[1:])

    def after(self, redirects: Sequence[Node]) -> None:
        """The grammar puts the rest of the line inside a here-document's redirection."""
        for redirect in (it for it in redirects if it.type == "heredoc_redirect"):
            before = self.checker.folders
            self.sequence([it for it in redirect.named_children if it.type not in _REDIRECTS])
            self.checker.folders = self.checker.folders | before

    def assign(self, node: Node, *, lasting: bool) -> None:
        target, operator, *value = node.children
        self.visit(target)
        name = text_of(target).partition("[")[0]
        words = self.words(value) or [Word("")]
        for word in words:
            self.checker.assignment(name, word)
        if lasting:  # a second assignment may or may not be reached
            plain = operator.type == "=" and len(words) == 1 and name not in self.variables
            self.variables[name] = words[0].text if plain and words[0].known else None

    def declare(self, node: Node) -> None:
        if node.children[0].type not in ("export", "unset") or not node.named_children:
            raise Refused("Only `export NAME=VALUE` and `unset NAME` can be checked.")
        for child in node.named_children:
            if child.type == "variable_assignment":
                self.assign(child, lasting=True)
            elif child.type == "variable_name":
                self.checker.assignment(text_of(child), Word(""))
                self.variables[text_of(child)] = None
            else:
                raise Refused(_UNCLEAR)

    def loop(self, node: Node) -> None:
        variable, *values, body = (it for it in node.named_children if it.type != "comment")
        name, words = text_of(variable), self.words(values)
        self.checker.assignment(name, Word(""))
        if not 0 < len(words) <= _UNROLLED_ROUNDS:
            words = [Word("", known=False)]
        for word in words:
            self.checker.step()
            self.variables[name] = word.text if word.known else None
            self.visit(body)
        self.variables[name] = None


def check(line: str, checker: Checker) -> None:
    root = syntax_tree(line)
    if root.has_error or _HIDDEN_COMMAND.search(line):
        raise Refused(_UNCLEAR)
    _check_reading(root, line.encode(errors="surrogateescape"))
    _Walk(checker).visit(root)
