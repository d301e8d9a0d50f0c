"""Tools are plain functions. Their schemas are paid for on every turn, so they are kept bare.

    @tool(read_only=True)
    def ctx_greet(context: Context, name: str, tone: Literal["warm", "dry"] = "warm") -> str:
        '''The first paragraph is in the tool list.

        The rest is sent only to a reader who asks, through ctx_call or ctx_discover_tools.
        '''

Arguments may be str, int, float, bool, Literal, list, dict, and `X | None`. `Annotated[X, "text"]`
describes one. Tools run in worker threads, several at once, and raise LeanCtxError to refuse.
"""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from lean_ctx.server.context import Reply

type Function = Callable[..., str | Reply]
type Json = dict[str, Any]

_TYPES = {str: "string", int: "integer", float: "number", bool: "boolean", dict: "object"}


def _schema(kind: Any) -> Json:
    origin, arguments = get_origin(kind), get_args(kind)
    if origin is Annotated:
        return _schema(arguments[0]) | {"description": arguments[1]}
    if origin is Union:  # further types are accepted, and not advertised
        return _schema(arguments[0])
    if origin is Literal:
        return {"type": "string", "enum": list(arguments)}
    if origin is list:
        return {"type": "array", "items": _schema(arguments[0])}
    return {"type": _TYPES[origin or kind]}


@dataclass(frozen=True)
class Tool:
    function: Function
    read_only: bool
    destructive: bool
    unlisted: tuple[str, ...]

    @property
    def name(self) -> str:
        return self.function.__name__

    @cached_property
    def parameters(self) -> dict[str, inspect.Parameter]:
        """All but the context."""
        return dict(list(inspect.signature(self.function, eval_str=True).parameters.items())[1:])

    @cached_property
    def paragraphs(self) -> list[str]:
        text = inspect.getdoc(self.function) or ""
        return [" ".join(paragraph.split()) for paragraph in text.split("\n\n")]

    @property
    def required(self) -> list[str]:
        return [name for name, it in self.parameters.items() if it.default is it.empty]

    def properties(self) -> dict[str, Json]:
        return {name: _schema(it.annotation) for name, it in self.parameters.items()}

    def listing(self) -> Json:
        """Its entry in `tools/list`."""
        listed = {name: it for name, it in self.properties().items() if name not in self.unlisted}
        schema: Json = {"type": "object", "properties": listed}
        if self.required:
            schema["required"] = self.required
        hints = {"readOnlyHint": True} if self.read_only else {"destructiveHint": self.destructive}
        if not (self.read_only or self.destructive):  # these only add to our own store
            hints["openWorldHint"] = False
        return {
            "name": self.name,
            "description": self.paragraphs[0],
            "inputSchema": schema,
            "annotations": hints,
        }


TOOLS: dict[str, Tool] = {}


def tool[F: Function](
    *, read_only: bool = False, destructive: bool = False, unlisted: tuple[str, ...] = ()
) -> Callable[[F], F]:
    """Register a tool. `unlisted` arguments work, and are described only on request."""

    def register(function: F) -> F:
        TOOLS[function.__name__] = Tool(function, read_only, destructive, unlisted)
        return function

    return register
