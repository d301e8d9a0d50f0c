"""Who asked for a run, from where, and under which limits."""

import os

from lean_ctx import config, paths
from lean_ctx.compress.engine import Limits
from lean_ctx.hosts import Host, current_host, is_scripted
from lean_ctx.store.calls import Call


def current_folder() -> str:
    try:
        return os.getcwd()
    except OSError:  # it was deleted
        return os.environ.get("PWD", "")


def is_disabled() -> bool:
    return os.environ.get("LEAN_CTX_DISABLED", "").lower() not in ("", "0", "false", "no", "off")


class Context:
    def __init__(
        self,
        way: str = "cli",
        *,
        host: Host | None = None,
        conversation: str | None = None,
        folder: str | None = None,
    ) -> None:
        self.way = way
        self.host = host or current_host()
        self.conversation = self.host.conversation() if conversation is None else conversation
        self.folder = folder or current_folder()
        self.project = paths.project_root(self.folder)
        self.config = config.load()
        asked = os.environ.get("LEAN_CTX_BUDGET", "")
        self.budget = int(asked) if asked.isdecimal() else self.config.budget
        self.lossless = False
        # A script may parse the output. For a shim, the hook has looked at that script.
        self.keep_lines = way == "alias" and is_scripted(os.environ.get("CODEX_TOOL_CALL_ID", ""))
        # Codex's shims can run outside its sandbox, so they read nothing of the project's.
        self.project_patterns = (way, self.host.name) != ("hook", "codex")
        self.reader: str | None = None  # see store.conversations; None to ask the environment

    @property
    def may_compare(self) -> bool:
        """Whether a model reads this run itself, and so has read the last one."""
        return (bool(self.reader) or self.way == "hook") and not self.keep_lines

    def limits(self, status: int, *, lossless: bool = False) -> Limits:
        characters = self.host.character_limit(failed=status != 0)
        return Limits(self.budget, characters=characters, lossless=lossless or self.lossless)

    def is_bypassed(self, command_line: str) -> bool:
        if is_disabled():
            return True
        import re

        return any(re.search(each, command_line) for each in self.config.bypass_patterns)

    def call(self, **fields: str | int) -> Call:
        """A line of statistics."""
        return Call(
            way=self.way,
            agent=self.host.name,
            conversation=self.conversation,
            project=self.project,
            **fields,
        )
