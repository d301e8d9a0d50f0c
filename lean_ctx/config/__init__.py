"""The user's `config.toml`. A project has no config of its own, so a clone can change nothing."""

from lean_ctx import paths
from lean_ctx.config import settings
from lean_ctx.config.settings import Config
from lean_ctx.store.cache import cached, stamps

__all__ = ["Config", "load"]


def load() -> Config:
    """The settings in force. Never fails: a bad key keeps its default, and `problem` says so."""
    path = paths.config_file()
    try:
        key = stamps([path, settings.__file__])
    except OSError:
        return Config()

    def parse() -> tuple[dict[str, object], str]:
        from lean_ctx.config.check import read

        values, problems = read(path)
        return values, "\n".join(problems)

    return Config(*cached("config", key, parse))
