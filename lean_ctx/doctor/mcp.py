"""Starts the MCP server as each agent would, and talks to it with the official client."""

import os
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TextIO, cast

import anyio
from mcp import Client, StdioServerParameters, stdio_client
from mcp_types import Implementation, ListToolsResult

from lean_ctx import config, paths
from lean_ctx.doctor.check import Check
from lean_ctx.errors import LeanCtxError
from lean_ctx.guard import claude_rules
from lean_ctx.guard.roots import project_roots
from lean_ctx.install import executable
from lean_ctx.install.agents import layers, project_root
from lean_ctx.install.agents.catalog import AGENTS, Agent
from lean_ctx.install.agents.parts import SERVER
from lean_ctx.server import profiles, remote
from lean_ctx.server.app import STATE
from lean_ctx.server.callers import DOCTOR

_WAIT_SECONDS = 30


@dataclass(frozen=True)
class Launch:
    words: tuple[str, ...]
    variables: tuple[tuple[str, str], ...]  # besides the few, such as HOME, that all hosts pass


def _launch(agent: Agent, entry: dict[str, Any]) -> Launch:
    command = entry.get("command")
    words = [*(command if isinstance(command, list) else [command]), *entry.get("args", ())]
    passed = os.environ if agent.variables == "inherited" else entry.get("env_vars", ())
    variables = {name: os.environ[name] for name in passed if name in os.environ}
    variables |= {name: str(value) for name, value in entry.get("env", {}).items()}
    return Launch(tuple(map(str, words)), tuple(sorted(variables.items())))


def _launches() -> dict[Launch, list[str]]:
    """Each way in which the server is started here, and by which agents."""
    found: dict[Launch, list[str]] = {}
    for agent in AGENTS.values():
        # A cloned project's entry could name any program, so only the user's own are started.
        own = (it for it in layers.layers(agent, project_root()) if not it.in_project)
        entries = [layer.get(agent.servers, SERVER) for layer in own]
        for entry in [it for it in entries if isinstance(it, dict) and "command" in it][-1:]:
            found.setdefault(_launch(agent, entry), []).append(agent.name)
    return found or {Launch((executable.lean_ctx(), "mcp"), tuple(os.environ.items())): []}


def _handshake(launch: Launch) -> ListToolsResult:
    program, *arguments = launch.words
    server = StdioServerParameters(command=program, args=arguments, env=dict(launch.variables))
    with tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as complaints:

        async def ask() -> ListToolsResult:
            info = Implementation(name=DOCTOR, version="1")
            with anyio.fail_after(_WAIT_SECONDS):
                transport = stdio_client(server, cast(TextIO, complaints))
                async with Client(transport, client_info=info) as client:
                    return await client.list_tools()

        try:
            return anyio.run(ask)
        except Exception as error:
            complaints.seek(0)
            said = complaints.read().strip()[-300:]
            raise LeanCtxError(said or remote.first_cause(error)) from None


def _tools(name: str, expected: list[str], listed: list[str], about: str) -> Check:
    if missing := [tool for tool in expected if tool not in listed]:
        remedy = "Look for LEAN_CTX_DISABLED_TOOLS or another lean-ctx in the server's entry."
        return Check(name, "fault", f"missing: {', '.join(missing)}", remedy)
    off = ", ".join(sorted(profiles.disabled(config.load())))
    detail = f"all {len(listed)} tools present ({about})"
    return Check(name, "ok", detail + f"; disabled: {off}" * bool(off))


def _store(name: str, state: dict[str, Any], remedy: str) -> Check:
    for kind, ours in (("data", paths.data_dir()), ("config", paths.config_file())):
        if os.path.realpath(theirs := state.get(kind, "unknown")) != os.path.realpath(ours):
            return Check(name, "fault", f"the server uses {theirs}, and this shell {ours}", remedy)
    return Check(name, "ok", "the server and this shell use the same store and config")


def _remote(name: str, url: str) -> Iterator[Check]:
    try:
        served = remote.served_tools(url)
    except LeanCtxError as error:
        yield Check(f"{name} remote", "fault", str(error), "Check `lean-ctx serve` there.")
        return
    yield Check(f"{name} remote", "ok", f"connected to {url}")
    wanted = [tool for tool in profiles.MEMORY if tool not in profiles.disabled(config.load())]
    yield _tools(f"{name} remote tools", wanted, served, url)


def _server(launch: Launch, agents: list[str]) -> Iterator[Check]:
    name = f"mcp ({', '.join(agents)})" if agents else "mcp"
    again = f"Run `lean-ctx init --agent {agents[0]}` here." if agents else "Reinstall lean-ctx."
    try:
        answer = _handshake(launch)
    except LeanCtxError as error:
        yield Check(name, "fault", f"`{' '.join(launch.words)}` did not connect: {error}", again)
        return
    state = (answer.meta or {}).get(STATE, {})
    yield Check(name, "ok", f"connected to `{' '.join(launch.words)}`")
    profile = state.get("profile", "granular")
    toolbox = profiles.Toolbox(profile, without_shell="--without-shell" in launch.words)
    expected = [entry["name"] for entry in toolbox.listing(config.load())]
    yield _tools(f"{name} tools", expected, [it.name for it in answer.tools], f"profile {profile}")
    yield _store(f"{name} store", state, again)
    if "--url" in launch.words[:-1]:
        yield from _remote(name, launch.words[launch.words.index("--url") + 1])


def _boundaries() -> Iterator[Check]:
    settings, roots = config.load(), project_roots(Path.cwd())
    wider = [*settings.allow_paths, *settings.extra_roots, os.environ.get("LCTX_ALLOW_PATH", "")]
    detail = f"on, at {roots[0]}" if roots else "on; this folder is no project, so it stays closed"
    if widened := ", ".join(filter(None, wider)):
        detail += f"; widened by {widened}"
    if rules := claude_rules.load(roots):
        detail += f"; Claude Code's rules in force: {len(rules)}"
    if settings.path_jail:
        yield Check("path jail", "ok", detail)
    else:
        yield Check("path jail", "warning", "off", "lean-ctx config set path_jail true")
    if settings.allowlist_mode == "open":
        remedy = "lean-ctx config set allowlist_mode restricted"
        yield Check("allowlist", "warning", "open: ctx_shell runs any command", remedy)
    if unknown := ", ".join(sorted(profiles.disabled(settings) - profiles.all_tools().keys())):
        remedy = "Correct disabled_tools or LEAN_CTX_DISABLED_TOOLS."
        yield Check("disabled tools", "warning", f"no such tool: {unknown}", remedy)


def checks() -> Iterator[Check]:
    for launch, agents in _launches().items():
        yield from _server(launch, agents)
    yield from _boundaries()
