import sys
from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer()


@app.command("raw")
@app.command("bypass")
def raw(command: list[str]) -> None:
    """Run a command with its output untouched."""
    from lean_ctx.run.entry import main

    main(["raw", *command])


@app.command()
def compress(
    command: Annotated[str, typer.Option(help="The command line that printed the output.")],
    file: Annotated[Path | None, typer.Argument(help="Its stdout. Default: stdin.")] = None,
    status: Annotated[int, typer.Option("--exit", help="Its exit status.")] = 0,
    stderr: Annotated[Path | None, typer.Option(help="Its stderr.")] = None,
    budget: Annotated[int | None, typer.Option(min=0, help="Tokens at most; 0 for any.")] = None,
) -> None:
    """Print what -c would have printed for recorded output. Runs nothing."""
    from contextlib import nullcontext

    from lean_ctx.run.context import Context
    from lean_ctx.run.hold import replay
    from lean_ctx.run.present import Presenter

    context = Context()
    context.budget = context.budget if budget is None else budget

    def write(side: int, data: bytes) -> None:
        stream = (sys.stdout, sys.stderr)[side].buffer
        stream.write(data)
        stream.flush()

    with (
        file.open("rb") if file and str(file) != "-" else nullcontext(sys.stdin.buffer) as out,
        stderr.open("rb") if stderr else nullcontext() as err,
    ):
        presenter = Presenter(command, context)
        replay(presenter, [out, err] if err else [out], status, write)
    write(1, presenter.news())


@app.command()
def show(
    run_id: Annotated[
        str | None, typer.Argument(metavar="[ID]", help="Default: the latest in this folder.")
    ] = None,
    lines: Annotated[str | None, typer.Option(metavar="A-B", help="Only these lines.")] = None,
    grep: Annotated[str | None, typer.Option(metavar="RE", help="Only lines that match.")] = None,
) -> None:
    """Print a compressed run's raw output."""
    from lean_ctx.run import show as showing
    from lean_ctx.run.context import Context

    sys.stdout.buffer.write(showing.show(run_id, Context(), lines=lines, grep=grep))
