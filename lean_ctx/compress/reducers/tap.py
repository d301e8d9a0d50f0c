"""The Test Anything Protocol, as `node --test` prints it into a pipe before Node.js 23."""

import re
from textwrap import dedent

from lean_ctx.compress.job import Job, Step
from lean_ctx.compress.reducers import js_trace
from lean_ctx.compress.reducers.failed_test import Failure
from lean_ctx.compress.reducers.failures import lay_out

_RESULT = r"( *)(not )?ok \d+(?: -)? ?(.*)"
_NOISE = r"TAP version \d+$| *\d+\.\.\d+$| *# Subtest: "
_SPENT = {"duration_ms", "type", "failureType", "operator", "location", "name", "error", "stack"}
_USUAL_CODES = ("ERR_ASSERTION", "ERR_TEST_FAILURE", "~")


def _without_strays(block: list[str], margin: str) -> tuple[list[str], list[str]]:
    """A YAML block's own lines, and those that something else printed into it."""
    own, strays, is_open = list[str](), list[str](), False
    for line in block:
        if key := re.match(rf"{margin}\w+:(?:( \|-?$|$)| )", line):
            is_open = key[1] is not None
        is_own = key or not line or (is_open and line.startswith(f"{margin}  "))
        (own if is_own else strays).append(line)
    return own, strays


def _fields(lines: list[str]) -> dict[str, str]:
    """The top-level keys of a YAML block, each with its text."""
    pieces = re.split(r"(?m)^(\w+):(?: \|-?$| |$)", dedent("\n".join(lines)))
    texts = (dedent(text).strip("\n") for text in pieces[2::2])
    return dict(zip(pieces[1::2], texts, strict=True))


def _failure(name: str, fields: dict[str, str], job: Job) -> Failure:
    error = re.sub(r"""^(['"])(.*)\1$""", r"\2", fields.get("error", ""))
    if kind := fields.get("name", "").strip("'"):
        error = f"{kind}: {error}"
    spent = _SPENT | ({"expected", "actual"} if "Expected values to be" in error else set())
    spent |= {"at"} if "stack" in fields else set()
    details = [
        f"{key}:{'\n' if '\n' in text else ' '}{text}"
        for key, text in fields.items()
        if key not in spent and text.strip("'") not in _USUAL_CODES
    ]
    frames = (frame.strip().removeprefix("at ") for frame in fields.get("stack", "").split("\n"))
    stack = [f"  at {frame}" for frame in frames if frame]
    body = js_trace.parse("\n".join([error, *details, *stack]).split("\n"), job)
    file, line = [*re.findall(r"^'(.+):(\d+):\d+'$", fields.get("location", "")), ("", "")][0]
    return Failure("FAIL", file.removeprefix("file://"), name, body).defined_at(line)


def reduce(lines: list[str], step: Step, job: Job) -> list[str]:
    result: list[str] = []
    failures: list[Failure] = []
    suites: list[tuple[int, str]] = []
    index = 0
    while index < len(lines):
        line, index = lines[index], index + 1
        if match := re.match(r"( *)# Subtest: (.*)", line):
            suites = [
                *(suite for suite in suites if suite[0] < len(match[1])),
                (len(match[1]), match[2]),
            ]
        if not (match := re.match(_RESULT, line)):
            if line.startswith("# tests "):
                result += lay_out(failures, " > ", job)
                failures = []
            result += [] if re.match(_NOISE, line) else [line]
            continue
        start, margin = index, f"{match[1]}  "
        if lines[index : index + 1] == [f"{margin}---"]:
            while index < len(lines) and lines[index] != f"{margin}...":
                index += 1
            index += 1
        block, strays = _without_strays(lines[start + 1 : max(index - 1, start)], margin)
        result += strays
        fields = _fields(block)
        # A suite is named in its tests' titles, unless a cut start has lost those.
        if match[2] and (fields.get("failureType") != "'subtestsFailed'" or not failures):
            path = [name for depth, name in suites if depth < len(match[1])]
            failures.append(_failure(" > ".join([*path, match[3]]), fields, job))
    return result + lay_out(failures, " > ", job)
