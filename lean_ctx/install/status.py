"""What is installed and switched on, as recorded. `doctor` is what tests it."""

from dataclasses import dataclass

from lean_ctx import __version__, config, paths
from lean_ctx.install import executable, record, shells
from lean_ctx.install.plan import plan
from lean_ctx.run import aliases
from lean_ctx.run.context import is_disabled


@dataclass(frozen=True)
class Status:
    version: str
    executable: str
    config_file: str
    data_folder: str
    cache_folder: str
    enabled: bool
    agents_only: bool
    wrapped_programs: int
    shells: dict[str, str]
    agents: dict[str, str]

    def as_text(self) -> str:
        def shown(value: object) -> object:
            if isinstance(value, dict):
                return ", ".join(f"{name} ({state})" for name, state in value.items()) or "none"
            return ("no", "yes")[value] if isinstance(value, bool) else value

        rows = vars(self).items()
        return "\n".join(f"{key.replace('_', ' '):<18}{shown(value)}" for key, value in rows)


def status() -> Status:
    changes = record.installed()
    missing = {o for e in plan(changes) if e.changes_file or e.problem for o in e.owners}
    stale = {o for e in plan(shells.refreshed()) if e.changes_file for o in e.owners}

    def state(owner: str) -> str:
        return "altered" if owner in missing else "out of date" if owner in stale else "installed"

    agents = sorted({change.owner for change in changes} - {*aliases.SHELLS})
    return Status(
        version=__version__,
        executable=executable.lean_ctx(),
        config_file=paths.config_file(),
        data_folder=paths.data_dir(),
        cache_folder=paths.cache_dir(),
        enabled=not is_disabled(),
        agents_only=config.load().agents_only,
        wrapped_programs=len(aliases.programs()),
        shells={shell: state(shell) for shell in shells.installed()},
        agents={agent: state(agent) for agent in agents},
    )
