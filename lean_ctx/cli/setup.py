from typing import Annotated

import typer

from lean_ctx.cli import agents as for_agents
from lean_ctx.cli.agents import AgentName, Project, ServerUrl, ShellPrefix, WithShell
from lean_ctx.cli.changes import DryRun, Yes, carry_out
from lean_ctx.cli.doctor import doctor
from lean_ctx.errors import LeanCtxError

app = typer.Typer()


@app.command()
def setup(
    agent: Annotated[str, typer.Argument(help="Only this agent.", show_default=False)] = "",
    project: Project = False,
    with_shell: WithShell = False,
    shell_prefix: ShellPrefix = False,
    server_url: ServerUrl = "",
    yes: Yes = False,
    dry_run: DryRun = False,
) -> None:
    """Find your shells and agents, attach lean-ctx to them, and test the result."""
    from lean_ctx.install import agents

    options = agents.Options(project, with_shell, shell_prefix, server_url)
    if agent:
        raise typer.Exit(not for_agents.attach_and_check(agent, options, dry_run=dry_run))
    from lean_ctx.install import shells

    # With no option given, an agent that is attached keeps the options that it has.
    new = [
        each for each in agents.found() if options != agents.Options() or not agents.installed(each)
    ]
    changes = shells.changes(shells.found())
    changes += [change for each in new for change in agents.changes(each, options)]
    complete = carry_out(changes, dry_run=dry_run, ask=not yes)
    if not dry_run:
        for_agents.advise(new)
        print()
        doctor()
        print("Open a new terminal to use it.")
    raise typer.Exit(not complete)


@app.command()
def init(
    shell: Annotated[
        str, typer.Argument(help="bash, zsh, fish or powershell.", show_default=False)
    ] = "",
    global_: Annotated[
        bool, typer.Option("--global", "-g", help="Load the script from the shell's start-up file.")
    ] = False,
    agent: AgentName = "",
    project: Project = False,
    with_shell: WithShell = False,
    shell_prefix: ShellPrefix = False,
    server_url: ServerUrl = "",
    dry_run: DryRun = False,
) -> None:
    """Print a shell's script, install it with --global, or attach to an --agent. Never asks."""
    if agent:
        from lean_ctx.install.agents import Options

        options = Options(project, with_shell, shell_prefix, server_url)
        raise typer.Exit(not for_agents.attach(agent, options, dry_run=dry_run))
    from lean_ctx.install import shells

    if global_:
        changes = shells.changes([shells.named(shell)] if shell else shells.found())
        raise typer.Exit(not carry_out(changes, dry_run=dry_run))
    if not shell:
        raise LeanCtxError(
            "name a shell (bash, zsh, fish, powershell), or pass --global or --agent"
        )
    print(shells.script(shells.named(shell)), end="")


@app.command()
def uninstall(yes: Yes = False, dry_run: DryRun = False) -> None:
    """Take out everything that lean-ctx put into shells and agents."""
    from lean_ctx.install import record

    raise typer.Exit(not carry_out(remove=record.installed(), dry_run=dry_run, ask=not yes))
