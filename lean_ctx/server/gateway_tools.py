"""The two tools through which every other stays reachable, whatever the profile lists."""

import re
from typing import Any

from lean_ctx.errors import LeanCtxError
from lean_ctx.server.context import Context, Reply
from lean_ctx.server.profiles import GATEWAYS
from lean_ctx.server.registry import Json, Tool, tool

_MOST_FOUND = 4


def _parameter(name: str, schema: Json, *, required: bool) -> str:
    kind = "|".join(schema.get("enum", ())) or schema["type"].replace("string", "")
    notes = "; ".join(filter(None, [kind, schema.get("description")]))
    return f"{name}{'' if required else '?'}{f': {notes}' if notes else ''}"


def _described(found: Tool) -> str:
    parameters = (
        _parameter(name, schema, required=name in found.required)
        for name, schema in found.properties().items()
    )
    return f"{found.name}({', '.join(parameters)}) {' '.join(found.paragraphs)}\n"


def _others(context: Context) -> list[Tool]:
    return [
        it for it in context.toolbox.available(context.config).values() if it.name not in GATEWAYS
    ]


@tool(destructive=True)
def ctx_call(
    context: Context, name: str = "", arguments: dict[str, Any] | None = None
) -> str | Reply:
    """Run any lean-ctx tool (files, code graph, memory). With no name, lists them."""
    from lean_ctx.server import dispatch

    if not name:
        return "".join(map(_described, _others(context)))
    if dispatch.find(context, name).name == "ctx_call":
        raise LeanCtxError("name the tool to run, not ctx_call itself")
    return dispatch.call(context, name, arguments or {})


def _relevance(found: Tool, query: str) -> int:
    stems = {word[:5] for word in re.findall(r"[^\W_]{3,}", query.lower())} - {"ctx", "the", "and"}
    text = _described(found).lower()
    return sum(5 * (stem in found.name) + (stem in text) for stem in stems)


@tool(read_only=True)
def ctx_discover_tools(context: Context, query: str = "") -> str:
    """Find and enable more tools: code graph, repo map, handoff..."""
    tools = _others(context)
    scores = {it.name: _relevance(it, query) for it in tools}
    ranked = sorted(tools, key=lambda it: -scores[it.name])[:_MOST_FOUND]
    found = [it for it in ranked if scores[it.name] > max(scores.values()) / 3]
    if not found:
        start = "No tool matches. " if query.strip() else ""
        return f"{start}Ask for any of: {', '.join(scores)}"
    context.toolbox.discovered.update(it.name for it in found)
    return "".join(map(_described, found))
