"""What `uninstall` takes out. Our folders may be shared, so files go by name, never by folder."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from lean_ctx import paths
from lean_ctx.hooks import shims
from lean_ctx.install import agents, record, shells
from lean_ctx.install.parts import Change
from lean_ctx.store import backoff, private, runs

_DATA = (
    *("calls.tsv*", "lean-ctx.log*", "memory.db*"),
    *("conversations-1", "fired", "trusted", "told", "tokens", "models/*--*"),
    *(runs.FOLDER, backoff.FOLDER),
)
_CACHE = ("*.marshal", "*.marshal.*.tmp", "ledger-*.db*")


def changes() -> list[Change]:
    """What the record knows of, and what shows by its markers should the record be lost."""
    known = record.installed()
    files = {change.path for change in known}
    traces = shells.traces() + agents.traces()
    return known + [change for change in traces if change.path not in files]


def stored_data() -> list[Path]:
    """The user's config.toml and patterns are not among these: we did not make them."""
    places = ((paths.data_dir(), _DATA), (paths.cache_dir(), _CACHE))
    found = {path for folder, names in places for name in names for path in Path(folder).glob(name)}
    found -= {path for path in found if path.name.startswith("models--")}  # a Hugging Face cache
    return sorted(found) + [Path(spool) for spool in private.readable_dirs()[1:]]


def finish(*, purge: bool) -> None:
    shims.remove_all()
    for path in stored_data() if purge else ():
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink()
    models = os.path.join(paths.data_dir(), "models")
    for folder in (models, paths.cache_dir(), paths.data_dir(), paths.config_dir()):
        with suppress(OSError):
            os.rmdir(folder)
