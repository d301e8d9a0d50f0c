"""pytest's report: each failure once, with its place and error; warnings; the totals."""

import re

from lean_ctx.compress.job import Job, Step
from lean_ctx.compress.reducers import python_trace
from lean_ctx.compress.reducers.failed_test import Failure, Item
from lean_ctx.compress.reducers.failures import lay_out
from lean_ctx.compress.steps import findings

_SECTION = r"=+ (\S.*) =+$"
_TOTALS = (
    r"(?:=+ )?((?:\d+ [a-z ]+, )*+(?:\d+ [a-z ]+|no tests ran) in [\d.]+(?:s| seconds)[^=]*)=*$"
)
_LAST_WORDS = r"!{3,} \S.* !{3,}$|-+ (?:coverage: |generated \w+ file)"
_TITLE = r"^_+ (?!_ )(?:(ERROR) (?:at (\w+) of|collecting) )?(.+) _+$"
_CAPTURED = r"^-+ Captured (\w+) (\w+) -+$"
_PERCENT = r"\[ *\d+(?:%|/\d+)\]"
_DOTS = rf"(?:\S+\.\w+ )?(?P<dots>[.sxXFEuR,]*+)(?: *{_PERCENT})?$"
_WORDS = "PASSED|FAILED|ERROR|SKIPPED|XFAIL|XPASS|RERUN|SUBPASSED|SUBFAILED"
_WHY = r"(?: \((?P<why>.{0,300})\))?"
_VERBOSE = rf"(?P<id>[^\s:]+::.+?) (?P<word>{_WORDS}){_WHY}(?: +{_PERCENT})?$"
_WORKER = rf"\[gw\d+\](?: {_PERCENT})? (?P<word>{_WORDS}) (?P<id>\S.*)(?P<why>)"
_SUMMARY = r"(FAILED|ERROR|XFAIL|XPASS) ([^\s:]+)(?:::([^\s\[]++(?:\[.*?\])?))?(?: - (.*))?$"
_CUT_TO_NOTHING = r"\w{0,6}\.\.\."  # a message, by the terminal's width
_OTHER_OUTCOME = r"PASSED |SKIPPED |SUB[A-Z]+\b|RERUN "
_HEADER = (
    r"platform \w+ -- Python |(?:cachedir|rootdir|configfile|testpaths|plugins|asyncio|django"
    r"|benchmark|codspeed|metadata|timeout(?: method| func_only)?|created): |hypothesis profile "
)
_STARTING = r"scheduling tests via |bringing up nodes|collecting \.\.\.$"
_COUNT = r"(?:collecting \.\.\. )?collected \d+ items?|\d+ workers? \[\d+ items?\]"
_ONE_LINE = r"(\S+):(\d+): (.+)"
_WARNING = r"  (\S.{0,400}?):(\d+): (\w+: .*)"

type Section = tuple[str, list[str]]


def _sections(lines: list[str]) -> list[Section]:
    sections: list[Section] = [("", [])]
    for line in lines:
        if match := re.match(_TOTALS, line):
            sections += [("totals", [match[1].rstrip()]), ("", [])]
        elif match := re.match(_SECTION, line):
            sections.append((match[1], []))
        elif re.match(_LAST_WORDS, line):
            sections.append(("last words", [line.strip("!- ")]))
        else:
            sections[-1][1].append(line)
    return sections


def _body(lines: list[str], name: str, job: Job) -> list[Item]:
    cuts = [index for index, line in enumerate(lines) if re.match(_CAPTURED, line)]
    body = python_trace.parse(lines[: cuts[0]] if cuts else lines, name, job)
    for start, stop in zip(cuts, [*cuts[1:], len(lines)], strict=False):
        stream, phase = re.findall(_CAPTURED, lines[start])[0]
        title = f"{stream}:" if phase == "call" else f"{stream} in {phase}:"
        output = list(filter(None, lines[start + 1 : stop]))
        body.append((" " if len(output) == 1 else "\n").join([title, *output]))
    return body


