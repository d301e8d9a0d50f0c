"""The tokens that lean-ctx adds to every conversation, and the tools that do not earn theirs."""

import json
from dataclasses import asdict, dataclass

from lean_ctx import config
from lean_ctx.install import agents
from lean_ctx.report.display import counted
from lean_ctx.report.savings import Sums, savings
from lean_ctx.server import profiles
from lean_ctx.store import rules

_RULES_LIMIT = 200  # the rules, and the line that announces the skill


@dataclass(frozen=True)
class Fixed:
    profile: str
    tools: dict[str, int]
    rules_by_agent: dict[str, int]
    schema_tokens: int
    instruction_tokens: int
    rules_tokens: int  # of the agent with the most
    total_tokens: int
    budget_tokens: int
    over_budget: bool

    def as_json(self) -> str:
        return json.dumps(asdict(self), indent=2)

    def as_text(self) -> str:
        each = ", ".join(f"{agent} {cost}" for agent, cost in self.rules_by_agent.items())
        verdict = "OVER the budget" if self.over_budget else "within the budget"
        rows = [
            ("schemas", self.schema_tokens, f"{len(self.tools)} tools, profile {self.profile}"),
            ("instructions", self.instruction_tokens, ""),
            ("rules", self.rules_tokens, each or "none are installed"),
            ("total", self.total_tokens, f"a conversation, {verdict} of {self.budget_tokens:,}"),
        ]
        lines = [f"{name:<13}{tokens:>6,}  {remark}".rstrip() for name, tokens, remark in rows]
        advice = "A smaller `tool_profile` costs less. `lean-ctx tools health` names unused tools."
        return "\n".join(lines + [advice] * self.over_budget)


def fixed() -> Fixed:
    server, by_agent = profiles.overhead(), rules.tokens_by_agent(str(agents.project_root()))
    most = max(by_agent.values(), default=0)
    budget = config.load().overhead_budget or server.limit + _RULES_LIMIT
    schemas, total = sum(server.tools.values()), server.total + most
    return Fixed(
        server.profile, server.tools, by_agent, schemas, server.instructions, most, total, budget,
        over_budget=total > budget,
    )  # fmt: skip


@dataclass(frozen=True)
class ToolUse:
    name: str
    schema_tokens: int
    calls: int
    net_saved_tokens: int  # before its schema


@dataclass(frozen=True)
class Health:
    conversations: int  # in which the schemas were paid for
    tools: list[ToolUse]
    unused: list[str]
    unused_schema_tokens: int

    def as_json(self) -> str:
        return json.dumps(asdict(self), indent=2)

    def _advice(self) -> str:
        if not self.conversations:
            return "No agent has used the MCP server in this period, so no tool can be judged."
        period = counted(self.conversations, "conversation")
        if not self.unused:
            return f"Every listed tool was used in {period}."
        gone = json.dumps(sorted({*self.unused, *config.load().disabled_tools}))
        return (
            f"Never used in {period}, at {self.unused_schema_tokens:,} tokens each: "
            f"{counted(len(self.unused), 'tool')}. To remove them:\n"
            f"  lean-ctx config set disabled_tools '{gone}'"
        )

    def as_text(self) -> str:
        lines = [f"{'tool':<20}{'schema':>7}{'calls':>9}{'saved':>12}"] + [
            f"{it.name:<20}{it.schema_tokens:>7,}{it.calls:>9,}{it.net_saved_tokens:>12,}"
            + "  never used" * (it.name in self.unused)
            for it in self.tools
        ]
        return "\n".join([*lines, "", self._advice()])


def health(since: int) -> Health:
    listed = profiles.overhead().tools
    with savings(since) as found:
        used = found.by("tool")
    conversations = used.get("schemas", Sums()).events
    # A call through the gateway is recorded as the tool behind it.
    behind = sum(
        it.events for name, it in used.items() if name in profiles.all_tools().keys() - listed
    )
    tools = []
    for name, cost in listed.items():
        sums = used.get(name, Sums())
        calls = sums.events + behind * (name == "ctx_call")
        tools.append(ToolUse(name, cost, calls, sums.net_saved_tokens))
    unused = [tool.name for tool in tools if conversations and not tool.calls]
    return Health(conversations, tools, unused, sum(listed[name] for name in unused))
