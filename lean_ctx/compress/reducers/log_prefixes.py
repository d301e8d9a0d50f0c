"""Logs that start each line with where and when it was written."""

from lean_ctx.compress.job import Job, Step

_SHORT_LOG = 40  # lines; in a longer one, the budget may cut the line that another leans on


def reduce(lines: list[str], step: Step, job: Job) -> list[str]:
    """`prefix` matches a line's start. `title` is the template of a heading, said when it changes.

    `with` is the template of what stays of the prefix, said when it changes too.
    """
    has_prefix = job.matcher(step["prefix"])
    result, title, previous = [], "", ""
    for line in lines:
        if not (match := has_prefix(line)):
            result.append(line)
            continue
        if title != (title := match.expand(step["title"])):
            result.append(title)
            previous = ""
        rest = match.expand(step.get("with", ""))
        is_repeated = rest and rest == previous and len(lines) <= _SHORT_LOG
        result.append((" " if is_repeated else rest) + line[match.end() :])
        previous = rest
    return result
