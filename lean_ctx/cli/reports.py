import os
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Literal

import typer

from lean_ctx import config, paths
from lean_ctx.cli.doctor import Json
from lean_ctx.errors import LeanCtxError

app = typer.Typer()
tools = typer.Typer(help="Look at the MCP server's tools.", no_args_is_help=True)
app.add_typer(tools, name="tools")

Since = Annotated[str, typer.Option(help="12h, 7d, 2w, 3mo, today, or a date.")]


def _settings() -> config.Config:
    """A price or budget that was passed over would make the report wrong, so say so."""
    settings = config.load()
    if settings.problem:
        typer.echo(f"lean-ctx: {settings.problem}", err=True)
    return settings


def _project(given: str) -> str:
    """A folder, which may be gone by now, or the name of one that has calls."""
    from lean_ctx.report.savings import savings

    if not given:
        return ""
    folder = os.path.realpath(os.path.expanduser(given))
    with savings() as found:
        known = list(found.by("project"))
    named = [each for each in known if os.path.basename(each) == given]
    if folder in known or (os.path.isdir(folder) and not named):
        return folder if folder in known else paths.project_root(folder)
    if len(named) != 1:
        choice = f"it could be {' or '.join(named)}" if named else "no such folder has calls"
        raise LeanCtxError(f"--project {given}: {choice}")
    return named[0]


def _reset(pattern: str, project: str) -> None:
    from lean_ctx.report.gain import backed_off
    from lean_ctx.store import backoff

    pairs = [
        pair for pair in backed_off(project) if pattern in ("all", pair[1], Path(pair[1]).name)
    ]
    if not pairs and pattern != "all":
        raise LeanCtxError(f"`{pattern}` has not backed off; `lean-ctx gain --deep` lists those")
    for pair in pairs:
        backoff.reset(*pair)
        print(f"{pair[1]} compresses in full again in {pair[0]}")
    if not pairs:
        print("No pattern has backed off.")


@app.command()
def gain(
    as_json: Json = False,
    deep: Annotated[bool, typer.Option("--deep", help="Split it; name refetches.")] = False,
    since: Since = "",
    project: Annotated[str, typer.Option(help="A folder, such as `.`, or its name.")] = "",
    reset: Annotated[str, typer.Option(metavar="PATTERN|all", help="End a back-off.")] = "",
) -> None:
    """Show the tokens saved, net of what lean-ctx cost."""
    import json

    from lean_ctx.report import display, period
    from lean_ctx.report import gain as report
    from lean_ctx.report.savings import savings

    if reset:
        _reset(reset, _project(project))
        return
    with savings(period.since(since), _project(project)) as found:
        if as_json:
            print(json.dumps(report.as_json(found, _settings(), deep=deep), indent=2))
            return
        screen = display.console()
        for place, section in enumerate(report.sections(found, _settings(), deep=deep)):
            screen.line(bool(place))
            screen.print(section)


@app.command()
def watch(
    role: Annotated[str, typer.Option(help="For conversations that chose none.")] = "",
    once: Annotated[bool, typer.Option("--once", help="Print one view, and end.")] = False,
) -> None:
    """Follow calls, savings and budgets live."""
    from lean_ctx.report import watch as view

    _settings()
    with suppress(KeyboardInterrupt):
        view.watch(role, once=once)


@app.command()
def dashboard(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes a free one.")] = 3333,
) -> None:
    """Serve the savings and kept runs to a browser on this machine."""
    from lean_ctx.report.dashboard import serve

    _settings()
    with suppress(KeyboardInterrupt):
        serve(port, lambda url: print(f"{url}\nCtrl-C ends it.", flush=True))


@app.command()
def wrapped(
    span: Annotated[
        Literal["week", "month", "year"], typer.Argument(case_sensitive=False)
    ] = "week",
    svg: Annotated[str, typer.Option(metavar="FILE", help="Write SVG there; - for stdout.")] = "",
) -> None:
    """Show the last 7, 30 or 365 days on one card."""
    from lean_ctx.report import display
    from lean_ctx.report import wrapped as report

    card = report.card(span, _settings())
    if not svg:
        display.console().print(report.as_panel(card))
    elif svg == "-":
        print(report.as_svg(card), end="")
    elif not svg.lower().endswith(".svg"):
        raise LeanCtxError(f"--svg takes a file name that ends in .svg, or -, not {svg!r}")
    else:
        Path(svg).write_text(report.as_svg(card), encoding="utf-8")
        print(f"Wrote {svg}")


@tools.command()
def health(as_json: Json = False, since: Since = "") -> None:
    """Name the tools that cost schema tokens and are never used."""
    from lean_ctx.doctor import overhead
    from lean_ctx.report import period

    found = overhead.health(period.since(since))
    print(found.as_json() if as_json else found.as_text())
