import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from lean_ctx import config
from lean_ctx.errors import LeanCtxError

app = typer.Typer()
PlainHttp = Annotated[
    bool, typer.Option("--allow-plain-http", help="Consent to plain HTTP between machines.")
]
_TOKEN_VARIABLE = "LEAN_CTX_SERVER_TOKEN"


@app.command()
def allow(
    names: Annotated[
        list[str] | None, typer.Argument(help='Such as curl, ./ci.sh or "docker run".')
    ] = None,
    remove: Annotated[bool, typer.Option("--remove", help="Take these off the list.")] = False,
    show: Annotated[bool, typer.Option("--list", help="Print the list.")] = False,
) -> None:
    """Show or change the commands that ctx_shell may run."""
    from lean_ctx.guard import allowlist

    if names:
        allowlist.change(names, allow=not remove)
        print(f"{'Removed' if remove else 'Allowed'}: {', '.join(names)}")
    elif remove:
        raise LeanCtxError("name what to remove: lean-ctx allow --remove NAME")
    settings = config.load()
    if show or not names:
        print(*sorted(allowlist.in_force(settings)), sep="\n")
        if settings.problem:
            raise LeanCtxError(settings.problem)
    if settings.allowlist_mode == "open":
        typer.echo('The list is not in force: allowlist_mode is "open".', err=True)


@app.command()
def mcp(
    without_shell: Annotated[
        bool, typer.Option("--without-shell", help="Leave out ctx_shell and ctx_edit.")
    ] = False,
    url: Annotated[
        str, typer.Option(help="Pass the memory tools on to the `lean-ctx serve` there.")
    ] = "",
) -> None:
    """Serve the MCP tools on stdin and stdout."""
    from lean_ctx.server.app import serve_stdio
    from lean_ctx.store import access

    serve_stdio(without_shell=without_shell, url=url and access.endpoint(url))


def _pem(name: str, what: str) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = typer.Option(name, exists=True, dir_okay=False, help=what)
    return option


@app.command()
def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free one.")] = 3334,
    tools: Annotated[
        list[str] | None, typer.Option("--tool", metavar="NAME", help="Serve this tool too.")
    ] = None,
    names: Annotated[
        list[str] | None,
        typer.Option("--allow-host", metavar="NAME", help="A host name that clients will use."),
    ] = None,
    certificate: Annotated[Path | None, _pem("--cert", "Use HTTPS, with this certificate.")] = None,
    key: Annotated[Path | None, _pem("--key", "The certificate's private key.")] = None,
    plain_http: PlainHttp = False,
) -> None:
    """Serve the memory tools over HTTP, behind a bearer token."""
    from lean_ctx.server import http
    from lean_ctx.store import access

    def ready(url: str, served: list[str]) -> None:
        print(f"Serving {', '.join(served)} at {url}")
        print(f"The bearer token is in {access.own_token_file()}", flush=True)

    address = http.Address(host, port, names or (), certificate, key)
    http.serve(address, tools or (), ready, plain_http=plain_http)


def pair(url: str, *, plain_http: bool, hooks: bool, dry_run: bool) -> None:
    """Store the token of the server that an agent is about to be pointed at, if any."""
    from lean_ctx.store import access

    if not url:
        return
    if hooks and not access.is_local(url):
        raise LeanCtxError("the hooks of --memory read this machine's memory, not a server's")
    stored, given = access.token_for(url), os.environ.get(_TOKEN_VARIABLE, "")
    if access.is_exposed(url) and not (plain_http or stored):
        raise LeanCtxError(
            f"over {url} the token and the memory would cross the network unencrypted. "
            "Use https://, or consent with --allow-plain-http."
        )
    if dry_run:
        return
    if not (given or stored) and access.is_local(url):
        given = access.own_token()
    elif not (given or stored):
        # On Windows, NUL passes for a terminal.
        if not sys.stdin.isatty() or (sys.platform == "win32" and sys.stdin.seekable()):
            raise LeanCtxError(f"set {_TOKEN_VARIABLE} to the token of the server at {url}")
        given = typer.prompt("The server's token", hide_input=True)
    access.bind(url, access.checked_token(given or stored, "that value"))
