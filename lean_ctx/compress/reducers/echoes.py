"""Drops lines that say again what another line says, as a closing list of failed tests does.

A line that `echo` matches goes if an `original` line has the same `name` group. Without
`original`, it goes if an earlier `echo` line has. `while` takes in the lines that follow it.
"""

from lean_ctx.compress.job import Job, Step


def reduce(lines: list[str], step: Step, job: Job) -> list[str]:
    is_echo = job.matcher(step["echo"])
    is_original, belongs = (
        job.matcher(step[key]) if key in step else lambda _: None for key in ("original", "while")
    )
    said = {match["name"] for match in map(is_original, lines) if match}
    result, is_dropped = [], False
    for line in lines:
        if match := is_echo(line):
            is_dropped = match["name"] in said
            if "original" not in step:
                said.add(match["name"])
        elif not belongs(line):
            is_dropped = False
        if not is_dropped:
            result.append(line)
    return result


def superseded(lines: list[str], step: Step, job: Job) -> list[str]:
    """A `line` about a `name` goes if a later `by` line tells how that went on."""
    is_passing, is_later = job.matcher(step["line"]), job.matcher(step["by"])
    last = {match["name"]: index for index, match in enumerate(map(is_later, lines)) if match}
    return [
        line
        for index, line in enumerate(lines)
        if not ((match := is_passing(line)) and last.get(match["name"], 0) > index)
    ]


def places(lines: list[str], step: Step, job: Job) -> list[str]:
    """A `place` line that names the same `file` as the one before it gives only its `line`."""
    is_place = job.matcher(step["place"])
    result, file = [], ""
    for line in lines:
        match = is_place(line)
        result.append(f"line {match['line']}:" if match and match["file"] == file else line)
        file = match["file"] if match else file
    return result
