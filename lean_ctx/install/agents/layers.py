"""Reads the files that an agent has in force: the user's, the project's, an administrator's."""

import json
import os
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lean_ctx.config.check import parse_toml
from lean_ctx.errors import LeanCtxError
from lean_ctx.install import textfile
from lean_ctx.install.agents import jsonc
from lean_ctx.install.agents.catalog import CLAUDE, CODEX, Agent
from lean_ctx.install.agents.parts import handlers, hook_words

_COMPRESSOR = re.compile(
    r"(?<![a-z0-9])(rtk|tokf|szr|quor|snip|squeez|headroom|context-mode)(?![a-z0-9])", re.IGNORECASE
)


@dataclass(frozen=True)
class Layer:
    path: Path
    in_project: bool
    settings: dict[str, Any] | None = None  # None when it does not parse
    problem: str = ""

    def get(self, *keys: str) -> Any:
        value: Any = self.settings
        for key in keys:
            value = value.get(key) if isinstance(value, dict) else None
        return value

    def commands(self) -> Iterator[tuple[str, dict[str, Any]]]:
        """Each hook's event and handler."""
        return ((event, handler) for event, _, _, handler in handlers(self.get("hooks")))


def _read(agent: Agent, path: Path, *, in_project: bool) -> Layer:
    try:
        data = textfile.read(path) or b""
        text = textfile.text_of(data)
        if path.suffix == ".toml":
            return Layer(path, in_project, parse_toml(text, "TOML"))
        settings = jsonc.load(text)
        if agent.hooks and text.strip():  # these two ignore a file that is not plain JSON
            json.loads(data.decode("utf-8-sig" if agent is CLAUDE else "utf-8"))
    except (LeanCtxError, OSError) as error:
        return Layer(path, in_project, problem=str(error))
    except ValueError as error:
        return Layer(path, in_project, problem=f"{agent.title} reads only plain JSON: {error}")
    return Layer(path, in_project, settings)


def _managed(agent: Agent) -> list[Path]:
    if agent is CODEX:
        windows = Path(os.environ.get("PROGRAMDATA", "C:/ProgramData"), "OpenAI/Codex")
        folder = windows if sys.platform == "win32" else Path("/etc/codex")
        return [folder / "config.toml", folder / "requirements.toml"]
    folders = {
        "win32": "C:/Program Files/ClaudeCode",
        "darwin": "/Library/Application Support/ClaudeCode",
    }
    return [Path(folders.get(sys.platform, "/etc/claude-code"), "managed-settings.json")]


def layers(agent: Agent, project: Path) -> list[Layer]:
    """Those that exist, the one that has the last word last."""
    user = [agent.file("mcp"), agent.file("hooks")]
    own = [agent.file("mcp", project), agent.file("hooks", project)]
    if agent is CLAUDE:
        own.insert(1, project / ".claude/settings.json")
    paths = dict.fromkeys(user, False) | {path: True for path in own if path not in user}
    paths |= dict.fromkeys(_managed(agent) if agent.hooks else [], False)
    return [
        _read(agent, path, in_project=at) for path, at in paths.items() if path and path.exists()
    ]


def rivals(found: list[Layer]) -> list[str]:
    """A warning for each other tool whose hook shortens the same output."""
    return list(
        dict.fromkeys(
            f"{layer.path} has a hook of {name[1]}, a second compressor: output may be cut twice"
            for layer in found
            for _, handler in layer.commands()
            if not hook_words(handler)
            if (name := _COMPRESSOR.search(str(handler.get("command"))))
        )
    )
