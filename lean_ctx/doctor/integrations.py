"""Each link between an agent and lean-ctx: `doctor integrations` and `doctor NAME`."""

import os
import shlex
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from lean_ctx.doctor import agent_hooks, memory
from lean_ctx.doctor.check import Check
from lean_ctx.install import agents, shells, textfile
from lean_ctx.install.agents import layers
from lean_ctx.install.agents.catalog import AGENTS, Agent
from lean_ctx.install.agents.parts import SERVER
from lean_ctx.install.agents.rules import rules_for


def checks(*, ask_host: bool = True) -> Iterator[Check]:
    attached = [agent for agent in AGENTS.values() if _is_attached(agent)]
    for agent in attached:
        yield from agent_checks(agent, ask_host=ask_host)
    if ask_host and not attached and not agents.found():
        yield Check("agents", "skipped", "none was found", "Run `lean-ctx init --agent NAME`.")
    for agent in agents.found():
        if agent not in attached:
            yield Check(agent.name, "skipped", "found, but not attached", agents.remedy(agent))


def _is_attached(agent: Agent) -> bool:
    found = layers.layers(agent, agents.project_root())
    return bool(agents.installed(agent)) or any(at.get(agent.servers, SERVER) for at in found)


def agent_checks(agent: Agent, *, ask_host: bool = True) -> Iterator[Check]:
    for check in _links(agent, ask_host):
        yield replace(check, name=f"{agent.name} {check.name}")


def _links(agent: Agent, ask_host: bool) -> Iterator[Check]:
    found = layers.layers(agent, agents.project_root())
    yield _host(agent)
    if broken := [layer for layer in found if layer.problem]:
        for layer in broken:
            yield Check("config", "fault", f"{layer.path}: {layer.problem}", "Correct that file.")
        return
    yield Check("config", "ok", f"every file in force parses; its folder is {agent.home()}")
    if agent.hooks:
        yield from agent_hooks.checks(agent, found, ask_host=ask_host)
    yield from memory.hook_checks(agent, found)
    if agent.shell == "bash_env":
        yield _bash_env(agent)
    if agent.shell == "aliases":
        yield _aliases()
    for warning in layers.rivals(found):
        yield Check("other hooks", "warning", warning, "Remove one of the two.")
    yield _server(agent, found)
    yield _renamed_rules(agent, found) or _rules(agent)


def _host(agent: Agent) -> Check:
    if program := agent.executable():
        return Check("host", "ok", program)
    if not agent.hooks and agent.is_present():
        return Check("host", "ok", f"its folder is {agent.home()}")
    detail = f"`{agent.program}` is not on PATH" if agent.program else f"no {agent.home()}"
    return Check("host", "warning", detail, f"Install {agent.title}, unless an app of it has.")


def _aliases() -> Check:
    if installed := shells.installed():
        return Check("shell", "ok", f"set up for {', '.join(installed)}; plain `doctor` tests them")
    return Check(
        "shell", "warning", "no shell loads our functions", "Run `lean-ctx init --global`."
    )


def _bash_env(agent: Agent) -> Check:
    """Gemini CLI takes its variables from the nearest .env alone."""
    script = shells.script_file("bash")
    folders = (Path.cwd(), *Path.cwd().parents, agent.home().parent)
    files = (at / name for at in folders for name in (".gemini/.env", ".env"))
    nearest = next(filter(Path.is_file, files), None)
    source = os.environ.get("BASH_ENV") or (nearest and textfile.text_of(textfile.read(nearest)))
    if not script.exists() or not source:
        return Check("shell", "fault", f"BASH_ENV does not load {script}", agents.remedy(agent))
    if script.as_posix() not in source:
        hidden = "your own BASH_ENV" if os.environ.get("BASH_ENV") else nearest
        remedy = f"Start it with BASH_ENV={shlex.quote(str(script))}."
        return Check("shell", "warning", f"{hidden} hides our BASH_ENV here", remedy)
    return Check("shell", "ok", f"BASH_ENV loads {script}")


def _server(agent: Agent, found: list[layers.Layer]) -> Check:
    layer = next((at for at in reversed(found) if at.get(agent.servers, SERVER, "command")), None)
    if not layer:
        return Check("MCP entry", "fault", f"none in {agent.file('mcp')}", agents.remedy(agent))
    entry = layer.get(agent.servers, SERVER)
    program = entry["command"][0] if isinstance(entry["command"], list) else entry["command"]
    if not os.path.isabs(str(program)) or not os.access(program, os.X_OK):
        detail = f"{layer.path} runs {program}, which is not the full path of a program"
        return Check("MCP entry", "fault", detail, agents.remedy(agent))
    if entry.get("enabled") is False or entry.get("disabled"):
        return Check("MCP entry", "warning", f"switched off in {layer.path}", "Switch it on there.")
    return Check("MCP entry", "ok", str(layer.path))


def _renamed_rules(agent: Agent, found: list[layers.Layer]) -> Check | None:
    """Gemini CLI and Qwen Code can be told to read other files in place of their own."""
    layer = next((at for at in reversed(found) if at.get("context", "fileName")), None)
    if not layer or agent.user.rules in str(layer.get("context", "fileName")):
        return None
    detail = f"context.fileName in {layer.path} leaves out {agent.user.rules}, which has our rules"
    return Check("rules", "warning", detail, f'Add "{agent.user.rules}" to that list.')


def _rules(agent: Agent) -> Check:
    paths = [path for at in (None, agents.project_root()) if (path := agent.file("rules", at))]
    for path in paths:
        text = textfile.text_of(textfile.read(path))
        if rules_for(agent).remove(text) != text:
            return Check("rules", "ok", str(path))
    remedy = agents.remedy(agent, "" if agent.user.rules else " --project")
    return Check("rules", "warning", f"none in {' or '.join(map(str, paths))}", remedy)
