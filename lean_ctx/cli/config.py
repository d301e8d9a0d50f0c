import os
from typing import Annotated

import typer

from lean_ctx import config, paths
from lean_ctx.errors import LeanCtxError

commands = typer.Typer(help="Show, change or check config.toml.", no_args_is_help=True)
app = typer.Typer()
app.add_typer(commands, name="config")


@commands.command()
def path() -> None:
    """Print where the config file is."""
    print(paths.config_file())


@commands.command()
def show() -> None:
    """Print every setting in force."""
    import tomlkit

    from lean_ctx.config.check import KEYS

    settings = config.load()
    print(tomlkit.dumps({key: getattr(settings, key) for key in KEYS}), end="")
    if settings.problem:
        raise LeanCtxError(settings.problem)


@commands.command("set", context_settings={"ignore_unknown_options": True})
def set_(key: str, value: Annotated[str, typer.Argument(help="TOML, or a bare string.")]) -> None:
    """Change one setting."""
    from lean_ctx.config import edit
    from lean_ctx.config.check import known_key

    edit.set_value(key, edit.parse_value(key, value))
    print(f"Set {key} in {paths.config_file()}")
    if known_key(key.partition(".")[0]) in ("agents_only", "wrap_commands", "exclude_commands"):
        from lean_ctx.cli.changes import carry_out
        from lean_ctx.install import shells

        if scripts := shells.refreshed():
            carry_out(scripts, dry_run=False)


@commands.command()
def validate() -> None:
    """Check the config file."""
    if problem := config.load().problem:
        raise LeanCtxError(problem)
    file = paths.config_file()
    print(f"{file} is valid" if os.path.exists(file) else f"No {file}: the defaults are in force")
