"""Why hooks that are installed might never fire."""

import os
import shlex
import time
from collections import Counter
from collections.abc import Iterator
from typing import Any

from lean_ctx.doctor import codex, samples
from lean_ctx.doctor.check import Check
from lean_ctx.hooks import fired
from lean_ctx.install import agents, executable
from lean_ctx.install.agents.catalog import CODEX, Agent
from lean_ctx.install.agents.layers import Layer
from lean_ctx.install.agents.parts import hook_words

# A setting, and the value of it that silences our hooks.
_SWITCHES = {
    ("features", "hooks"): False,
    ("features", "codex_hooks"): False,
    ("allow_managed_hooks_only",): True,
    ("disableAllHooks",): True,
    ("allowManagedHooksOnly",): True,
}


def checks(agent: Agent, found: list[Layer], *, ask_host: bool) -> Iterator[Check]:
    ours = [
        (layer, event, words, handler)
        for layer in found
        for event, handler in layer.commands()
        if (words := hook_words(handler))
    ]
    counts = Counter((event, words) for _, event, words, _ in ours)
    if missing := [spec.event for spec in agent.hooks if not counts[spec.event, spec.words]]:
        detail = f"none for {', '.join(missing)} in {agent.file('hooks')}"
        yield Check("hooks", "fault", detail, agents.remedy(agent))
        return
    # A project's file could name any program, so the samples are given to this one alone.
    if others := [handler["command"] for *_, handler in ours if not _runs_us(handler)]:
        detail = f"`{others[0]}` does not run {executable.lean_ctx()}"
        yield Check("hooks", "fault", detail, agents.remedy(agent))
        return
    files = ", ".join(dict.fromkeys(str(layer.path) for layer, *_ in ours))
    yield Check("hooks", "ok", f"{len(counts)} in {files}")
    yield _switch(found)
    if twice := [event for (event, _), count in counts.items() if count > 1]:
        detail = f"{', '.join(twice)} defined twice, in {files}"
        yield Check("defined once", "warning", detail, "Keep the user's or the project's.")
    else:
        yield Check("defined once", "ok", "no hook is in two layers")
    if agent is CODEX:
        yield codex.project_trust(found, needed=all(layer.in_project for layer, *_ in ours))
        yield from codex.hook_trust(ask_host=ask_host)
        yield samples.codex()
    else:
        yield _claude_project_trust(found)
        yield samples.claude()
    yield _last_call(agent)


def _runs_us(handler: dict[str, Any]) -> bool:
    try:
        program = handler["command"] if "args" in handler else shlex.split(handler["command"])[0]
        return os.path.samefile(program, executable.lean_ctx())
    except OSError, ValueError:
        return False


def _switch(found: list[Layer]) -> Check:
    for keys, off in _SWITCHES.items():
        layer = next((at for at in reversed(found) if at.get(*keys) is not None), None)
        if layer and layer.get(*keys) is off:
            detail = f"{'.'.join(keys)} is {str(off).lower()} in {layer.path}"
            return Check("hooks on", "fault", detail, "Remove that setting.")
    return Check("hooks on", "ok", "no setting switches them off")


def _claude_project_trust(found: list[Layer]) -> Check:
    here = agents.project_root()
    for folder in (here.cwd(), here, *here.parents):
        if any(at.get("projects", folder.as_posix(), "hasTrustDialogAccepted") for at in found):
            return Check("project", "ok", f"{folder} is trusted")
    return Check(
        "project", "skipped", f"Claude Code runs hooks in {here} once you trust the folder"
    )


def _last_call(agent: Agent) -> Check:
    moment, words = max((fired.last(spec.words), spec.words) for spec in agent.hooks)
    if not moment:
        remedy = f"Start a new {agent.title} conversation, and have it run `git status`."
        return Check("last call", "warning", f"{agent.title} has never called a hook", remedy)
    when = time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(moment))
    return Check("last call", "ok", f"{when}, `hook {words}`")
