"""Ansible's results: a line for each task, and hosts with the same outcome together."""

import json
import re

from lean_ctx.compress.job import Job, Step

_TASK = r"^(?:TASK|RUNNING HANDLER) \[.*\]$"
_RESULT = (
    r"^(ok|changed|skipping|fatal|failed|SUCCESS|CHANGED|FAILED!|UNREACHABLE!): \[([^\]]+)\](.*)"
)
_TIMES = ("start", "end", "delta")


def _one_line_each(lines: list[str], job: Job) -> list[str]:
    """A result that is printed as indented JSON becomes one line."""
    opens = job.matcher(r"^\S.* => \{$")
    result: list[str] = []
    start = None
    for line in lines:
        result.append(line)
        if opens(line):
            start = len(result) - 1
        elif start is not None and line == "}":
            result[start:] = ["".join(each.strip() for each in result[start:])]
            start = None
        elif not line.startswith(" "):
            start = None
    return result


def _brief(rest: str, job: Job) -> str:
    """Without the fields that repeat others, are empty, or tell the time."""
    lead, arrow, data = rest.partition("=> {")
    try:
        fields = json.loads("{" + data)
    except ValueError, RecursionError:
        return rest
    for key in ("stdout", "stderr"):
        if key in fields:
            fields.pop(f"{key}_lines", None)
            if fields[key] == "" and len(fields) > 1:
                del fields[key]
    if "delta" in fields and not job.lossless:
        fields = {key: value for key, value in fields.items() if key not in _TIMES}
        job.leave_out(1, "timings")
    return f"{lead}{arrow[:-1]}{json.dumps(fields, ensure_ascii=False)}"


def _outcomes(results: list[tuple[str, str, str]]) -> list[str]:
    hosts: dict[tuple[str, str], list[str]] = {}
    for word, host, rest in results:
        hosts.setdefault((word, rest), []).append(host)
    rests: dict[str, list[str]] = {}
    for (word, rest), names in hosts.items():
        rests.setdefault(f"{word}: [{', '.join(sorted(set(names)))}]", []).append(rest)
    lines = []
    for title, texts in rests.items():
        items = [re.fullmatch(r" => \(item=(.*)\)", text) for text in texts]
        if all(items):
            lines.append(f"{title} items {', '.join(item[1] for item in items if item)}")
        else:
            lines += [title + text for text in texts]
    return lines


def reduce(lines: list[str], step: Step, job: Job) -> list[str]:
    is_task, is_result = job.matcher(_TASK), job.matcher(_RESULT)
    tasks: list[tuple[list[str], list[tuple[str, str, str]]]] = [([], [])]
    for line in _one_line_each(lines, job):
        if match := is_result(line):
            word, host, rest = match.groups()
            tasks[-1][1].append((word, host, _brief(rest, job)))
        elif is_task(line) or line.startswith(("PLAY", "...ignoring", "NO MORE")):
            tasks.append(([line], []))
        else:
            tasks[-1][0].append(line)
    result: list[str] = []
    for texts, results in tasks:
        outcomes = _outcomes(results)
        if len(texts) == 1 and is_task(texts[0]) and len(outcomes) == 1:
            texts, outcomes = [], [f"{texts[0]} {outcomes[0]}"]
        result += texts + outcomes
    return result
