"""The programs that `ctx_shell` may start. An entry of several words allows only that beginning."""

import re
from collections.abc import Iterable, Sequence

from lean_ctx import config
from lean_ctx.errors import LeanCtxError
from lean_ctx.guard.words import program_name

_PROGRAMS = """
    : cd echo exit false printf pushd pwd read set test true type which where command
    bash dash sh zsh pwsh powershell env nice nohup stdbuf time timeout xargs
    awk base64 basename cat cksum cmp column comm cp cut date df diff dirname du egrep expr fd fgrep
    file find fold grep head hexdump id jq ls md5sum mkdir mv nl nproc od paste readlink realpath
    rev rg sed seq sha1sum sha256sum shasum sleep sort stat tac tail tee touch tr tree uname uniq wc
    whoami xxd yq git lean-ctx
    bazel cc clang clang++ clang-format clang-tidy cmake ctest g++ gcc just make meson ninja
    black coverage flake8 hatch isort mypy nox pdm pip pipenv poetry pre-commit py pylint pyright
    pytest python ruff tox ty uv uvx
    biome bun bunx deno eslint jest mocha next node npm npx oxlint playwright pnpm prettier tsc tsx
    vite vitest yarn
    cargo rustc rustfmt go gofmt golangci-lint gradle gradlew java javac kotlinc mvn mvnw sbt
    dotnet bundle rake rspec rubocop ruby composer php phpstan phpunit mix swift swiftlint
    xcodebuild dart flutter zig hadolint shellcheck shfmt yamllint
"""
_READING_SUBCOMMANDS = {
    "docker": "images logs ps version",
    "docker compose": "logs ps",
    "gh issue": "list status view",
    "gh pr": "checks diff list status view",
    "gh run": "list view",
    "kubectl": "describe logs version",
    "terraform": "fmt validate version",
}
_CMDLETS = """
    compare-object convertfrom-csv convertfrom-json convertto-csv convertto-json foreach-object
    format-list format-table get-childitem get-command get-content get-date get-filehash get-item
    get-itemproperty get-location get-member get-process get-unique group-object join-path
    measure-object out-null out-string resolve-path select-object select-string set-location
    sort-object split-path start-sleep test-path where-object write-host write-output
"""
DEFAULT = frozenset(
    [*_PROGRAMS.split(), *_CMDLETS.split()]
    + [f"{start} {end}" for start, ends in _READING_SUBCOMMANDS.items() for end in ends.split()]
)


def _entry(typed: str) -> str:
    first, *rest = typed.split() or [""]
    return " ".join([first if re.search(r"[/\\]", first) else program_name(first), *rest])


def in_force(settings: config.Config) -> set[str]:
    added, removed = (map(_entry, it) for it in (settings.allowlist_add, settings.allowlist_remove))
    return {*DEFAULT, *added} - {*removed}


def covers(entries: Iterable[str], words: Sequence[str]) -> bool:
    beginnings = {" ".join(words[:length]) for length in range(1, 6)}
    return not beginnings.isdisjoint(map(_entry, entries))


def change(names: Sequence[str], *, allow: bool) -> None:
    """Only the differences from the default are saved, so a release can add to the list."""
    from lean_ctx.config.edit import set_value

    for name in names:
        if not re.fullmatch(r"[\w./\\:+@%~][\w./\\:+@%~ -]*", name):
            raise LeanCtxError(f"{name!r} is not a program's name")
    settings = config.load()
    if settings.problem:
        raise LeanCtxError(f"{settings.problem}. Mend that first; nothing was changed.")
    entries = set(map(_entry, names))
    added, removed = set(settings.allowlist_add), set(settings.allowlist_remove)
    added, removed = ({it for it in old if _entry(it) not in entries} for old in (added, removed))
    if allow:
        added |= entries - DEFAULT
    else:
        listed = in_force(settings)
        if absent := [it for it in entries if not covers(listed, it.split())]:
            raise LeanCtxError(f"not on the allowlist: {', '.join(sorted(absent))}")
        removed |= {it for it in entries if it in DEFAULT or it not in listed}
    for key, value in (("allowlist_add", added), ("allowlist_remove", removed)):
        if value != set(getattr(settings, key)):
            set_value(key, sorted(value))
