"""The result of testing one link in the chain from a typed command to compressed output."""

import json
import textwrap
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Check:
    name: str
    state: Literal["ok", "warning", "fault", "skipped"]  # only a fault fails `doctor`
    detail: str  # what was seen
    remedy: str = ""  # what the user does about it
    fix: Callable[[], object] | None = None  # the same, for `doctor --fix`


def first_fault(checks: Sequence[Check]) -> Check | None:
    return next((check for check in checks if check.state == "fault"), None)


def as_text(checks: Sequence[Check]) -> str:
    width = max((len(check.name) for check in checks), default=0)
    lines = []
    for check in checks:
        head = f"{check.state:<8} {check.name:<{width}}  "
        body = check.detail + (f"\n→ {check.remedy}" if check.remedy else "")
        lines.append(head + textwrap.indent(body, " " * len(head)).lstrip())
    fault = first_fault(checks)
    verdict = f"First broken link: {fault.name}. {fault.remedy}" if fault else "No fault found."
    return "\n".join([*lines, "", verdict.rstrip()])


def as_json(checks: Sequence[Check]) -> str:
    fault = first_fault(checks)
    rows = [
        {key: getattr(check, key) for key in ("name", "state", "detail", "remedy")}
        | {"fixable": check.fix is not None}
        for check in checks
    ]
    report = {"ok": fault is None, "first_fault": fault and fault.name, "checks": rows}
    return json.dumps(report, indent=2)
