from typing import Annotated

import typer

app = typer.Typer()
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]


@app.command()
def doctor(
    topic: Annotated[
        str, typer.Argument(help="Only this link or agent; or `overhead`.", show_default=False)
    ] = "",
    as_json: Json = False,
    fix: Annotated[bool, typer.Option("--fix", help="Mend what can be mended.")] = False,
) -> None:
    """Test each link from a command to its compressed output, and name the first broken one."""
    from lean_ctx.doctor import check, examine

    if topic == "overhead":
        from lean_ctx.doctor.overhead import fixed

        print(fixed().as_json() if as_json else fixed().as_text())
        return
    checks = examine(topic, fix=fix)
    print(check.as_json(checks) if as_json else check.as_text(checks))
    if check.first_fault(checks):
        raise typer.Exit(1)


@app.command()
def status(as_json: Json = False) -> None:
    """Print the version, the paths in force, and what is installed and on."""
    import json

    from lean_ctx.install.status import status

    now = status()
    print(json.dumps(vars(now), indent=2) if as_json else now.as_text())
