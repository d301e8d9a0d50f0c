"""The client of a `lean-ctx serve`. It connects for each call, so that server may restart."""

import os
from collections.abc import Awaitable, Callable
from typing import cast

import anyio
import httpx2
from mcp import Client
from mcp.client.streamable_http import streamable_http_client
from mcp_types import CallToolResult, Implementation, RequestParamsMeta, TextContent

from lean_ctx import __version__
from lean_ctx.errors import LeanCtxError
from lean_ctx.memory import scopes
from lean_ctx.server.callers import DOCTOR, RELAYED
from lean_ctx.server.context import Context, Reply
from lean_ctx.server.file_tools import files_touched
from lean_ctx.server.registry import Json
from lean_ctx.store import access

_SECONDS = 60


def first_cause(error: BaseException) -> str:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    return str(error) or type(error).__name__


def _ask[T](url: str, name: str, question: Callable[[Client], Awaitable[T]]) -> T:
    again = f"Run `lean-ctx setup --server-url {url}`"
    if not (token := access.token_for(url)):
        raise LeanCtxError(f"no token is stored for {url}. {again}.")

    async def check(response: httpx2.Response) -> None:
        if response.status_code == 401:
            raise LeanCtxError(f"it refused the token. {again} with LEAN_CTX_SERVER_TOKEN set")
        if response.status_code == 421:
            raise LeanCtxError("it does not answer to this name. Start it with --allow-host")

    async def ask() -> T:
        http = httpx2.AsyncClient(
            headers={"Authorization": f"Bearer {token}"},
            timeout=httpx2.Timeout(_SECONDS, connect=5),
            event_hooks={"response": [check]},
            trust_env=url.startswith("https:"),  # a proxy would see a plain request's token
        )
        transport = streamable_http_client(url, http_client=http)
        info = Implementation(name=name, version=__version__)
        async with http, Client(transport, client_info=info, validate_tool_results=False) as client:
            return await question(client)

    try:
        return anyio.run(ask)
    except Exception as error:
        raise LeanCtxError(f"cannot use the server at {url}: {first_cause(error)}") from None


def call(context: Context, name: str, arguments: Json) -> Reply:
    workspace = scopes.workspace(str(context.root))
    caller = {
        # A server here must see the worktree's own git state; one elsewhere cannot follow it.
        "root": workspace if access.is_local(context.toolbox.url) else scopes.project(workspace),
        "agent": context.agent,
        "conversation": context.conversation,
        "scope": os.environ.get(scopes.VARIABLE, ""),
        "files": files_touched(context) if name == "ctx_compress" else [],
    }
    meta = cast(RequestParamsMeta, {RELAYED: caller})

    async def question(client: Client) -> CallToolResult:
        return await client.call_tool(name, arguments, meta=meta)

    result = _ask(context.toolbox.url, "lean-ctx", question)
    text = "".join(part.text for part in result.content if isinstance(part, TextContent))
    return Reply(text, failed=result.is_error)


def served_tools(url: str) -> list[str]:
    return [tool.name for tool in _ask(url, DOCTOR, Client.list_tools).tools]
