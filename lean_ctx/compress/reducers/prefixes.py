"""Says once what many lines start with."""

from lean_ctx.compress.job import Job, Step


def reduce(lines: list[str], step: Step, job: Job) -> list[str]:
    """The lines that a monorepo's tasks print behind their `prefix` go under one title a task."""
    has_prefix = job.matcher(step["prefix"])
    blocks: list[list[str]] = []
    tasks: dict[str, list[str]] = {}
    for line in lines:
        if not (match := has_prefix(line)):
            blocks.append([line])
            continue
        if match["task"] not in tasks:
            blocks.append(tasks.setdefault(match["task"], [f"[{match['task']}]"]))
        tasks[match["task"]].append(line[match.end() :])
    return [line for block in blocks for line in block]


def once(lines: list[str], step: Step, job: Job) -> list[str]:
    """Of neighbouring lines with the same `prefix`, only the first keeps it."""
    has_prefix = job.matcher(step["prefix"])
    result, previous = [], ""
    for line in lines:
        prefix = match[0] if (match := has_prefix(line)) else ""
        result.append(f" {line[len(prefix) :]}" if prefix and prefix == previous else line)
        previous = prefix
    return result
