import os
from pathlib import Path
from typing import Annotated, Literal

import typer

from lean_ctx.cli.remembering import Json, opened, show, show_entries, show_entry, show_record

commands = typer.Typer(help="Approve or reject proposed experiences and skills.")
app = typer.Typer()
app.add_typer(commands, name="review")

Citation = Annotated[str, typer.Argument(metavar="ID", help="ID@REVISION, as it was listed.")]
Kind = Annotated[Literal["experience", "skill"], typer.Option()]
Folders = Annotated[
    list[Path] | None, typer.Argument(help="The agents' skill folders if left out.")
]
_MOST_LISTED = 1000


@commands.callback(invoke_without_command=True)
def review(context: typer.Context, json: Json = False) -> None:
    if not context.invoked_subcommand:
        list_(json)


@commands.command("list")
def list_(json: Json = False) -> None:
    """List the candidates that wait for you."""
    from lean_ctx.memory import entries

    with opened() as memory:
        found = entries.listed(memory, _MOST_LISTED, status="candidate")
    show_entries(json, found, "Nothing to review.")


@commands.command("show")
def show_(citation: Citation, json: Json = False) -> None:
    """Print a candidate with the sources that it cites."""
    from lean_ctx.memory import entries

    with opened() as memory:
        show_record(json, memory, entries.get(memory, citation))


@commands.command("approve", help="Let a candidate be recalled.")
@commands.command("reject", help="Turn a candidate down.")
def decide(context: typer.Context, citation: Citation, json: Json = False) -> None:
    from lean_ctx.memory import review

    with opened() as memory:
        show_entry(json, review.decide(memory, citation, approved=context.info_name == "approve"))


@commands.command()
def draft(sources: list[str], kind: Kind = "experience", json: Json = False) -> None:
    """Have the model at draft_url write a candidate from these entries and prompts."""
    from lean_ctx.memory import drafting

    with opened() as memory:
        show_entry(json, drafting.draft(memory, kind, sources))


@commands.command()
def scan(folders: Folders = None, json: Json = False) -> None:
    """List skill folders with their fingerprints."""
    from lean_ctx.memory import skills

    found = skills.scan(folders or skills.usual_folders(os.getcwd()))
    lines = (
        f"{it.fingerprint or 'unfit'} {it.name} ({it.folder})\n    {it.problem or it.description}"
        for it in found
    )
    show(json, list(map(vars, found)), "\n".join(lines) or "No skills found.")


@commands.command("import")
def import_(fingerprint: str, folders: Folders = None, json: Json = False) -> None:
    """Make a candidate of the scanned skill that has this fingerprint."""
    from lean_ctx.memory import skills

    places = folders or skills.usual_folders(os.getcwd())
    with opened() as memory:
        show_entry(json, skills.import_skill(memory, fingerprint, places))
