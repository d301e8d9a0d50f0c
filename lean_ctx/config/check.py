"""Parses `config.toml` and checks each key against its annotation in `Config`."""

import difflib
import math
import re
import tomllib
from pathlib import Path
from typing import Any, Literal, get_args, get_origin, get_type_hints

from lean_ctx.config.settings import Config
from lean_ctx.errors import LeanCtxError

KEYS: dict[str, Any] = get_type_hints(Config, localns={"Literal": Literal})
_RANGES = {"recall_bytes": (512, 8000), "startup_bytes": (512, 8192), "memory_similarity": (0, 1)}
_TYPE_NAMES = {
    bool: "true or false",
    int: "a whole number, 0 or more",
    float: "a number, 0 or more",
    str: "a quoted string",
}


def _conformed(value: object, kind: Any) -> object:
    """`value` as a `kind`. Raises TypeError if it is none."""
    origin, arguments = get_origin(kind), get_args(kind)
    if origin is Literal and isinstance(value, str) and value.lower() in arguments:
        return value.lower()
    if origin is tuple and isinstance(value, list):
        return tuple(_conformed(item, arguments[0]) for item in value)
    if origin is dict and isinstance(value, dict):
        keys, items = arguments
        return {_conformed(name, keys): _conformed(item, items) for name, item in value.items()}
    if kind is float and type(value) is int:
        value = float(value)
    if type(value) is not kind or (isinstance(value, int | float) and not 0 <= value < math.inf):
        raise TypeError
    return value


def _described(kind: Any) -> str:
    origin, arguments = get_origin(kind), get_args(kind)
    if origin is Literal:
        return "one of " + ", ".join(f'"{choice}"' for choice in arguments)
    if origin is tuple:
        return f"a list in [brackets], each item {_described(arguments[0])}"
    if origin is dict:
        keys = "" if arguments[0] is str else f"each key {_described(arguments[0])} and "
        return f"a table, {keys}each value {_described(arguments[1])}"
    return _TYPE_NAMES[kind]


def suggestion(name: str, known: list[str]) -> str:
    meant = difflib.get_close_matches(name.lower(), known, n=1)
    return f"; did you mean `{meant[0]}`?" if meant else ""


def known_key(name: str) -> str:
    key = name.lower().replace("-", "_")
    if key not in KEYS:
        raise LeanCtxError(f"unknown key `{name}`{suggestion(key, list(KEYS))}")
    return key


def checked(key: str, value: object) -> object:
    try:
        value = _conformed(value, KEYS[key])
    except TypeError:
        raise LeanCtxError(f"`{key}` must be {_described(KEYS[key])}, not {value!r}") from None
    if key in _RANGES and isinstance(value, int | float):
        least, most = _RANGES[key]
        if not least <= value <= most:
            raise LeanCtxError(f"`{key}` must be from {least} to {most}, not {value}")
    if key == "bypass_patterns" and isinstance(value, tuple):
        for expression in value:
            try:
                re.compile(expression)
            except re.error as error:
                raise LeanCtxError(f"`{key}`: {expression!r} is not valid: {error}") from None
    return value


def read_text(path: str) -> str:
    """A file that users edit, with its line ends as they are."""
    try:
        return Path(path).read_bytes().decode("utf-8-sig")
    except UnicodeDecodeError:
        raise LeanCtxError(f"{path} is not UTF-8: save it again as UTF-8") from None
    except OSError as error:
        raise LeanCtxError(f"cannot read {path}: {error.strerror}") from None


def parse_toml(text: str, path: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        hint = " (write backslashes inside 'single quotes')" if "\\" in _line(error) else ""
        raise LeanCtxError(f"{path}, line {error.lineno}: {error.msg}{hint}") from None


def _line(error: tomllib.TOMLDecodeError) -> str:
    return error.doc.split("\n")[error.lineno - 1]


def read(path: str) -> tuple[dict[str, object], list[str]]:
    """The file's good values, and a message for each fault."""
    try:
        text = read_text(path)
        table = parse_toml(text, path)
    except LeanCtxError as error:
        return {}, [str(error)]
    values, problems = {}, []
    for name, value in table.items():
        try:
            key = known_key(name)
            if key in values:
                raise LeanCtxError(f"`{key}` is set twice")
            values[key] = checked(key, value)
        except LeanCtxError as error:
            found = re.search(rf"(?m)^[ \t\[\"']*{re.escape(name)}\b", text)
            line = f", line {text.count('\n', 0, found.start()) + 1}" if found else ""
            problems.append(f"{path}{line}: {error}")
    return values, problems
