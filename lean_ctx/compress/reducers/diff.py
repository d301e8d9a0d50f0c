"""Unified diffs, from any tool: every changed line, under short headers, with less context.

The pattern needs `keep_blanks`. Lines that belong to no diff stay as they are.
"""

import re
from itertools import groupby

from lean_ctx.compress.job import Final, Job, Step, cost, note
from lean_ctx.compress.reducers.diff_parser import File, Hunk, parse
from lean_ctx.compress.reducers.sharing import is_over, only_named, shares

_GENERATED = (
    *(".lock", "-lock.json", "-lock.yaml", ".lock.json", ".lock.hcl", ".lockfile", "go.sum"),
    *("npm-shrinkwrap.json", "Package.resolved", "pylock.toml", ".min.js", ".min.css", ".js.map"),
    *(".css.map", ".pb.go", "_pb2.py", "_pb2_grpc.py", ".pb.cc", ".pb.h", ".g.dart"),
)
_CONTEXT_FLAGS = ("-U", "--unified", "-W", "--function-context")
_DEFINITION = r"(?:(?:async|pub|export|public|private|static) )*(?:def|class|fn|func|function) "
_SHORT_GAP = 3  # lines between two changes that cost no more than a new header
_FEW_CHANGES = 12  # in a generated file, such as one package's new version
_WORTH_A_NOTE = 26  # tokens
_MANY_LINES = 12


def _changed_spans(lines: list[str]) -> list[range]:
    """Runs of changes, each with the neighbour on either side that is not blank."""
    spans: list[range] = []
    for index, line in enumerate(lines):
        if line[0] != " ":
            is_near = spans and index - spans[-1].stop <= _SHORT_GAP
            spans.append(range(spans.pop().start if is_near else index, index + 1))
    return [
        range(
            span.start - (span.start > 0 and _tells(lines[span.start - 1])),
            span.stop + (span.stop < len(lines) and _tells(lines[span.stop])),
        )
        for span in spans
    ]


def _tells(context: str) -> bool:
    return bool(context.strip(" \t\r\"'()[]{},;"))


def _opens_block(line: str) -> bool:
    """Git takes any line with a letter at the margin. A method is a better heading yet."""
    return line[1:2].isalpha() or ("(" in line and bool(re.match(_DEFINITION, line[1:].lstrip())))


def _narrowed(hunk: Hunk, dropped: list[str]) -> list[Hunk]:
    hunks, number, heading, done = [], hunk.start, hunk.heading, 0
    for span in _changed_spans(hunk.lines):
        skipped, lines = hunk.lines[done : span.start], hunk.lines[span.start : span.stop]
        heading = next((line[1:].strip() for line in skipped[::-1] if _opens_block(line)), heading)
        hunks.append(Hunk(number + len(skipped), heading, lines))
        heading = "" if any(map(_opens_block, lines)) else heading
        number += len(skipped) + sum(line[0] in " +" for line in lines)
        dropped += skipped
        done = span.stop
    dropped += hunk.lines[done:]
    return hunks


def _trim_blanks(hunk: Hunk) -> None:
    if filled := [index for index, line in enumerate(hunk.lines) if line != " "]:
        hunk.start += filled[0]
        hunk.lines = hunk.lines[filled[0] : filled[-1] + 1]


def _narrow_context(files: list[File]) -> list[str]:
    """Returns the note for what went."""
    dropped: list[str] = []
    narrowed = [
        [part for hunk in file.hunks for part in _narrowed(hunk, dropped)] for file in files
    ]
    dropped = [line for line in dropped if line.strip()]
    if cost(dropped[:_WORTH_A_NOTE]) < _WORTH_A_NOTE:
        for hunk in (hunk for file in files for hunk in file.hunks):
            _trim_blanks(hunk)
        return []
    for file, hunks in zip(files, narrowed, strict=True):
        file.hunks = hunks
    return [note(len(dropped), "context lines")]


