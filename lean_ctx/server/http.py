"""`lean-ctx serve`: the tools over HTTP, behind a bearer token."""

import hmac
import socket
import ssl
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import uvicorn
from mcp.server.transport_security import TransportSecuritySettings
from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from lean_ctx import config
from lean_ctx.config.check import suggestion
from lean_ctx.errors import LeanCtxError
from lean_ctx.server import process
from lean_ctx.server.app import build
from lean_ctx.server.profiles import MEMORY, Toolbox, all_tools, full_name
from lean_ctx.store import access


@dataclass(frozen=True)
class Address:
    host: str
    port: int
    names: Sequence[str] = ()  # further names under which clients reach it
    certificate: Path | None = None
    key: Path | None = None

    @property
    def scheme(self) -> str:
        return "https" if self.certificate else "http"


def _bracketed(host: str) -> str:
    return f"[{host}]" if host.count(":") > 1 and host[0] != "[" else host


def _behind_token(app: ASGIApp, token: str) -> ASGIApp:
    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "lifespan":
            kind, _, given = Headers(scope=scope).get("authorization", "").partition(" ")
            if kind.lower() != "bearer" or not hmac.compare_digest(given.encode(), token.encode()):
                refusal = PlainTextResponse("Bad token", 401, {"WWW-Authenticate": "Bearer"})
                await refusal(scope, receive, send)
                return
        await app(scope, receive, send)

    return guarded


def _security(address: Address, port: int) -> TransportSecuritySettings:
    """A page from another port of this machine is as foreign as any other."""
    names = map(_bracketed, ["127.0.0.1", "localhost", "::1", address.host, *address.names])
    hosts = [*names]
    return TransportSecuritySettings(
        allowed_hosts=[*hosts, *(f"{host}:*" for host in hosts)],  # a tunnel has its own port
        allowed_origins=[f"{address.scheme}://{host}:{port}" for host in hosts],
    )


def _toolbox(added: Sequence[str]) -> Toolbox:
    known = list(all_tools())
    names = [*MEMORY, *map(full_name, [*config.load().serve_tools, *added])]
    if unknown := next((name for name in names if name not in known), ""):
        raise LeanCtxError(f"unknown tool `{unknown}`{suggestion(unknown, known)}")
    return Toolbox("granular", only=tuple(names))


def _listen(address: Address) -> socket.socket:
    family = socket.AF_INET6 if ":" in address.host else socket.AF_INET
    try:
        listener = socket.create_server((address.host, address.port), family=family)
    except OSError as error:
        place = f"{_bracketed(address.host)}:{address.port}"
        raise LeanCtxError(f"cannot listen on {place}: {error.strerror}") from None
    # Or each small answer waits 40 ms for the client's acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def serve(
    address: Address,
    added: Sequence[str],
    ready: Callable[[str, list[str]], None],
    *,
    plain_http: bool,
) -> None:
    """`ready` is given the URL and the tools served."""
    if not (access.is_loopback(address.host) or address.certificate or plain_http):
        raise LeanCtxError(
            f"on {address.host} the token and the memory would cross the network unencrypted. "
            "Give --cert and --key, or consent with --allow-plain-http."
        )
    if address.key and not address.certificate:
        raise LeanCtxError("--key needs --cert")
    toolbox, token = _toolbox(added), access.own_token()
    with _listen(address) as listener:
        port = listener.getsockname()[1]
        server = build(toolbox, remote=True)
        app = server.streamable_http_app(transport_security=_security(address, port))
        settings = uvicorn.Config(
            _behind_token(app, token),
            log_level="warning",
            ssl_certfile=address.certificate,
            ssl_keyfile=address.key,
            timeout_graceful_shutdown=2,
        )
        try:
            settings.load()
        except ssl.SSLError:
            raise LeanCtxError("--cert and --key must be a PEM certificate and its key") from None
        url = f"{address.scheme}://{_bracketed(address.host)}:{port}/mcp"
        ready(url, list(toolbox.available(config.load())))
        with process.supervised():
            uvicorn.Server(settings).run([listener])
