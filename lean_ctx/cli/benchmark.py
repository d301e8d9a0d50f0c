import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from lean_ctx.report.benchmark import Results

app = typer.Typer()
benchmark = typer.Typer(
    help="Measure read modes and read-only commands on a project.", no_args_is_help=True
)
app.add_typer(benchmark, name="benchmark")

Folder = Annotated[
    Path | None,
    typer.Argument(
        exists=True, file_okay=False, resolve_path=True, help="By default, the current project."
    ),
]


def _measure(folder: Path | None) -> Results:
    from lean_ctx import paths
    from lean_ctx.report import benchmark
    from lean_ctx.report.progress import progress_bar

    with progress_bar() as progress:
        return benchmark.run(folder or Path(paths.project_root(str(Path.cwd()))), progress)


@benchmark.command()
def run(
    folder: Folder = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """Measure the project. Runs none of its code, and adds nothing to your statistics."""
    from lean_ctx.report import display
    from lean_ctx.report.benchmark import view

    results = _measure(folder)
    if as_json:
        print(json.dumps(results.as_json(), indent=2))
    else:
        display.console().print(view.render(results))


@benchmark.command()
def report(
    folder: Folder = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", dir_okay=False, help="Write to this file.")
    ] = None,
) -> None:
    """Measure the project, and print the results as Markdown."""
    from lean_ctx.report.benchmark import view

    text = view.markdown(_measure(folder))
    if output:
        output.write_text(text, encoding="utf-8")
        print(f"Wrote {output}")
    else:
        print(text, end="")
