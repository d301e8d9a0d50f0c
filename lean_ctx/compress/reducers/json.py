"""JSON without its punctuation, and with arrays of like objects as tables. Nothing is left out."""

import json

from lean_ctx.compress.job import Final, Job, Step, cheapest

type Value = dict[str, Value] | list[Value] | str | bool | None

_MIN_ROWS = 2


class _Number(str):
    """Keeps its digits as they were written."""

    __slots__ = ()


def _unique_keys(pairs: list[tuple[str, Value]]) -> dict[str, Value]:
    if len(table := dict(pairs)) < len(pairs):
        raise ValueError("a repeated key would be lost")
    return table


_decode = json.JSONDecoder(
    parse_int=_Number, parse_float=_Number, parse_constant=_Number, object_pairs_hook=_unique_keys
).raw_decode


def _inline(value: Value) -> str:
    if isinstance(value, dict):
        return (
            "{" + ",".join(f"{_inline(key)}:{_inline(item)}" for key, item in value.items()) + "}"
        )
    if isinstance(value, list):
        return "[" + ",".join(map(_inline, value)) + "]"
    if isinstance(value, _Number) or (isinstance(value, str) and _reads_as_text(value)):
        return str(value)
    return json.dumps(value, ensure_ascii=False)


def _reads_as_text(text: str) -> bool:
    return (
        text.isprintable()
        and text == text.strip()
        and text not in ("true", "false", "null")
        and bool(text.lstrip("-").replace(".", "", 1).strip("0123456789"))
        and set(',"[]{}').isdisjoint(text)
    )


def _flat(row: dict[str, Value], prefix: str = "") -> dict[str, Value]:
    cells: dict[str, Value] = {}
    for key, value in row.items():
        if isinstance(value, dict) and value and not any("." in name for name in row):
            cells |= _flat(value, f"{prefix}{key}.")
        else:
            cells[prefix + key] = value
    return cells


def _table(rows: list[dict[str, Value]]) -> list[str] | None:
    """An empty cell is a missing key."""
    cells = [{key: _inline(value) for key, value in _flat(row).items()} for row in rows]
    keys = list(dict.fromkeys(key for row in cells for key in row))
    if not keys or sum(map(len, cells)) * 2 < len(keys) * len(rows):
        return None
    constant = [key for key in keys if len({row.get(key) for row in cells}) == 1]
    if len(constant) == len(keys) or (len(rows) == _MIN_ROWS and len(keys) < 6):
        constant = []
    varying = [key for key in keys if key not in constant]
    shared = ", ".join(f"{key}={cells[0][key]}" for key in constant)
    return [
        f"{len(rows)} rows of {','.join(map(_inline, varying))}",
        *([f"every row: {shared}"] if shared else []),
        *(",".join(row.get(key, "") for key in varying) for row in cells),
    ]


def _lines(value: Value) -> list[str]:
    if isinstance(value, list):
        rows = [item for item in value if isinstance(item, dict)]
        if len(rows) == len(value) >= _MIN_ROWS and (table := _table(rows)):
            return table
        items = [_lines(item) for item in value]
        if any(len(item) > 1 for item in items):
            return [("  " if at else "- ") + line for item in items for at, line in enumerate(item)]
    elif isinstance(value, dict) and value:
        entries = [(_inline(key), _lines(item)) for key, item in value.items()]
        if len(inline := _inline(value)) < 120 and all(len(lines) == 1 for _, lines in entries):
            return [inline]
        return [
            line
            for key, lines in entries
            for line in (
                [f"{key}: {lines[0]}"]
                if len(lines) == 1
                else [f"{key}:", *(f" {x}" for x in lines)]
            )
        ]
    return [_inline(value)]


def _documents(text: str) -> tuple[list[Value], str]:
    """The JSON values that `text` starts with, and what follows them."""
    documents, position = [], 0
    while text.startswith(("{", "["), position):
        try:
            document, end = _decode(text, position)
        except ValueError, RecursionError:
            break
        if text[end : end + 1] not in ("", "\n"):
            break
        documents.append(document)
        position = end + 1
    return documents, text[position:]


def reduce(lines: list[str], step: Step, job: Job) -> list[str]:
    """Takes one document or JSON Lines, with any other lines before and after."""
    start = next((at for at, line in enumerate(lines) if _opens_json(line)), len(lines))
    documents, rest = _documents("\n".join(lines[start:]))
    if not documents:
        return lines
    laid_out: list[str] = [*map(Final, _lines(documents if len(documents) > 1 else documents[0]))]
    if step.get("tables_only") and not any(" rows of " in line for line in laid_out):
        return lines
    end = len(lines) - (rest.count("\n") + 1 if rest else 0)
    return [*lines[:start], *cheapest(lines[start:end], laid_out), *lines[end:]]


def _opens_json(line: str) -> bool:
    return type(line) is not Final and (line in ("{", "[") or line.startswith(('{"', "[{", '["')))
