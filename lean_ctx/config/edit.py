"""Changes one key of `config.toml`, and keeps the user's comments and layout."""

import os
import tomllib
from collections.abc import Iterable
from functools import reduce
from pathlib import Path
from typing import Any

import tomlkit
import tomlkit.exceptions

from lean_ctx import paths
from lean_ctx.config.check import KEYS, checked, known_key, read_text
from lean_ctx.errors import LeanCtxError
from lean_ctx.store import user_file


def parse_value(name: str, typed: str) -> object:
    """A value as typed on a command line: TOML, where a string needs no quotes."""
    kind = KEYS[known_key(name.partition(".")[0])]
    try:
        value = tomllib.loads(f"value = {typed}")["value"]
    except tomllib.TOMLDecodeError:
        value = typed
    if kind is str and not isinstance(value, str):
        return typed
    return [value] if kind == tuple[str, ...] and isinstance(value, str) else value


def _as_spelled(name: str, table: Iterable[str]) -> str:
    return next((old for old in table if name.lower() == old.lower().replace("-", "_")), name)


def set_value(name: str, value: object) -> None:
    """`name` may lead into a table: `roles.reviewer.tokens`."""
    first, *inner = name.split(".")
    key = known_key(first)
    checked(key, reduce(lambda held, part: {part: held}, reversed(inner), value))
    path = os.path.realpath(paths.config_file())
    text = read_text(path) if os.path.exists(path) else ""
    try:
        document = tomlkit.parse(text.replace("\r\n", "\n"))
    except tomlkit.exceptions.TOMLKitError as error:
        raise LeanCtxError(f"{path}: {error}. Mend that first; nothing was changed.") from None
    table: Any = document
    *outer, last = key, *inner
    for part in outer:
        if not isinstance(table.get(part := _as_spelled(part, table)), dict):
            table[part] = {}
        table = table[part]
    table[_as_spelled(last, table)] = value
    line_end = "\r\n" if "\r\n" in text else "\n"
    data = tomlkit.dumps(document).replace("\n", line_end).encode()
    try:
        user_file.replace(Path(path), data)
    except OSError as error:
        raise LeanCtxError(f"{path} is unchanged: {error.strerror}") from None
