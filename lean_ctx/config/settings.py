"""Every key of `config.toml`, with its type and default. docs/config.md explains them."""

from __future__ import annotations  # so that only `check` needs `typing`

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal


class Config:
    """A plain class: dataclasses are too slow to import for each command."""

    # Running and compressing
    shell: str = ""
    budget: int = 5000
    bypass_patterns: tuple[str, ...] = ()
    keep_days: int = 7
    keep_megabytes: int = 1024

    # Shell integration

    # Agents

    # MCP server
    tool_profile: Literal["granular", "lazy", "unified", "gateway"] = "granular"
    disabled_tools: tuple[str, ...] = ()
    path_jail: bool = True
    allow_paths: tuple[str, ...] = ()
    extra_roots: tuple[str, ...] = ()
    allowlist_mode: Literal["restricted", "open"] = "restricted"
    allowlist_add: tuple[str, ...] = ()
    allowlist_remove: tuple[str, ...] = ()
    serve_tools: tuple[str, ...] = ()

    # Memory

    # Reports

    def __init__(self, values: dict[str, object] | None = None, problem: str = "") -> None:
        vars(self).update(values or {})
        self.problem = problem  # why all or part of the file was ignored