def _failures(lines: list[str], job: Job) -> tuple[list[str], list[Failure]]:
    """The lines before the first title, and the failures."""
    cuts = [index for index, line in enumerate(lines) if re.match(_TITLE, line)]
    failures = []
    for start, stop in zip(cuts, [*cuts[1:], len(lines)], strict=False):
        error, phase, name = re.findall(_TITLE, lines[start])[0]
        word = f"ERROR at {phase} of" if phase else "ERROR collecting" if error else "FAILED"
        file, name = (name, "") if error and not phase else ("", name.removeprefix("[doctest] "))
        failures.append(Failure(word, file, name, _body(lines[start + 1 : stop], name, job), -1))
    return lines[: cuts[0]] if cuts else lines, failures


def _dotted(name: str) -> str:
    test, bracket, parameters = name.partition("[")
    return test.replace("::", ".") + bracket + parameters


def _summary(lines: list[str], failures: list[Failure]) -> tuple[list[str], list[Failure]]:
    """Gives the failures their files. What it alone tells is returned."""
    waiting: dict[tuple[str, str], list[Failure]] = {}
    for failure in failures:
        key = (failure.word.split()[0], failure.name or failure.file)
        waiting.setdefault(key, []).append(failure)
    rest, untold = [], []
    below: list[str] = []  # with -vv, or in CI, a message has all of its lines
    for line in reversed(lines):  # a cut start has lost the first failures
        if match := re.match(_SUMMARY, line):
            word, file, name, message = match.groups("")
            if same := waiting.get((word, _dotted(name) or file)):
                failure = same.pop()
                failure.file, failure.name = file, name
                rest += _not_in(failure, below)
            else:
                message = "" if re.fullmatch(_CUT_TO_NOTHING, message) else message
                text = "\n".join(filter(None, [message, *reversed(below)]))
                untold.append(Failure(word, file, name, [text] if text else []))
            below = []
        elif re.match(_OTHER_OUTCOME, line):
            rest += below if line.startswith("PASSED ") else [*below, line]
            below = []
        else:
            below.append(line)
    return (rest + below)[::-1], untold[::-1]


def _not_in(failure: Failure, lines: list[str]) -> list[str]:
    texts = (item for item in failure.body if isinstance(item, str)) if lines else ()
    told = {line.strip(" +") for text in texts for line in text.split("\n")}
    told.add("")
    return [line for line in lines if line.strip(" +").removesuffix(python_trace.HINT) not in told]


def _without_header(lines: list[str]) -> list[str]:
    """It ends at the first empty line. After that, `timeout: 30` is what a test printed."""
    end = lines.index("") if "" in lines else len(lines)
    kept = [line for line in lines[:end] if "WARNING" in line or not re.match(_HEADER, line)]
    return kept + lines[end:]


def _progress(lines: list[str], job: Job, *, finished: bool, told: bool) -> list[str]:
    """`told`: a later section names the failed tests."""
    result, outcomes = [], []
    starting = f"{_STARTING}|{_COUNT}" if finished else _STARTING
    last = next((line for line in reversed(lines) if line), "")
    for line in lines:
        is_spent = finished or line is not last  # the last line tells where a run died
        if match := re.match(_WORKER, line) or re.match(_VERBOSE, line):
            word, (file, _, name) = match["word"], match["id"].partition("::")
            if not word.endswith("PASSED") and not (told and word.endswith(("FAILED", "ERROR"))):
                outcomes.append(Failure(word, file, name, [match["why"]] if match["why"] else []))
            elif not is_spent:
                result.append(line)
        elif re.match(rf"PASSED(?: +{_PERCENT})?$|-+ live log \w+ -+$", line):
            continue
        elif line and (match := re.match(_DOTS, line)) and (match["dots"] or "[" in line):
            if not is_spent or not (told or {"F", "E"}.isdisjoint(match["dots"])):
                result.append(re.sub("  +", " ", line))
        elif not re.match(starting, line):
            result.append(line)
    result = [re.sub(rf"(?<! ) +{_PERCENT}$", "", line) if finished else line for line in result]
    if any(line.startswith("[gw") for line in lines) and finished:
        result = [line for line in result if not re.fullmatch(r"[^\s:]+::\S.*", line)]
    return result + lay_out(outcomes, "::", job)


