"""Long listings of files: what most entries share is said once, and then sizes and names.

`row` has the groups `size`, `date` and `name`, and may have `mode` and `owner`. With one of
`time_flags` the reader asks about times, and they stay.
"""

from lean_ctx.compress.job import Final, Job, Step, cheapest, note
from lean_ctx.compress.reducers.folders import Row, under_folders

_FEW = 4  # so few entries are looked at for their details
_KINDS = {"d": "folders", "l": "links"}


class Entry:
    def __init__(self, fields: dict[str, str]) -> None:
        self.mode, self.owner, self.date, self.size = (
            " ".join((fields.get(key) or "").split()) for key in ("mode", "owner", "date", "size")
        )
        self.name = fields["name"]
        self.kind = _KINDS.get(self.mode[:1], "folders" if self.name.endswith("/") else "files")

    def row(self, usual: dict[str, str]) -> Row:
        details = {self.kind: self.mode, "owner": self.owner, "date": self.date}
        unusual = [value for key, value in details.items() if value != usual.get(key, value)]
        name, arrow, target = self.name.partition(" -> ")
        after = arrow + target + (f" ({' '.join(unusual)})" if unusual else "")
        if self.kind == "folders":
            return "", f"{name.removesuffix('/')}/", after
        return "" if arrow else self.size, name, after


def _most_common(values: list[str]) -> str:
    counts = dict.fromkeys(values, 0)
    for value in values:
        counts[value] += 1
    return max(counts, key=counts.__getitem__, default="")


def _laid_out(items: list[Entry | str], entries: list[Entry], *, dated: bool) -> list[str]:
    usual = {
        kind: _most_common([entry.mode for entry in entries if entry.kind == kind])
        for kind in ("files", "folders")
    }
    usual["owner"] = _most_common([entry.owner for entry in entries])
    if dated:
        usual["date"] = _most_common([entry.date for entry in entries])
    said = " ".join(filter(None, usual.values()))
    title = f"size, name; unless noted: {said}" if said else "size, name"
    opening = [Final(title if dated else f"{title} {note(len(entries), 'dates')}")]
    result: list[str] = []
    rows: list[Row] = []
    for item in [*items, ""]:
        if isinstance(item, str):
            result += [*map(Final, under_folders(rows)), item]
            rows = []
            continue
        if opening:  # above the first folder's heading, since it speaks for all of them
            place = len(result) - "".join(result[-1:]).endswith(":")
            result[place:place], opening = opening, []
        row = item.row(usual)
        if (
            rows
            and rows[-1][1].endswith("/")
            and not rows[-1][2]
            and row[1].startswith(rows[-1][1])
        ):
            rows.pop()  # what is in a folder shows that it is there
        if row[1] not in ("./", "../") or row[2] or len(entries) < _FEW:
            rows.append(row)
    return result[:-1]


def reduce(lines: list[str], step: Step, job: Job) -> list[str]:
    is_row = job.matcher(step["row"])
    items = [Entry(match.groupdict()) if (match := is_row(line)) else line for line in lines]
    if len(entries := [item for item in items if isinstance(item, Entry)]) < 2:
        return lines
    items = [item for item in items if item or not job.alone]
    dated = _laid_out(items, entries, dated=True)
    if job.lossless or len(entries) <= _FEW or job.tool.has(*step.get("time_flags", ())):
        return dated
    undated = _laid_out(items, entries, dated=False)
    return undated if len(entries) > 200 else cheapest(dated, undated)
