"""Every key of `config.toml`, with its type and default. docs/config.md explains them."""

from __future__ import annotations  # so that only `check` needs `typing`

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal


class Config:
    """A plain class: dataclasses are too slow to import for each command."""

    # Running and compressing
    shell: str = ""
    budget: int = 8000
    bypass_patterns: tuple[str, ...] = ()
    keep_days: int = 7
    keep_megabytes: int = 1024

    # Shell integration
    agents_only: bool = False
    wrap_commands: tuple[str, ...] = ()
    exclude_commands: tuple[str, ...] = ()

    # Agents
    rules_scope: Literal["global", "project", "both"] = "global"
    rerun_changes_only: bool = True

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
    capture_prompts: bool = True
    recall_bytes: int = 8000
    recall_limit: int = 6
    recall_kinds: tuple[str, ...] = ()
    recall_counts: dict[str, int] = {}  # noqa: RUF012
    startup_context: bool = False
    startup_bytes: int = 4096
    startup_handoffs: dict[str, int] = {}  # noqa: RUF012
    memory_model: str = ""
    memory_similarity: float = 0.2
    draft_url: str = ""
    draft_model: str = ""
    draft_key_variable: str = ""

    # Reports
    price: float = 3.0
    agent_prices: dict[str, float] = {}  # noqa: RUF012
    role: str = "coder"
    roles: dict[str, dict[Literal["tokens", "shell_calls", "dollars"], float]] = {}  # noqa: RUF012
    slos: dict[
        Literal["context_budget", "shell_budget", "cost_budget", "refetch_rate", "gain_score"], int
    ] = {}  # noqa: RUF012
    overhead_budget: int = 0

    def __init__(self, values: dict[str, object] | None = None, problem: str = "") -> None:
        vars(self).update(values or {})
        self.problem = problem  # why all or part of the file was ignored
