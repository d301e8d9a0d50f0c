"""Which files a tool may read, search and write. Only the user's own config widens it."""

import os
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path

from lean_ctx import paths
from lean_ctx.config import Config
from lean_ctx.errors import LeanCtxError
from lean_ctx.guard import claude_rules, sensitive

_LONGEST = 32_767  # what Windows allows, which is the most


class Refused(LeanCtxError):
    """A boundary was met. The message names the way forward."""


def _prefixes(folders: Iterable[Path]) -> tuple[str, ...]:
    return tuple(os.path.normcase(os.path.join(folder, "")) for folder in folders)


def _within(path: str | Path, prefixes: tuple[str, ...]) -> bool:
    return os.path.normcase(f"{path}{os.sep}").startswith(prefixes)


def _closed(folders: Iterable[str | Path]) -> tuple[str, ...]:
    return tuple(map(str.casefold, _prefixes(Path(it).resolve() for it in folders)))


def _within_closed(path: str | Path, closed: tuple[str, ...]) -> bool:
    """In any letter case: on macOS `~/.AWS` is `~/.aws`, and resolving it does not say so."""
    return _within(str(path).casefold(), closed)


def _skills(wanted: Path) -> list[Path]:
    folders = sensitive.skills_folders()
    # A skill is often a link into a repository.
    linked = [skill for it in folders if wanted.is_relative_to(it) for skill in it.glob("*")]
    return [folder.resolve() for folder in folders + linked]


class Jail:
    """Made for one call, so a change of the config or of the host's rules counts at once."""

    def __init__(self, roots: Sequence[Path], config: Config, start: Path) -> None:
        self.roots = roots
        self.config = config
        inside = not roots or _within(start, _prefixes(roots))
        self.folder = start if inside else roots[0]  # relative paths start here

    def read(self, path: str | Path) -> Path:
        """`path` with its symlinks resolved. Raises Refused, as `search` and `write` do."""
        given, real = self._locate(path)
        folders = [*self._searchable, *self._named]
        if not _within(real, _prefixes(folders)):
            folders += _skills(given)
        self._check(path, given, real, folders, "allow_paths")
        return real

    def search(self, path: str | Path) -> Path:
        """A folder to walk. Ask `permits` about each entry."""
        given, real = self._locate(path)
        if real.is_file():
            return self.read(path)
        self._check(path, given, real, self._searchable, "extra_roots")
        return real

    def search_root(self, path: Path) -> Path:
        """The widest folder around `path` that may be searched."""
        around = [folder for folder in self._searchable if path.is_relative_to(folder)]
        return around[0] if around else self.search(paths.project_root(str(path.parent)))

    def write(self, path: str | Path) -> Path:
        given, real = self._locate(path)
        self._check(path, given, real, self.roots, "")
        for spelling in (given, real):
            if rule := self.rule_against("Edit", claude_rules.posix_form(str(spelling))):
                raise Refused(f"{path} is closed to edits by the rule {rule}.")
        root = next((it for it in self.roots if real.is_relative_to(it)), real.anchor)
        is_ours = _within_closed(real, _closed([paths.config_dir(), paths.data_dir()]))
        if is_ours or sensitive.is_control_file(real.relative_to(root).as_posix()):
            raise Refused(f"{path} controls what the agent may do. Use the host's own edit tool.")
        return real

    def permits(self, met: Path | os.DirEntry[str]) -> bool:
        """Whether an entry met in a walk, by its absolute path, may be shown."""
        path = os.fspath(met)
        if met.is_symlink():
            try:
                self.read(path)
            except Refused:
                return False
        denied = self._rules and self.rule_against("Read", claude_rules.posix_form(path))
        return not (denied or self._is_secret(path))

    def rule_against(self, tool: str, subject: str) -> str:
        """The Claude Code rule, if any, that keeps `tool` from a path or a command."""
        return next((it.source for it in self._rules if it.tool == tool and it.covers(subject)), "")

    def _locate(self, path: str | Path) -> tuple[Path, Path]:
        if "\0" in str(path) or len(str(path)) > _LONGEST:
            raise LeanCtxError(f"a path cannot hold a NUL, or over {_LONGEST:,} characters")
        given = self.folder / os.path.expanduser(path)
        if self.roots and not os.path.lexists(given) and os.path.lexists(self.roots[0] / path):
            given = self.roots[0] / path
        return Path(os.path.normpath(given)), Path(os.path.realpath(given))

    def _check(
        self, path: str | Path, given: Path, real: Path, folders: Sequence[Path], key: str
    ) -> None:
        if self.config.path_jail and not _within(real, _prefixes(folders)):
            raise Refused(self._escape(path, key))
        for spelling in map(str, (given, real)):
            if rule := self.rule_against("Read", claude_rules.posix_form(spelling)):
                raise Refused(f"{path} is closed by the rule {rule}.")
            if self._is_secret(spelling) and real not in self._named:
                raise Refused(
                    f"{path} may hold credentials. The user can allow it by naming the file "
                    f"in allow_paths in {paths.config_file()}."
                )

    def _escape(self, path: str | Path, key: str) -> str:
        root = self.roots[0] if self.roots else f"none: {self.folder} is not a project"
        remedy = "Only the project can be written; use the host's own tool."
        if key:
            remedy = f"The user can add its folder to {key} in {paths.config_file()}."
        return f"path escapes project root ({root}): {path}. {remedy} {self.config.problem}".strip()

    def _is_secret(self, path: str) -> bool:
        by_name = sensitive.is_secret_name(os.path.basename(path)) and not os.path.isdir(path)
        is_secret = by_name or _within_closed(path, self._secret_places)
        return is_secret and Path(path) not in self._named

    def _configured(self, entries: Iterable[str]) -> list[Path]:
        """A relative entry is not resolved: a cloned project could make it a link to anywhere."""
        wanted = [Path(os.path.expandvars(os.path.expanduser(it))) for it in entries if it.strip()]
        relative = [root / it for it in wanted if not it.is_absolute() for root in self.roots]
        absolute = [it.resolve() for it in wanted if it.is_absolute()]
        return [*absolute, *(Path(os.path.normpath(it)) for it in relative)]

    @cached_property
    def _named(self) -> list[Path]:
        variable = os.environ.get("LCTX_ALLOW_PATH", "").split(os.pathsep)
        return self._configured([*self.config.allow_paths, *variable])

    @cached_property
    def _searchable(self) -> list[Path]:
        return [*self.roots, *self._configured(self.config.extra_roots)]

    @cached_property
    def _secret_places(self) -> tuple[str, ...]:
        return _closed(sensitive.secret_places())

    @cached_property
    def _rules(self) -> list[claude_rules.Rule]:
        return claude_rules.load(list(dict.fromkeys([*self.roots, self.folder])))
