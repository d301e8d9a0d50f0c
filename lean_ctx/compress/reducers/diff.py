"""Unified diffs, from any tool: every changed line, under short headers, with less context.

The pattern needs `keep_blanks`. Lines that belong to no diff stay as they are.
"""

import re
from itertools import groupby

from lean_ctx.compress.job import Final, Job, Step, cost, gap, note
from lean_ctx.compress.reducers.diff_context import context, narrowed, trimmed
from lean_ctx.compress.reducers.diff_parser import File, Hunk, parse
from lean_ctx.compress.reducers.sharing import is_over, only_named, shares

type Hunks = dict[File, list[Hunk]]
type Bodies = dict[File, list[str]]

_GENERATED = (
    *(".lock", "-lock.json", "-lock.yaml", ".lock.json", ".lock.hcl", ".lockfile", "go.sum"),
    *("npm-shrinkwrap.json", "Package.resolved", "pylock.toml", ".min.js", ".min.css", ".js.map"),
    *(".css.map", ".pb.go", "_pb2.py", "_pb2_grpc.py", ".pb.cc", ".pb.h", ".g.dart"),
)
_CONTEXT_FLAGS = ("-U", "--unified", "-W", "--function-context")
_FEW_CHANGES = 12  # in a generated file, such as one package's new version
_WORTH_A_NOTE = 20  # tokens
_SURELY_WORTH_IT = 12  # lines
_MANY_LINES = 12
_REMOVED_SHOWN = 20  # lines of a long removal, when the diff is over the budget


def _heading(hunk: Hunk) -> str:
    """The name of what the hunk is inside of, if it is inside of anything."""
    if not hunk.heading or not hunk.lines or hunk.lines[0][1:2].isalpha():
        return ""
    return re.split(r"(?<=\w)\(", hunk.heading, maxsplit=1)[0].rstrip(" :{")


def _is_plain_text(file: File) -> bool:
    """A new file reads better without its signs, unless it would then pass for a diff."""
    lines = file.hunks[0].lines if file.is_new and file.hunks and file.hunks[0].start == 1 else []
    return len(lines) >= _MANY_LINES and all(
        line[0] == "+" and not line.startswith(("++", "+-", "+diff ")) for line in lines
    )


def _body(file: File, hunks: list[Hunk]) -> list[str]:
    if _is_plain_text(file):
        return [line[1:] for hunk in hunks for line in hunk.lines]
    lines, last = [], ""
    for hunk in hunks:
        heading = _heading(hunk)
        if not (file.is_new or file.is_deleted) or hunk.start > 1:
            lines.append(f"@@ +{hunk.start} {heading if heading != last else ''}".rstrip())
        lines += ("" if line == " " else line for line in hunk.lines)
        last = heading
    return lines


def _short_removals(body: list[str]) -> list[str]:
    """What replaces a long stretch matters more than its end."""
    result = []
    for is_removed, group in groupby(body, lambda line: line.startswith("-")):
        run = list(group)
        if is_removed and len(run) > 3 * _REMOVED_SHOWN:
            run[_REMOVED_SHOWN:] = [gap(run[_REMOVED_SHOWN:])]
        result += run
    return result


def _title(file: File, *more: str) -> list[str]:
    between = " -> " if file.is_moved else " "
    names = file.path if file.old_path == file.path else file.old_path + between + file.path
    remarks = ", ".join([*file.remarks, *more])
    return [f"diff {names} ({remarks})" if remarks else f"diff {names}"] if names else []


def _totals(file: File) -> str:
    return f"+{file.changed('+')} -{file.changed('-')}"


def _is_generated(file: File, job: Job) -> bool:
    """A file that the command names is wanted, whatever made it."""
    name = file.path.rpartition("/")[2]
    if not name.endswith(_GENERATED) or any(word.endswith(name) for word in job.tool.operands):
        return False
    return file.changed() > _FEW_CHANGES or ".min." in name or name.endswith(".map")