def _warnings(lines: list[str], job: Job) -> list[str]:
    """Each warning with its place. The test that met it is named if it was the only one."""
    found: list[tuple[str, str, list[str]]] = []
    rest: list[str] = []
    tests: list[str] = []
    for line, following in zip(lines, [*lines[1:], ""], strict=False):
        if match := re.match(_WARNING, line):
            test = tests[0].partition("::")[2] if len(tests) == 1 else ""
            found.append((match[1], f"{match[2]}({test})" if test else match[2], [match[3]]))
            tests = []
        elif line.startswith("  ") and found:
            if following or not line.startswith("    ") or job.lossless:
                found[-1][2].append(line.strip())
            else:
                job.leave_out(1)
        elif re.match(r"\S+(?:::|:\d+$|: \d+ warnings?$)", line):
            tests.append(line)
        elif line and not line.startswith("-- Docs: "):
            rest.append(line)
    warnings = [(file, place, "\n".join(texts)) for file, place, texts in found]
    return [*(findings.lay_out(warnings, job) if warnings else []), *rest]


def _untitled(lines: list[str], job: Job, *, is_cut: bool) -> list[str]:
    """The rest of a failure whose start was cut off, or what `--tb=line` prints."""
    bodies, start = [], 0
    for index, line in enumerate([] if is_cut else lines):
        if match := re.match(_ONE_LINE, line):
            told = _body(lines[start:index], "", job) or [match[3]]
            bodies.append([(match[1], match[2], "", ""), *told])
            start = index + 1
    bodies.append(_body(lines[start:], "", job))
    return lay_out([Failure("", "", "", body) for body in bodies], "", job)


def _session(sections: list[Section], job: Job) -> list[str]:
    titles = [title for title, _ in sections]
    finished = "totals" in titles
    told = finished and not {"FAILURES", "ERRORS", "short test summary info"}.isdisjoint(titles)
    before: list[str] = []
    after: list[str] = []
    failures: list[Failure] = []
    for title, lines in sections:
        is_cut = not title and any(line.startswith("E   ") for line in lines)
        if title in ("FAILURES", "ERRORS") or is_cut:
            untitled, found = _failures(lines, job)
            before += _untitled(untitled, job, is_cut=is_cut)
            failures += found
        elif title == "short test summary info" or (not title and _is_summary(lines)):
            rest, untold = _summary(lines, failures)
            failures += untold
            after += rest
        elif title in ("", "test session starts"):
            lines = _without_header(lines) if title else lines
            before += _progress(lines, job, finished=finished, told=told)
        elif title.startswith("warnings summary"):
            after += _warnings(lines, job)
        else:
            is_plain = title in ("totals", "last words", "tests coverage")
            after += lines if is_plain else [f"== {title}", *lines]
    return before + lay_out(failures, "::", job) + after


def _is_summary(lines: list[str]) -> bool:
    return bool(lines) and all(re.match(_SUMMARY, line) for line in lines)


def reduce(lines: list[str], step: Step, job: Job) -> list[str]:
    result: list[str] = []
    session: list[Section] = []
    for section in _sections(lines):
        if section[0] == "test session starts" and len(session) == 1:
            result += session.pop()[1]  # another tool's lines
        session.append(section)
        if section[0] == "totals":
            result += _session(session, job)
            session = []
    is_foreign = bool(result) and len(session) == 1
    return result + (session[0][1] if is_foreign else _session(session, job))
