"""Scores each line of a long output by what a reader would want first."""

import re

from lean_ctx.compress.generic.signals import says_passed, strength
from lean_ctx.compress.job import SHOW

_NO_DIGITS = str.maketrans("", "", "0123456789")
_ID = re.compile(r"\b[0-9a-f]{7,}\b")
_BAD_STATUS = re.compile(r"""(?:" |status[=: ])([45]\d\d)\b""")
_STEP = re.compile(r"##\[group\]Run |\$ \S|\+ \S|> \S+@|#\d+ \[|Step \d+/|==> |::group::")
_JOB_ENDED = "##[error]Process completed with exit code"
_RUNNER_ERROR = "##[error]"
_RUNNER_STEP = ("##[group]Run ", "Post job cleanup")
_CHORE = 0.1
_WORDY = 250  # characters
_KIND_LENGTH = 120
_FEW_KINDS = 60
_CONTEXT_BEFORE, _CONTEXT_AFTER = 4, 14
_OPENING, _ENDING = 3, 40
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
    """Where the work stopped."""
    flagged = [at for at, line in enumerate(lines) if line.startswith(_RUNNER_ERROR)]
    ended = [at for at in flagged if lines[at].startswith(_JOB_ENDED)]
    strong = (at for at in range(len(lines) - 1, -1, -1) if strengths[at] == 1)
    return (ended[:1] or flagged[-1:] or [next(strong, len(lines) - 1)])[0]


def _focus(lines: list[str]) -> list[float]:
    """In a CI job, the steps that failed count most, and the runner's own chores least."""
    starts = [at for at, line in enumerate(lines) if line.startswith(_RUNNER_STEP)]
    focus = [1.0] * len(lines)
    if not any(line.startswith(_RUNNER_ERROR) for line in lines):
        return focus
    for start, end in zip([0, *starts], [*starts, len(lines)], strict=True):
        step = lines[start:end]
        script = step.index("##[endgroup]") if "##[endgroup]" in step and start else 0
        if not any(line.startswith(_RUNNER_ERROR) for line in step):
            is_chore = not start or lines[start].startswith("Post job")
            focus[start:end] = [_CHORE if is_chore else 0.35] * len(step)
            focus[start : start + script] = [0.02] * script
    return focus


def _spread(scores: list[float], alarms: list[float], novelty: list[float]) -> None:
    """The lines around a failure explain it, the more so the rarer they are."""
    for index, alarm in enumerate(alarms):
        if alarm > 0.25:
            start, stop = max(index - _CONTEXT_BEFORE, 0), index + _CONTEXT_AFTER + 1
            for near in range(start, min(stop, len(scores))):
                fading = 0.93 ** (near - index) if near > index else 0.8 ** (index - near)
                scores[near] = max(scores[near], 0.75 * alarm * fading * novelty[near] ** 0.85)


def _lift_ending(scores: list[float], novelty: list[float], end: int, top: float) -> None:
    for back in range(min(_ENDING, end + 1)):
        weight = 1 if back < 3 else 0.6 * novelty[end - back]
        scores[end - back] = max(scores[end - back], top * weight * 0.97**back)


def _lift_steps(scores: list[float], lines: list[str], alarms: list[float], failure: int) -> None:
    """The commands that failed."""
    steps = [at for at in range(failure + 1) if _STEP.match(lines[at])]
    runs = [at for at in steps if lines[at].startswith(_RUNNER_STEP)]
    for start in {*steps[-1:], *runs[-1:]}:
        for index in range(start, min(start + 8, len(lines))):
            scores[index] = max(scores[index], 1 if index == start else 0.6 - (index - start) / 20)
    # A parallel Docker build numbers each line by its step.
    lanes = {lines[at].partition(" ")[0]: at for at in reversed(steps) if lines[at][1].isdigit()}
    for line, alarm in zip(lines, alarms, strict=True) if lanes else ():
        if alarm and (start := lanes.get(line.partition(" ")[0], -1)) >= 0:
            scores[start] = max(scores[start], alarm)


def _novelty(keys: list[str]) -> list[float]:
    """1 for the first of its kind. The others share what the kind has left to say."""
    ordinals, totals = _occurrences(keys)
    return [1 if nth == 1 else 1 / totals[key] for key, nth in zip(keys, ordinals, strict=True)]


def score_log(lines: list[str], *, failed: bool) -> list[float]:
    """Failures first, the nearer to where the work stopped the better; then what is rare."""
    keys = kinds(lines)
    ordinals, totals = _occurrences(keys)
    openings, _ = _occurrences([key.lstrip()[:16] for key in keys])
    examples = dict(zip(keys, lines, strict=True))
    kind_strength = {key: strength(line) for key, line in examples.items()}
    strengths = [kind_strength[key] for key in keys]
    failure = _failure_point(lines, strengths)
    focus, novelty = _focus(lines), _novelty(keys)
    alarms, scores = [], []
    for index, key in enumerate(keys):
        distance = failure - index if index <= failure else 4 * (index - failure)
        nearness = 0.55 + 0.45 / (1 + distance / 150)
        alarm = strengths[index]
        if alarm:
            fresh = 1 / min(ordinals[index], totals[key] - ordinals[index] + 2)
            alarm *= focus[index] * nearness * fresh**0.7 * max(openings[index] ** -0.2, 0.5)
        rarity = focus[index] ** 2 * novelty[index] * (0.06 + 0.2 * nearness**4 / openings[index])
        if failed:  # then the reader wants the cause more than one line of each kind
            rarity *= openings[index] ** -0.5
        alarms.append(alarm)
        scores.append(max(alarm, rarity, 0.3 * focus[index] * (SHOW in lines[index])))
    _spread(scores, alarms, novelty)
    _lift_ending(scores, novelty, failure, 1.5)
    _lift_ending(scores, novelty, len(lines) - 1, 1.2 * focus[-1] ** 2)
    for index, score in enumerate(scores):
        if REPETITIVE < score < 1 and (focus[index] == _CHORE or says_passed(lines[index])):
            scores[index] *= 0.06
    _lift_steps(scores, lines, alarms, failure)
    for index in range(min(_OPENING, len(lines))):
        scores[index] = max(scores[index], 0.3 * focus[index] if index else 0.9)
    return [
        score if len(line) < _WORDY else score * (_WORDY / len(line)) ** 0.3
        for score, line in zip(scores, lines, strict=True)
    ]


def score_report(lines: list[str], *, failures: bool) -> list[float]:
    """A tool's own report: its start, one line of each kind, its failures, and its end."""
    keys = kinds(lines)
    ordinals, members = _occurrences(keys)
    openings, totals = _occurrences([key[:6] for key in keys])
    has_kinds = len(totals) < _FEW_KINDS
    scores = [
        0.5 if has_kinds and opening == 1 else 0.1 + 0.4 / (1 + index / 60)
        for index, opening in enumerate(openings)
    ]
    if len(members) < _FEW_KINDS:  # rows of data: the odd one out may be what the reader seeks
        scores = [max(score, 0.5 / members[key]) for score, key in zip(scores, keys, strict=True)]
    novelty = _novelty(keys)
    if failures:
        alarms = [
            strength(line) * (0.6 + 0.4 / (1 + index / 200)) if ordinals[index] == 1 else 0
            for index, line in enumerate(lines)
        ]
        scores = list(map(max, scores, alarms, strict=True))
        _spread(scores, alarms, novelty)
    _lift_ending(scores, novelty, len(lines) - 1, 1.2 if failures else 0.6)
    return scores
