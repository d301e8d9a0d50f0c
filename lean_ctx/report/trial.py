"""What a reader would get for a finished run, with nothing kept or recorded."""

from dataclasses import dataclass

from lean_ctx.compress.engine import Limits, Output, compress
from lean_ctx.compress.marker import is_worth_it, marker
from lean_ctx.compress.plan import Plan
from lean_ctx.tokens import count

_RUN_ID = "kqzfb"  # notes name a raw copy, and its name costs tokens too


@dataclass(frozen=True)
class Trial:
    text: str  # with its markers
    pattern: str = ""
    has_notes: bool = False


def try_out(plan: Plan, text: str, status: int, limits: Limits, markers: int = 1) -> Trial:
    """`markers` is for a chain whose programs are each compressed apart."""
    raw = text.encode(errors="replace")
    try:
        result = compress(plan, Output(raw, status=status), limits, _RUN_ID)
    except Exception:  # in a real run too, a broken pattern leaves the output as it is
        return Trial(text)
    if result.stdout == raw:
        return Trial(text, result.pattern)
    shown = result.stdout.decode(errors="replace")
    shown += "\n" * (shown[-1:] not in "\n")
    before, after = count(text), count(shown)
    last = marker(before, after).decode()
    if not is_worth_it(before, after + count(last) * (markers - 1)):
        return Trial(text, result.pattern)
    return Trial(shown + last * markers, result.pattern, result.has_notes)
