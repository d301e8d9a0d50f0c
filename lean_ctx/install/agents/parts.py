"""What we put into agents' files: hooks, MCP entries, settings and rules."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import tomlkit
import tomlkit.exceptions

from lean_ctx.errors import LeanCtxError
from lean_ctx.install.agents import jsonc
from lean_ctx.install.parts import Block, Part

SERVER = "lean-ctx"
_OUR_HOOK = re.compile(r"""(?:^|[/\\'"])lean-ctx(?:\.exe)?['"]? hook ([\w -]+)$""", re.IGNORECASE)


def hook_words(handler: dict[str, Any]) -> str:
    """The words after `lean-ctx hook`. Empty if `handler` is not one of our hooks."""
    arguments = handler["args"] if isinstance(handler.get("args"), list) else []
    found = _OUR_HOOK.search(" ".join(map(str, [handler.get("command"), *arguments])))
    return found[1] if found else ""


def _objects(value: object) -> list[tuple[int, dict[str, Any]]]:
    items = enumerate(value if isinstance(value, list) else [])
    return [(index, item) for index, item in items if isinstance(item, dict)]


def handlers(hooks: object) -> Iterator[tuple[str, int, int, dict[str, Any]]]:
    """Each handler of a `hooks` table: its event, its group's place, its own place, itself."""
    for event, groups in hooks.items() if isinstance(hooks, dict) else ():
        for group_place, group in _objects(groups):
            for place, handler in _objects(group.get("hooks")):
                yield event, group_place, place, handler


@dataclass(frozen=True)
class JsonPart(Part):
    def is_blank(self, text: str) -> bool:
        return "".join(text.split()) in ("", "{}")


@dataclass(frozen=True)
class Hook(JsonPart):
    """One handler, in a group of its own after those that are there."""

    event: str
    matcher: str
    handler: dict[str, Any]
    # Codex trusts a hook by its place in the list, so those after ours must never move up.
    holds_place: bool = False

    @property
    def words(self) -> str:
        return hook_words(self.handler)

    @property
    def key(self) -> str:
        return f"hook {self.event} {self.words}"

    def _places(self, text: str) -> list[tuple[int, int]]:
        return [
            (group, place)
            for event, group, place, handler in handlers(jsonc.get(text, ["hooks"]))
            if (event, hook_words(handler)) == (self.event, self.words)
        ]

    def add(self, text: str) -> str:
        groups = ("hooks", self.event)
        for group, place in self._places(text)[:1]:
            return jsonc.put(text, [*groups, group, "hooks", place], self.handler)
        new = {"matcher": self.matcher} if self.matcher else {}
        present = jsonc.get(text, groups)
        end = len(present) if isinstance(present, list) else 0
        return jsonc.put(text, [*groups, end], {**new, "hooks": [self.handler]})

    def remove(self, text: str) -> str:
        for group, place in reversed(self._places(text)):
            groups = jsonc.get(text, ["hooks", self.event])
            keys: jsonc.Keys = ("hooks", self.event, group)
            if len(groups[group]["hooks"]) > 1:
                text = jsonc.delete(text, [*keys, "hooks", place])
            elif self.holds_place and self._has_followers(text, group):
                text = jsonc.put(text, keys, {"hooks": []})
            else:
                text = jsonc.delete(text, keys)
        return text

    def _has_followers(self, text: str, ours: int) -> bool:
        return any(
            event == self.event and group > ours and not hook_words(handler)
            for event, group, _, handler in handlers(jsonc.get(text, ["hooks"]))
        )


@dataclass(frozen=True)
class JsonServer(JsonPart):
    """Our MCP entry. Keys that the user added to it, such as approvals, stay."""

    table: str
    entry: dict[str, Any]

    def add(self, text: str) -> str:
        old = jsonc.get(text, [self.table, SERVER])
        if not isinstance(old, dict):
            return jsonc.put(text, [self.table, SERVER], self.entry)
        for name, value in self.entry.items():
            merged = isinstance(value, dict) and isinstance(old.get(name), dict)
            text = jsonc.put(
                text, [self.table, SERVER, name], old[name] | value if merged else value
            )
        return text

    def remove(self, text: str) -> str:
        return jsonc.delete(text, [self.table, SERVER])


@dataclass(frozen=True)
class JsonVariable(JsonPart):
    """A variable under `env` in Claude Code's settings, whose value is a file of ours."""

    name: str
    value: str

    def _is_ours(self, text: str) -> bool:
        return SERVER in str(jsonc.get(text, ["env", self.name])).rpartition("/")[2]

    def add(self, text: str) -> str:
        if (old := jsonc.get(text, ["env", self.name])) and not self._is_ours(text):
            raise LeanCtxError(f"it already sets {self.name} to {json.dumps(old)}")
        return jsonc.put(text, ["env", self.name], self.value)

    def remove(self, text: str) -> str:
        return jsonc.delete(text, ["env", self.name]) if self._is_ours(text) else text


@dataclass(frozen=True)
class TomlServer(Part):
    """Our MCP entry in Codex's `config.toml`. Keys that the user added to it stay."""

    table: str
    entry: dict[str, Any]

    def _parsed(self, text: str) -> tomlkit.TOMLDocument:
        try:
            document = tomlkit.parse(text)
        except tomlkit.exceptions.TOMLKitError as error:
            raise LeanCtxError(f"it is not valid TOML ({error})") from None
        servers = document.get(self.table, {})
        if not (isinstance(servers, dict) and isinstance(servers.get(SERVER, {}), dict)):
            raise LeanCtxError(f"its `{self.table}` is not a table of tables")
        return document

    def add(self, text: str) -> str:
        document = self._parsed(text)
        servers = document.get(self.table, {})
        if SERVER in servers:
            old = servers[SERVER]
            old.update({key: value for key, value in self.entry.items() if old.get(key) != value})
        elif isinstance(servers, tomlkit.items.InlineTable):
            servers[SERVER] = self.entry
        else:  # at the end, where no comment of the user's is parted from its table
            gap = "" if not text else "\n" if text.endswith("\n") else "\n\n"
            document = self._parsed(text + gap + tomlkit.dumps({self.table: {SERVER: self.entry}}))
        return tomlkit.dumps(document)

    def remove(self, text: str) -> str:
        document = self._parsed(text)
        servers = document.get(self.table, {})
        if SERVER not in servers:
            return text
        # A comment above the next table counts as part of ours, and must not go with it.
        own = rf"(?m)^\n?\[{self.table}\.{SERVER}(?:\.[^\n]*)?\][^\n]*\n(?:\w[^\n]*(?:\n|\Z))*"
        del servers[SERVER]
        try:
            left = tomlkit.parse(shorter := re.sub(own, "", text)).unwrap()
        except tomlkit.exceptions.TOMLKitError:
            left = None
        if left is not None and {self.table: {}} | left == document.unwrap():
            return shorter
        return tomlkit.dumps(document)


@dataclass(frozen=True)
class Rules(Block):
    """Our block in a Markdown file. `header` is the front matter that a new file needs."""

    comment: str = "<!-- {} -->"
    header: str = ""

    def add(self, text: str) -> str:
        return super().add(text or self.header)

    def is_blank(self, text: str) -> bool:
        return text.strip() in ("", self.header.strip())


@dataclass(frozen=True)
class BashEnv(Block):
    """BASH_ENV, in a .env file."""

    @classmethod
    def naming(cls, script: Path) -> Self:
        expanded = re.sub(r"[$`\\]", r"\\\g<0>", script.as_posix())  # bash expands the value
        quote = '"' if "'" in expanded else "'"
        return cls(f"BASH_ENV={quote}{expanded}{quote}")

    def add(self, text: str) -> str:
        if re.search(r"(?m)^[ \t]*(export +)?BASH_ENV\b", self.remove(text)):
            raise LeanCtxError("it sets BASH_ENV already, so load our script from that one")
        return super().add(text)
