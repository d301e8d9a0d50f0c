"""The patterns in force: ours, overridden by the user's, overridden by a trusted project's."""

import marshal
import os
from zlib import crc32

from lean_ctx import paths
from lean_ctx.command.tool import Tool
from lean_ctx.compress.library.pattern import Pattern
from lean_ctx.store.cache import cached, stamps

# Packed patterns by name; names by command; each clue with its pattern's name; faults.
type Index = tuple[dict[str, bytes], dict[str, list[str]], list[tuple[str, list[str]]], list[str]]

CASES = ".cases.toml"
PROJECT_FOLDER = os.path.join(".lean-ctx", "patterns")
_SUFFIXES = (".toml", ".yaml", ".yml")


class Library:
    def __init__(self, index: Index) -> None:
        self._packed, self._commands, self._clues, self.problems = index

    def pattern(self, name: str) -> Pattern:
        return Pattern(marshal.loads(self._packed[name]))

    def patterns(self) -> list[Pattern]:
        return [self.pattern(name) for name in sorted(self._packed)]

    def programs(self) -> list[str]:
        """The programs that shell aliases and hooks should wrap."""
        wrapped = (pattern for pattern in self.patterns() if pattern.alias)
        return sorted({command.split()[0] for pattern in wrapped for command in pattern.commands})

    def for_tool(self, tool: Tool) -> tuple[str, Pattern | None]:
        """The longest command that `tool` is an instance of, and its pattern."""
        for command in tool.commands():
            for pattern in map(self.pattern, self._commands.get(command, ())):
                if not pattern.if_flags or tool.has(*pattern.if_flags):
                    return command, pattern
        return "", None

    def recognise(self, text: str) -> list[Pattern]:
        """The patterns of the tools that `text` shows to have run."""
        names = (name for name, clue in self._clues if all(part in text for part in clue))
        return [self.pattern(name) for name in dict.fromkeys(names)]


def user_folder() -> str:
    return os.path.join(paths.config_dir(), "patterns")


def project_folder(folder: str) -> str:
    return os.path.join(paths.project_root(folder), PROJECT_FOLDER)


def pattern_files(folder: str) -> list[str]:
    return sorted(
        os.path.join(parent, name)
        for parent, _, names in os.walk(folder)
        for name in names
        if name.lower().endswith(_SUFFIXES) and not name.endswith(CASES) and name[0] != "."
        if os.path.isfile(os.path.join(parent, name))
    )


def load(folder: str | None = None) -> Library:
    """With `folder`, the patterns of the project there apply too, if the user trusts them."""
    shipped = paths.shipped("patterns")
    layers = [("user", user_folder(), pattern_files(user_folder()))]
    untrusted = []
    if folder and (files := pattern_files(own := project_folder(folder))):
        from lean_ctx.store.trust import is_trusted

        if is_trusted(own, files):
            layers.append(("project", own, files))
        else:
            untrusted = [f"the patterns in {own} are not used until you run `lean-ctx trust`"]

    def build() -> Index:
        from lean_ctx.compress.library.build import build as read_all

        return read_all([("built-in", shipped, pattern_files(shipped)), *layers])

    # An installed package changes only as a whole, so its folder's stamp stands for its files.
    is_installed = shipped.endswith(os.path.join("lean_ctx", "data", "patterns"))
    watched = [shipped] if is_installed else pattern_files(shipped)
    key = stamps([*watched, *(path for _, _, files in layers for path in files)])
    library = Library(
        cached(f"patterns-{crc32(os.fsencode(shipped + layers[-1][1])):x}", key, build)
    )
    library.problems += untrusted
    return library
