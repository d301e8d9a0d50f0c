"""Programs that start another program, named among their arguments."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from lean_ctx.guard.jail import Refused
from lean_ctx.guard.words import FED, Argument, Word, leading_options

_UV = """--with --with-editable --with-requirements --python -p --project --package --extra --group
    --only-group --no-group --env-file --index --directory --from"""
_NPM = "-p --package -w --workspace --prefix -C --dir --filter -F --cwd"
# The options of each that take a value.
_LAUNCHERS = {
    name: valued.split()
    for name, valued in {
        "command": "", "builtin": "", "exec": "-a", "nohup": "", "nice": "-n --adjustment",
        "stdbuf": "-i -o -e", "time": "-f --format -o --output", "sudo": "-u -g -D --chdir",
        "timeout": "-k -s --kill-after --signal", "env": "-u --unset -C --chdir",
        "xargs": "-a -d -E -I -L -n -P -s --arg-file --delimiter --max-args --max-procs",
        "npx": _NPM, "bunx": _NPM, "uvx": _UV,
    }.items()
}  # fmt: skip
_SUBCOMMANDS = {
    "uv": (_UV, ["run", "tool run"]),
    "npm": (_NPM, ["exec", "x"]),
    "pnpm": (_NPM, ["exec", "dlx"]),
    "yarn": (_NPM, ["exec", "dlx"]),
    "bun": (_NPM, ["x"]),
    "git": ("-C", ["bisect run"]),
    **dict.fromkeys(("poetry", "pdm", "pipenv"), ("-C --directory", ["run"])),
    **dict.fromkeys(("bundle", "composer"), ("", ["exec"])),
}
_TAKES_A_LINE = {
    "env": {"-S", "--split-string"},
    **dict.fromkeys(("npx", "npm", "pnpm"), frozenset({"-c", "--call", "--shell-mode"})),
    "sudo": {"-s", "-i"},
}
_MOVES = {"-C", "-D", "--chdir", "--directory", "--dir", "--cwd"}
_EXEC_OPTIONS = {
    "find": {"-exec", "-execdir", "-ok", "-okdir"},
    "fd": {"-x", "-X", "--exec", "--exec-batch"},
}


@dataclass
class Launch:
    own: Sequence[Word]  # the launcher's own arguments
    commands: list[list[Word]] = field(default_factory=list)
    assignments: list[str] = field(default_factory=list)
    folder: Word | None = None


def _fed(words: Sequence[Word], placeholder: str) -> list[Word]:
    filled = [replace(it, known=False, fed=True) if placeholder in it.text else it for it in words]
    return filled if any(word.fed for word in filled) else [*filled, FED]


def _exec_clauses(name: str, words: Sequence[Word]) -> Launch:
    own, commands = [], []
    rest: Iterator[Word] = iter(words)
    for word in rest:
        option, equals, _ = word.text.partition("=")
        if option not in _EXEC_OPTIONS[name]:
            own.append(word)
            continue
        if equals:
            raise Refused(f"Write the program after {option} as a word of its own.")
        clause: list[Word] = []
        for part in rest:
            if part.text == ";" or (part.text == "+" and clause[-1:] == [Word("{}")]):
                break
            clause.append(part)
        commands.append(_fed(clause, "{}"))
    return Launch(own, commands)


def _subcommand(name: str, words: Sequence[Word]) -> tuple[list[Argument], int] | None:
    """The options up to the program that `uv run` and its like will start, and its index."""
    valued, phrases = _SUBCOMMANDS[name]
    before, start = leading_options(words, valued.split())
    for phrase in map(str.split, phrases):
        end = start + len(phrase)
        if [word.text for word in words[start:end]] == phrase:
            after, length = leading_options(words[end:], valued.split())
            return before + after, end + length
    return None


def _inner(name: str, options: Sequence[Argument], words: list[Word]) -> list[Word]:
    given = {option.option: option.value for option in options}
    if name == "timeout":
        return words[1:]
    if name == "command" and given.keys() & {"-v", "-V"}:
        return []
    if name == "xargs":
        placeholder = given.get("-I") or given.get("--replace") or Word("{}")
        return _fed(words or [Word("echo")], placeholder.text)
    if name == "uv" and words and given.keys() & {"-m", "--module"}:
        return [Word("python"), Word("-m"), *words]
    if name in _SUBCOMMANDS and words and words[0].text.endswith(".py"):
        return [Word("python"), *words]
    if name in ("npx", "bunx", "uvx") and words:  # a version may follow the name
        return [Word(re.sub(r"(?<=\w)@[\w.^~-]+$", "", words[0].text)), *words[1:]]
    return words


def unwrap(name: str, words: Sequence[Word]) -> Launch:
    """What `name`, given `words`, keeps for itself and what it starts."""
    if name in _EXEC_OPTIONS:
        return _exec_clauses(name, words)
    found = _subcommand(name, words) if name in _SUBCOMMANDS else None
    if name in _LAUNCHERS:
        found = leading_options(words, _LAUNCHERS[name])
    if found is None:
        return Launch(words)
    options, start = found
    launch = Launch(words[:start])
    for option in options:
        if option.option in _TAKES_A_LINE.get(name, ()):
            raise Refused(f"`{name} {option.option}` hides its command. Write the command itself.")
        if option.option in _MOVES:
            launch.folder = option.value
    rest = list(words[start:])
    while name in ("env", "sudo", "time") and rest and "=" in rest[0].text:
        launch.assignments.append(rest.pop(0).text)
    if inner := _inner(name, options, rest):
        launch.commands.append(inner)
    elif name == "env" and not any(it.option in ("--help", "--version") for it in options):
        raise Refused("`env` alone prints every variable, keys included. Echo the one you need.")
    return launch
