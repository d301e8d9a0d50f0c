"""ShellCheck's report, from under each source line to one finding a line."""

from lean_ctx.compress.job import Job, Step


def reduce(lines: list[str], step: Step, job: Job) -> list[str]:
    is_place = job.matcher(r"^In (.+) line (\d+):$")
    is_finding = job.matcher(r"^[ \t]*+\^-*+\^? (SC\d+.*)")
    result, place, skips = [], "", False
    for line in lines:
        if skips:  # the source line
            skips = False
        elif match := is_place(line):
            place, skips = f"{match[1]}:{match[2]}:", True
        elif place and (match := is_finding(line)):
            result.append(f"{place} {match[1]}")
        else:
            result.append(line)
    return result
