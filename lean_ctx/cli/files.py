import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from lean_ctx.files.result import Result

app = typer.Typer()

Budget = Annotated[int | None, typer.Option(min=100, help="The most tokens to print.")]


def _show(command: str, result: Result) -> None:
    from lean_ctx import hosts, paths
    from lean_ctx.store import calls
    from lean_ctx.tokens import count

    sys.stdout.buffer.write(result.text.encode(errors="backslashreplace"))
    sys.stdout.buffer.flush()
    host, shown = hosts.current_host(), count(result.text)
    passed = result.raw_tokens
    if limit := host.character_limit(failed=False):
        passed = min(passed, max(limit * shown // max(len(result.text), 1), shown))
    calls.record(
        calls.Call(
            kind="read",
            way="cli",
            agent=host.name,
            conversation=host.conversation(),
            project=paths.project_root(str(Path.cwd())),
            name=f"lean-ctx {command}",
            pattern=result.mode,
            raw_tokens=result.raw_tokens,
            passed_tokens=passed,
            shown_tokens=shown,
        )
    )


@app.command()
def read(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", readable=False)],
    mode: Annotated[
        str,
        typer.Option(
            "--mode", "-m", help="full, map, signatures, diff, aggressive, entropy, task or smart."
        ),
    ] = "",
    lines: Annotated[str, typer.Option(help="10-20, 10-, -20 (the last 20) or 3,8-9.")] = "",
    symbol: Annotated[str, typer.Option(help="A name, or Owner.name.")] = "",
    task: Annotated[str, typer.Option(help="What you are doing; implies --mode task.")] = "",
    budget: Budget = None,
) -> None:
    """Print a file, its outline or a part of it. Several files share one budget."""
    from lean_ctx.errors import LeanCtxError
    from lean_ctx.files import read as one
    from lean_ctx.files import smart

    path, *others = files = [path.resolve() for path in paths]
    mode = mode or ("task" if task else "full")
    budget = budget or one.BUDGET
    if others and (lines or symbol):
        raise LeanCtxError("--lines and --symbol take one file")
    if others:
        mode = "full" if mode == "smart" else mode
        result = smart.multi_read(files, base=Path.cwd(), mode=mode, task=task, budget=budget)
    elif mode == "smart":
        result = smart.smart_read(path, task=task)
    else:
        result = one.read(path, mode, lines=lines, symbol=symbol, task=task, budget=budget)
    _show("read", result)


@app.command()
def search(
    pattern: Annotated[str, typer.Argument(help="A regular expression.")],
    path: Annotated[Path, typer.Argument()] = Path(),
    glob: Annotated[str, typer.Option("--glob", "-g", help="Only these: '*.{ts,tsx}'.")] = "",
    ignore_case: Annotated[bool, typer.Option("--ignore-case", "-i")] = False,
    context: Annotated[int, typer.Option("--context", "-C", min=0, help="Lines around.")] = 0,
    budget: Budget = None,
) -> None:
    """Print the lines that match, by file, honouring ignore files."""
    from lean_ctx.files import search as engine
    from lean_ctx.files.walk import everything

    result = engine.search(
        pattern,
        path.resolve(),
        base=Path.cwd(),
        permitted=everything,
        glob=glob,
        ignore_case=ignore_case,
        context=context,
        budget=budget or engine.BUDGET,
    )
    _show("search", result)


@app.command()
def tree(
    path: Annotated[Path, typer.Argument()] = Path(),
    depth: Annotated[int, typer.Option("--depth", "-d", min=0, help="0: as deep as fits.")] = 0,
    budget: Budget = None,
) -> None:
    """Print a folder's layout, honouring ignore files."""
    from lean_ctx.files import tree as engine
    from lean_ctx.files.walk import everything

    budget = budget or engine.BUDGET
    _show("tree", engine.tree(path.resolve(), permitted=everything, depth=depth, budget=budget))
