from typing import Annotated

import typer

from lean_ctx import config
from lean_ctx.errors import LeanCtxError

app = typer.Typer()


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
