"""Reads a Python traceback, in the interpreter's style or one of pytest's, into frames and text."""

import re
from itertools import groupby
from textwrap import dedent

from lean_ctx.compress.job import Job
from lean_ctx.compress.reducers.failed_test import Item, Values, is_library

HINT = ", use -vv to show"
_NATIVE = r'  File "(?P<file>[^"]+)", line (?P<line>\d+)(?:, in (?P<function>.+))?$'
_SHORT = r"(?P<file>\S.{0,400}?):(?P<line>\d+): in (?P<function>\S+)$"
_LONG_END = r"(?P<file>\S.{0,400}?):(?P<line>\d+):(?: [\w.]+)?$"
_RUNNER = (
    r"(?:-packages|python3[.\dt]*|\\Lib)[/\\](?:_pytest|pluggy|importlib|unittest)[/\\]"
    r"|^<frozen importlib"
)
_NOISE = (
    r"[ ^~]*$|(?:_ )+_?$|Traceback(?: \(most recent call last\))?:$|\[gw\d+\] \w+ -- Python "
    r"|Hint: make sure your test modules|ImportError while importing test module"
    r"|> +use 'pytest --fixtures"
)
_CHAINED = {
    "The above exception was the direct cause of the following exception:": "which caused:",
    "During handling of the above exception, another exception occurred:": "while handling that:",
}
_ERROR_NOISE = (
    r" *$| *Use -v+ to get more diff| *\+ +(?:where|and) +<(?:function|bound method|built-in)"
)
_STATEMENT_LINES = 3
_LONG_VALUE = 60
_TELLING = 5  # a shorter value may stand in the error by chance


class _Text(str):
    """A line that is no part of a traceback."""

    __slots__ = ()


def _error(lines: list[str]) -> str:
    """pytest's `E` lines. What explains an assertion need not repeat its long values."""
    kept = [line[1:] for line in lines if not re.match(_ERROR_NOISE, line[1:])]
    first, *rest = dedent("\n".join(kept)).split("\n")
    result = [f"E {first}"]
    for line in rest:
        if match := re.match(r" *\+ +(where|and) +(.*)", line):
            value, equals, source = match[2].rpartition(" = ")
            if len(value) > _LONG_VALUE and value in first:
                value = value[: _LONG_VALUE // 3] + "…"
            line = re.sub(r" at 0x[0-9a-f]+>", ">", f"{match[1]} {value}{equals}{source}")
        result.append(line.removesuffix(HINT))
    return "\n".join(result)


def _values(lines: list[str], test: str, error: str) -> list[Item]:
    """Arguments and locals, but for those that tell nothing or that the title or error shows."""
    parameters = test.partition("[")[2].removesuffix("]").split("-")
    pairs = [pair for line in lines for pair in re.split(r", (?=\w+ = )", line)]
    kept = [
        f"{name.rstrip()} = {value}" if equals else pair
        for pair in dict.fromkeys(pairs)
        for name, equals, value in [pair.partition(" = ")]
        if not (value.endswith(">") and (" at 0x" in value or "testMethod=" in value))
        if value.strip("'") not in parameters or not equals
        if len(value) < _TELLING or value.strip("'\"") not in test + error
    ]
    return [Values(", ".join(kept))] if kept else []


def _run(lines: list[str], start: int, prefixes: tuple[str, ...]) -> int:
    """Where the lines that start with one of `prefixes` end. An empty prefix is an empty line."""
    while start < len(lines) and (lines[start][:4] in prefixes or lines[start][:2] in prefixes):
        start += 1
    return start


def _statement(source: list[str], job: Job) -> str:
    """The source from the `>` mark on, without its underlines."""
    rows = [row[1:].strip() for row in source if row.strip(" ^~")]
    if len(rows) > _STATEMENT_LINES and not job.lossless:
        job.leave_out(1)
        del rows[1:]
    return "\n".join(rows)


def _long_entry(lines: list[str], name: str, job: Job) -> list[Item]:
    """Arguments, the function up to the `>` mark, `E` lines, locals, and last the place."""
    *lines, last = lines
    file, number = re.findall(f"^{_LONG_END}", last)[0]
    mark = next(index for index, line in enumerate(lines) if line.startswith(">"))
    error_start = _run(lines, mark + 1, ("    ", ""))
    error_end = _run(lines, error_start, ("E ", "E"))
    error = [_error(lines[error_start:error_end])] if error_end > error_start else []
    source = [line for line in lines[:mark] if line.startswith("    ")]
    others = [line for line in lines[:mark] if line[:4].strip()]
    others += filter(None, lines[error_end:])
    functions = re.findall(r"(?m)^ +(?:async )?def (\w+)", "\n".join(source))
    frame = (file, number, "".join(functions[:1]), _statement(lines[mark:error_start], job))
    if job.lossless:
        return [*filter(None, ["\n".join(source)]), frame, *others, *error]
    job.leave_out(len(source) > 1)  # a lone `def` line has said its name
    values = [] if is_library(file) else _values(others, name, "".join(error))
    return [frame, *values, *error]


def _long_entry_end(lines: list[str], start: int) -> tuple[int, bool]:
    """How far the search for an entry went, and whether the line there ends one."""
    has_mark = False
    for index in range(start, len(lines)):
        line = lines[index]
        if has_mark and re.match(_LONG_END, line) and not line.startswith("E "):
            return index, True
        has_mark |= line.startswith(">   ")
        if not re.match(r"$|    |>   |E(?: |$)|[\w@]+ += ", line):
            return index, False
    return len(lines), False


def _with_texts_joined(items: list[Item]) -> list[Item]:
    result: list[Item] = []
    for kind, group in groupby(items, type):
        run = list(group)
        result += ["\n".join(map(str, run))] if kind is _Text else run
    return result


def _is_runners(item: Item) -> bool:
    """A frame of the test runner. One whose code goes on after its end holds another's line."""
    if isinstance(item, str) or not re.search(_RUNNER, item[0]):
        return False
    first, *more = item[3].split("\n")
    return not more or sum(map(first.count, "([{")) > sum(map(first.count, ")]}"))


def parse(lines: list[str], name: str, job: Job) -> list[Item]:
    items: list[Item] = []
    values: set[Item] = set()
    index = searched = 0
    while index < len(lines):
        line, end = lines[index], index + 1
        if index >= searched:
            searched, is_entry = _long_entry_end(lines, index)
            if is_entry:
                entry = _long_entry(lines[index : searched + 1], name, job)
                items += [item for item in entry if item not in values]
                values.update(item for item in entry if type(item) is Values)
                index = searched + 1
                continue
        if match := re.match(_NATIVE, line) or re.match(_SHORT, line):
            end = _run(lines, end, ("    ",))
            code = _statement(lines[index + 1 : end], job)
            items.append(
                (
                    match["file"],
                    match["line"],
                    (match["function"] or "").removeprefix("<module>"),
                    code,
                )
            )
        elif line.startswith("E  "):
            end = _run(lines, end, ("E ", "E"))
            items.append(_error(lines[index:end]))
        elif not re.match(_NOISE, line):
            items.append(_CHAINED.get(line) or _Text(line))
        index = end
    items = _with_texts_joined(items)
    return [item for item in items if not _is_runners(item)]
