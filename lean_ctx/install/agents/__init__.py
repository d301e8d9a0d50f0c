"""Attaches lean-ctx to an agent: its hooks, its MCP entry and its rules."""

import os
import shlex
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lean_ctx import config, paths
from lean_ctx.errors import LeanCtxError
from lean_ctx.hooks import claude
from lean_ctx.install import executable, record, shells, textfile
from lean_ctx.install.agents import memory
from lean_ctx.install.agents.catalog import AGENTS, CLAUDE, CODEX, Agent, HookSpec
from lean_ctx.install.agents.parts import BashEnv, Hook, JsonServer, JsonVariable, TomlServer
from lean_ctx.install.agents.rules import rules_for
from lean_ctx.install.parts import Change, WholeFile
from lean_ctx.run import aliases

# What decides where our files are, and then all else that the MCP server reads.
_PLACES = ("LEAN_CTX_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME")
FORWARDED = (
    *_PLACES,
    *("XDG_STATE_HOME", "XDG_RUNTIME_DIR", "TMPDIR", "CODEX_HOME", "LCTX_ALLOW_PATH"),
    *("LEAN_CTX_LAZY_TOOLS", "LEAN_CTX_UNIFIED", "LEAN_CTX_DISABLED_TOOLS", "LEAN_CTX_SCOPE"),
    *(
        "LEAN_CTX_BUDGET",
        "LEAN_CTX_DISABLED",
        "LEAN_CTX_ROLE",
        "SSL_CERT_FILE",
        "CLAUDE_CONFIG_DIR",
    ),
)


@dataclass(frozen=True)
class Options:
    project: bool = False  # this project's files, not the user's
    with_shell: bool = False
    shell_prefix: bool = False
    server_url: str = ""
    memory: bool = False  # the recall hooks


def project_root() -> Path:
    return Path(paths.project_root(os.getcwd()))


def owner(agent: Agent, project: Path | None) -> str:
    return f"{agent.name} in {project}" if project else agent.name


def hook(agent: Agent, spec: HookSpec) -> Hook:
    program = executable.lean_ctx()
    posix = shlex.quote(Path(program).as_posix())
    handler = {"type": "command", "command": f"{posix} hook {spec.words}", "timeout": spec.seconds}
    # On Windows its shell is Git Bash or PowerShell, which share no quoting. With `args` it uses
    # none, but other agents that read its hooks may not know that key.
    if agent is CLAUDE and posix.startswith("'"):
        handler |= {"command": program, "args": ["hook", *spec.words.split()]}
    if agent is CODEX:  # without `&`, PowerShell takes a quoted path for a string
        handler["commandWindows"] = f"& {aliases.quote('powershell', program)} hook {spec.words}"
    return Hook(spec.event, spec.matcher, handler, holds_place=agent is CODEX)


def _server(agent: Agent, options: Options) -> JsonServer | TomlServer:
    program, arguments = executable.lean_ctx(), ["mcp"]
    if options.server_url:
        arguments += ["--url", options.server_url]
    # Once approved, ctx_shell and ctx_edit are out of sight of the agent's own rules.
    if agent.shell == "hooks" and not options.with_shell:
        arguments.append("--without-shell")
    entry: dict[str, Any] = {"command": program, "args": arguments}
    if agent.name == "opencode":
        entry = {"command": [program, *arguments]}
    if agent.variables == "named":
        entry["env_vars"] = list(FORWARDED)
    places = {name: os.environ[name] for name in _PLACES if os.environ.get(name)}
    if agent.variables == "copied" and places:  # an editor may not be started from a shell
        entry["env"] = places
    return (TomlServer if agent is CODEX else JsonServer)(agent.servers, entry | agent.entry)


def _rules(agent: Agent, project: Path | None) -> Iterator[Change]:
    scope = config.load().rules_scope
    levels: list[Path | None] = [project] if project or scope != "project" else []
    # Plain `setup` is often run from the home folder, which is no project.
    if not project and scope != "global" and (project_root() / ".git").exists():
        levels.append(project_root())
    for level in levels:
        if path := agent.file("rules", level):
            yield Change(owner(agent, level), path, rules_for(agent))


