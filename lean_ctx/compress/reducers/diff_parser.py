"""Finds the files and hunks of unified diffs among other lines."""

import re

from lean_ctx.compress.job import Final
from lean_ctx.compress.reducers.git_paths import unquoted

_HUNK = re.compile(r"@@ -\d+(?:,(\d{1,9}))? \+(\d{1,9})(?:,(\d{1,9}))? @@ ?(.*)")
_HEADERS = (
    *("index ", "--- ", "+++ ", "new file mode ", "deleted file mode ", "old mode ", "new mode "),
    *("rename from ", "rename to ", "copy from ", "copy to ", "similarity index ", "Binary files "),
)
_NO_FILE = "/dev/null"
_PLAIN_MODE = "100644"


class Hunk:
    def __init__(self, start: int, heading: str, lines: list[str]) -> None:
        self.start = start  # its first line's number in the new file
        self.heading = heading
        self.lines = lines


class File:
    """Without a `path`, these are hunks whose header was cut off."""

    def __init__(self, header: list[str], hunks: list[Hunk]) -> None:
        self.hunks = hunks
        fields = {
            key: unquoted(line[len(key) :].partition("\t")[0].rstrip())
            for line in header
            for key in ("diff --git ", *_HEADERS)
            if line.startswith(key)
        }
        self.old_path, self.path = _paths(fields)
        self.is_new = "new file mode " in fields or fields.get("--- ") == _NO_FILE
        self.is_deleted = "deleted file mode " in fields or fields.get("+++ ") == _NO_FILE
        self.is_moved = "rename to " in fields or "copy to " in fields
        mode = fields.get("new file mode ", _PLAIN_MODE)
        remarks = {
            "new file": self.is_new,
            "deleted": self.is_deleted,
            "renamed": "rename to " in fields,
            "copied": "copy to " in fields,
            "binary": "Binary files " in fields,
            f"mode {mode}": mode != _PLAIN_MODE,
            f"mode {fields.get('old mode ')} -> {fields.get('new mode ')}": "new mode " in fields,
        }
        self.remarks = [remark for remark, holds in remarks.items() if holds]

    def changed(self, signs: str = "+-") -> int:
        return sum(line[0] in signs for hunk in self.hunks for line in hunk.lines)


def _paths(fields: dict[str, str]) -> tuple[str, str]:
    for verb in ("rename", "copy"):
        if f"{verb} to " in fields:
            return fields.get(f"{verb} from ", ""), fields[f"{verb} to "]
    both = fields.get("diff --git ", "")
    old, new = both[: len(both) // 2], both[len(both) // 2 + 1 :]
    if not both or old[1:] != new[1:]:
        old, new = fields.get("--- ", both), fields.get("+++ ", both)
    # With a/ and b/, or the letters of diff.mnemonicPrefix. Other tools may mean real folders.
    if both and old[:1] != new[:1] and old[1:2] == new[1:2] == "/":
        old, new = old[2:], new[2:]
    return (new if old == _NO_FILE else old), (old if new == _NO_FILE else new)


def _header_end(lines: list[str], start: int) -> int:
    line = lines[start]
    if line.startswith("diff --git "):
        end = start + 1
        while end < len(lines) and lines[end].startswith(_HEADERS):
            end += 1
        return end
    names = start + line.startswith("diff -")
    openings = [each[:4] for each in lines[names : names + 3]]
    return names + 2 if openings == ["--- ", "+++ ", "@@ -"] else start


def _hunk(lines: list[str], start: int, header: re.Match[str]) -> Hunk:
    """The header's counts tell a removed `-- x` from the next file, and where other text starts."""
    old, new = int(header[1] or 1), int(header[3] or 1)
    body = []
    for index in range(start + 1, len(lines)):
        line = lines[index] or " "  # some tools trim an empty line of context
        old -= line[0] in " -"
        new -= line[0] in " +"
        if line[0] not in " +-\\" or old < 0 or new < 0:
            break
        body.append(line)
    return Hunk(int(header[2]), header[4].rstrip(), body)


def parse(lines: list[str]) -> list[File | str]:
    items: list[File | str] = []
    index = 0
    while index < len(lines):
        start, hunks = index, []
        if type(lines[start]) is not Final and lines[start].startswith(("diff -", "--- ", "@@ ")):
            index = _header_end(lines, start)
            header = lines[start:index]
            while index < len(lines) and (match := _HUNK.match(lines[index])):
                hunks.append(_hunk(lines, index, match))
                index += 1 + len(hunks[-1].lines)
        if index > start:
            items.append(File(header, hunks))
        else:
            items.append(lines[index])
            index += 1
    return items
