from typing import Annotated

import typer

from lean_ctx.cli.remembering import Json, opened, show

commands = typer.Typer(help="Choose which memory a folder gets.", no_args_is_help=True)
app = typer.Typer()
app.add_typer(commands, name="scope")

Conversation = Annotated[
    str, typer.Option(metavar="ID", help="This conversation, in place of the workspace.")
]


def _lines(facts: dict[str, object]) -> str:
    joined = {name: ", ".join(it) if isinstance(it, list) else it for name, it in facts.items()}
    return "\n".join(f"{name.replace('_', ' ')}: {it}" for name, it in joined.items() if it != "")


@commands.command("show")
def show_(json: Json = False) -> None:
    """Print the scope in force here, and what chose it."""
    from lean_ctx.memory import scopes

    with opened() as memory:
        facts = scopes.describe(memory.db, memory.scope) | {"chosen_by": memory.scope.chosen_by}
    show(json, facts, _lines(facts))


@commands.command("list")
def list_(json: Json = False) -> None:
    """List every scope."""
    from lean_ctx.memory import scopes

    with opened() as memory:
        found = scopes.describe_all(memory.db)
    show(json, found, "\n\n".join(map(_lines, found)) or "No scopes yet.")


@commands.command()
def create(
    name: str,
    refers: Annotated[list[str] | None, typer.Option("--refer", help="A scope to read.")] = None,
    json: Json = False,
) -> None:
    """Make an empty scope."""
    from lean_ctx.memory import scopes

    with opened() as memory:
        scope = scopes.create(memory.db, name, refers or [])
        text = f"Created {scope.name}. To use it here: lean-ctx scope bind {scope.name}"
        show(json, scopes.describe(memory.db, scope), text)


@commands.command()
def bind(name: str, conversation: Conversation = "", json: Json = False) -> None:
    """Give this workspace's new conversations the scope NAME."""
    from lean_ctx.memory import scopes

    with opened() as memory:
        scopes.bind(memory.db, name, memory.folder, conversation)
    show_(json)


@commands.command()
def clear(conversation: Conversation = "", json: Json = False) -> None:
    """Undo bind. No entry is erased."""
    from lean_ctx.memory import scopes

    with opened() as memory:
        scopes.clear(memory.db, memory.folder, conversation)
    show_(json)


@commands.command()
def refer(names: Annotated[list[str] | None, typer.Argument()] = None, json: Json = False) -> None:
    """Set the scopes, at most 8, that the scope in force may read."""
    from lean_ctx.memory import scopes

    with opened() as memory, memory.writing():
        scopes.refer(memory.db, memory.scope, names or [])
    show_(json)
