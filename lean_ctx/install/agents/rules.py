"""What an agent is told about lean-ctx. It is paid for on every turn, so every word counts."""

from lean_ctx.install.agents.catalog import Agent
from lean_ctx.install.agents.parts import Rules

_ALWAYS = (
    "A `[lean-ctx: …]` line marks shortened output and is no error; "
    "`lean-ctx show ID` gives the rest. A denial is final for that route: don't retry it. "
    "`ctx_read` is cheaper for outlines (mode map, signatures) and re-reads."
)
_OWN_SHELL = "Output is shortened for you, so `2>&1 | tail` is not needed."
_OUR_SHELL = "`ctx_shell`, if you have it, is cheaper for tests, builds and git."


def rules_for(agent: Agent) -> Rules:
    advice = _OWN_SHELL if agent.shell in ("hooks", "bash_env") else _OUR_SHELL
    return Rules(f"{_ALWAYS} {advice}", header=agent.rules_header)
