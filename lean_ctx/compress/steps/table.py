"""`table` takes the padding and the rules out of aligned columns."""

import re
from itertools import groupby

from lean_ctx.compress.job import Job, Step, cheapest

_RULE_CHARACTERS = " -=+|:─━═│┃┌┐└┘├┤┬┴┼╭╮╰╯┏┓┗┛┡┩┳╇"
_PADDING = r"(?<! ) *+\t[ \t]*|  +"


def _cells(row: str, bars: bool) -> list[str]:
    if not bars:
        return re.split(_PADDING, row.strip())
    row = row.strip().replace("│", "|").replace("┃", "|")
    if row.startswith("|") and row.endswith("|"):
        row = row[1:-1]
    return [cell.strip() for cell in row.split("|")]


def without_constants(header: list[str], rows: list[list[str]]) -> tuple[str, list[list[str]]]:
    """A column with one value is said once."""
    columns = list(zip(header, *rows, strict=True))
    constant = [column for column in columns if len(set(column[1:])) == 1]
    varying = [column for column in columns if len(set(column[1:])) > 1]
    if not constant or not varying:
        return "", [header, *rows]
    said = ", ".join(f"{column[0]}={column[1]}" for column in constant)
    return f"every row: {said}", [list(row) for row in zip(*varying, strict=True)]


def _laid_out(rows: list[list[str]], *, bars: bool) -> list[str]:
    """A space between cells is cheapest, and does where no cell is empty or holds one."""
    body = rows[1:] or rows
    is_plain = all(cell and " " not in cell for row in body for cell in row[:-1])
    separator = " " if is_plain and not bars else "|" if bars else "\t"
    return [separator.join(row) for row in rows]


def squeeze(lines: list[str], *, bars: bool = False, header: bool = False) -> list[str]:
    rows = [_cells(line, bars) for line in lines if len(line) < 3 or line.strip(_RULE_CHARACTERS)]
    layouts = [_laid_out(rows, bars=bars)]
    if header and len(rows) > 3 and len(set(map(len, rows))) == 1:
        said, rest = without_constants(rows[0], rows[1:])
        if said:
            layouts.append([said, *_laid_out(rest, bars=bars)])
    return cheapest(*layouts) if len(layouts) > 1 else layouts[0]


def table(lines: list[str], step: Step, job: Job) -> list[str]:
    is_row = job.matcher(step["table"])
    result: list[str] = []
    bars, header = step.get("bars", False), step.get("header", False)
    for inside, group in groupby(lines, lambda line: bool(is_row(line))):
        run = list(group)
        result += squeeze(run, bars=bars, header=header) if inside else run
    return result
