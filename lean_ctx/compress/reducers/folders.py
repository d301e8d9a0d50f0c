"""Rows that each say something of a path, such as its size, with each folder said once."""

from itertools import groupby

from lean_ctx.compress.job import Final, Job, Step, cheapest
from lean_ctx.compress.steps.paths import shared_folder, split_folder

type Row = tuple[str, str, str]  # a path, with the text before and after it

_COMPARED = 300  # rows, beyond which headings are taken to pay


def _flat(rows: list[Row], root: str = "") -> list[str]:
    return [f"{before} {path[len(root) :]}{after}".lstrip() for before, path, after in rows]


def _headed(rows: list[Row], root: str) -> list[str]:
    """The rows keep their order, which may be what the reader asked for."""
    lines = [f"in {root}:"] if root else []
    runs = groupby(rows, lambda row: split_folder(row[1])[0])
    for number, (folder, run) in enumerate(runs):
        heading = [f"{folder[len(root) :] or './'}:"] if number or folder != root else []
        lines += heading + _flat(list(run), folder)
    return lines


def under_folders(rows: list[Row]) -> list[str]:
    rows = [(before, path.removeprefix("./") or path, after) for before, path, after in rows]
    if not any(split_folder(path)[0] for _, path, _ in rows):
        return _flat(rows)
    root = shared_folder([path for _, path, _ in rows])
    if len(rows) > _COMPARED:
        return _headed(rows, root)
    rooted = [[f"in {root}:", *_flat(rows, root)]] if root else []
    return cheapest(_flat(rows), *rooted, _headed(rows, root))


def reduce(lines: list[str], step: Step, job: Job) -> list[str]:
    """`row` has the group `path`, with `figures` before it or `rest` after it."""
    is_row = job.matcher(step["row"])
    result: list[str] = []
    rows: list[Row] = []
    for line in [*lines, Final()]:
        if match := is_row(line):
            groups = {"figures": "", "rest": ""} | match.groupdict()
            rows.append((" ".join(groups["figures"].split()), groups["path"], groups["rest"]))
        else:
            result += [*map(Final, under_folders(rows)), line]
            rows = []
    return result[:-1]
