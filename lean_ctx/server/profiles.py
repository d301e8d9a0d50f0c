"""Which tools a client may call, which it is shown, and what showing them costs."""

import json
import os
import re
from dataclasses import dataclass, field
from importlib import import_module

from lean_ctx import config, tokens
from lean_ctx.server.registry import TOOLS, Json, Tool

MEMORY = ("ctx_knowledge", "ctx_session", "ctx_compress", "ctx_handoff")
GATEWAYS = ("ctx_call", "ctx_discover_tools")
_ESCAPE_HOST_RULES = ("ctx_shell", "ctx_edit")
_CORE = ("ctx_read", "ctx_shell", "ctx_search", "ctx_tree")
_LAZY = ("ctx_multi_read", "ctx_edit", "ctx_session", "ctx_knowledge", "ctx_discover_tools")
_LISTED = {"lazy": (*_CORE, *_LAZY), "unified": (*_CORE, "ctx_call"), "gateway": ("ctx_call",)}
# Of the tool list and the instructions together.
TOKEN_LIMITS = {"granular": 2000, "lazy": 1000, "unified": 600, "gateway": 200}
_MODULES = ("file_tools", "shell_tools", "project_tools", "memory_tools", "gateway_tools")


def all_tools() -> dict[str, Tool]:
    modules = [import_module(f"lean_ctx.server.{name}").__name__ for name in _MODULES]
    return dict(sorted(TOOLS.items(), key=lambda it: modules.index(it[1].function.__module__)))


def full_name(name: str) -> str:
    """`read`, `CTX_READ` and `mcp__lean-ctx__ctx_read` all name ctx_read."""
    return f"ctx_{name.strip().lower().rpartition('ctx_')[2].replace('-', '_')}"


def _switched_on(variable: str) -> bool:
    return os.environ.get(variable, "").strip().lower() in ("1", "true", "yes", "on")


def chosen_profile(settings: config.Config) -> str:
    if _switched_on("LEAN_CTX_UNIFIED"):
        return "unified"
    return "lazy" if _switched_on("LEAN_CTX_LAZY_TOOLS") else settings.tool_profile


def disabled(settings: config.Config) -> set[str]:
    variable = re.findall(r"[\w-]+", os.environ.get("LEAN_CTX_DISABLED_TOOLS", ""))
    return set(map(full_name, [*settings.disabled_tools, *variable]))


@dataclass
class Toolbox:
    """The tools of one server."""

    profile: str
    without_shell: bool = False
    only: tuple[str, ...] = ()  # when set, no other tool exists
    url: str = ""  # the server that the memory tools are passed on to
    discovered: set[str] = field(default_factory=set)

    def available(self, settings: config.Config) -> dict[str, Tool]:
        gone = disabled(settings) | set(_ESCAPE_HOST_RULES if self.without_shell else ())
        tools = all_tools()
        return {it: tools[it] for it in tools if it not in gone and it in (self.only or tools)}

    def listing(self, settings: config.Config) -> list[Json]:
        tools = self.available(settings)
        shown = {*_LISTED.get(self.profile, tools), *self.discovered}
        entries = {name: tool.listing() for name, tool in tools.items() if name in shown}
        if "ctx_call" in entries:  # it is as harmless as the tools behind it, and no more
            behind = [tool for name, tool in tools.items() if name not in GATEWAYS]
            harsh = max(behind, key=lambda it: (it.destructive, not it.read_only), default=None)
            entries["ctx_call"]["annotations"] = (harsh or tools["ctx_call"]).listing()[
                "annotations"
            ]
        return list(entries.values())

    def instructions(self, settings: config.Config) -> str:
        listed = {entry["name"] for entry in self.listing(settings)}
        if "ctx_read" in listed:
            return "Prefer these tools for reading and searching code: they cost fewer tokens."
        return ""


@dataclass(frozen=True)
class Overhead:
    """The tokens that a server adds to every turn."""

    profile: str
    tools: dict[str, int]
    instructions: int

    @property
    def total(self) -> int:
        return sum(self.tools.values()) + self.instructions

    @property
    def limit(self) -> int:
        return TOKEN_LIMITS[self.profile]


def overhead(toolbox: Toolbox | None = None) -> Overhead:
    """By default, of the configured profile with all its tools. The MCP SDK is not loaded."""
    settings = config.load()
    toolbox = toolbox or Toolbox(chosen_profile(settings))
    sizes = {
        entry["name"]: tokens.count(json.dumps(entry, separators=(",", ":"), ensure_ascii=False))
        for entry in toolbox.listing(settings)
    }
    return Overhead(toolbox.profile, sizes, tokens.count(toolbox.instructions(settings)))
