import os
from typing import TYPE_CHECKING, Annotated

import typer

from lean_ctx.cli.remembering import Json, Limit, opened, show

if TYPE_CHECKING:
    from lean_ctx.memory.handoffs import Handoff

commands = typer.Typer(help="Pass work to another conversation.", no_args_is_help=True)
app = typer.Typer()
app.add_typer(commands, name="handoff")

Goal = Annotated[str, typer.Option(help="What the work is for.")]
State = Annotated[str, typer.Option(help="Where it stands.")]
Checks = Annotated[list[str] | None, typer.Option("--check", help="A check run, and its result.")]
Omissions = Annotated[list[str] | None, typer.Option("--omission", help="What is not done.")]
Steps = Annotated[list[str] | None, typer.Option("--next", "--next-step", help="A next step.")]


def _show(as_json: bool, handoff: Handoff, text: str) -> None:
    from dataclasses import asdict

    show(as_json, asdict(handoff), text)


@commands.command("preview", help="Print a handoff, and store nothing.")
@commands.command("create", help="Store a temporary handoff.")
def make(
    context: typer.Context,
    goal: Goal,
    state: State = "",
    checks: Checks = None,
    omissions: Omissions = None,
    steps: Steps = None,
    json: Json = False,
) -> None:
    from lean_ctx.memory import handoffs

    work = handoffs.Work(goal, state, checks or [], omissions or [], steps or [])
    if context.info_name == "preview":
        handoff = handoffs.preview(os.getcwd(), work)
        _show(json, handoff, handoffs.as_text(handoff))
    else:
        with opened() as memory:
            handoff = handoffs.create(memory, work)
        _show(json, handoff, handoffs.stored_notice(handoff))


@commands.command()
def commit(
    id: Annotated[str, typer.Argument(help="A temporary handoff, in place of the options.")] = "",
    goal: Goal = "",
    state: State = "",
    checks: Checks = None,
    omissions: Omissions = None,
    steps: Steps = None,
    json: Json = False,
) -> None:
    """Store a numbered revision, which never changes or expires."""
    from lean_ctx.memory import handoffs

    work = handoffs.Work(goal, state, checks or [], omissions or [], steps or [])
    with opened() as memory:
        handoff = handoffs.commit(memory, work, id)
    _show(json, handoff, handoffs.stored_notice(handoff))


@commands.command("show")
def show_(id: Annotated[str, typer.Argument()] = "", json: Json = False) -> None:
    """Print a handoff, by default the newest, and say whether the repository has moved."""
    from lean_ctx.memory import handoffs

    with opened() as memory:
        handoff = handoffs.receive(memory, id)
    _show(json, handoff, handoffs.as_text(handoff))


@commands.command("list")
def list_(limit: Limit = 50, json: Json = False) -> None:
    """List handoffs, newest first."""
    from dataclasses import asdict

    from lean_ctx.memory import handoffs

    with opened() as memory:
        found = handoffs.listed(memory, limit)
    show(json, list(map(asdict, found)), handoffs.overview(found))


@commands.command()
def acknowledge(id: str, note: Annotated[str, typer.Argument()] = "", json: Json = False) -> None:
    """Record that you have taken the work over."""
    from lean_ctx.memory import handoffs

    with opened() as memory:
        handoff = handoffs.acknowledge(memory, id, note)
    _show(json, handoff, handoffs.reply_notice(handoff))


@commands.command()
def outcome(id: str, note: str, json: Json = False) -> None:
    """Record how the work ended."""
    from lean_ctx.memory import handoffs

    with opened() as memory:
        handoff = handoffs.record_outcome(memory, id, note)
    _show(json, handoff, handoffs.reply_notice(handoff))


@commands.command()
def forget(id: str, json: Json = False) -> None:
    """Erase a handoff from the disk."""
    from lean_ctx.memory import erasing

    with opened() as memory:
        erasing.forget_handoff(memory, id)
    show(json, {"erased": 1}, "Erased 1.")
