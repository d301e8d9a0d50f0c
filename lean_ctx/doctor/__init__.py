"""Tests each link for real, in the order in which a command passes through them."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from importlib import import_module

from lean_ctx.doctor.check import Check
from lean_ctx.errors import LeanCtxError

# Modules of this package. Each has `checks() -> Iterable[Check]`.
CHAIN = (
    "basics",
    "patterns",
    "shells",
    "agents",
    "mcp",
    "memory",
)  # fmt: skip
# Those that run only when named: `lean-ctx doctor NAME`.
ON_REQUEST: tuple[str, ...] = (
    "integrations",
)  # fmt: skip

type Probe = Callable[[], Iterable[Check]]


def _module_checks(module: str) -> Iterable[Check]:
    checks: Probe = import_module(f"{__name__}.{module}").checks
    return checks()


def probes(topic: str = "") -> dict[str, Probe]:
    """What `lean-ctx doctor [TOPIC]` runs, by name."""
    if topic in CHAIN + ON_REQUEST or not topic:
        return {name: partial(_module_checks, name) for name in ([topic] if topic else CHAIN)}
    from lean_ctx.doctor.integrations import agent_checks
    from lean_ctx.install.agents.catalog import AGENTS

    if topic.lower() in AGENTS:
        return {topic: partial(agent_checks, AGENTS[topic.lower()])}
    known = ", ".join([*CHAIN, *ON_REQUEST, "overhead", *AGENTS])
    raise LeanCtxError(f"doctor knows no `{topic}`: choose from {known}")


def _run(name: str, probe: Probe) -> list[Check]:
    checks: list[Check] = []
    try:
        checks.extend(probe())
    except (LeanCtxError, OSError) as error:
        checks.append(Check(name, "fault", str(error), "Mend that, and run doctor again."))
    return checks


def _fixed(checks: Sequence[Check]) -> list[Check]:
    """Runs each fix, and returns a fault for each that failed."""
    failures = []
    for fix, name in {check.fix: check.name for check in checks if check.fix}.items():
        try:
            fix()
        except (LeanCtxError, OSError) as error:
            failures.append(Check(name, "fault", f"the fix failed: {error}"))
    return failures


def examine(topic: str = "", *, fix: bool = False) -> list[Check]:
    """With `fix`, mends what can be mended, and reports the state after that."""
    found = []
    for name, probe in probes(topic).items():
        checks = _run(name, probe)
        if fix and any(check.fix for check in checks):
            failures = _fixed(checks)
            checks = _run(name, probe) + failures
        found += checks
    return found
