"""The drawing of `tree`, as one line a folder."""

from lean_ctx.compress.job import Final, Job, Step
from lean_ctx.compress.steps.paths import name_lines

_BRANCH = r"^((?:[│| \xa0][ \xa0]{3})*+)(?:[├└]── |[|`]-- )(?P<name>.+)"
_INDENT = 4

type Entry = tuple[int, str]  # depth and name


def _laid_out(entries: list[Entry]) -> list[str]:
    """A folder's line has its files, and its folders are indented below it."""
    folders: list[tuple[str, list[str]]] = [("", [])]
    open_folders = folders[:]
    for (depth, name), (next_depth, _) in zip(entries, [*entries[1:], (0, "")], strict=True):
        del open_folders[depth + 1 :]
        if next_depth > depth:
            folders.append((f"{' ' * depth}{name.removesuffix('/')}/", []))
            open_folders.append(folders[-1])
        else:
            open_folders[-1][1].append(name)
    lines = []
    for title, names in folders:
        indent = " " * (len(title) - len(title.lstrip()))
        if any(name.startswith("[") and "] " in name for name in names):  # sizes, dates or modes
            lines += [title] * bool(title) + [f"{indent} {name}" for name in names]
        elif names:
            lines += (indent + line for line in name_lines(title and f"{title}:", names))
        elif title:
            lines.append(title)
    return [*map(Final, lines)]


def reduce(lines: list[str], step: Step, job: Job) -> list[str]:
    is_branch = job.matcher(_BRANCH)
    result: list[str] = []
    entries: list[Entry] = []
    for line in [*lines, ""]:
        match = is_branch(line)
        depth = len(match[1]) // _INDENT if match else 0
        # Below a cut start, entries stay as drawn until one has a parent that is known.
        if match and depth <= (entries[-1][0] + 1 if entries else 0):
            entries.append((depth, match["name"]))
        else:
            result += [*_laid_out(entries), line] if entries else [line]
            entries = []
    return result[:-1]
