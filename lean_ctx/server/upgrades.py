"""Keeps a server whole while the package is upgraded or removed under it."""

import os
import pkgutil
from contextlib import suppress
from importlib import import_module

import lean_ctx
from lean_ctx.store.cache import stamps

_PACKAGES = ("command", "compress", "config", "files", "guard", "memory", "run", "server", "store")
_AT_START = stamps([lean_ctx.__file__])


def load_everything() -> None:
    """A module that a tool imported later could be of another version."""
    for name in _PACKAGES:
        package = import_module(f"lean_ctx.{name}")
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            with suppress(AssertionError, ImportError):  # it is for another system
                import_module(module.name)


def has_happened() -> bool:
    return not os.path.exists(lean_ctx.__file__) or stamps([lean_ctx.__file__]) != _AT_START
