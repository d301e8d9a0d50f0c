"""The memory store, its model and its hooks. `mcp` checks the connection and the tools."""

import os
import time
from collections.abc import Iterator

from lean_ctx import config
from lean_ctx.doctor.check import Check
from lean_ctx.errors import LeanCtxError
from lean_ctx.hooks import fired
from lean_ctx.install import agents
from lean_ctx.install.agents import memory as installer
from lean_ctx.install.agents.catalog import Agent
from lean_ctx.install.agents.layers import Layer
from lean_ctx.install.agents.parts import hook_words
from lean_ctx.memory import embedding, schema, scopes, store


def _store() -> Check:
    path = schema.store_file()
    if not os.path.exists(path):
        return Check("memory store", "skipped", "nothing has been remembered yet")
    remedy = f"If it is damaged, try `lean-ctx memory export`, move {path} away, and import that."
    try:
        with store.opened(os.getcwd()) as memory:
            verdict = memory.db.execute("PRAGMA quick_check(1)").fetchone()[0]
            count = scopes.describe(memory.db, memory.scope)["entries"]
    except LeanCtxError as error:
        return Check("memory store", "fault", str(error), remedy)
    if verdict != "ok":
        return Check("memory store", "fault", f"{path}: {verdict}", remedy)
    scope = f"the scope is {memory.scope.name} (by {memory.scope.chosen_by})"
    return Check("memory store", "ok", f"{path} is sound; {scope}; active entries: {count}")


def _model(folder: str) -> Check:
    try:
        embedding.load(folder)
    except LeanCtxError as error:
        return Check("memory model", "fault", str(error), "Run `lean-ctx memory model NAME`.")
    return Check("memory model", "ok", f"{folder} embeds a sample")


def checks() -> Iterator[Check]:
    yield _store()
    if folder := config.load().memory_model:
        yield _model(folder)


def hook_checks(agent: Agent, found: list[Layer]) -> Iterator[Check]:
    """Whether each recall hook is defined and, apart from that, whether it has ever fired."""
    specs = installer.hooks(agent)
    defined = {hook_words(it) for layer in found for _, it in layer.commands()}
    missing = [spec.event for spec in specs if spec.words not in defined]
    remedy = agents.remedy(agent, " --memory")
    if len(missing) == len(specs):
        if specs:
            yield Check("recall hooks", "skipped", "not installed", remedy)
        return
    if missing:
        yield Check("recall hooks", "fault", f"none for {missing[0]}", remedy)
        return
    for spec in specs:
        name = f"recall on {spec.words.split()[-1]}"
        if moment := fired.last(spec.words):
            when = time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(moment))
            yield Check(name, "ok", f"the hook has fired, last at {when}")
        else:
            first = f"Send a prompt in a new {agent.title} conversation."
            yield Check(name, "warning", "the hook is installed, but has never fired", first)
