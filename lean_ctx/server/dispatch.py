"""Runs a tool by name: checks its arguments, turns faults into answers, and counts the call."""

import json
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import Any, Literal, get_origin

from pydantic import ConfigDict, TypeAdapter, ValidationError

from lean_ctx import paths, tokens
from lean_ctx.config.check import suggestion
from lean_ctx.errors import LeanCtxError
from lean_ctx.server import spending, upgrades
from lean_ctx.server.context import Context, Reply
from lean_ctx.server.profiles import MEMORY, all_tools, full_name
from lean_ctx.server.registry import Json, Tool
from lean_ctx.store import calls
from lean_ctx.store.log import log_error

# Models reach for the names that their host's own tools use. Each refusal would cost a turn.
_SYNONYMS = {
    "file_path": "path", "file": "path", "old_string": "old", "new_string": "new",
    "cmd": "command", "workdir": "cwd", "query": "pattern", "context": "context_lines",
    "args": "arguments", "tool": "name",
}  # fmt: skip
_SUBJECTS = ("command", "pattern", "path", "file_path", "paths", "id", "action")
_HOST_PASSES = 25_000  # tokens: no host sends more of one file, so no more is claimed as saved


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind, config=ConfigDict(coerce_numbers_to_str=True))


def _value(tool: Tool, name: str, value: object) -> object:
    kind = tool.parameters[name].annotation
    expected = tool.properties()[name]["type"]
    if isinstance(value, str) and expected in ("array", "object"):
        with suppress(ValueError):  # some clients send nested JSON as a string
            value = json.loads(value)
    if isinstance(value, str) and expected == "array":
        value = [value]
    if isinstance(value, str) and get_origin(kind) is Literal:
        value = value.lower()
    try:
        return _adapter(kind).validate_python(value)
    except ValidationError as error:
        raise LeanCtxError(f"{tool.name}: `{name}`: {error.errors()[0]['msg']}") from None


def _arguments(tool: Tool, given: Json) -> Json:
    known = tool.parameters
    named = {
        name if name in known or _SYNONYMS.get(name) not in known else _SYNONYMS[name]: value
        for name, value in given.items()
        if value is not None
    }
    faults = [f"missing argument `{name}`" for name in tool.required if name not in named]
    faults += [f"unknown argument `{name}`" for name in named if name not in known]
    if faults:
        raise LeanCtxError(f"{tool.name}({', '.join(known)}): {', '.join(faults)}")
    return {name: _value(tool, name, value) for name, value in named.items()}


def find(context: Context, name: str) -> Tool:
    tools = context.toolbox.available(context.config)
    if tool := tools.get(full_name(name)):
        return tool
    if full_name(name) in all_tools():
        raise LeanCtxError(f"{full_name(name)} is disabled on this server. Do not retry.")
    raise LeanCtxError(f"unknown tool `{name}`{suggestion(full_name(name), list(tools))}")


def record(context: Context, **fields: str | int) -> None:
    place = {"agent": context.agent, "conversation": context.conversation}
    calls.record(calls.Call(way="mcp", project=str(context.root), **place, **fields))


def _answer(context: Context, tool: Tool, given: Json) -> Reply:
    try:
        arguments = _arguments(tool, given)
        if context.toolbox.url and tool.name in MEMORY:
            from lean_ctx.server import remote

            return remote.call(context, tool.name, arguments)
        answer = tool.function(context, **arguments)
        return Reply(answer) if isinstance(answer, str) else answer
    except (LeanCtxError, OSError) as error:
        return Reply(str(error), failed=True)
    except Exception as error:
        log_error(tool.name, error)
        if upgrades.has_happened():  # a library or a grammar, which is loaded only when used
            return Reply("lean-ctx has been updated: restart this MCP server.", failed=True)
        return Reply(f"lean-ctx: internal error: {error!r}. See {paths.log_file()}", failed=True)


def _count(context: Context, tool: Tool, given: Json, reply: Reply) -> None:
    shown = tokens.count(reply.text)
    subject = next((given[name] for name in _SUBJECTS if given.get(name)), "")
    text = " ".join(map(str, subject)) if isinstance(subject, list) else str(subject)
    text = text.replace(f"{context.root}/", "")
    if not (reply.recorded and tool.name == "ctx_call"):  # the tool behind it was counted
        spending.note(context.conversation, tool.name, text, shown)
    if not reply.recorded:
        raw = shown if reply.raw_tokens is None else reply.raw_tokens
        is_read = tool.name in ("ctx_read", "ctx_smart_read") and not reply.failed
        is_again = is_read and spending.is_refetch(
            context.conversation, text, is_short=shown < raw, cache_hit=reply.cache_hit
        )
        record(
            context,
            kind="refetch" if is_again else "read",
            name=tool.name,
            pattern=reply.pattern,
            raw_tokens=raw,
            passed_tokens=min(raw, max(shown, _HOST_PASSES)),
            shown_tokens=shown,
            cache_hit=int(reply.cache_hit),
        )


def call(context: Context, name: str, given: Json, *, counted: bool = True) -> Reply:
    try:
        tool = find(context, name)
    except LeanCtxError as error:
        return Reply(str(error), failed=True)
    reply = _answer(context, tool, given)
    if counted:
        _count(context, tool, given, reply)
    # A file's name may hold bytes that JSON cannot carry.
    return replace(reply, text=reply.text.encode(errors="replace").decode(), recorded=True)
