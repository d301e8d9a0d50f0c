"""`go test`: each failure with what it logged, and the passing packages on one line."""

import re
from collections import Counter

from lean_ctx.compress.job import Job, Step, exceeds
from lean_ctx.compress.reducers.failed_test import Failure
from lean_ctx.compress.reducers.failures import lay_out
from lean_ctx.compress.steps.paths import shared_folder

_EVENT = r"^=== (?:RUN|PAUSE|CONT|NAME) *(\S*)$"
_RESULT = r"^ *--- (PASS|FAIL|SKIP): (\S+) \([\d.]+s\)$"
_PACKAGE_END = r"^(?:PASS|FAIL)$|^(?:ok  |FAIL|\?   )\t|^panic: |^fatal error: |^exit status "
_PASSED = r"^ok  \t(\S+)\t(?:[\d.]+s|\(cached\))(?:\tcoverage: ([\d.]+%) of statements)?( \[.*)?$"
_FEW_NAMES = 6
_FEW_LOGS = 12
_FEW_MESSAGES = 4
_LOG_SHARE = 8  # one test's messages may take an eighth of the budget


def _dedented(lines: list[str]) -> str:
    margin = min((len(line) - len(line.lstrip(" ")) for line in lines if line), default=0)
    return "\n".join(line[margin:] for line in lines if line).replace("\n    ", "\n ")


def _thinned(log: list[str], job: Job) -> list[str]:
    """Of the many messages that one line of a test logs in a loop, the first few stay."""
    if not exceeds("\n".join(log), job.budget // _LOG_SHARE):
        return [_dedented(log)]
    places = [""]
    for line in log:
        match = re.match(r" +(\S+\.go:\d+): ", line)
        places.append(match[0] if match else places[-1])
    totals = Counter(
        place for place, line in zip(places[1:], log, strict=True) if line.startswith(place)
    )
    seen: Counter[str] = Counter()
    kept, surplus = list[str](), list[str]()
    for place, line in zip(places[1:], log, strict=True):
        seen[place] += line.startswith(place)
        is_surplus = place and totals[place] > 2 * _FEW_MESSAGES and seen[place] > _FEW_MESSAGES
        (surplus if is_surplus else kept).append(line)
    said = job.omit(surplus, "like lines")
    return [_dedented(log)] if said is surplus else [_dedented(kept), *said]


class _Package:
    """The tests since the last line that ended a package."""

    def __init__(self) -> None:
        self.logs: dict[str, list[str]] = {}
        self.results: list[tuple[str, str, list[str]]] = []

    def finish(self, word: str, name: str) -> list[str]:
        self.results.append((word, name, self.logs.pop(name, [])))
        return self.results[-1][2]

    def _failures(self, word: str, job: Job) -> list[Failure]:
        """A test that only holds failed subtests is named in their names."""
        tests = [(name, log) for outcome, name, log in self.results if outcome == word]
        parents = {name.rpartition("/")[0] for name, _ in tests}
        return [
            Failure(word, "", name, [*_thinned(log, job)] if any(log) else [])
            for name, log in tests
            if any(log) or name not in parents
        ]

    def lines(self, job: Job, *, crashed: bool) -> list[str]:
        logs = [
            line
            for word, name, log in self.results
            if word == "PASS" and any(log)
            for line in f"PASS {name}\n{_dedented(log)}".split("\n")
        ]
        if len(logs) > _FEW_LOGS and not job.tool.has("-run"):
            logs = job.omit(logs, "lines from passing tests")
        lines = logs + lay_out(self._failures("SKIP", job) + self._failures("FAIL", job), "", job)
        last = next(reversed(self.logs), "")
        for name, log in self.logs.items():  # these have no result
            if any(log) or (crashed and name == last):
                lines += [f"RUN {name}", *filter(None, _dedented(log).split("\n"))]
        return lines


def _passed_tests(names: list[str]) -> list[str]:
    tests = [name for name in names if "/" not in name]
    if len(tests) > _FEW_NAMES:
        return [f"PASS ×{len(tests)}"]
    return [f"PASS {' '.join(tests)}"] if tests else []


def reduce(lines: list[str], step: Step, job: Job) -> list[str]:
    is_event, is_result, ends = map(job.matcher, (_EVENT, _RESULT, _PACKAGE_END))
    result: list[str] = []
    passed: list[str] = []
    package = _Package()
    log: list[str] | None = None
    is_running = False
    for line in lines:
        if match := is_event(line):
            log, is_running = package.logs.setdefault(match[1], []), True
        elif match := is_result(line):
            log = package.finish(match[1], match[2])
            is_running = match[1] == "FAIL" and match[2].startswith("Example")  # its report follows
            passed += [match[2]] * (match[1] == "PASS")
        elif log is not None and not ends(line) and (is_running or not line[:4].strip()):
            log.append(line)
        elif ends(line) or not package.logs:
            result += [*package.lines(job, crashed=not line.startswith(("PASS", "ok"))), line]
            package, log = _Package(), None
        else:
            result.append(line)
    result += package.lines(job, crashed=True)
    return _join_packages(result, _passed_tests(passed), job)


def _join_packages(lines: list[str], tests: list[str], job: Job) -> list[str]:
    found = list(map(job.matcher(_PASSED), lines))
    passed = [match for match in found if match]
    if not passed:
        return tests + lines
    root = shared_folder([match[1] for match in passed]) if len(passed) > 1 else ""
    names = (
        f"{match[1][len(root) :]} {match[2] or ''}".strip() + (match[3] or "") for match in passed
    )
    title = "ok, with coverage:" if any(match[2] for match in passed) else "ok"
    summary = re.sub(" +", " ", f"{title} {root and f'{root}:'} {', '.join(names)}")
    first = found.index(passed[0])
    rest = (line for line, match in zip(lines[first:], found[first:], strict=True) if not match)
    return [*lines[:first], *tests, summary, *rest]
