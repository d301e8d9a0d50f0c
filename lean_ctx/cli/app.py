"""The Typer program: every command that is not on the fast path."""

import gc
import io
import sys
from importlib import import_module
from typing import Annotated

import typer

from lean_ctx import __version__
from lean_ctx.errors import LeanCtxError
from lean_ctx.store.log import log_error

# Each module has an `app`, and imports its engines inside its commands, so that one command
# does not pay for loading the others.
MODULES = (
    "run",
    "reports",
    "patterns",
    "setup",
    "agents",
    "doctor",
    "memory",
    "handoff",
    "scope",
    "review",
    "config",
    "files",
    "mcp",
    "discover",
    "benchmark",
)  # fmt: skip

app = typer.Typer(
    name="lean-ctx",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for module in MODULES:
    app.add_typer(import_module(f"lean_ctx.cli.{module}").app)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"lean-ctx {__version__}")
        raise typer.Exit


@app.callback()
def root(
    version: Annotated[
        bool, typer.Option("--version", help="Print the version.", callback=_print_version)
    ] = False,
) -> None:
    """Cut the tokens that an AI coding agent spends.

    lean-ctx [--budget N] -c "COMMAND LINE" runs a command and compresses its output.
    """


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        app(prog_name="lean-ctx", windows_expand_args=False)
    except (LeanCtxError, OSError) as error:
        sys.exit(f"lean-ctx: {error}")
    except Exception as error:
        from lean_ctx import paths

        log_error("command line", error)
        sys.exit(f"lean-ctx: internal error: {error!r}. See {paths.log_file()}")
    finally:
        gc.freeze()  # or Python's exit would search all of Typer and pydantic for garbage
