"""`installed.json`: what we put into which file, so that it can be taken out again."""

import json
import pkgutil
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from lean_ctx import paths
from lean_ctx.errors import LeanCtxError
from lean_ctx.install.parts import Change
from lean_ctx.store import private

VERSION = 1
_PACKAGE = "lean_ctx.install."


@dataclass
class Entry:
    """One file that we changed."""

    changes: list[Change] = field(default_factory=list)
    created: bool = False
    folders: list[str] = field(default_factory=list)  # made for it, the deepest first
    backup: str = ""
    backup_digest: str = ""
    written_digest: str = ""
    only_ours: bool = True  # nothing but our parts lies between the backup and what we wrote


def file() -> Path:
    return Path(paths.data_dir(), "installed.json")


def _stored(change: Change) -> dict[str, Any]:
    kind = type(change.part)
    name = f"{kind.__module__.removeprefix(_PACKAGE)}:{kind.__name__}"
    return {**asdict(change), "path": str(change.path), "kind": name}


def _change(stored: dict[str, Any]) -> Change:
    part = pkgutil.resolve_name(_PACKAGE + stored["kind"])(**stored["part"])
    return Change(stored["owner"], Path(stored["path"]), part)


def load() -> dict[str, Entry]:
    """By each file's real path. A damaged record counts as none: our markers still show."""
    try:
        stored = json.loads(file().read_bytes())
        if stored["version"] > VERSION:
            raise LeanCtxError(f"{file()} was written by a newer lean-ctx: use that one")
        return {
            path: Entry(**{**entry, "changes": list(map(_change, entry["changes"]))})
            for path, entry in stored["files"].items()
        }
    except OSError, ValueError, LookupError, TypeError, AttributeError, ImportError:
        return {}


def save(entries: dict[str, Entry]) -> None:
    if not entries:
        private.remove(str(file()))
        return
    files = {
        path: {**vars(entry), "changes": list(map(_stored, entry.changes))}
        for path, entry in entries.items()
    }
    private.write(str(file()), json.dumps({"version": VERSION, "files": files}, indent=1).encode())


def installed() -> list[Change]:
    return [change for entry in load().values() for change in entry.changes]
