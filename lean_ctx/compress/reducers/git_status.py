"""`git status`, long or short: each state once, with its files under their folders."""

from lean_ctx.compress.job import Final, Job, Step, cheapest
from lean_ctx.compress.reducers.git_paths import unquoted
from lean_ctx.compress.steps.paths import titled

type Files = dict[str, list[str]]  # by state

_SECTIONS = {
    "Changes to be committed:": "staged",
    "Changes not staged for commit:": "unstaged",
    "Unmerged paths:": "unmerged",
    "Untracked files:": "untracked",
    "Ignored files:": "ignored",
}
_CHANGES = {
    "M": "modified",
    "A": "new file",
    "D": "deleted",
    "R": "renamed",
    "C": "copied",
    "T": "typechange",
}
_NO_CHANGE = {"??": "untracked", "!!": "ignored"}
_NOT_PATHS = ('"', " -> ", " (")  # escapes, renames, and what a submodule holds


def _laid_out(files: Files) -> list[str]:
    lines = []
    for state, entries in files.items():
        others = [entry for entry in entries if any(sign in entry for sign in _NOT_PATHS)]
        paths = [entry for entry in entries if not any(sign in entry for sign in _NOT_PATHS)]
        lines += titled(f"{state}:", paths) if paths else []
        if others[1:]:
            lines += [f"{state}:", *(f" {entry}" for entry in others)]
        elif others:
            lines.append(f"{state}: {others[0]}")
    return [*map(Final, lines)]


def long(lines: list[str], step: Step, job: Job) -> list[str]:
    result: list[str] = []
    files: Files = {}
    section = ""
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        if line in _SECTIONS:
            section = _SECTIONS[line]
        elif section and line.startswith("\t"):
            change, _, path = line[1:].partition(":")
            if section in _NO_CHANGE.values():
                change, path = "", line[1:]
            files.setdefault(f"{section} {change}".rstrip(), []).append(unquoted(path.lstrip()))
        elif line or not (section or following in _SECTIONS):
            result += [*_laid_out(files), line]
            files, section = {}, ""
    return result + _laid_out(files)


def _states(line: str) -> list[str]:
    """Nothing for a line that is no entry, and for conflicts, whose codes stay as they are."""
    code = line[:2]
    if type(line) is Final or line[2:3] != " " or " | " in line or code in ("AA", "DD"):
        return []
    if code in _NO_CHANGE:
        return [_NO_CHANGE[code]]
    if not all(letter in _CHANGES for letter in code.strip()):
        return []
    places = zip(("staged", "unstaged"), code, strict=True)
    return [f"{place} {_CHANGES[letter]}" for place, letter in places if letter != " "]


def short(lines: list[str], step: Step, job: Job) -> list[str]:
    result: list[str] = []
    entries: list[str] = []
    files: Files = {}
    for line in [*lines, ""]:
        if states := _states(line):
            entries.append(entry := unquoted(line))
            files.setdefault(", ".join(states), []).append(entry[3:])
        else:
            result += [*cheapest(entries, _laid_out(files)), line] if entries else [line]
            entries, files = [], {}
    return result[:-1]
