"""Reads pattern files into the index that is cached."""

import marshal
import os
from typing import Any

from lean_ctx.command.tool import program_name
from lean_ctx.compress.job import Step
from lean_ctx.compress.library import Index, schema
from lean_ctx.config.check import parse_toml, read_text
from lean_ctx.errors import LeanCtxError

type Fields = dict[str, Any]


def read_table(path: str) -> object:
    text = read_text(path)
    if path.lower().endswith(".toml"):
        return parse_toml(text, path)
    import yaml

    try:
        return yaml.safe_load(text)
    except yaml.YAMLError as error:
        raise LeanCtxError(f"{path}: {' '.join(str(error).split())}") from None


def read_pattern(path: str, *, verify: bool) -> Fields:
    """A file with a fault gives a pattern that is `broken`."""
    table: object = None
    try:
        table = read_table(path)
        return schema.checked(table, verify=verify)
    except LeanCtxError as error:
        claimed = table.get("commands") if isinstance(table, dict) else None
        commands = [str(command) for command in claimed] if isinstance(claimed, list) else []
        cause = str(error) if path in str(error) else f"{path}: {error}"
        return {"broken": cause, "commands": commands, "steps": []}


def _expanded(steps: list[Step], patterns: dict[str, Fields], chain: list[str]) -> list[Step]:
    expanded = []
    for step in steps:
        if (name := step.get("include")) is not None:
            if name in chain or name not in patterns:
                raise LeanCtxError(f"cannot include `{name}`: it is missing, or includes itself")
            step = step | {"steps": _expanded(patterns[name]["steps"], patterns, [*chain, name])}
        expanded.append(step)
    return expanded


def build(layers: list[tuple[str, str, list[str]]]) -> Index:
    """Each layer is an origin, its folder and its files. Later layers override earlier ones."""
    patterns: dict[str, Fields] = {}
    for origin, folder, files in layers:
        for path in files:
            name = os.path.splitext(os.path.relpath(path, folder))[0].replace(os.sep, "/")
            fields = read_pattern(path, verify=origin != "built-in")
            replaced = patterns.pop(name, {})
            if "broken" in fields:
                fields["commands"] = fields["commands"] or replaced.get("commands", [])
            patterns[name] = fields | {"name": name, "path": path, "origin": origin}
    packed, commands, clues, problems = {}, dict[str, list[str]](), [], []
    for name, fields in patterns.items():
        try:
            fields = fields | {"steps": _expanded(fields["steps"], patterns, [name])}
        except LeanCtxError as error:
            fields = fields | {"broken": f"{fields['path']}: {error}"}
        packed[name] = marshal.dumps(fields)
        for command in fields["commands"]:
            program, space, rest = command.partition(" ")
            names = commands.setdefault(program_name(program) + space + rest, [])
            is_fallback = fields["origin"] == "built-in" and not fields.get("if_flags")
            names.insert(len(names) if is_fallback else 0, name)
        if "broken" in fields:
            problems.append(fields["broken"])
        else:
            clues += [(name, clue) for clue in fields.get("detect", [])]
    return packed, commands, clues, problems
