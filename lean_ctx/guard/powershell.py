"""Has PowerShell parse a line, and hands each command to the checker."""

import json
import os
import re
import subprocess
from base64 import b64decode, b64encode
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lean_ctx import paths
from lean_ctx.guard.expansion import matches
from lean_ctx.guard.jail import Refused
from lean_ctx.guard.words import FED, Word

if TYPE_CHECKING:
    from lean_ctx.guard.shell import Checker

_ALIASES = {
    alias: cmdlet
    for cmdlet, aliases in {
        "get-childitem": "dir gci", "get-content": "gc type", "get-item": "gi",
        "get-command": "gcm", "get-location": "gl", "set-location": "cd chdir sl",
        "foreach-object": "% foreach", "where-object": "? where", "select-object": "select",
        "select-string": "sls", "measure-object": "measure", "group-object": "group",
        "format-table": "ft", "format-list": "fl", "get-member": "gm", "write-output": "echo write",
        "set-variable": "set",
    }.items()
    for alias in aliases.split()
}  # fmt: skip
if os.name == "nt":
    _ALIASES |= {"ls": "get-childitem", "cat": "get-content", "sort": "sort-object"}
_HARMLESS = re.compile(
    r"""(?x)(?: ScriptBlock(?:Expression)? | NamedBlock | StatementBlock | Pipeline(?:Chain)?
    | Command(?:Expression|Parameter) | MergingRedirection | Hashtable | ArrayLiteral
    | (?:If|ForEach|Exit)Statement
    | (?:(?:String)?Constant|ExpandableString|Binary|Unary|Paren|Sub|Array|Index|Member)Expression
    )Ast"""
)
_STRING_METHOD = re.compile(r"(?i)trim(?:start|end)?|to(?:lower|upper|string)|split|substring"
                            r"|contains|(?:starts|ends)with")  # fmt: skip
_VARIABLE = re.compile(r"(?i)\$(env:)?(\w+)")
_OTHER_DRIVE = re.compile(r"[\w.\\]{2,}:")
_LISTS_FILES = ("get-childitem", "get-item")


def _steps(line: str, program: str) -> list[dict[str, Any]]:
    script = Path(__file__).with_name("parse.ps1").read_text("utf-8")
    encoded = b64encode(script.encode("utf-16-le")).decode()
    if not (found := paths.program(program)):
        raise Refused(f"{program} is not installed, so the line cannot be checked.")
    try:
        parsed = subprocess.run(
            [found, "-NoProfile", "-NonInteractive", "-EncodedCommand", encoded],
            input=b64encode(line.encode(errors="replace")),
            capture_output=True,
            check=True,
            timeout=60,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        report = json.loads(b64decode(parsed.stdout))
    except OSError, ValueError, subprocess.SubprocessError:
        raise Refused(f"{program} could not be asked to parse it.") from None
    if report["failed"]:
        raise Refused("It is not a valid PowerShell line.")
    return list(report["steps"])


def _expanded(word: Word, checker: Checker, *, cmdlet: bool) -> list[Word]:
    if not word.known:
        return [word]
    text = os.path.expanduser(word.text.replace("\\", "/") if cmdlet else word.text)
    found = matches(text, checker.folders) if re.search(r"[*?[]", text) else ()
    return [Word(it) for it in found] or [Word(text)]


def _command(step: dict[str, Any], words: list[Word], before: str, checker: Checker) -> str:
    """Returns the name of the program. `before` is that of the one before."""
    name = _ALIASES.get(words[0].certain().lower(), words[0].text)
    cmdlet = bool(re.fullmatch(r"(?i)[a-z]+-[a-z]+", name)) and name != "lean-ctx"
    name, rest = name.lower() if cmdlet else name, words[1:]
    if not step["plain"] or Word("--%") in rest:
        raise Refused("Dot-sourcing and `--%` cannot be checked.")
    if name == "foreach-object" and not all(it.text[:1] == "{" and not it.known for it in rest):
        raise Refused("ForEach-Object can call any method by name. Give it a { script block }.")
    takes_paths = name.startswith(("get-", "set-", "test-", "resolve-"))
    if takes_paths and any(_OTHER_DRIVE.match(it.text) for it in rest):
        raise Refused("Only drives of the file system can be read.")
    if cmdlet:
        rest = [_parameter(it) if it.text[:1] == "-" else it for it in rest]
    rest = [word for it in rest for word in _expanded(it, checker, cmdlet=cmdlet)]
    if step["piped"] and (name == "get-content" or before in _LISTS_FILES) and cmdlet:
        rest.append(FED)
    folders = checker.folders
    checker.command([Word(name), *rest])
    if not step["certain"]:
        checker.folders = checker.folders | folders
    return before if step["piped"] and name.endswith("-object") else name


def _parameter(word: Word) -> Word:
    """In a form that does not read as a row of one-letter options."""
    return Word("-pattern" if word.text.lower().startswith("-patt") else f"-{word.text.lower()}")


def check(line: str, program: str, checker: Checker) -> None:
    before = ""
    for step in _steps(line, program):
        words = [Word(**word) for word in step["words"]]
        variable = _VARIABLE.fullmatch(step["text"])
        match step["kind"]:
            case "CommandAst":
                before = _command(step, words, before, checker)
            case "FileRedirectionAst":
                for operands in checker.operands() if words[0].text.lower() != "$null" else ():
                    operands.file(_expanded(words[0], checker, cmdlet=True)[0], write=True)
            case "InvokeMemberExpressionAst" if _STRING_METHOD.fullmatch(words[0].text):
                pass
            case "AssignmentStatementAst" if variable and not variable[2].lower().startswith("ps"):
                checker.assignment(variable[2] if variable[1] else "", words[0])
            case "VariableExpressionAst" if variable:
                pass
            case kind if not _HARMLESS.fullmatch(kind):
                raise Refused(f"`{step['text']}` is inline code, which cannot be checked.")
