"""Drops lines that say again what another line says, as a closing list of failed tests does.

A line that `echo` matches goes if an `original` line has the same `name` group. Without
`original`, it goes if an earlier `echo` line has. `while` takes in the lines that follow it,
if their group `detail` stands in an earlier line too.
"""

from lean_ctx.compress.job import Job, Step


def reduce(lines: list[str], step: Step, job: Job) -> list[str]:
    is_echo = job.matcher(step["echo"])
    is_original, belongs = (
        job.matcher(step[key]) if key in step else lambda _: None for key in ("original", "while")
    )
    said = {match["name"] for match in map(is_original, lines) if match}
    shown: set[str] = set()
    result, in_echo = [], False
    for line in lines:
        below = belongs(line)
        words = " ".join(line[below.start("detail") if below else 0 :].split())
        if match := is_echo(line):
            in_echo = match["name"] in said
            if "original" not in step:
                said.add(match["name"])
        elif not below:
            in_echo = False
        if not (in_echo and (match or words in shown)):
            result.append(line)
            shown.add(words)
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
