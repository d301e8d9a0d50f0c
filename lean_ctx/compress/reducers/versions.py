"""pip lists every version of a package when none fits. The newest are the ones to choose from."""

from lean_ctx.compress.job import Job, Step

_NEWEST = 12


def reduce(lines: list[str], step: Step, job: Job) -> list[str]:
    result = []
    for line in lines:
        start, opening, listed = line.partition("(from versions: ")
        versions = listed.split(", ")
        older = job.omit(versions[:-_NEWEST], "older versions")
        result.append(start + opening + ", ".join([*older, *versions[-_NEWEST:]]))
    return result
