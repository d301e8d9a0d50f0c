"""How the commands that edit users' files show a plan, ask, and report."""

import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from lean_ctx.errors import LeanCtxError
from lean_ctx.store import cache

if TYPE_CHECKING:
    from lean_ctx.install.parts import Change
    from lean_ctx.install.plan import Edit


def _spare_the_cache(dry_run: bool) -> bool:
    cache.read_only = dry_run
    return dry_run


DryRun = Annotated[
    bool,
    typer.Option("--dry-run", help="Print a diff, and write nothing.", callback=_spare_the_cache),
]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask.")]
_MOST_NAMED = 8


def confirm(*, default: bool = True) -> None:
    if not sys.stdin.isatty():
        raise LeanCtxError("nothing was changed: there is no terminal to ask on, so pass --yes")
    typer.confirm("Go ahead?", default=default, abort=True)


def _list(edits: Sequence[Edit], *, done: bool) -> None:
    groups: dict[tuple[object, ...], list[Edit]] = {}
    for edit in edits:
        if edit.changes_file:
            groups.setdefault((edit.verb, edit.path.parent, *edit.owners), []).append(edit)
    for group in groups.values():
        first = group[0]
        many = [f"{len(group)} files in {first.path.parent}"] if len(group) > _MOST_NAMED else []
        for what in many or [str(edit.path) for edit in group]:
            print(f"  {first.verb}{'d' * done} {what} ({', '.join(first.owners)})")


def carry_out(
    add: Sequence[Change] = (), remove: Sequence[Change] = (), *, dry_run: bool, ask: bool = False
) -> bool:
    """Show the changes and make them. False if a file had to be left alone."""
    from lean_ctx.install.apply import apply
    from lean_ctx.install.plan import plan

    edits = plan(add, remove)
    pending = [edit for edit in edits if edit.changes_file]
    if dry_run:
        for edit in pending:
            print(edit.diff())
    else:
        if ask and pending:
            print("The plan:")
            _list(edits, done=False)
            confirm()
        edits = apply(add, remove)
        _list(edits, done=True)
    problems = [edit.problem for edit in edits if edit.problem]
    for problem in problems:
        print(f"lean-ctx: {problem}", file=sys.stderr)
    if not pending and not problems:
        print("Nothing to change.")
    return not problems
