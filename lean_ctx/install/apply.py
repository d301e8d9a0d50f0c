"""Carries out a plan."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from lean_ctx.errors import LeanCtxError
from lean_ctx.install import record
from lean_ctx.install.parts import Change, WholeFile
from lean_ctx.install.plan import Edit, intact_backup, plan
from lean_ctx.store import user_file


def apply(add: Sequence[Change] = (), remove: Sequence[Change] = ()) -> list[Edit]:
    """Plans anew, since a file may have changed while the user was being asked."""
    edits = plan(add, remove)
    before = record.load()

    def recorded(*, done: bool) -> dict[str, record.Entry]:
        touched = {
            str(edit.target): edit.entry
            for edit in edits
            if not edit.problem and (done or edit.entry.changes)
        }
        return {path: entry for path, entry in (before | touched).items() if entry.changes}

    # Noted first, so that `uninstall` knows of every file even if we are killed half way.
    if (intended := recorded(done=False)) != before:
        record.save(intended)
    for edit in edits:
        try:
            if not edit.problem:
                _carry_out(edit)
        except (LeanCtxError, OSError) as error:
            edit.give_up(error)
    if (done := recorded(done=True)) != intended:
        record.save(done)
    gone = (edit.entry for edit in edits if edit.after is None and not edit.problem)
    for folder in sorted({f for entry in gone for f in entry.folders}, key=len, reverse=True):
        with suppress(OSError):
            os.rmdir(folder)
    return edits


def _carry_out(edit: Edit) -> None:
    entry = edit.entry
    if edit.needs_backup and edit.before is not None:
        user_file.write(Path(entry.backup), edit.before, like=edit.target)
    if edit.after is None:
        edit.target.unlink(missing_ok=True)
    elif edit.changes_file:
        runs = any(isinstance(c.part, WholeFile) and c.part.executable for c in edit.added)
        user_file.write(edit.target, edit.after, like=edit.target, mode=0o755 if runs else 0o644)
    if not entry.changes and intact_backup(entry) is not None:
        os.unlink(entry.backup)
