"""Tables whose cells must stay as they are: processes, sockets, the results of a query."""

import re
from itertools import groupby, takewhile

from lean_ctx.compress.job import Final, Job, Step, cheapest, note
from lean_ctx.compress.steps.table import without_constants

_RULE = r"^[-+|┌├└][-+|─┬┼┴┐┤┘]{2,}$"
_NUMBER = r" *-?[\d.]+"
_SHORT_TABLE = 8


def _laid_out(header: list[str], rows: list[list[str]], separator: str) -> list[str]:
    layouts = [[separator.join(row) for row in [header, *rows]]]
    if len(rows) > 2 and all(len(row) == len(header) for row in rows):
        said, rest = without_constants(header, rows)
        layouts += [[said, *map(separator.join, rest)]] if said else []
    return [*map(Final, cheapest(*layouts) if len(rows) < 500 else layouts[-1])]


def words(lines: list[str], step: Step, job: Job) -> list[str]:
    """Under a `header` line, each `row` has one word a column, but for the last."""
    is_header, is_row = job.matcher(step["header"]), job.matcher(step["row"])
    result: list[str] = []
    index = 0
    while index < len(lines):
        line, index = lines[index], index + 1
        if not is_header(line):
            result.append(line)
            continue
        header = line.split()
        found = takewhile(is_row, (lines[at] for at in range(index, len(lines))))
        rows = [row.split(maxsplit=len(header) - 1) for row in found]
        result += _laid_out(header, rows, " ")
        index += len(rows)
    return result


def _separator(rows: list[list[str]]) -> str:
    """A tab is cheaper, but an empty cell between tabs is hard to see."""
    cells = [cell for row in rows if len(row) > 1 for cell in row]
    is_plain = all(cell and "\t" not in cell for cell in cells)
    return "\t" if is_plain or any("|" in cell for cell in cells) else "|"


def _cells(line: str) -> list[str]:
    """Blanks before a text are its own. Those before a number align it."""
    inner = line[1:-1] if line[0] in "|│" else line
    bar = " │ " if line[0] == "│" else " | "
    cells = (cell.rstrip() for cell in f"{inner.removeprefix(' ')} ".split(bar))
    return [cell.lstrip() if re.fullmatch(_NUMBER, cell) else cell for cell in cells]


def _query_rows(lines: list[str], start: int, columns: int) -> list[list[str]]:
    rows = []
    for index in range(start, len(lines)):
        line = lines[index]
        if type(line) is Final or not line.startswith((" ", "| ", "│ ")):
            break
        if len(cells := _cells(line) if columns > 1 or line[0] != " " else [line[1:]]) < columns:
            break
        rows.append(cells if len(cells) == columns else [line])  # a value holds a bar
    return rows


def query(lines: list[str], step: Step, job: Job) -> list[str]:
    """A header, a rule and rows, with bars between the cells and with or without a frame."""
    is_rule = job.matcher(_RULE)
    result: list[str] = []
    index = 0
    while index < len(lines):
        line, index = lines[index], index + 1
        if not (line.startswith((" ", "| ", "│ ")) and any(map(is_rule, lines[index : index + 1]))):
            result.append(line)
            continue
        if result and is_rule(result[-1]):
            result.pop()
        header = [cell.strip() for cell in _cells(line)]
        rows = _query_rows(lines, index + 1, len(header))
        result += _laid_out(header, rows, _separator(rows))
        index += 1 + len(rows)
        index += any(map(is_rule, lines[index : index + 1]))
    return result


def ruled(lines: list[str], step: Step, job: Job) -> list[str]:
    """Columns that only the rule under their header marks out."""
    if len(lines) < 3 or lines[1].strip("- ") or not "".join(lines).isascii():
        return lines  # wide letters would shift the columns
    starts = [dashes.start() for dashes in re.finditer("-+", lines[1])]
    if any(line[start - 2 : start].strip() for line in lines for start in starts[1:]):
        return lines
    spans = list(zip(starts, [*starts[1:], None], strict=True))
    header, _, *rows = ([line[start:end].rstrip() for start, end in spans] for line in lines)
    return _laid_out(header, rows, _separator(rows))


def tabbed(lines: list[str], step: Step, job: Job) -> list[str]:
    """Rows of tab-separated cells, with no header: a value that all of them have is said once."""
    rows = [line.split("\t") for line in lines]
    if len(rows) < 3 or len(set(map(len, rows))) > 1:
        return lines
    columns = list(zip(*rows, strict=True))
    shared = [column[0] for column in columns if len(set(column)) == 1 and column[0]]
    varying = [column for column in columns if len(set(column)) > 1]
    if not shared or not varying:
        return lines
    return [f"every row: {', '.join(shared)}", *map("\t".join, zip(*varying, strict=True))]


def without_last(lines: list[str], step: Step, job: Job) -> list[str]:
    """In a long table, each `row` loses its group `last`."""
    found = list(map(job.matcher(step["row"]), lines))
    if job.lossless or (amount := sum(map(bool, found))) <= _SHORT_TABLE:
        return lines
    pairs = zip(lines, found, strict=True)
    rest = [line[: match.start("last")].rstrip() if match else line for line, match in pairs]
    return [*rest, note(amount, step["what"])]


def tags(lines: list[str], step: Step, job: Job) -> list[str]:
    """Counts the lines that `tag` matches and that follow themselves."""
    is_tag = job.matcher(step["tag"])
    result: list[str] = []
    for line, group in groupby(lines):
        run = list(group)
        result += [f"{line} [×{len(run)}]"] if run[1:] and is_tag(line) else run
    return result
