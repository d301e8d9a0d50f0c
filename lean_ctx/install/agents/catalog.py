"""Each agent that we know: its files, the shape of its MCP entry, and its hooks."""

import os
import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

import platformdirs

from lean_ctx import paths
from lean_ctx.config.check import suggestion
from lean_ctx.errors import LeanCtxError


@dataclass(frozen=True)
class Files:
    """Under the agent's folder, or the project. Of `a|b`, the first that exists, else b."""

    mcp: str = ""
    rules: str = ""
    hooks: str = ""


@dataclass(frozen=True)
class HookSpec:
    """Codex voids its trust in a hook that changes, so these stay as they are across releases."""

    event: str
    words: str  # after `lean-ctx hook`
    matcher: str = ""
    seconds: int = 10


@dataclass(frozen=True)
class Agent:
    name: str
    title: str
    program: str
    folder: str  # `{config}` is ~/.config, and `{apps}` the system's folder for settings
    user: Files
    project: Files
    folder_variable: str = ""
    home_variable: str = ""  # stands in for the `~` of its folder
    sign: str = ""  # a file that shows it is installed, where others make its folder too
    # What compresses its own shell: our hooks, the functions in the user's start-up files, the
    # same functions through BASH_ENV, or nothing, which leaves `ctx_shell`.
    shell: Literal["hooks", "aliases", "bash_env", ""] = ""
    hooks: tuple[HookSpec, ...] = ()
    servers: str = "mcpServers"
    entry: dict[str, Any] = field(default_factory=dict)  # besides the command
    variables: Literal["inherited", "named", "copied"] = "copied"  # how ours reach the server
    rules_header: str = ""
    next_step: str = ""

    def home(self) -> Path:
        if parent := os.environ.get(self.home_variable):
            return Path(parent, self.folder.removeprefix("~/")).absolute()
        moved = os.path.expanduser(os.environ.get(self.folder_variable, ""))
        return Path(moved or _expanded(self.folder)).absolute()

    def file(self, kind: str, project: Path | None = None) -> Path | None:
        """Its `mcp`, `rules` or `hooks` file, if it has one at that level."""
        names = getattr(self.project if project else self.user, kind)
        if (self.name, kind, project) == ("claude", "mcp", None) and os.environ.get(
            self.folder_variable
        ):
            names = ".claude.json"
        found = [(project or self.home()) / _expanded(name) for name in names.split("|") if name]
        return next(filter(Path.is_file, found), found[-1] if found else None)

    def executable(self) -> str:
        return (self.program and paths.program(self.program)) or ""

    def is_present(self) -> bool:
        return (self.home() / self.sign).exists() or bool(self.executable())


def _expanded(template: str) -> str:
    config = os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config"
    apps = platformdirs.user_config_dir(roaming=True) if sys.platform != "linux" else config
    return os.path.expanduser(template.format(config=config, apps=apps))


_WINDOWS = sys.platform == "win32"
_FOR_ALL_FILES = '---\napplyTo: "**"\n---\n'
_VS_CODE = "{apps}/Code/User"
# Agents end an MCP call after a minute or a few, which is too soon for a build in `ctx_shell`.
_HOUR = 3600

