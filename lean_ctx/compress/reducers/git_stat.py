"""Git's table of changed files, and its lines about new and deleted ones, without the bars."""

import re

from lean_ctx.compress.job import Final, Job, Step
from lean_ctx.compress.reducers.folders import Row, under_folders
from lean_ctx.compress.reducers.git_paths import unquoted
from lean_ctx.compress.steps.paths import titled

_CHANGES = r" *+(?:(0|\d+(?= [-+])) ?(\+*)(-*)|(Bin(?: \d+ -> \d+ bytes)?|Unmerged)) *$"
_TOTALS = r" \d+ files? changed(?:, \d+ insertions?\(\+\))?(?:, \d+ deletions?\(-\))?$"
_PLAIN_MODES = {" create mode 100644 ": "created", " delete mode 100644 ": "deleted"}
_MODE_LENGTH = len(" create mode 100644 ")
_OTHER_SUMMARIES = (" create mode ", " delete mode ", " rename ", " copy ", " mode change ")


class Table:
    def __init__(self) -> None:
        self.rows: dict[str, Row] = {}
        self.totals: list[str] = []
        self.unlisted: dict[str, list[str]] = {}  # created and deleted files that have no row
        self.others: list[str] = []

    def take(self, line: str) -> bool:
        if type(line) is Final or not line.startswith(" "):
            return False
        name, bar, rest = line[1:].partition(" | ")
        if bar and not self.totals and (changes := re.match(_CHANGES, rest)):
            self._add_row(unquoted(name.rstrip()), *changes.groups())
        elif not self.totals and re.match(_TOTALS, line):
            self.totals.append(line[1:])
        elif line.startswith(_OTHER_SUMMARIES if self.totals else tuple(_PLAIN_MODES)):
            self._add_summary(unquoted(line))
        else:
            return False
        return True

    def _add_row(
        self, path: str, amount: str | None, added: str, removed: str, remark: str
    ) -> None:
        sign = "±" if added and removed else (added or removed or "")[:1]
        # The braces of a rename may hold folders, and an escape's backslash ends none.
        cut = path.find("{") + 1 if " => " in path else 0 if "\\" in path else len(path)
        after = path[cut:] + (f" ({remark})" if remark else "")
        self.rows[path] = (sign + (amount or ""), path[:cut], after)

    def _add_summary(self, line: str) -> None:
        verb, path = _PLAIN_MODES.get(line[:_MODE_LENGTH]), line[_MODE_LENGTH:]
        if not verb:
            self.others.append(line[1:])
        elif row := self.rows.get(path):
            self.rows[path] = (*row[:2], f"{row[2]} ({verb})")
        else:
            self.unlisted.setdefault(verb, []).append(path)

    def lines(self) -> list[str]:
        listed = [
            line for verb, paths in self.unlisted.items() for line in titled(f"{verb}:", paths)
        ]
        rows = under_folders(list(self.rows.values()))
        return [*map(Final, rows + self.totals + listed + self.others)]


def reduce(lines: list[str], step: Step, job: Job) -> list[str]:
    result: list[str] = []
    table = Table()
    for line in lines:
        if not table.take(line):
            if table.rows or table.totals or table.unlisted:
                result += table.lines()
                table = Table()
            result.append(line)
    return result + table.lines()
