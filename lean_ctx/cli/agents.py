"""`wrap`, and the agents' side of `init`, `setup` and `uninstall`."""

import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from lean_ctx.cli.changes import DryRun, carry_out
from lean_ctx.cli.mcp import PlainHttp, pair
from lean_ctx.errors import LeanCtxError

if TYPE_CHECKING:
    from lean_ctx.install.agents import Options
    from lean_ctx.install.agents.catalog import Agent

app = typer.Typer()

AgentName = Annotated[
    str,
    typer.Option(
        "--agent", metavar="NAME", help="codex, claude, gemini, cursor…", show_default=False
    ),
]
Project = Annotated[
    bool, typer.Option("--project", help="Write this project's files, not the user's.")
]
WithShell = Annotated[
    bool,
    typer.Option(
        "--with-shell", help="Offer ctx_shell and ctx_edit even where hooks compress the shell."
    ),
]
ShellPrefix = Annotated[
    bool,
    typer.Option("--shell-prefix", help="Claude Code: compress every command, through its prefix."),
]
Memory = Annotated[
    bool, typer.Option("--memory", help="Add hooks that recall memory for each prompt.")
]
ServerUrl = Annotated[
    str,
    typer.Option(metavar="URL", help="Use the `lean-ctx serve` at URL.", show_default=False),
]


def attach(name: str, options: Options, *, dry_run: bool) -> bool:
    """False if a file had to be left alone."""
    from lean_ctx.install import agents
    from lean_ctx.install.agents import memory
    from lean_ctx.install.agents.catalog import named

    agent = named(name)
    if options.shell_prefix and agent.name != "claude":
        raise LeanCtxError("--shell-prefix is for Claude Code only")
    if options.memory and not memory.hooks(agent):
        raise LeanCtxError(
            f"--memory needs a prompt hook, and we have none for {agent.title}. "
            "Without it, the agent still has the memory tools."
        )
    wanted = agents.changes(agent, options)
    complete = carry_out(wanted, agents.outdated(agent, options, wanted), dry_run=dry_run)
    if not dry_run:
        advise([agent])
    return complete


def detach(name: str, *, dry_run: bool, ask: bool) -> bool:
    from lean_ctx.install import removal
    from lean_ctx.install.agents import belongs_to
    from lean_ctx.install.agents.catalog import named

    agent = named(name)
    own = [change for change in removal.changes() if belongs_to(agent, change)]
    return carry_out(remove=own, dry_run=dry_run, ask=ask)


def advise(attached: Sequence[Agent]) -> None:
    """What is left for the user to do."""
    from lean_ctx.install import agents
    from lean_ctx.install.agents import layers

    for agent in attached:
        found = layers.layers(agent, agents.project_root())
        ignored = [f"{at.path}: {at.problem}" for at in found if "plain JSON" in at.problem]
        for warning in ignored + layers.rivals(found):
            print(f"lean-ctx: {warning}", file=sys.stderr)
        print(agent.next_step or f"Start a new {agent.title} conversation to use it.")


def attach_and_check(name: str, options: Options, *, dry_run: bool) -> bool:
    from lean_ctx.doctor import check, examine
    from lean_ctx.install.agents.catalog import named

    complete = attach(name, options, dry_run=dry_run)
    if dry_run:
        return complete
    checks = examine(named(name).name)
    print(f"\n{check.as_text(checks)}")
    # Trust is the user's to give, and is always missing at this point.
    own = [each for each in checks if not each.name.endswith((" trust", " project"))]
    return complete and not check.first_fault(own)


@app.command()
def wrap(
    agent: Annotated[str, typer.Argument(help="codex, claude, gemini, cursor…")],
    project: Project = False,
    with_shell: WithShell = False,
    shell_prefix: ShellPrefix = False,
    server_url: ServerUrl = "",
    plain_http: PlainHttp = False,
    memory: Memory = False,
    dry_run: DryRun = False,
) -> None:
    """Attach lean-ctx to one agent, and test the result."""
    from lean_ctx.install.agents import Options

    pair(server_url, plain_http=plain_http, hooks=memory, dry_run=dry_run)
    options = Options(project, with_shell, shell_prefix, server_url, memory)
    raise typer.Exit(not attach_and_check(agent, options, dry_run=dry_run))


@app.command(context_settings={"allow_extra_args": True})
def hook(name: Annotated[str, typer.Argument(help="As in the agent's settings.")]) -> None:
    """Answer an agent's event, given as JSON on stdin. Always exits 0."""
    from lean_ctx import hooks

    raise typer.Exit(hooks.main([name]))
