"""The agent that reads our output, and how much of it that agent passes on to its model."""

import os


class Host:
    def __init__(self, name: str, sign: str, conversation: str, limits: tuple[int, int]) -> None:
        self.name = name
        self.sign = sign  # the variable that it sets for its commands
        self.conversation_variable = conversation
        self._limits = limits

    def character_limit(self, *, failed: bool) -> int:
        """Past this many characters the host cuts a command's output. 0 when unknown."""
        return self._limits[failed]

    def conversation(self) -> str:
        return os.environ.get(self.conversation_variable, "") if self.conversation_variable else ""


NO_HOST = Host("", "", "", (0, 0))
HOSTS = {
    host.name: host
    for host in (
        Host("codex", "CODEX_THREAD_ID", "CODEX_THREAD_ID", (40_000, 40_000)),
        Host("claude", "CLAUDECODE", "CLAUDE_CODE_SESSION_ID", (30_000, 10_000)),
        Host("gemini", "GEMINI_CLI", "", (40_000, 40_000)),
        Host("cursor", "CURSOR_AGENT", "", (0, 0)),
    )
}


def current_host() -> Host:
    return next((host for host in HOSTS.values() if os.environ.get(host.sign)), NO_HOST)