def _shown(file: File, body: list[str], kept: int) -> list[str]:
    more = [f"{len(body)} lines, shown without +"] if _is_plain_text(file) else []
    if kept == len(body):
        return [*_title(file, *more), *body]
    return [*_title(file, *(more or [_totals(file)])), *body[:kept], gap(body[kept:])]


def _summed_up(file: File) -> list[str]:
    from lean_ctx.compress.reducers.lock_files import summary

    return [*_title(file, _totals(file)), *summary(file), note(file.changed(), "generated lines")]


def _named(files: list[File]) -> list[str]:
    kinds: dict[str, list[File]] = {}
    for file in files:
        kind = "new files" if file.is_new else "deleted files" if file.is_deleted else "files"
        kinds.setdefault(kind, []).append(file)
    return [
        line
        for kind, each in kinds.items()
        for line in only_named([file.path for file in each], sum(map(File.changed, each)), kind)
    ]


def _laid_out(items: list[File | str], bodies: Bodies, kept: dict[File, int]) -> list[str]:
    def is_unseen(item: File | str) -> bool:
        return isinstance(item, File) and kept.get(item) == 0 and not item.is_moved

    result: list[str] = []
    for unseen, group in groupby(items, is_unseen):
        if unseen:
            result += map(Final, _named([item for item in group if isinstance(item, File)]))
            continue
        for item in group:
            if isinstance(item, str):
                result.append(item)
            elif item in bodies:
                result += map(Final, _shown(item, bodies[item], kept[item]))
            elif item.hunks:
                result += map(Final, _summed_up(item))
            else:
                result += map(Final, _title(item))
    return result


def _with_hunks(items: list[File | str], hunks: Hunks, budget: int = 0) -> list[str]:
    """With a `budget`, files are cut to fit it, and deleted ones give way to the others."""
    bodies = {file: _body(file, own) for file, own in hunks.items()}
    kept = {file: len(body) for file, body in bodies.items()}
    if budget:
        others = sum(len(item) for item in items if isinstance(item, str)) // 3
        files = [file for file in bodies if not file.is_deleted] or list(bodies)
        bodies |= {file: _short_removals(bodies[file]) for file in files if file.changed("+")}
        titled = [("".join(_title(file, "+1 -1")), bodies[file]) for file in files]
        amounts = shares(titled, max(budget - others, budget // 2))
        kept = dict.fromkeys(bodies, 0) | dict(zip(files, amounts, strict=True))
    result = _laid_out(items, bodies, kept)
    if gone := sum(len(context(file.hunks)) - len(context(own)) for file, own in hunks.items()):
        end = max(at + 1 for at, line in enumerate(result) if type(line) is Final)
        result.insert(end, note(gone, "context lines"))
    return result


def _narrowed(files: list[File], *, bare: bool) -> Hunks:
    return {
        file: [part for hunk in file.hunks for part in narrowed(hunk, bare=bare)] for file in files
    }


def _saves_enough(whole: Hunks, narrow: Hunks) -> bool:
    before, after = (context([h for own in each.values() for h in own]) for each in (whole, narrow))
    is_much = len(before) - len(after) > _SURELY_WORTH_IT
    return is_much or cost(before) - cost(after) > _WORTH_A_NOTE


def reduce(lines: list[str], step: Step, job: Job) -> list[str]:
    """Context gives way first, and changed lines only after all of it."""
    items = parse(lines)
    files = [item for item in items if isinstance(item, File) and item.hunks]
    files = [file for file in files if job.lossless or not _is_generated(file, job)]
    hunks = {file: [*map(trimmed, file.hunks)] for file in files}
    if not (job.lossless or job.tool.has(*_CONTEXT_FLAGS)):
        narrow = _narrowed(files, bare=False)
        hunks = narrow if _saves_enough(hunks, narrow) else hunks
    if not is_over(result := _with_hunks(items, hunks), job):
        return result
    hunks = _narrowed(files, bare=True)
    result = _with_hunks(items, hunks)
    return _with_hunks(items, hunks, job.budget) if is_over(result, job) else result
