"""`dashboard`: serves the page and its data to browsers on this machine."""

import errno
import hmac
import secrets
import socket
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import uvicorn
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from lean_ctx.errors import LeanCtxError
from lean_ctx.report.dashboard import data

_HEADERS = [
    ("Content-Security-Policy", "default-src 'self'; base-uri 'none'; frame-ancestors 'none'"),
    ("Cache-Control", "no-store"),
    ("Referrer-Policy", "no-referrer"),
    ("X-Content-Type-Options", "nosniff"),
]


def _application(token: str) -> Starlette:
    def has_token(request: Request) -> bool:
        return hmac.compare_digest(request.query_params.get("token", "").encode(), token.encode())

    def summary(request: Request) -> Response:
        since = request.query_params.get("since", "")
        return JSONResponse(data.summary(since, with_paths=has_token(request)))

    def runs(request: Request) -> Response:
        if not has_token(request):
            locked = "Kept runs need the address that `lean-ctx dashboard` printed, with its token."
            return JSONResponse({"error": locked}, 403)
        if run_id := request.path_params.get("id"):
            return JSONResponse(data.run(run_id))
        return JSONResponse(data.kept_runs(request.query_params.get("search", "")))

    def refused(request: Request, error: Exception) -> Response:
        return JSONResponse({"error": str(error)}, 400)

    return Starlette(
        routes=[
            Route("/api/summary", summary),
            Route("/api/runs", runs),
            Route("/api/runs/{id}", runs),
            Mount("/", StaticFiles(directory=Path(__file__).with_name("page"), html=True)),
        ],
        middleware=[Middleware(TrustedHostMiddleware, allowed_hosts=["localhost", "127.0.0.1"])],
        exception_handlers={LeanCtxError: refused},
    )


@contextmanager
def _listeners(port: int) -> Iterator[list[socket.socket]]:
    """On both of localhost's addresses: whoever held the other one would be sent the token."""
    found: list[socket.socket] = []
    with ExitStack() as stack:
        for host, family in (("127.0.0.1", socket.AF_INET), ("::1", socket.AF_INET6)):
            try:
                found.append(stack.enter_context(socket.create_server((host, port), family=family)))
            except OSError as error:
                if not found or error.errno == errno.EADDRINUSE:
                    cause = (error.strerror or "").partition(" (while")[0]
                    raise LeanCtxError(f"port {port}: {cause}. Choose one with --port") from None
            port = found[0].getsockname()[1]
        yield found


def serve(port: int, ready: Callable[[str], None]) -> None:
    token = secrets.token_urlsafe(24)
    settings = uvicorn.Config(
        _application(token), log_level="error", headers=_HEADERS, timeout_graceful_shutdown=1
    )
    with _listeners(port) as listeners:
        ready(f"http://localhost:{listeners[0].getsockname()[1]}/?token={token}")
        uvicorn.Server(settings).run(listeners)
