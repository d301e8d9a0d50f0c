"""The names that `ls` prints one a line, side by side and in their order."""

from lean_ctx.compress.job import Final, Job, Step
from lean_ctx.compress.steps.paths import factor, name_lines


def _laid_out(title: str, names: list[str], job: Job) -> list[str]:
    if any("/" in name[:-1] for name in names) and not job.tool.has("-t", "-S", "--sort"):
        return [title] * bool(title) + factor(names)
    return name_lines(title, names) if names else [title] * bool(title)


def reduce(lines: list[str], step: Step, job: Job) -> list[str]:
    result: list[str] = []
    names: list[str] = []
    title = ""
    for line in [*lines, ""]:
        if line.endswith(":") and not (names or title):
            title = line
        elif line and type(line) is not Final and not line.startswith("ls: "):
            names.append(line)
        else:
            result += [*_laid_out(title, names, job), line]
            title, names = "", []
    return [line for line in result if line]
