"""The agents' part of plain `doctor`, which starts no agent."""

from collections.abc import Iterator

from lean_ctx.doctor import integrations
from lean_ctx.doctor.check import Check


def checks() -> Iterator[Check]:
    return integrations.checks(ask_host=False)
