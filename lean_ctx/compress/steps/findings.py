"""`findings` lays out a compiler's or linter's report in whichever way takes fewest tokens."""

import re

from lean_ctx.compress.job import Job, Step, cheapest, cost, exceeds, note
from lean_ctx.compress.steps.paths import quoted, shared_folder

type Finding = tuple[str, str, str]  # file, line, message

_VALUE = r"""('[^'\n]*'|"[^"\n]*"|`[^`\n]*`|‘[^’\n]*’|\b\d+\b)"""
_COLUMN = r"[:,](\d+)"
_MANY_VARIANTS = 8
_OPENING = 10  # findings
_LIKEWISE = ", and likewise:"


def _places(lines: list[str]) -> str:
    return ",".join(dict.fromkeys(lines))


def _nested(findings: list[Finding], outer: int) -> dict[str, dict[str, list[str]]]:
    groups: dict[str, dict[str, list[str]]] = {}
    for finding in findings:
        groups.setdefault(finding[outer], {}).setdefault(finding[2 - outer], []).append(finding[1])
    return groups


def _at(file: str, places: str) -> str:
    return f"{quoted(file)}:{places}" if places else quoted(file)


def _by_file(findings: list[Finding]) -> list[str]:
    result = []
    for file, messages in _nested(findings, 0).items():
        rows = [(_places(lines), message) for message, lines in messages.items()]
        if len(rows) == 1:
            result.append(f"{_at(file, rows[0][0])} {rows[0][1]}")
        else:
            result += [f"{file}:", *(f"{places} {message}".lstrip() for places, message in rows)]
    return result


def _by_message(findings: list[Finding]) -> list[str]:
    result = []
    for message, files in _nested(findings, 2).items():
        places = [_at(file, _places(lines)) for file, lines in files.items()]
        if len(places) == 1 and not message.endswith(_LIKEWISE):
            result.append(f"{places[0]} {message}")
        else:
            result += [message, " " + " ".join(places)]
    return result


def _with_variants(findings: list[Finding]) -> list[Finding]:
    """Many messages that differ in a name or number become the first, and `line(what differs)`."""
    split = re.compile(_VALUE).split
    pieces = {message: split(message) for _, _, message in findings}
    families: dict[tuple[str, ...], list[str]] = {}
    for message, parts in pieces.items():
        families.setdefault(tuple(parts[::2]), []).append(message)
    variants = {}
    for first, *others in families.values():
        if len(others) >= _MANY_VARIANTS:
            values = zip(*(pieces[message][1::2] for message in [first, *others]), strict=True)
            varying = [column for column in values if len(set(column)) > 1]
            for message, own in zip([first, *others], zip(*varying, strict=True), strict=True):
                shown = " ".join(value if " " in value else value.strip("'\"`‘’") for value in own)
                variants[message] = (first + _LIKEWISE, f"({shown})")
    return [
        (file, line + variants[message][1], variants[message][0])
        if message in variants
        else (file, line, message)
        for file, line, message in findings
    ]


def _cheapest_layout(findings: list[Finding], *, variants: bool) -> list[str]:
    root = shared_folder([file for file, _, _ in findings])
    relative = [(file[len(root) :], line, message) for file, line, message in findings]
    views = [([f"in {root}:"], relative)] if root and len(findings) > 1 else []
    if not views or len(findings) < 30:
        views.append(([], findings))
    layouts = []
    for title, view in views:
        layouts += [title + _by_file(view), title + _by_message(view)]
        if variants and (varied := _with_variants(view)) != view:
            layouts.append(title + _by_message(varied))
    return "\n".join(cheapest(*layouts)).split("\n")


def _by_urgency(findings: list[Finding]) -> list[int]:
    """The first few, one of each kind, one of each file, and then more of each kind in turn."""
    blank = re.compile(_VALUE).sub
    kinds = {message: blank("", message) for _, _, message in findings}
    seen: dict[str, int] = {}
    files: set[str] = set()
    turns: list[int] = []
    for file, _, message in findings:
        turn = seen[kinds[message]] = seen.get(kinds[message], -2) + 2
        turns.append(0 if len(turns) < _OPENING else turn if file in files else min(turn, 1))
        files.add(file)
    return sorted(range(len(findings)), key=turns.__getitem__)


def lay_out(findings: list[Finding], job: Job) -> list[str]:
    """Each message whole while the budget allows; then like ones as variants; then only some."""
    room = job.budget * 9 // 10  # the tool's totals need the rest
    if job.lossless or len(findings) < room:
        lines = _cheapest_layout(findings, variants=False)
        if job.lossless or len(findings) <= _OPENING or not exceeds("\n".join(lines), room):
            return lines
    order, amount = _by_urgency(findings), min(len(findings), max(room // 2, _OPENING))
    while True:
        chosen = [findings[index] for index in sorted(order[:amount])]
        lines = _cheapest_layout(chosen, variants=True)
        if amount == _OPENING or (price := cost(lines)) <= room:
            return lines + [note(len(findings) - amount, "findings")] * (amount < len(findings))
        amount = max(amount * room * 19 // (price * 20), _OPENING)


class _Found:
    def __init__(self, match: re.Match[str], step: Step, file: str) -> None:
        named = match.groupdict()
        self.file = (named.get("file") or file).removeprefix("./")
        self.line = named.get("line") or ""
        column = self.line and re.match(_COLUMN, match.string[match.end("line") :])
        self.column = f":{column[1]}" if column else ""
        self.message = [match.expand(step["with"]).strip() if "with" in step else named["message"]]


def _laid_out(group: list[_Found], job: Job) -> list[str]:
    """A column is given where it alone tells two findings apart."""
    plain = [(found.file, found.line, "\n".join(found.message)) for found in group]
    seen: dict[Finding, bool] = {}
    for finding in plain:
        seen[finding] = job.lossless or finding in seen
    return lay_out(
        [
            (file, line + found.column * seen[file, line, message], message)
            for (file, line, message), found in zip(plain, group, strict=True)
        ],
        job,
    )


def findings(lines: list[str], step: Step, job: Job) -> list[str]:
    """An unknown line ends a group, so that it stays next to the finding that it may explain."""
    is_finding = job.matcher(step["findings"])
    is_heading, is_detail = (
        job.matcher(step[key]) if key in step else lambda _: None for key in ("heading", "detail")
    )
    result: list[str] = []
    group: list[_Found] = []
    file = ""
    for index, line in enumerate(lines):
        if (match := is_finding(line)) and (file or "file" in match.groupdict()):
            group.append(_Found(match, step, file))
        elif (match := is_heading(line)) and any(map(is_finding, lines[index + 1 : index + 2])):
            file = match["file"]
        elif group and is_detail(line):
            group[-1].message.append(line)
        elif line or not group:
            result += [*_laid_out(group, job), line] if group else [line]
            group = []
    return result + _laid_out(group, job) if group else result
