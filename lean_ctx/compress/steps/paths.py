"""`paths` says each folder once."""

from itertools import groupby

from lean_ctx.compress.job import Job, Step, cheapest

_NAMES_A_LINE = 40  # short lines let the budget cut a huge folder in the middle


def split_folder(path: str) -> tuple[str, str]:
    """The folder with its last slash, and the name."""
    trimmed = path.rstrip("/\\")
    cut = max(trimmed.rfind("/"), trimmed.rfind("\\") if "/" not in trimmed else -1) + 1
    return path[:cut], path[cut:]


def shared_folder(paths: list[str]) -> str:
    folders = [split_folder(path)[0] for path in paths]
    shared, last = min(folders), max(folders)
    while not last.startswith(shared):
        shared = split_folder(shared)[0]
    return shared


def quoted(name: str) -> str:
    """`name` as one word of a list that spaces separate."""
    if " " not in name and "\t" not in name:
        return name
    return f'"{name}"' if "'" in name else f"'{name}'"


def name_lines(title: str, names: list[str]) -> list[str]:
    return [
        f"{title} {' '.join(map(quoted, names[start : start + _NAMES_A_LINE]))}".lstrip()
        for start in range(0, len(names), _NAMES_A_LINE)
    ]


def _by_folder(paths: list[str]) -> list[str]:
    folders: dict[str, list[str]] = {}
    for folder, name in map(split_folder, paths):
        folders.setdefault(folder, []).append(name)
    lines = []
    for folder, names in folders.items():
        if len(names) == 1:
            lines.append(quoted(folder + names[0]))
        else:
            lines += name_lines(f"{quoted(folder or './')}:", names)
    return lines


def factor(paths: list[str]) -> list[str]:
    """`folder/: a b c` lines, under an `in root/:` line where that is cheaper."""
    paths = [path.removeprefix("./") or path for path in paths]
    layouts = [_by_folder(paths)]
    if (root := shared_folder(paths)) and len(layouts[0]) > 1:
        layouts.append([f"in {root}:", *_by_folder([path[len(root) :] for path in paths])])
    return cheapest(*layouts) if len(layouts) > 1 else layouts[0]


def titled(title: str, paths: list[str]) -> list[str]:
    """`paths` after `title`: by folder, or side by side where that is cheaper."""
    factored = factor(paths)
    if not title:
        return factored
    if len(factored) == 1:
        factored = [f"{title} {factored[0]}"]
    else:
        factored = [title, *(f" {line}" for line in factored)]
    return factored if len(paths) > _NAMES_A_LINE else cheapest(name_lines(title, paths), factored)


def paths(lines: list[str], step: Step, job: Job) -> list[str]:
    """Neighbouring lines with the same `key` group become that key, then their `path` groups."""
    matches = job.matcher(step["paths"])
    found = [(line, match.groupdict() if (match := matches(line)) else None) for line in lines]
    result: list[str] = []
    for key, group in groupby(found, lambda pair: pair[1] and (pair[1].get("key") or "")):
        run = list(group)
        original = [line for line, _ in run]
        if key is None or len(run) == 1:
            result += original
            continue
        factored = titled(str(key).strip(), [groups["path"] for _, groups in run if groups])
        result += factored if len(run) > 20 else cheapest(original, factored)
    return result
