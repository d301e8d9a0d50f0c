import os
import sys
from typing import Annotated

import typer

from lean_ctx.cli import agents as for_agents
from lean_ctx.cli.agents import AgentName, Memory, Project, ServerUrl, ShellPrefix, WithShell
from lean_ctx.cli.changes import DryRun, Yes, carry_out, confirm
from lean_ctx.cli.doctor import doctor
from lean_ctx.cli.mcp import PlainHttp, pair
from lean_ctx.errors import LeanCtxError

app = typer.Typer()


@app.command()
def setup(
    agent: Annotated[str, typer.Argument(help="Only this agent.", show_default=False)] = "",
    project: Project = False,
    with_shell: WithShell = False,
    shell_prefix: ShellPrefix = False,
    server_url: ServerUrl = "",
    plain_http: PlainHttp = False,
    memory: Memory = False,
    yes: Yes = False,
    dry_run: DryRun = False,
) -> None:
    """Find your shells and agents, attach lean-ctx to them, and test the result."""
    from lean_ctx.install import agents

    pair(server_url, plain_http=plain_http, hooks=memory, dry_run=dry_run)
    options = agents.Options(project, with_shell, shell_prefix, server_url, memory)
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
    plain_http: PlainHttp = False,
    memory: Memory = False,
    refresh: Annotated[
        bool, typer.Option("--refresh", help="Write the installed scripts anew, from the config.")
    ] = False,
    dry_run: DryRun = False,
) -> None:
    """Print a shell's script, install it with --global, or attach to an --agent. Never asks."""
    if agent:
        from lean_ctx.install.agents import Options

        pair(server_url, plain_http=plain_http, hooks=memory, dry_run=dry_run)
        options = Options(project, with_shell, shell_prefix, server_url, memory)
        raise typer.Exit(not for_agents.attach(agent, options, dry_run=dry_run))
    from lean_ctx.install import shells

    if refresh:
        raise typer.Exit(not carry_out(shells.refreshed(), dry_run=dry_run))
    if global_:
        changes = shells.changes([shells.named(shell)] if shell else shells.found())
        raise typer.Exit(not carry_out(changes, dry_run=dry_run))
    if not shell:
        raise LeanCtxError(
            "name a shell (bash, zsh, fish, powershell), or pass --global or --agent"
        )
    from lean_ctx.run import aliases

    sys.stdout.buffer.write(os.fsencode(aliases.script(shells.named(shell))))


@app.command()
def uninstall(
    agent: AgentName = "",
    yes: Yes = False,
    purge: Annotated[
        bool, typer.Option("--purge", help="Also delete statistics, raw copies and memory.")
    ] = False,
    dry_run: DryRun = False,
) -> None:
    """Take out everything that lean-ctx put into shells and agents, or into one --agent."""
    from lean_ctx.install import removal

    if agent:
        if purge:
            raise LeanCtxError("stored data is shared by all agents: pass --purge without --agent")
        raise typer.Exit(not for_agents.detach(agent, dry_run=dry_run, ask=not yes))
    stored = removal.stored_data() if purge else []
    for path in stored:
        print(f"Stored data to delete: {path}")
    if stored and not (yes or dry_run):
        confirm(default=False)
    complete = carry_out(remove=removal.changes(), dry_run=dry_run, ask=not (yes or stored))
    if not dry_run:
        removal.finish(purge=purge)
    raise typer.Exit(not complete)


@app.command()
def update(dry_run: DryRun = False) -> None:
    """Upgrade from the source that lean-ctx was installed from, and refresh the scripts."""
    import shlex

    from lean_ctx.install.update import upgrade, upgrade_command

    command = upgrade_command()
    print(shlex.join(command), flush=True)
    raise typer.Exit(0 if dry_run else upgrade(command))
