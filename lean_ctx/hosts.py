"""The agent that reads our output, and how much of it that agent passes on to its model."""

import os


class Host:
    def __init__(
        self, name: str, sign: str, conversation: str, limits: tuple[int, int], preview: int = 0
    ) -> None:
        self.name = name
        self.sign = sign  # the variable that it sets for its commands
        self.conversation_variable = conversation
        self._limits = limits
        self._preview = preview  # all that it passes on of a success that is over the limit

    def character_limit(self, *, failed: bool) -> int:
        """Past this many characters the host cuts a command's output. 0 when unknown."""
        return self._limits[failed]

    def passed_on(self, tokens: int, size: int, *, failed: bool) -> int:
        """How many of the `tokens` in an output of `size` characters reach the model."""
        limit = self.character_limit(failed=failed)
        if not limit or size <= limit:
            return tokens
        return tokens * (limit if failed else self._preview or limit) // size

    def conversation(self) -> str:
        return os.environ.get(self.conversation_variable, "") if self.conversation_variable else ""


NO_HOST = Host("", "", "", (0, 0))
HOSTS = {
    host.name: host
    for host in (
        Host("codex", "CODEX_THREAD_ID", "CODEX_THREAD_ID", (40_000, 40_000)),
        Host("claude", "CLAUDECODE", "CLAUDE_CODE_SESSION_ID", (30_000, 10_000), 2_000),
        Host("gemini", "GEMINI_CLI", "", (40_000, 40_000)),
        Host("cursor", "CURSOR_AGENT", "", (0, 0)),
    )
}


def current_host() -> Host:
    return next((host for host in HOSTS.values() if os.environ.get(host.sign)), NO_HOST)


def is_scripted(call: str) -> bool:
    """Whether Codex's tool call with this ID was made by a script of the model's, in code mode."""
    return call.startswith("exec-")
