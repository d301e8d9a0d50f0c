"""Decides whether `ctx_shell` may run a line. A guard rail, and no sandbox."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from lean_ctx.guard import allowlist, inline, launchers, own_commands
from lean_ctx.guard.jail import Jail, Refused
from lean_ctx.guard.operands import Operands
from lean_ctx.guard.words import Word, leading_options, program_name, scan

BLOCKED = "[BLOCKED — DO NOT RETRY]"
_LONGEST_LINE = 200_000
_MOST_COMMANDS, _MOST_FOLDERS = 5_000, 50
_SHELLS = ("sh", "bash", "dash", "zsh", "ksh")
_POWERSHELLS = ("pwsh", "powershell")
_PROJECT_PROGRAM = re.compile(
    r"(?i)(?:.*/)?(?:(?:\.?bin|scripts)/[^/]+|(?:gradlew|mvnw)(?:\.\w+)?)"
)
_ACTIVATE = re.compile(r".*/(?:bin|Scripts)/activate")


class Checker:
    """Judges simple commands, which the two grammars hand it in the order in which they run."""

    def __init__(self, jail: Jail, folder: Path, *, feeds: bool) -> None:
        self.jail = jail
        self.folders = {folder}  # where the shell may be by now
        self.feeds = feeds  # what is printed now may become arguments
        self._allowed = allowlist.in_force(jail.config)
        self._found_by: list[str] = []
        self._checked = 0

    @contextmanager
    def subshell(self) -> Iterator[None]:
        before = self.folders
        yield
        self.folders = before

    def operands(self) -> list[Operands]:
        return [Operands(self.jail, folder) for folder in self.folders]

    def line(self, text: str, shell: str) -> None:
        from lean_ctx.guard import bash, powershell

        if program_name(shell) in _POWERSHELLS:
            powershell.check(text, shell, self)
        else:
            bash.check(text, self)

    def step(self) -> None:
        self._checked += 1
        if self._checked > _MOST_COMMANDS or len(self.folders) > _MOST_FOLDERS:
            raise Refused("It runs too many commands to check. Split it up.")

    def command(self, words: Sequence[Word]) -> None:
        self.step()
        program, rest = words[0].certain(), words[1:]
        name = program_name(program)
        if rule := self.jail.rule_against("Bash", " ".join([name, *(it.text for it in rest)])):
            raise Refused(f"It is closed by the rule {rule}.")
        if program in (".", "source") and rest and _ACTIVATE.fullmatch(rest[0].certain()):
            self._check_files("cat", rest)
            return
        self._check_listed(program, rest)
        if name in ("cd", "pushd", "set-location"):
            self._change_folder([it.value for it in scan(rest) if not it.option and it.value])
        elif name in _SHELLS + _POWERSHELLS:
            self._shell(program, rest)
        else:
            self._program(name, rest)

    def _program(self, name: str, words: Sequence[Word]) -> None:
        launch = launchers.unwrap(name, words)
        inline.check(name, launch.own)
        if name == "lean-ctx":
            own_commands.check(words)
            if words[0].text == "search":
                name, launch = "rg", launchers.Launch([Word("--hidden"), *words[1:]])
        elif name in ("python", "py") and (module := inline.python_module(words)):
            launch = launchers.Launch(words[: -len(module)], [self._module(module)])
        elif name == "read":
            for word in words:
                inline.check_variable(word.certain(), "")
        elif name == "find":
            self._found_by = _name_patterns(launch.own)
        self._check_files(name, launch.own)
        for variable, _, value in (it.partition("=") for it in launch.assignments):
            self.assignment(variable, Word(value))
        for inner in launch.commands:
            with self.subshell():
                if launch.folder:
                    self._change_folder([launch.folder])
                self.command(inner)

    def _module(self, words: list[Word]) -> list[Word]:
        """A module of the project's own is a script like any other."""
        top = words[0].text.partition(".")[0].replace("-", "_")
        places = (f"{prefix}{top}{end}" for prefix in ("", "src/") for end in ("", ".py"))
        if top == "lean_ctx":
            return [Word("lean-ctx"), *words[1:]]
        if any((folder / place).exists() for place in places for folder in self.folders):
            return [Word("python"), Word(f"{top}.py"), *words[1:]]
        return words

    def assignment(self, name: str, value: Word) -> None:
        inline.check_variable(name, value.text)
        self._check_files(name="", words=[value])

    def _check_files(self, name: str, words: Sequence[Word]) -> None:
        for operands in self.operands():
            operands.check(name, words, feeds=self.feeds)
            operands.check_sweep(name, words, self._found_by)

    def _check_listed(self, program: str, rest: Sequence[Word]) -> None:
        texts = [word.text for word in rest[:4]]
        names = [program_name(program) if self._is_usual_place(program) else program]
        names.append(program.removeprefix("./") if program[:2] == "./" else f"./{program}")
        spellings = [[name, *texts] for name in names if name == names[0] or "/" in program]
        if any(allowlist.covers(self.jail.config.allowlist_remove, it) for it in spellings):
            raise Refused("The user took it off the allowlist.")
        if not allowlist.covers(self._allowed, spellings[0]) and not (
            spellings[1:] and "/" in names[1] and allowlist.covers(self._allowed, spellings[1])
        ):
            raise Refused(
                f"`{program}` is not on the allowlist, or not with these arguments. "
                f"The user can add it: lean-ctx allow {names[0]}"
            )

    def _is_usual_place(self, program: str) -> bool:
        """Any file can be named `git`. Only one on PATH or among a project's tools counts."""
        place, _ = os.path.split(program)
        if not place or (os.path.isabs(place) and place in os.get_exec_path()):
            return True
        paths = [Path(os.path.normpath(folder / program)) for folder in self.folders]
        return all(
            any(path.is_relative_to(root) for root in self.jail.roots)
            and _PROJECT_PROGRAM.fullmatch(path.as_posix())
            for path in paths
        )

    def _change_folder(self, targets: Sequence[Word]) -> None:
        target = targets[0].certain() if targets else os.path.expanduser("~")
        if target == "-":
            raise Refused("`cd -` leads to a folder that cannot be checked. Name it.")
        reached = {self.jail.search(folder / target) for folder in self.folders}
        # The shell takes `link/..` by its spelling, and the system by the link's target.
        reached |= {self.jail.search(os.path.normpath(it / target)) for it in self.folders}
        self.folders = reached if all(map(Path.is_dir, reached)) else reached | self.folders

    def _shell(self, program: str, words: Sequence[Word]) -> None:
        if program_name(program) in _POWERSHELLS:
            rest = [it for it in words if not re.fullmatch(r"(?i)-no(?:p|l|ni)\w*", it.certain())]
            inline_line = bool(rest) and rest[0].text.lower() in ("-c", "-command")
            script = [Word(" ".join(it.text for it in rest[1:]))] if inline_line else rest
        else:
            options, start = leading_options(words, ("-o", "-O", "--rcfile", "--init-file"))
            given = {option.option for option in options}
            if unknown := given - {"-c", "-e", "-u", "-x", "-l", "-n", "-o", "--version"}:
                raise Refused(f"`{program} {min(unknown)}` cannot be checked.")
            if "-c" not in given and given & {"-n", "--version"}:
                self._check_files("cat", words)
                return
            inline_line, script = "-c" in given, list(words[start:])
        if not script:
            raise Refused(f"`{program}` would run inline code from its input.")
        with self.subshell():
            if inline_line:
                self._check_files("", script[1:])
                self.line(script[0].certain(), program)
            else:  # a script is a program of its own
                self.command([Word(os.path.join(".", script[0].certain())), *script[1:]])


def _name_patterns(words: Sequence[Word]) -> list[str]:
    """What `find -name` selects. Empty when its expression could select any name."""
    texts = [word.text for word in words]
    named = [index for index, text in enumerate(texts[:-1]) if text in ("-name", "-iname")]
    positive = [index for index in named if texts[index - 1] not in ("!", "-not")]
    return [texts[index + 1] for index in positive] if len(positive) > texts.count("-o") else []


def check_line(line: str, shell: str, folder: Path, jail: Jail) -> None:
    """Raises Refused unless every command of `line`, run by `shell` in `folder`, is allowed."""
    if len(line) > _LONGEST_LINE:
        raise Refused(f"{BLOCKED} The command is longer than {_LONGEST_LINE:,} characters.")
    try:
        Checker(jail, folder, feeds="xargs" in line).line(line, shell)
    except RecursionError:
        raise blocked(line, "It is nested too deeply to check.") from None
    except Refused as refusal:
        raise blocked(line, refusal) from None


def blocked(line: str, reason: object) -> Refused:
    way = "Rewording will not help: use the host's own shell tool, or ask the user."
    return Refused(f"{BLOCKED} {line}\n{reason}\n{way}")
