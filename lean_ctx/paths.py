"""Where our files live. Paths are strings: pathlib is too slow to import for each command."""

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

APP = "lean-ctx"
_PACKAGE = os.path.dirname(__file__)
_SUPPORT = "Library/Application Support"
_UNDER_HOME = {
    "linux": {"config": ".config", "data": ".local/share", "cache": ".cache"},
    "darwin": {"config": _SUPPORT, "data": _SUPPORT, "cache": "Library/Caches"},
}


def _user_dir(kind: str) -> str:
    if home := os.environ.get("LEAN_CTX_HOME"):
        home = os.path.abspath(os.path.expanduser(home))
        return home if kind == "config" else os.path.join(home, kind)
    # platformdirs costs most of a Python start, so its commonest answers are given here.
    if sys.platform == "win32" and os.path.isabs(local := os.environ.get("LOCALAPPDATA", "")):
        return os.path.join(local, APP, *["Cache"] * (kind == "cache"))
    home = os.environ.get("HOME", "")
    if sys.platform in _UNDER_HOME and home.startswith("/"):
        base = os.environ.get(f"XDG_{kind.upper()}_HOME", "")
        if not base.startswith("/"):
            base = os.path.join(home, _UNDER_HOME[sys.platform][kind])
        return os.path.join(base, APP)
    import platformdirs

    return str(getattr(platformdirs.PlatformDirs(APP, appauthor=False), f"user_{kind}_dir"))


def config_dir() -> str:
    return _user_dir("config")


def data_dir() -> str:
    return _user_dir("data")


def cache_dir() -> str:
    return _user_dir("cache")


def config_file() -> str:
    return os.path.join(config_dir(), "config.toml")


def log_file() -> str:
    return os.path.join(data_dir(), "lean-ctx.log")


def shipped(name: str) -> str:
    """`patterns` or `shell`: inside the package in a wheel, beside it in a checkout."""
    packed = os.path.join(_PACKAGE, "data", name)
    return packed if os.path.isdir(packed) else os.path.join(os.path.dirname(_PACKAGE), name)


def project_root(folder: str) -> str:
    """The nearest folder at or above `folder` that holds `.git`, else `folder` itself."""
    current = folder
    temp = ("/tmp", os.environ.get("TMPDIR"))  # Codex's sandbox puts an empty `.git` there
    while current in temp or not os.path.exists(os.path.join(current, ".git")):
        parent = os.path.dirname(current)
        if parent == current:
            return folder
        current = parent
    return current


def _programs(name: str) -> Iterator[str]:
    """Unlike Windows and `shutil.which`, this never looks in the current folder."""
    import shutil

    folders = filter(os.path.isabs, (each.strip('"') for each in os.get_exec_path()))
    places = [name] if os.path.dirname(name) else (os.path.join(at, name) for at in folders)
    return filter(None, map(shutil.which, places))


def on_path(name: str) -> list[str]:
    """Every program of that name on PATH, in order."""
    return list(dict.fromkeys(_programs(name)))


def program(name: str) -> str | None:
    """The one that a shell would start. `name` may be a path."""
    return next(_programs(name), None)