CODEX = Agent(
    "codex", "Codex", "codex", "~/.codex",
    Files("config.toml", "AGENTS.override.md|AGENTS.md", "hooks.json"),
    Files(".codex/config.toml", "AGENTS.override.md|AGENTS.md", ".codex/hooks.json"),
    folder_variable="CODEX_HOME",
    shell="aliases" if _WINDOWS else "hooks",
    hooks=(
        # On Windows nothing is rewritten, so no command need wait for a hook.
        *[HookSpec("PreToolUse", "codex-pretooluse", "Bash")] * (not _WINDOWS),
        HookSpec("SessionStart", "codex-session-start"),
        HookSpec("PreCompact", "observe"),
        HookSpec("Stop", "observe"),
        HookSpec("SessionEnd", "observe", seconds=3),
    ),
    servers="mcp_servers",
    # Not `required`: with that, Codex would not start once lean-ctx is deleted.
    entry={"startup_timeout_sec": 30, "tool_timeout_sec": _HOUR},
    variables="named",
    next_step="Start Codex, type /hooks, and trust the lean-ctx hooks. Until then it skips them.",
)  # fmt: skip
CLAUDE = Agent(
    "claude", "Claude Code", "claude", "~/.claude",
    Files("~/.claude.json", "CLAUDE.md", "settings.json"),
    Files(
        ".mcp.json", "CLAUDE.md|.claude/CLAUDE.md|AGENTS.md|CLAUDE.md",
        ".claude/settings.local.json",  # the hooks hold this machine's paths
    ),
    folder_variable="CLAUDE_CONFIG_DIR",
    shell="hooks",
    hooks=(
        HookSpec("SessionStart", "claude-session-start"),
        HookSpec("PostToolUse", "claude-posttooluse", "Bash|PowerShell", seconds=30),
        HookSpec("PreToolUse", "claude-observe", "mcp__lean-ctx__.*"),
        HookSpec("PreCompact", "claude-observe"),
        HookSpec("SubagentStart", "claude-observe"),
        HookSpec("SubagentStop", "claude-observe"),
        HookSpec("Stop", "claude-observe"),
    ),
    entry={"type": "stdio"},
    variables="inherited",
)  # fmt: skip
_OTHERS = (
    Agent(
        "gemini", "Gemini CLI", "gemini", "~/.gemini",
        Files("settings.json", "GEMINI.md"), Files(".gemini/settings.json", "GEMINI.md"),
        home_variable="GEMINI_CLI_HOME",
        shell="" if _WINDOWS else "bash_env", variables="inherited",
    ),
    Agent(
        "cursor", "Cursor", "cursor-agent", "~/.cursor",
        Files("mcp.json"), Files(".cursor/mcp.json", ".cursor/rules/lean-ctx.mdc"),
        shell="aliases", entry={"type": "stdio"}, rules_header="---\nalwaysApply: true\n---\n",
    ),
    Agent(
        "vscode", "VS Code Copilot", "", _VS_CODE,
        Files("mcp.json", "~/.copilot/instructions/lean-ctx.instructions.md"),
        Files(".vscode/mcp.json", ".github/instructions/lean-ctx.instructions.md"),
        shell="aliases", servers="servers", entry={"type": "stdio"},
        rules_header=_FOR_ALL_FILES,
    ),
    Agent(
        "copilot", "Copilot CLI", "copilot", "~/.copilot",
        Files("mcp-config.json", "instructions/lean-ctx.instructions.md"),
        Files(".github/mcp.json", ".github/instructions/lean-ctx.instructions.md"),
        folder_variable="COPILOT_HOME", sign="config.json",
        entry={"type": "local", "tools": ["*"], "timeout": _HOUR * 1000},
        rules_header=_FOR_ALL_FILES,
    ),
    Agent(
        "devin", "Devin", "devin", "{apps}/devin" if _WINDOWS else "{config}/devin",
        Files("mcp_config.json", "AGENTS.md"), Files(".devin/mcp_config.json", "AGENTS.md"),
    ),
    Agent(
        "windsurf", "Windsurf", "windsurf", "~/.codeium/windsurf",
        Files("mcp_config.json", "memories/global_rules.md"), Files(rules="AGENTS.md"),
        shell="aliases",
    ),
    Agent(
        "zed", "Zed", "", "{apps}/Zed" if _WINDOWS else "{config}/zed",
        Files("settings.json", "AGENTS.md"),
        # Zed reads only the first rules file that it finds.
        Files(
            ".zed/settings.json",
            ".rules|.cursorrules|.windsurfrules|.clinerules|.github/copilot-instructions.md"
            "|AGENT.md|AGENTS.md|CLAUDE.md|GEMINI.md|AGENTS.md",
        ),
        servers="context_servers", entry={"timeout": 600},  # the most that it takes
    ),
    Agent(
        "opencode", "OpenCode", "opencode", "{config}/opencode",
        # A new AGENTS.md would hide the CLAUDE.md that OpenCode falls back on.
        Files("opencode.jsonc|opencode.json", "AGENTS.md|~/.claude/CLAUDE.md|AGENTS.md"),
        Files("opencode.jsonc|opencode.json", "AGENTS.md|CLAUDE.md|AGENTS.md"),
        servers="mcp", entry={"type": "local", "timeout": _HOUR * 1000}, variables="inherited",
    ),
    Agent(
        "cline", "Cline", "cline", "~/.cline",
        Files("data/settings/cline_mcp_settings.json", "rules/lean-ctx.md"),
        Files(rules="AGENTS.md"),
        folder_variable="CLINE_DIR", shell="aliases", entry={"timeout": _HOUR},
    ),
    Agent(
        "roo", "Roo Code", "", f"{_VS_CODE}/globalStorage/rooveterinaryinc.roo-cline",
        Files("settings/mcp_settings.json", "~/.roo/rules/lean-ctx.md"),
        Files(".roo/mcp.json", "AGENTS.md"),
        entry={"timeout": _HOUR},
    ),
    Agent(
        "continue", "Continue", "", "~/.continue",
        Files("mcpServers/lean-ctx.json", "rules/lean-ctx.md"),
        Files(".continue/mcpServers/lean-ctx.json", ".continue/rules/lean-ctx.md"),
        folder_variable="CONTINUE_GLOBAL_DIR",
    ),
    Agent(
        "amp", "Amp", "", "~/.config/amp",
        Files("settings.jsonc|settings.json", "AGENTS.md"),
        Files(".amp/settings.jsonc|.amp/settings.json", "AGENTS.md|CLAUDE.md|AGENTS.md"),
        servers="amp.mcpServers",
    ),
    Agent(
        "kiro", "Kiro", "kiro-cli", "~/.kiro",
        Files("settings/mcp.json", "steering/lean-ctx.md"),
        Files(".kiro/settings/mcp.json", ".kiro/steering/lean-ctx.md"),
        shell="aliases",
    ),
    Agent(
        "qwen", "Qwen Code", "qwen", "~/.qwen",
        Files("settings.json", "QWEN.md"), Files(".qwen/settings.json", "QWEN.md"),
        folder_variable="QWEN_HOME", variables="inherited",
    ),
    Agent(
        "jetbrains", "JetBrains Junie", "junie", "~/.junie",
        Files("mcp/mcp.json", "AGENTS.md"),
        Files(".junie/mcp/mcp.json", ".junie/AGENTS.md|AGENTS.md|.junie/guidelines.md|AGENTS.md"),
    ),
)  # fmt: skip
AGENTS = {agent.name: agent for agent in (CODEX, CLAUDE, *_OTHERS)}


def named(name: str) -> Agent:
    """By its short name or its title, in any case: `claude`, `Claude-Code`."""
    wanted = name.lower().replace("-", " ")
    for agent in AGENTS.values():
        if wanted in (agent.name, agent.title.lower()):
            return agent
    hint = suggestion(name, list(AGENTS)) or f": choose from {', '.join(AGENTS)}"
    raise LeanCtxError(f"unknown agent `{name}`{hint}")
