"""Which folders are the project. Hosts often start a server in the home folder, or in `/`."""

from collections.abc import Iterable
from pathlib import Path

from lean_ctx import paths


def _too_wide(folder: Path) -> bool:
    return folder == folder.parent or Path.home().resolve().is_relative_to(folder)


def project_roots(start: Path, offered: Iterable[Path] = ()) -> list[Path]:
    """The client's roots, else the git root, else `start`. Empty if none can be a project."""
    start = start.resolve()
    choices = (
        [root.resolve() for root in offered],
        [Path(paths.project_root(str(start)))],
        [start],
    )
    for folders in choices:
        if roots := [folder for folder in folders if folder.is_dir() and not _too_wide(folder)]:
            return roots
    return []
