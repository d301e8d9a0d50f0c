"""Binds the tools to the MCP SDK."""

import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import anyio
import mcp_types as types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import NotificationOptions, Server
from mcp.server.stdio import stdio_server
from mcp.server.subscriptions import InMemorySubscriptionBus, ListenHandler, ToolsListChanged
from mcp.shared.exceptions import MCPError
from mcp_types.version import MODERN_PROTOCOL_VERSIONS

from lean_ctx import __version__, config, paths
from lean_ctx.server import dispatch, process, upgrades
from lean_ctx.server.callers import DOCTOR, HTTP_SESSION, RELAYED, Callers
from lean_ctx.server.context import Context, Reply
from lean_ctx.server.profiles import Toolbox, chosen_profile

type Request = ServerRequestContext[Any, Any]

STATE = "lean-ctx/state"
_ROOTS_SECONDS = 5


def _client(request: Request) -> str:
    params = request.session.client_params
    return params.client_info.name if params else ""


def _meta(request: Request) -> dict[str, Any]:
    """Over HTTP, with the session: it is all that tells some clients apart."""
    session = request.request.headers.get("mcp-session-id", "") if request.request else ""
    return {**(request.meta or {}), HTTP_SESSION: session}


def _is_modern(request: Request) -> bool:
    return request.protocol_version in MODERN_PROTOCOL_VERSIONS


def _folders(answer: object) -> list[Path]:
    roots = answer.roots if isinstance(answer, types.ListRootsResult) else []
    return [Path.from_uri(str(root.uri)) for root in roots]


def _state(context: Context) -> dict[str, Any]:
    return {
        "profile": context.toolbox.profile,
        "data": paths.data_dir(),
        "config": paths.config_file(),
    }


class Handlers:
    def __init__(self, toolbox: Toolbox, *, remote: bool) -> None:
        self.toolbox = toolbox
        self.callers = Callers(toolbox, remote=remote)
        self.bus = InMemorySubscriptionBus()
        self.roots: Sequence[Path] | None = None  # of the one client on stdio, once it has told

    async def roots_changed(self, request: Request, params: types.NotificationParams) -> None:
        self.roots = None

    async def _roots(
        self, request: Request, params: types.CallToolRequestParams
    ) -> Sequence[Path] | None:
        """None when the client must first be asked for them, in the answer to this call."""
        capabilities = request.session.client_capabilities
        if self.roots is not None or not capabilities or capabilities.roots is None:
            return self.roots or ()
        answer: object = (params.input_responses or {}).get("roots")
        if _is_modern(request) and params.request_state is None:
            return None
        try:
            if not _is_modern(request):
                asked = types.ListRootsRequest(), types.ListRootsResult, _ROOTS_SECONDS
                answer = await request.session.send_request(*asked)
            roots = _folders(answer)
        except MCPError, ValueError:
            roots = []
        if not self.callers.remote:
            self.roots = roots
        return roots

    async def list_tools(
        self, request: Request, params: types.PaginatedRequestParams | None
    ) -> types.ListToolsResult:
        context = self.callers.context(_client(request), _meta(request), self.roots or ())
        tools = [types.Tool.model_validate(it) for it in self.toolbox.listing(context.config)]
        if _client(request) == DOCTOR:
            return types.ListToolsResult(tools=tools, _meta={STATE: _state(context)})
        self.callers.charge(context)
        return types.ListToolsResult(tools=tools)

    def _run(self, context: Context, params: types.CallToolRequestParams, counted: bool) -> Reply:
        if counted:
            self.callers.charge(context)
        return dispatch.call(context, params.name, params.arguments or {}, counted=counted)

    async def call_tool(
        self, request: Request, params: types.CallToolRequestParams
    ) -> types.CallToolResult | types.InputRequiredResult:
        if (roots := await self._roots(request, params)) is None:
            wanted: types.InputRequests = {"roots": types.ListRootsRequest()}
            return types.InputRequiredResult(input_requests=wanted, request_state="roots")
        meta = _meta(request)
        context = self.callers.context(_client(request), meta, roots)
        discovered = len(self.toolbox.discovered)
        try:
            run = partial(self._run, context, params, counted=RELAYED not in meta)
            reply = await anyio.to_thread.run_sync(run, abandon_on_cancel=True)
        finally:
            context.cancelled.set()  # which ends a command that is still running
        if len(self.toolbox.discovered) > discovered:
            await self.bus.publish(ToolsListChanged())
            if not _is_modern(request):
                await request.session.send_tool_list_changed()
        content = types.TextContent(type="text", text=reply.text)
        return types.CallToolResult(content=[content], is_error=reply.failed)


def build(toolbox: Toolbox, *, remote: bool = False) -> Server[Any]:
    upgrades.load_everything()
    handlers = Handlers(toolbox, remote=remote)
    server: Server[Any] = Server(
        "lean-ctx",
        version=__version__,
        instructions=toolbox.instructions(config.load()) or None,
        on_list_tools=handlers.list_tools,
        on_call_tool=handlers.call_tool,
        on_subscriptions_listen=ListenHandler(handlers.bus),
    )
    server.add_notification_handler(
        "notifications/roots/list_changed", types.NotificationParams, handlers.roots_changed
    )
    return server


def serve_stdio(*, without_shell: bool = False, url: str = "") -> None:
    settings = config.load()
    if settings.problem:
        print(f"lean-ctx: {settings.problem}", file=sys.stderr)
    server = build(Toolbox(chosen_profile(settings), without_shell=without_shell, url=url))
    options = server.create_initialization_options(NotificationOptions(tools_changed=True))

    async def serve() -> None:
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, options)

    with process.supervised():
        anyio.run(serve)
