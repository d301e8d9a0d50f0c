"""Works out what adding and removing parts does to each file. Writes nothing."""

import difflib
import hashlib
import itertools
import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from lean_ctx.errors import LeanCtxError
from lean_ctx.install import record, textfile
from lean_ctx.install.parts import Change, WholeFile
from lean_ctx.install.record import Entry


@dataclass
class Edit:
    """What happens to one file. None stands for no file."""

    path: Path  # as the user knows it
    target: Path  # with links followed
    entry: Entry  # the record's entry afterwards
    added: list[Change] = field(default_factory=list)
    removed: list[Change] = field(default_factory=list)
    before: bytes | None = None
    after: bytes | None = None
    needs_backup: bool = False
    problem: str = ""  # why the file is left alone, and what to do by hand

    @property
    def changes_file(self) -> bool:
        return not self.problem and self.before != self.after

    @property
    def owners(self) -> list[str]:
        return list(dict.fromkeys(change.owner for change in self.added + self.removed))

    @property
    def verb(self) -> str:
        return "create" if self.before is None else "delete" if self.after is None else "change"

    def diff(self) -> str:
        old, new = (textfile.text_of(data).splitlines() for data in (self.before, self.after))
        was, now = (
            os.devnull if it is None else str(self.path) for it in (self.before, self.after)
        )
        return "\n".join(difflib.unified_diff(old, new, was, now, lineterm=""))

    def give_up(self, error: LeanCtxError | OSError) -> None:
        cause = error.strerror if isinstance(error, OSError) else error
        self.problem = f"{self.path} was left alone: {cause}."
        for verb, changes in (("Add", self.added), ("Remove", self.removed)):
            if lines := "".join(dict.fromkeys(change.part.by_hand() for change in changes)):
                self.problem += f" {verb} this by hand:\n{lines.rstrip()}"


def digest(data: bytes | None) -> str:
    return "" if data is None else hashlib.sha256(data).hexdigest()


def plan(add: Sequence[Change] = (), remove: Sequence[Change] = ()) -> list[Edit]:
    """One edit for each file, those that change nothing included."""
    entries = record.load()
    edits: dict[Path, Edit] = {}

    def edit_of(change: Change) -> Edit:
        target = Path(os.path.realpath(change.path))
        entry = replace(entries.get(str(target), Entry()))
        return edits.setdefault(target, Edit(change.path, target, entry))

    for change in add:
        edit_of(change).added.append(change)
    for change in remove:
        edit_of(change).removed.append(change)
    for edit in edits.values():
        try:
            _work_out(edit)
        except (LeanCtxError, OSError) as error:
            edit.give_up(error)
    return list(edits.values())


def _work_out(edit: Edit) -> None:
    entry, known = edit.entry, bool(edit.entry.changes)
    edit.before = textfile.read(edit.target)
    untouched = known and digest(edit.before) == entry.written_digest
    replaced = {(change.owner, change.part.key) for change in edit.added + edit.removed}
    kept = [old for old in entry.changes if (old.owner, old.part.key) not in replaced]
    entry.changes = kept + edit.added
    entry.only_ours &= untouched or not known
    edit.after = _new_content(edit)
    if edit.changes_file:
        textfile.check_writable(edit.target)
    if edit.before is None:
        missing = itertools.takewhile(lambda up: not up.exists(), edit.target.parents)
        entry.created, entry.only_ours = True, True
        entry.folders = list(map(str, missing)) or entry.folders
    elif edit.changes_file and edit.added and not untouched:
        edit.needs_backup = True
        entry.backup, entry.backup_digest = _backup_name(edit), digest(edit.before)
        # With the record lost, an older form of our part may be in the backup.
        text = textfile.text_of(edit.before)
        entry.only_ours &= all(
            isinstance(change.part, WholeFile) or change.part.remove(text) == text
            for change in edit.added
        )
    entry.written_digest = digest(edit.after)


def _new_content(edit: Edit) -> bytes | None:
    entry = edit.entry
    if not entry.changes and entry.only_ours and entry.written_digest:
        if entry.created:
            return None
        if (old := intact_backup(entry)) is not None:
            return old
    if edit.before is None and not edit.added:
        return None
    still_needed = {change.part.key for change in entry.changes}
    leaving = [change.part for change in edit.removed if change.part.key not in still_needed]

    def rewrite(text: str) -> str:
        for part in leaving:
            text = part.remove(text)
        for change in edit.added:
            text = change.part.add(text)
        return text

    whole = any(isinstance(change.part, WholeFile) for change in edit.added)
    after = textfile.edited(None if whole else edit.before, rewrite)
    ours = entry.created or any(isinstance(part, WholeFile) for part in leaving)
    if ours and not entry.changes and all(p.is_blank(textfile.text_of(after)) for p in leaving):
        return None if entry.created else intact_backup(entry)
    return after


def intact_backup(entry: Entry) -> bytes | None:
    data = textfile.read(Path(entry.backup)) if entry.backup else None
    return data if digest(data) == entry.backup_digest else None


def _backup_name(edit: Edit) -> str:
    """A backup that we did not make is never written over."""
    if intact_backup(edit.entry) is not None:
        return edit.entry.backup
    names = (f"{edit.path}.lean-ctx.bak{f'.{n}' if n else ''}" for n in itertools.count())
    return next(name for name in names if not os.path.lexists(name))
