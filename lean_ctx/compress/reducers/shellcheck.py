"""ShellCheck's report, from under each source line to one finding a line."""

from lean_ctx.compress.job import Job, Step


def reduce(lines: list[str], step: Step, job: Job) -> list[str]:
    is_place = job.matcher(r"^In (.+) line (\d+):$")
    is_finding = job.matcher(r"^[ \t]*+\^-*+\^? (SC\d+.*)")
    result, place, index = [], "", 0
    while index < len(lines):
        line, index = lines[index], index + 1
        if (match := is_place(line)) and any(map(is_finding, lines[index + 1 : index + 2])):
            place, index = f"{match[1]}:{match[2]}:", index + 1  # past the source line
            job.leave_out(1)
        elif place and (match := is_finding(line)):
            result.append(f"{place} {match[1]}")
        else:
            result.append(line)
    return result
