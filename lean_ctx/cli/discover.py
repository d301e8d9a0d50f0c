import json
from typing import Annotated

import typer

app = typer.Typer()


@app.command()
def discover(
    since: Annotated[str, typer.Option(help="7d, 12h, 2w, today or a date.")] = "",
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """Show what lean-ctx would have saved in Claude Code and Codex. Writes nothing."""
    from lean_ctx.report import display, period
    from lean_ctx.report.discover import Search, view
    from lean_ctx.report.progress import progress_bar

    search = Search(period.since(since))
    with progress_bar() as progress:
        task = progress.add_task("Reading transcripts", total=search.size)
        findings = search.run(lambda size: progress.advance(task, size))
    if as_json:
        print(json.dumps(findings.as_json(), indent=2))
    else:
        display.console().print(view.render(findings))
