"""`node --test` names each failure as it happens, and tells it again under "failing tests"."""

from lean_ctx.compress.job import Job, Step


def drop_first_telling(lines: list[str], step: Step, job: Job) -> list[str]:
    """Node.js 20 puts the whole error under the first name too. What tests print stays."""
    is_failure = job.matcher(r"^ *(✖ .*) \([\d.]+ms\)$")
    last = max((at for at, line in enumerate(lines) if "✖ failing tests:" in line), default=0)
    told_again = {line.strip() for line in lines[last:]}
    result, in_failure = [], False
    for line, previous in zip(lines[:last], ["", *lines], strict=False):
        if (match := is_failure(line)) and not previous.startswith("test at "):
            in_failure = True
            if line.strip() not in told_again:  # a suite, which is named nowhere else
                result.append(match[1])
        elif not (in_failure and line[:1] in " " and line.strip() in told_again):
            in_failure = False
            result.append(line)
    return result + lines[last:]
