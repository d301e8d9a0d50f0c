"""Names and paths that a tool prints one a line."""

from lean_ctx.compress.job import Final, Job, Step
from lean_ctx.compress.steps.paths import factor, name_lines, paths

_PATH = r'^(?P<path>[^\s":]+|(?:\.{0,2}/|[A-Z]:\\|[^\s":/]+/)[^":\t]+)$'
_NOTHING_ELSE = r"^(?P<path>[\w.@-]*+/[\w.@/+-]+)$"
_COMPLAINTS = ("find: ", "[fd error]: ", "grep: ", "rg: ", "tar: ")


def by_folder(lines: list[str], step: Step, job: Job) -> list[str]:
    """Complaints go last, so that they part no paths from their heading."""
    if not job.alone:
        return paths(lines, {"paths": _NOTHING_ELSE}, job)
    listed = [line for line in lines if not line.startswith(_COMPLAINTS)]
    complaints = [line for line in lines if line.startswith(_COMPLAINTS)]
    return paths(listed, {"paths": _PATH}, job) + complaints


def _laid_out(title: str, names: list[str], job: Job) -> list[str]:
    if any("/" in name[:-1] for name in names) and not job.tool.has("-t", "-S", "--sort"):
        return [title] * bool(title) + factor(names)
    return name_lines(title, names) if names else [title] * bool(title)


def reduce(lines: list[str], step: Step, job: Job) -> list[str]:
    """The names of `ls`, side by side and in their order."""
    if sum(line.count(" ") > 3 for line in lines) * 2 > len(lines):
        return lines  # a long listing or a text, by way of an alias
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