def _heading(hunk: Hunk) -> str:
    """The name of what the hunk is inside of, if it is inside of anything."""
    if not hunk.lines or hunk.lines[0][1:2].isalpha():
        return ""
    return re.split(r"(?<=\w)\(", hunk.heading, maxsplit=1)[0].rstrip(" :{")


def _body(file: File) -> list[str]:
    lines, last = [], ""
    for hunk in file.hunks:
        heading = _heading(hunk)
        if not (file.is_new or file.is_deleted):
            lines.append(f"@@ +{hunk.start} {heading if heading != last else ''}".rstrip())
        lines += ("" if line == " " else line for line in hunk.lines)
        last = heading
    if file.is_new and len(lines) >= _MANY_LINES and file.changed("+") == len(lines):
        if not any(line.startswith(("++", "+-", "+diff ")) for line in lines):
            file.remarks.append(f"{len(lines)} lines, shown without +")
            return [line[1:] for line in lines]
    return lines


def _title(file: File, *, counted: bool = False) -> list[str]:
    between = " -> " if {"renamed", "copied"}.intersection(file.remarks) else " "
    names = file.path if file.old_path == file.path else file.old_path + between + file.path
    remarks = file.remarks + [f"+{file.changed('+')} -{file.changed('-')}"] * counted
    return [f"diff {names} ({', '.join(remarks)})" if remarks else f"diff {names}"] if names else []


def _is_generated(file: File, job: Job) -> bool:
    """A file that the command names is wanted, whatever made it."""
    name = file.path.rpartition("/")[2]
    if not name.endswith(_GENERATED) or any(word.endswith(name) for word in job.tool.operands):
        return False
    return file.changed() > _FEW_CHANGES or ".min." in name or name.endswith(".map")


def _shown(file: File, body: list[str], kept: int) -> list[str]:
    if kept == len(body):
        return [*_title(file), *body]
    return [*_title(file, counted=True), *body[:kept], note(len(body) - kept)]


def _laid_out(items: list[File | str], bodies: dict[File, list[str]], job: Job) -> list[str]:
    others = [item for item in items if isinstance(item, str)]
    kept = {file: len(body) for file, body in bodies.items()}
    if is_over(others + [line for file in bodies for line in _title(file) + bodies[file]], job):
        files = sorted(bodies, key=lambda file: file.is_deleted)
        budget = max(job.budget - sum(map(len, others)) // 3, job.budget // 2)
        kept = dict(zip(files, shares([bodies[file] for file in files], budget), strict=True))

    def is_only_named(item: File | str) -> bool:
        return isinstance(item, File) and kept.get(item) == 0 and not item.remarks

    result: list[str] = []
    for named, group in groupby(items, is_only_named):
        if named:
            run = [item for item in group if isinstance(item, File)]
            amount = sum(file.changed() for file in run)
            result += map(Final, only_named([file.path for file in run], amount, "changed lines"))
            continue
        for item in group:
            if isinstance(item, str):
                result.append(item)
            elif item in bodies:
                result += map(Final, _shown(item, bodies[item], kept[item]))
            else:
                summary = [note(item.changed(), "generated lines")] if item.hunks else []
                result += map(Final, _title(item, counted=bool(summary)) + summary)
    return result


def reduce(lines: list[str], step: Step, job: Job) -> list[str]:
    items = parse(lines)
    files = [item for item in items if isinstance(item, File) and item.hunks]
    ending: list[str] = []
    if not job.lossless:
        files = [file for file in files if not _is_generated(file, job)]
        if not job.tool.has(*_CONTEXT_FLAGS):
            ending = _narrow_context(files)
    result = _laid_out(items, {file: _body(file) for file in files}, job)
    end = max((at + 1 for at, line in enumerate(result) if type(line) is Final), default=0)
    return [*result[:end], *ending, *result[end:]]
