"""A drawn tree of packages becomes a line for each top package: `a (b (c) d)`."""

import re
from collections import Counter
from itertools import batched, groupby

from lean_ctx.compress.job import Job, Step, cheapest

type Row = tuple[int, str]  # depth, label

_BRANCH = r"([│| ]*+)[├└+`][─-]{1,2}[┬─-]? (.*)"
_REPEATED = r" (?:deduped|\[deduped\]|\(\*\))$"
_OTHER_PLATFORM = "UNMET OPTIONAL DEPENDENCY "
_LEAVES_A_LINE = 30


def _name(label: str) -> str:
    return re.sub(r"(?<=\S)(?:@| v?)\d[\w.+-]*+$", "", label)


def _branch(rows: list[Row], separator: str) -> str:
    (depth, label), *below = rows
    parts, depths = [label], [depth]
    for depth, label in below:
        while depth < depths[-1]:
            depths.pop()
            parts.append(")")
        if depth > depths[-1]:
            depths.append(depth)
            parts.append(f" ({label}")
        else:
            parts.append(separator + label)
    return "".join(parts) + ")" * (len(depths) - 1)


def _nested(rows: list[Row]) -> list[str]:
    separator = ", " if any(" " in label for _, label in rows) else " "
    branches: list[list[Row]] = []
    for row in rows:
        if row[0] == rows[0][0]:
            branches.append([])
        branches[-1].append(row)
    lines = []
    for is_leaf, run in groupby(branches, lambda branch: len(branch) == 1):
        for line in batched(run, _LEAVES_A_LINE if is_leaf else 1, strict=False):
            lines.append(" " + separator.join(_branch(branch, separator) for branch in line))
    return lines


def _tree(lines: list[str]) -> list[str]:
    """A package that is listed again needs no version, if it has only one."""
    drawn = [re.findall(f"^{_BRANCH}", line)[0] for line in lines]
    labels = [re.sub(_REPEATED, "", label) for _, label in drawn]
    versions = Counter(map(_name, set(labels)))
    rows, seen = [], set()
    for (margin, _), label in zip(drawn, labels, strict=True):
        is_known = label in seen and versions[_name(label)] == 1 and margin
        rows.append((len(margin), _name(label) if is_known else label))
        seen.add(label)
    if min(rows)[0] < rows[0][0]:  # its start was cut off
        return [" " * (1 + depth // 2) + label for depth, label in rows]
    return _nested(rows)


def reduce(lines: list[str], step: Step, job: Job) -> list[str]:
    optional = [line for line in lines if _OTHER_PLATFORM in line]
    note = job.omit(optional, "unmet optional dependencies")
    if note is not optional:
        lines = [*(line for line in lines if _OTHER_PLATFORM not in line), *note]
    is_branch = job.matcher(f"^{_BRANCH}")
    result: list[str] = []
    for inside, group in groupby(lines, lambda line: bool(is_branch(line))):
        run = list(group)
        result += cheapest(run, _tree(run)) if inside else run
    return result
