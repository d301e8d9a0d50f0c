from typing import Annotated

import typer

from lean_ctx.cli.changes import DryRun, Yes, carry_out
from lean_ctx.cli.doctor import doctor
from lean_ctx.errors import LeanCtxError

app = typer.Typer()


@app.command()
def setup(yes: Yes = False, dry_run: DryRun = False) -> None:
    """Find your shells and agents, attach lean-ctx to them, and test the result."""
    from lean_ctx.install import shells

    changes = shells.changes(shells.found())
    complete = carry_out(changes, dry_run=dry_run, ask=not yes)
    if not dry_run:
        print()
        doctor()
        print("Open a new terminal to use it.")
    raise typer.Exit(not complete)


@app.command()
def init(
    shell: Annotated[
        str, typer.Argument(help="bash, zsh, fish or powershell.", show_default=False)
    ] = "",
    global_: Annotated[
        bool, typer.Option("--global", "-g", help="Load the script from the shell's start-up file.")
    ] = False,
    dry_run: DryRun = False,
) -> None:
    """Print a shell's script, or install it with --global. Never asks."""
    from lean_ctx.install import shells

    if global_:
        changes = shells.changes([shells.named(shell)] if shell else shells.found())
        raise typer.Exit(not carry_out(changes, dry_run=dry_run))
    if not shell:
        raise LeanCtxError("name a shell (bash, zsh, fish, powershell), or pass --global")
    print(shells.script(shells.named(shell)), end="")


@app.command()
def uninstall(yes: Yes = False, dry_run: DryRun = False) -> None:
    """Take out everything that lean-ctx put into shells and agents."""
    from lean_ctx.install import record

    raise typer.Exit(not carry_out(remove=record.installed(), dry_run=dry_run, ask=not yes))
