from typing import Annotated

import typer

from lean_ctx.errors import LeanCtxError

commands = typer.Typer(help="List, explain, check and write patterns.", no_args_is_help=True)
app = typer.Typer()
app.add_typer(commands, name="patterns")


@commands.command("list")
def list_() -> None:
    """List the patterns in force, with their commands."""
    from lean_ctx.compress import library
    from lean_ctx.run.context import current_folder

    patterns = library.load(current_folder())
    for pattern in patterns.patterns():
        origin = "" if pattern.origin == "built-in" else f" ({pattern.origin})"
        print(f"{pattern.name + origin:<32} {', '.join(pattern.commands)}".rstrip())
    for problem in patterns.problems:
        typer.echo(f"lean-ctx: {problem}", err=True)


@commands.command(context_settings={"ignore_unknown_options": True})
def which(command: list[str]) -> None:
    """Explain how a command line's output would be treated."""
    from lean_ctx.run.authoring import explain
    from lean_ctx.run.context import Context

    print("\n".join(explain(" ".join(command), Context())))


@commands.command()
def verify(
    name: Annotated[str, typer.Argument(help="Only patterns whose name holds this.")] = "",
    show: Annotated[bool, typer.Option("--show", help="Print what each case becomes.")] = False,
) -> None:
    """Run the patterns on their recorded cases."""
    from lean_ctx.compress import library
    from lean_ctx.compress.library import cases
    from lean_ctx.run.context import current_folder

    patterns = library.load(current_folder())
    chosen = [pattern for pattern in patterns.patterns() if name in pattern.name]
    for problem in patterns.problems:
        typer.echo(f"lean-ctx: {problem}", err=True)
    if not chosen:
        raise LeanCtxError(f"no pattern's name holds {name!r}; see `lean-ctx patterns list`")
    failed = 0
    for pattern in chosen:
        faults = cases.check(pattern, patterns)
        for case in cases.read_cases(pattern.path) if show and not pattern.broken else []:
            print(f"--- {pattern.name}, {case.name}: {case.command}\n{cases.shown(case, patterns)}")
        for fault in faults:
            print(f"{pattern.name}: {fault}")
        failed += bool(faults)
    print(f"{len(chosen) - failed} passed, {failed} failed")
    raise typer.Exit(1 if failed else 0)


@commands.command()
def new(
    name: str,
    run: Annotated[str | None, typer.Option(metavar="ID", help="Default: the last here.")] = None,
    project: Annotated[bool, typer.Option("--project", help="Keep it in this project.")] = False,
) -> None:
    """Start a pattern, or add to one, with the last run as a case."""
    from lean_ctx.compress.library.cases import cases_file
    from lean_ctx.run.authoring import new_pattern
    from lean_ctx.run.context import Context

    path = new_pattern(name, Context(), run_id=run, project=project)
    print(f"Pattern: {path}\nCases:   {cases_file(path)}")
    trusting = "lean-ctx trust && " if project else ""
    print(f"Edit both, then run `{trusting}lean-ctx patterns verify {name} --show`.")


@app.command()
def trust(
    revoke: Annotated[bool, typer.Option("--revoke", help="Stop using them.")] = False,
) -> None:
    """Use this project's .lean-ctx/patterns/, until they change."""
    from lean_ctx.compress import library
    from lean_ctx.run.context import current_folder
    from lean_ctx.store import trust as trusted

    folder = library.project_folder(current_folder())
    if revoke:
        trusted.revoke(folder)
        print(f"The patterns in {folder} are no longer used.")
        return
    if not (files := library.pattern_files(folder)):
        raise LeanCtxError(f"there are no patterns in {folder}")
    trusted.grant(folder, files)
    print("Trusted until one of them changes:", *files, sep="\n  ")
