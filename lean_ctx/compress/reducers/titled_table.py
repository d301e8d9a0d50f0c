"""Tables whose cells start under their titles, as Docker and kubectl print them.

A column with one value is said once. Rows that differ only in a `names` column become one.
"""

import re
from itertools import batched, pairwise

from lean_ctx.compress.job import Job, Step, cheapest
from lean_ctx.compress.steps.table import without_constants

_TITLE = r"[A-Z][A-Z_()/%-]*+(?: [A-Z_()/%-]++)*+"
_NAMES_A_LINE = 12


def _cells(line: str, starts: list[int]) -> list[str] | None:
    if len(line) <= starts[1] or any(line[start - 2 : start].strip() for start in starts[1:]):
        return None
    return [line[start:stop].strip() or "-" for start, stop in pairwise([*starts, len(line)])]


def _joined(rows: list[list[str]]) -> list[str]:
    is_plain = not any(" " in cell for row in rows[1:] for cell in row[:-1])
    return [(" " if is_plain else "\t").join(row) for row in rows]


def _grouped(rows: list[list[str]], column: int) -> list[list[str]]:
    groups: dict[tuple[str, ...], list[str]] = {}
    for row in rows:
        groups.setdefault((*row[:column], *row[column + 1 :]), []).append(row[column])
    return [
        [*rest, " ".join(chunk)]
        for rest, names in groups.items()
        for chunk in batched(names, _NAMES_A_LINE, strict=False)
    ]


def _table(rows: list[list[str]], names: list[str]) -> list[str]:
    said, rest = without_constants(rows[0], rows[1:])
    layouts = []
    for title, view in [([], rows), ([said], rest)][: 1 + bool(said)]:
        layouts.append(title + _joined(view))
        if name := next((name for name in names if name in view[0]), ""):
            grouped = _grouped(view, view[0].index(name))
            layouts += [title + _joined(grouped)] * (len(grouped) < len(view))
    return cheapest(*layouts)


def reduce(lines: list[str], step: Step, job: Job) -> list[str]:
    is_header = job.matcher(rf"^{_TITLE}(?:  ++{_TITLE})++$")
    result: list[str] = []
    rows: list[list[str]] = []
    starts: list[int] = []
    for line in [*lines, ""]:
        if rows and not is_header(line) and (cells := _cells(line, starts)):
            rows.append(cells)
            continue
        result += _table(rows, step.get("names", [])) if rows else []
        rows = []
        if is_header(line):
            starts = [title.start() for title in re.finditer(_TITLE, line)]
            rows.append(re.split("  +", line))
        else:
            result.append(line)
    return result[:-1]
