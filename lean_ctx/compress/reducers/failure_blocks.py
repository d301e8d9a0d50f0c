"""Finds the failures in a test runner's report, by the expressions that its pattern gives.

`title` starts a failure, with the groups `name` and, if it has them, `word`, `file` and `line`.
`heading` gives the `file` of those that follow. `until` ends a failure, and `after_trace` does
once a frame was seen. With `title_last` the title ends a failure instead.
"""

from lean_ctx.compress.job import Job, Step
from lean_ctx.compress.reducers import js_trace, python_trace
from lean_ctx.compress.reducers.failed_test import Failure
from lean_ctx.compress.reducers.failures import lay_out

type Block = tuple[list[dict[str, str]], list[str]]  # titles, and the lines under them


def _blocks(lines: list[str], step: Step, job: Job) -> list[Block]:
    is_title, is_heading, ends, ends_trace = (
        job.matcher(step[key]) if key in step else lambda _: None
        for key in ("title", "heading", "until", "after_trace")
    )
    blocks: list[Block] = [([], [])]
    file, has_trace = "", False
    for line in lines:
        titles, body = blocks[-1]
        if match := is_title(line):
            title = {"file": file} | {key: text for key, text in match.groupdict().items() if text}
            has_trace = False
            if step.get("title_last"):
                titles.append(title)
                blocks.append(([], []))
            elif titles and not body and step.get("stacked"):
                titles.append(title)
            else:
                blocks.append(([title], []))
        elif match := is_heading(line):
            file = match["file"]
            blocks += [([], [line]), ([], [])]
        elif ends(line) or (has_trace and ends_trace(line) and not js_trace.is_frame(line)):
            blocks += [([], [line]), ([], [])]
            has_trace = False
        else:
            body.append(line)
            has_trace = has_trace or ("after_trace" in step and js_trace.is_frame(line))
    return blocks


def _failure(title: dict[str, str], lines: list[str], step: Step, job: Job) -> Failure:
    word, file, name = title.get("word", "FAIL"), title["file"], title.get("name", "")
    if step.get("python"):
        return Failure(word, file, name, python_trace.parse(lines, name, job), -1)
    return Failure(word, file, name, js_trace.parse(lines, job)).defined_at(title.get("line", ""))


def reduce(lines: list[str], step: Step, job: Job) -> list[str]:
    """Failures are grouped until a line at the margin comes between them."""
    is_heading = job.matcher(step["heading"]) if "heading" in step else lambda _: None
    separator = step.get("separator", " > ")
    result: list[str] = []
    failures: list[Failure] = []
    heading: list[str] = []  # it stays only for lines that are no failure's
    for titles, body in _blocks(lines, step, job):
        if titles:
            failures += [_failure(title, body, step, job) for title in titles]
            heading = []
        elif body and is_heading(body[0]):
            result += heading
            heading = body
        elif any(body):
            if any(line[:1].strip() for line in body):
                result += lay_out(failures, separator, job)
                failures = []
            result += heading + body
            heading = []
    return result + lay_out(failures, separator, job) + heading
