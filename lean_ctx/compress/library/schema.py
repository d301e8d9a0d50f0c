"""Checks a pattern file's table, and brings it to the form that the engine runs."""

import re
from importlib import import_module
from typing import Any

from lean_ctx.compress.job import Step
from lean_ctx.compress.steps.apply import VERBS, locate
from lean_ctx.config.check import suggestion
from lean_ctx.errors import LeanCtxError

_FIELDS = {
    "summary": "text",
    **dict.fromkeys(("commands", "if_flags", "exact_flags"), "words"),
    **dict.fromkeys(("begin", "end", "keep"), "expression"),
    **dict.fromkeys(("listing", "keep_blanks", "log", "runs_others", "alias"), "switch"),
    "first": "switch",
    "detect": "clues",
    "step": "steps",
}
_CONDITIONS = {
    "when": "outcome",
    **dict.fromkeys(("alone", "lossy"), "switch"),
    **dict.fromkeys(("if_flags", "unless_flags", "if_text", "unless_text", "if_output"), "words"),
}
_BLOCK = dict.fromkeys(("while", "until", "through", "except"), "expression")
_BLOCK["but_last"] = "switch"
_OPTIONS: dict[str, dict[str, str]] = {
    "drop": _BLOCK,
    "omit": _BLOCK | {"what": "text", "after": "number"},
    "replace": {"with": "text", "multiline": "switch", "what": "text"},
    "join": dict.fromkeys(("title", "with", "separator"), "text") | {"anywhere": "switch"},
    "table": dict.fromkeys(("bars", "header"), "switch"),
    "paths": {},
    "findings": {"heading": "expression", "detail": "expression", "with": "text"},
    "same": {"until": "expression"},
    "include": {},
    "reduce": {},
}
_NEEDED_GROUP = {"join": "item", "paths": "path", "findings": "message", "heading": "file"}
_PLAIN = {"text": (str, "a string"), "switch": (bool, "true or false"), "number": (int, "a number")}


def _strings(value: object, key: str) -> list[str]:
    items = [value] if isinstance(value, str) else value
    if not isinstance(items, list) or not all(isinstance(item, str) and item for item in items):
        raise LeanCtxError(f"`{key}` must be a string or a list of strings, not {value!r}")
    return items


def _expression(value: object, key: str, *, verify: bool) -> str:
    """A list of expressions becomes one that matches where any of them does."""
    items = _strings(value, key)
    scoped = (
        re.sub(r"(?s)^(?:\(\?([aimsx]+)\))?(.*)", r"(?\1:\2)", item, count=1) for item in items
    )
    joined = "|".join(scoped) if len(items) > 1 else "".join(items)
    for expression in [*items, joined] if verify else []:
        try:
            re.compile(expression)
        except re.error as error:
            raise LeanCtxError(f"`{key}`: {expression!r} is not valid: {error}") from None
    return joined


def _value(kind: str, key: str, value: object, *, verify: bool) -> object:
    if kind in _PLAIN and not isinstance(value, _PLAIN[kind][0]):
        raise LeanCtxError(f"`{key}` must be {_PLAIN[kind][1]}, not {value!r}")
    if kind == "outcome" and value not in ("failed", "passed"):
        raise LeanCtxError(f'`{key}` must be "failed" or "passed", not {value!r}')
    if kind == "expression":
        return _expression(value, key, verify=verify)
    items = value if isinstance(value, list) else [value]
    if kind == "clues":
        return [_strings(item, key) for item in items]
    if kind == "steps":
        return [_step(item, number, verify=verify) for number, item in enumerate(items, 1)]
    return _strings(value, key) if kind == "words" else value


def _table(table: object, kinds: dict[str, str], *, verify: bool) -> dict[str, Any]:
    if not isinstance(table, dict):
        raise LeanCtxError(f"expected a table of keys, not {table!r}")
    checked = {}
    for name, value in table.items():
        if (key := str(name).lower()) not in kinds:
            raise LeanCtxError(f"unknown key `{name}`{suggestion(key, list(kinds))}")
        checked[key] = _value(kinds[key], key, value, verify=verify)
    return checked


def _verify_step(step: Step, verb: str) -> None:
    if verb == "reduce":
        module, function = locate(step)
        try:
            getattr(import_module(module), function)
        except ImportError, AttributeError, ValueError:
            raise LeanCtxError(f"there is no reducer `{step['reduce']}`") from None
    for key, group in _NEEDED_GROUP.items():
        has_template = key == verb and "with" in step
        if key in step and not has_template and group not in re.compile(step[key]).groupindex:
            raise LeanCtxError(f"`{key}` needs a group (?P<{group}>...)")
    for key in {"with", "title"} & step.keys() if verb in VERBS else ():
        try:
            re.compile(step[verb]).sub(step[key], "")
        except (re.error, IndexError) as error:
            raise LeanCtxError(f"`{key}`: {error}") from None


def _step(table: object, number: int, *, verify: bool) -> Step:
    try:
        keys = [str(key).lower() for key in table] if isinstance(table, dict) else []
        verbs = ["reduce"] if "reduce" in keys else [key for key in keys if key in _OPTIONS]
        if len(verbs) != 1:
            hint = "".join(suggestion(key, list(_OPTIONS)) for key in keys[:1] if not verbs)
            raise LeanCtxError(f"it needs exactly one of {', '.join(_OPTIONS)}{hint}")
        verb = verbs[0]
        kinds = dict.fromkeys(keys, "any") if verb == "reduce" else {}  # a reducer's own options
        kinds |= _CONDITIONS | _OPTIONS[verb] | {verb: "expression" if verb in VERBS else "text"}
        step = _table(table, kinds, verify=verify)
        if verify:
            _verify_step(step, verb)
    except LeanCtxError as error:
        raise LeanCtxError(f"step {number}: {error}") from None
    return step


def checked(table: object, *, verify: bool) -> dict[str, Any]:
    """With `verify`, every expression is compiled too. Our own are verified by their tests."""
    fields = _table(table, _FIELDS, verify=verify)
    fields["steps"] = fields.pop("step", [])
    fields["commands"] = [" ".join(command.split()) for command in fields.get("commands", [])]
    return fields
