"""Edits JSON in place, so that comments, trailing commas and the user's layout stay."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from lean_ctx.errors import LeanCtxError

type Keys = Sequence[str | int]

_STRING = r'("(?:[^"\\\n]|\\.)*+"?)'
_COMMENT = re.compile(rf"{_STRING}|//[^\n]*|/\*(?s:.*?)(\*/|\Z)")
_LAST_COMMA = re.compile(rf"{_STRING}|,(?=\s*+[\]}}])")
_GAP = re.compile(r"[\s,:]*")
_INDENT = re.compile(r"[ \t]*")


@dataclass(frozen=True)
class _Item:
    """A member of an object, or an element of an array."""

    key: str | int
    start: int
    value: int  # where its value starts
    end: int


def _blanked(pattern: re.Pattern[str], text: str) -> str:
    def blank(found: re.Match[str]) -> str:
        keep = found[1] or found.groups()[-1] == ""  # a string, or a comment that never ends
        return found[0] if keep else re.sub(r"[^\n]", " ", found[0])

    return pattern.sub(blank, text)


def _strict(text: str) -> str:
    """Plain JSON, with every value where it was."""
    return _blanked(_LAST_COMMA, _blanked(_COMMENT, text))


def load(text: str) -> dict[str, Any]:
    try:
        document = json.loads(_strict(text).rstrip(" \t\r\n") or "{}")
    except json.JSONDecodeError as error:
        raise LeanCtxError(f"it is not valid JSON (line {error.lineno}: {error.msg})") from None
    except RecursionError:
        raise LeanCtxError("it is nested too deeply") from None
    if not isinstance(document, dict):
        raise LeanCtxError("it does not hold a JSON object")
    return document


def get(text: str, keys: Keys) -> Any:
    """The value at `keys`, or None."""
    value: Any = load(text)
    try:
        for key in keys:
            value = value[key]
    except LookupError, TypeError:
        return None
    return value


def _skip(pattern: re.Pattern[str], text: str, at: int) -> int:
    found = pattern.match(text, at)
    return found.end() if found else at


def _items(strict: str, opening: int) -> tuple[list[_Item], int]:
    """What lies in the brackets at `opening`, and where they close."""
    decode = json.JSONDecoder().raw_decode
    items: list[_Item] = []
    end = opening + 1
    while strict[start := _skip(_GAP, strict, end)] not in "]}":
        key, end = decode(strict, start) if strict[opening] == "{" else (len(items), start)
        value = _skip(_GAP, strict, end)
        end = decode(strict, value)[1]
        items.append(_Item(key, start, value, end))
    return items, start


def _walk(strict: str, keys: Keys) -> list[_Item]:
    """The document, then the item at each key for as long as there is one."""
    trail = [_Item("", 0, strict.index("{"), len(strict))]
    for key in keys:
        if strict[trail[-1].value] != ("{" if isinstance(key, str) else "["):
            kind = "an object" if isinstance(key, str) else "a list"
            raise LeanCtxError(f"its `{trail[-1].key}` is not {kind}")
        named = [item for item in _items(strict, trail[-1].value)[0] if item.key == key]
        if not named:
            break
        trail.append(named[-1])
    return trail


def _line_start(text: str, at: int) -> int:
    return text.rfind("\n", 0, at) + 1


def _margin(text: str, at: int) -> str:
    start = _line_start(text, at)
    return text[start : _skip(_INDENT, text, start)]


def _unit(strict: str) -> str:
    found = re.search(r'\n([ \t]+)"', strict)
    return found[1] if found else "  "


def _rendered(value: object, unit: str, margin: str) -> str:
    return json.dumps(value, indent=unit, ensure_ascii=False).replace("\n", f"\n{margin}")


def put(text: str, keys: Keys, value: object) -> str:
    """Set the value at `keys`. An index past the end of a list appends."""
    if get(text, keys) == value:
        return text
    if not _strict(text).strip():
        text += "{}\n" if text.endswith("\n") or not text else "\n{}\n"
    strict = _strict(text)
    *passed, last = _walk(strict, keys)
    if len(passed) == len(keys):
        new = _rendered(value, _unit(strict), _margin(text, last.start))
        return text[: last.value] + new + text[last.end :]
    key, *inner = keys[len(passed) :]
    for name in reversed(inner):
        value = {name: value} if isinstance(name, str) else [value]
    return _appended(text, strict, last.value, key, value)


def _appended(text: str, strict: str, opening: int, key: str | int, value: object) -> str:
    items, closing = _items(strict, opening)
    outer, unit = _margin(text, opening), _unit(strict)
    on_own_lines = items and "\n" in text[opening : items[-1].start]
    margin = _margin(text, items[-1].start) if on_own_lines else outer + unit
    name = f"{json.dumps(key)}: " if isinstance(key, str) else ""
    head = text[:closing].rstrip()
    tail = text[len(head) :] if "\n" in text[len(head) : closing] else f"\n{outer}{text[closing:]}"
    if items and "," in _blanked(_COMMENT, text[items[-1].end : closing]):
        tail = f",{tail}"  # this user ends lists with a comma
    elif items:
        head = f"{head[: items[-1].end]},{head[items[-1].end :]}"
    return f"{head}\n{margin}{name}{_rendered(value, unit, margin)}{tail}"


def _times_given(text: str, keys: Keys) -> int:
    strict = _strict(text)
    items, _ = _items(strict, _walk(strict, keys)[-2].value)
    return sum(item.key == keys[-1] for item in items)


def delete(text: str, keys: Keys) -> str:
    """Take out the value at `keys`, and the objects and lists that held nothing else."""
    if get(text, keys) is None:
        return text
    # Of a key that is given twice, the earlier value must not come back into force.
    for _ in range(_times_given(text, keys) - 1):
        text = _without(text, keys)
    while len(keys) > 1 and len(get(text, keys[:-1])) == _times_given(text, keys[:-1]) == 1:
        keys = keys[:-1]
    return _without(text, keys)


def _without(text: str, keys: Keys) -> str:
    strict, uncommented = _strict(text), _blanked(_COMMENT, text)
    *_, parent, item = _walk(strict, keys)
    items, closing = _items(strict, parent.value)
    place = items.index(item)
    following = items[place + 1].start if item != items[-1] else closing
    start = item.start
    if not text[(line := _line_start(text, start)) : start].strip():
        # The line break stays where it ends a comment and something follows on this line.
        start = line - 1 if text[item.end :].lstrip(", \t").startswith("\n") else line
    if (comma := uncommented.find(",", item.end, following)) >= 0:
        return text[:start] + text[item.end : comma] + text[comma + 1 :]
    if place:
        comma = uncommented.index(",", items[place - 1].end)
        return text[:comma] + text[comma + 1 : start] + text[item.end :]
    return text[:start] + text[item.end :]
