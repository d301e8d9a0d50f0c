"""Roles' soft budgets for one conversation, and the SLOs that warn of them. Nothing is blocked."""

from dataclasses import dataclass

from lean_ctx.config import Config
from lean_ctx.config.check import suggestion
from lean_ctx.errors import LeanCtxError
from lean_ctx.report.display import dollars, percent
from lean_ctx.report.savings import Sums

CODER: dict[str, float] = {"tokens": 200_000, "shell_calls": 100, "dollars": 5}
# Percentages: of a budget, from which to warn; of calls fetched again; the least gain score.
SLOS = {
    "context_budget": 80,
    "shell_budget": 80,
    "cost_budget": 80,
    "refetch_rate": 20,
    "gain_score": 0,
}
_FEWEST_CALLS = 10  # a share of fewer says nothing


@dataclass(frozen=True)
class Status:
    slo: str
    subject: str  # "role:coder tokens"
    share: float
    warns: bool
    of_what: str

    @property
    def line(self) -> str:
        return f"{self.subject} {percent(self.share)} {'WARNING' if self.warns else 'ok'}"


def roles(config: Config) -> dict[str, dict[str, float]]:
    """A limit that a role leaves out is the coder's."""
    own = {name.lower(): CODER | limits for name, limits in config.roles.items()}
    return {"coder": CODER} | own


def known_role(name: str, config: Config) -> str:
    known = list(roles(config))
    if (role := name.strip().lower()) not in known:
        hint = suggestion(role, known) or f"; config.toml has {', '.join(known)}"
        raise LeanCtxError(f"no role `{name}`{hint}")
    return role


def statuses(sums: Sums, role: str, price: float, config: Config) -> list[Status]:
    """`sums` are one conversation's. A limit or an SLO of 0 is off."""
    limits, slos = roles(config)[role], SLOS | config.slos
    tokens, calls, most = sums.spent_tokens, sums.shell_calls, limits["dollars"]
    cost = f"{dollars(tokens * price)} of {dollars(most)} for those tokens"
    uses = (
        ("context_budget", "tokens", tokens, f"{tokens:,} of {limits['tokens']:,.0f} tokens sent"),
        ("shell_budget", "shell_calls", calls, f"{calls:,} of {limits['shell_calls']:,.0f} calls"),
        ("cost_budget", "dollars", tokens * price, cost),
    )
    found = [
        Status(slo, f"role:{role} {limit}", used / top, used * 100 >= top * slos[slo], detail)
        for slo, limit, used, detail in uses
        if (top := limits[limit])
    ]
    if sums.calls >= _FEWEST_CALLS:
        again, score = sums.refetch_rate, sums.gain_score
        is_often, is_low = again * 100 >= slos["refetch_rate"], score * 100 < slos["gain_score"]
        found += [
            Status("refetch_rate", "refetches", again, is_often, f"of {sums.calls:,} calls"),
            Status("gain_score", "handled", score, is_low, f"of {sums.raw_tokens:,} raw tokens"),
        ]
    return [status for status in found if slos[status.slo]]