def _shell(agent: Agent) -> list[Change]:
    """Where hooks can't compress an agent's commands, the shell's own functions do."""
    if agent.shell in ("hooks", ""):
        return []
    return shells.changes(shells.found() if agent.shell == "aliases" else [])


def _bash_env(agent: Agent) -> Change:
    """Gemini CLI reads one .env alone, so a new one would hide the user's."""
    own, shared = agent.home() / ".env", Path.home() / ".env"
    path = shared if shared.is_file() and not own.exists() else own
    return Change(agent.name, path, BashEnv.naming(shells.script_file("bash")))


def _prefix(project: Path | None) -> list[Change]:
    """The script lies among Claude Code's files: were it missing, every command would fail."""
    name, path = owner(CLAUDE, project), CLAUDE.home() / claude.PREFIX_FILE
    script = Path(paths.shipped("shell"), "claude-prefix.sh").read_text("utf-8")
    script = script.replace("@PYTHON@", aliases.quote("bash", Path(sys.executable).as_posix()))
    settings = CLAUDE.file("hooks", project)
    assert settings
    return [
        Change(name, path, WholeFile(script, executable=True)),
        Change(name, settings, JsonVariable(claude.PREFIX_VARIABLE, path.as_posix())),
    ]


def changes(agent: Agent, options: Options) -> list[Change]:
    return _own_changes(agent, options) + ([] if options.project else _shell(agent))


def _own_changes(agent: Agent, options: Options) -> list[Change]:
    project = project_root() if options.project else None
    name = owner(agent, project)
    found = list(_rules(agent, project))
    if agent.shell == "bash_env" and not project:
        found.append(_bash_env(agent))
    if options.shell_prefix and agent is CLAUDE:
        found += _prefix(project)
    if path := agent.file("hooks", project):
        found += [Change(name, path, hook(agent, spec)) for spec in agent.hooks]
    if options.memory and (path := memory.hooks_file(agent, project)):
        found += [Change(name, path, hook(agent, spec)) for spec in memory.hooks(agent)]
    if path := memory.skill_file(agent, project):
        found.append(Change(name, path, memory.skill()))
    # An agent with no MCP file for a project has the user's alone.
    if path := agent.file("mcp", project) or agent.file("mcp"):
        found.append(Change(name, path, _server(agent, options)))
    return found


def belongs_to(agent: Agent, change: Change) -> bool:
    return change.owner.split()[0] == agent.name


def traces() -> list[Change]:
    """What shows in agents' files, the user's and this project's, should the record be lost."""
    possible = (
        change
        for agent in AGENTS.values()
        for project in (False, True)
        for change in _own_changes(agent, Options(project, shell_prefix=True, memory=True))
    )
    return list(filter(_is_there, possible))


def _is_there(change: Change) -> bool:
    try:
        text = textfile.text_of(textfile.read(change.path))
        return "lean-ctx" in text and change.part.remove(text) != text
    except LeanCtxError, OSError:
        return False


def installed(agent: Agent) -> list[Change]:
    """Ours in its files, at the user's level and in every project."""
    return [change for change in record.installed() if belongs_to(agent, change)]


def outdated(agent: Agent, options: Options, wanted: Sequence[Change]) -> list[Change]:
    """What an earlier run put in at this level, and this one does not ask for."""
    name = owner(agent, project_root() if options.project else None)
    kept = {(change.path, change.part.key) for change in wanted}
    return [
        change
        for change in installed(agent)
        if change.owner == name and (change.path, change.part.key) not in kept
    ]


def found() -> list[Agent]:
    return [agent for agent in AGENTS.values() if agent.is_present()]


def remedy(agent: Agent, options: str = "") -> str:
    return f"Run `lean-ctx init --agent {agent.name}{options}`."
