"""Timestamps on every line."""

import re

from lean_ctx.compress.job import SHOW, Final

_RUNNER_STAMP = r"\ufeff?(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d)\.\d{6,}Z ?"
_DATE = r"\[?(\d{4}-\d\d-\d\d[ T])\d\d:\d\d"
_TIME = r"\d\d:\d\d:\d\d"
_SAMPLE = 200
_MANY = 8


def _share(expression: str, lines: list[str]) -> float:
    sample = [line for line in lines[:: len(lines) // _SAMPLE + 1] if line]
    if sum(":" in line for line in sample) < _MANY:
        return 0
    return sum(map(bool, map(re.compile(expression).search, sample))) / len(sample)


def is_timed(lines: list[str]) -> bool:
    return _share(_TIME, lines) > 0.5


def has_runner_stamps(lines: list[str]) -> bool:
    """A CI runner or container engine stamped each line, whatever the programs printed."""
    return _share(f"^{_RUNNER_STAMP}", lines) > 0.8


def strip_runner_stamps(lines: list[str]) -> list[str]:
    stamps = list(map(re.compile(_RUNNER_STAMP).match, lines))
    times = [stamp[1] for stamp in stamps if stamp]
    bare = (
        line[stamp.end() :] if stamp else line for line, stamp in zip(lines, stamps, strict=True)
    )
    return [Final(f"[timestamps from {times[0]} to {times[-1]} omitted{SHOW}]"), *bare]


def factor_date(lines: list[str]) -> list[str]:
    """The one date that lines start with is said once."""
    found = list(map(re.compile(_DATE).match, lines))
    dates = [match[1] for match in found if match]
    if len(dates) < _MANY or len(set(dates)) > 1 or Final in map(type, lines):
        return lines
    undated = (
        line.replace(match[1], "", 1) if match else line
        for line, match in zip(lines, found, strict=True)
    )
    return [f"on {dates[0][:-1]}:", *undated]
