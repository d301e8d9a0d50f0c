"""Scores each line of a long output by what a reader would want first."""

import re

from lean_ctx.compress.generic.signals import strength
from lean_ctx.compress.job import SHOW

_NO_DIGITS = str.maketrans("", "", "0123456789")
_ID = re.compile(r"\b[0-9a-f]{7,}\b")
_BAD_STATUS = re.compile(r"""(?:" |status[=: ])([45]\d\d)\b""")
_STEP = re.compile(r"##\[group\]Run |\$ \S|\+ \S|> \S+@|#\d+ \[|Step \d+/|==> |::group::")
_JOB_ENDED = "##[error]Process completed with exit code"
_KIND_LENGTH = 120
_CONTEXT_BEFORE, _CONTEXT_AFTER = 4, 14
_ENDING = 40
# A line that scores less only repeats what others say.
REPETITIVE = 0.05


def kinds(lines: list[str]) -> list[str]:
    """Lines of one kind differ only in numbers. A failing HTTP status is a kind of its own."""
    text = _ID.sub("", "\n".join(line[:_KIND_LENGTH] for line in lines))
    text = _BAD_STATUS.sub(lambda status: chr(0xE000 + int(status[1])), text)
    return text.translate(_NO_DIGITS).split("\n")


def _occurrences(keys: list[str]) -> tuple[list[int], dict[str, int]]:
    """For each key, the how-manieth of its kind it is; and each kind's total."""
    totals: dict[str, int] = {}
    ordinals = []
    for key in keys:
        totals[key] = totals.get(key, 0) + 1
        ordinals.append(totals[key])
    return ordinals, totals


def _failure_point(lines: list[str], strengths: list[float]) -> int:
    """Where the work stopped. After that, a CI log only tidies up."""
    ended = next((at for at, line in enumerate(lines) if line.startswith(_JOB_ENDED)), None)
    if ended is not None:
        return ended
    strong = (at for at in range(len(lines) - 1, -1, -1) if strengths[at] == 1)
    return next(strong, len(lines) - 1)


def _spread(scores: list[float], alarms: list[float], novelty: list[float]) -> None:
    """The lines around a failure explain it, the more so the rarer they are."""
    for index, alarm in enumerate(alarms):
        if alarm > 0.25:
            start, stop = max(index - _CONTEXT_BEFORE, 0), index + _CONTEXT_AFTER + 1
            for near in range(start, min(stop, len(scores))):
                fading = 0.93 ** (near - index) if near > index else 0.8 ** (index - near)
                scores[near] = max(scores[near], 0.75 * alarm * fading * novelty[near] ** 0.5)


def _lift_ending(scores: list[float], novelty: list[float], end: int, top: float) -> None:
    for back in range(min(_ENDING, end + 1)):
        weight = 1 if back < 3 else 0.6 * novelty[end - back] ** 0.5
        scores[end - back] = max(scores[end - back], top * weight * 0.97**back)


def _lift_step(scores: list[float], lines: list[str], failure: int) -> None:
    """The command that failed."""
    steps = [at for at in range(failure) if _STEP.match(lines[at])]
    runs = [at for at in steps if lines[at].startswith("##[group]")]
    for start in {*steps[-1:], *runs[-1:]}:
        for index in range(start, min(start + 4, len(lines))):
            scores[index] = max(scores[index], 1 if index == start else 0.5)


def score_log(lines: list[str]) -> list[float]:
    """Failures first, the nearer to where the work stopped the better; then what is rare."""
    keys = kinds(lines)
    ordinals, totals = _occurrences(keys)
    openings, _ = _occurrences([key.lstrip()[:16] for key in keys])
    kind_strength = {
        key: strength(line) for key, line in dict(zip(keys, lines, strict=True)).items()
    }
    strengths = [kind_strength[key] for key in keys]
    failure = _failure_point(lines, strengths)
    novelty = [1 / ordinal for ordinal in ordinals]
    alarms, scores = [], []
    for index, key in enumerate(keys):
        distance = failure - index if index <= failure else 4 * (index - failure)
        nearness = 0.55 + 0.45 / (1 + distance / 150)
        fresh = 1 / min(ordinals[index], totals[key] - ordinals[index] + 2)
        alarm = strengths[index] * nearness * fresh**0.7 * max(openings[index] ** -0.2, 0.5)
        rarity = novelty[index] ** 2 * (0.06 + 0.2 * nearness**4 / openings[index] ** 0.5)
        alarms.append(alarm)
        scores.append(max(alarm, rarity, 0.3 * (SHOW in lines[index])))
    _spread(scores, alarms, novelty)
    _lift_ending(scores, novelty, failure, 1.5)
    _lift_ending(scores, novelty, len(lines) - 1, 0.4 if _JOB_ENDED in lines[failure] else 1.2)
    _lift_step(scores, lines, failure)
    scores[0] = max(scores[0], 0.9)
    return scores


def score_report(lines: list[str], *, failures: bool) -> list[float]:
    """A tool's own report: its start, one line of each kind, its failures, and its end."""
    keys = kinds(lines)
    ordinals, _ = _occurrences(keys)
    openings, totals = _occurrences([key[:6] for key in keys])
    has_kinds = len(totals) < 60
    scores = [
        0.5 if has_kinds and opening == 1 else 0.1 + 0.4 / (1 + index / 60)
        for index, opening in enumerate(openings)
    ]
    novelty = [1 / ordinal for ordinal in ordinals]
    if failures:
        alarms = [
            strength(line) * (0.6 + 0.4 / (1 + index / 200)) if ordinals[index] == 1 else 0
            for index, line in enumerate(lines)
        ]
        scores = list(map(max, scores, alarms, strict=True))
        _spread(scores, alarms, novelty)
    _lift_ending(scores, novelty, len(lines) - 1, 1.2 if failures else 0.6)
    return scores
