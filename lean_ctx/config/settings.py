"""Every key of `config.toml`, with its type and default. docs/config.md explains them."""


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

    # Memory

    # Reports

    def __init__(self, values: dict[str, object] | None = None, problem: str = "") -> None:
        vars(self).update(values or {})
        self.problem = problem  # why all or part of the file was ignored
