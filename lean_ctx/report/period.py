"""The start of a report, as users type it."""

import re
from datetime import date, datetime, time, timedelta

from lean_ctx.errors import LeanCtxError

_NAMED = {"today": "1d", "yesterday": "2d", "week": "1w", "month": "1mo", "year": "1y"}
_SECONDS = {"s": 1, "m": 60, "min": 60, "minute": 60, "h": 3600, "hour": 3600}
_DAYS = {"d": 1, "day": 1, "w": 7, "week": 7, "mo": 30, "month": 30, "y": 365, "year": 365}


def _moment(text: str) -> datetime:
    span = re.fullmatch(r"(\d+) *([a-z]+?)s?( ago)?", _NAMED.get(text, text))
    if span and span[2] in _SECONDS:
        return datetime.now() - timedelta(seconds=int(span[1]) * _SECONDS[span[2]])
    if span and span[2] in _DAYS:  # whole days, of which today is one
        first = date.today() - timedelta(days=int(span[1]) * _DAYS[span[2]] - 1)
        return datetime.combine(first, time())
    return datetime.fromisoformat(text.upper())


def since(text: str) -> int:
    """Seconds since the epoch. 0 stands for all time."""
    typed = text.strip().lower()
    try:
        return 0 if typed in ("", "all") else max(int(_moment(typed).timestamp()), 0)
    except ValueError, OverflowError, OSError:
        raise LeanCtxError(
            f"--since takes a span (30m, 12h, 7d, 2w, 3mo, 1y), today, or a date (2027-01-31), "
            f"not {text!r}"
        ) from None
