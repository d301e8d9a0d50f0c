"""Asks Codex itself which hooks it has loaded, and whether it trusts them."""

import json
import os
import subprocess
import threading
from collections.abc import Iterator
from typing import Any

from lean_ctx import __version__
from lean_ctx.doctor.check import Check
from lean_ctx.errors import LeanCtxError
from lean_ctx.install import agents
from lean_ctx.install.agents.catalog import CODEX
from lean_ctx.install.agents.layers import Layer
from lean_ctx.install.agents.parts import hook_words

_WAIT_SECONDS = 20


def listed_hooks(folder: str) -> list[dict[str, Any]]:
    """The hooks in force in `folder`, each with `command`, `enabled` and `trustStatus`."""
    client = {"name": "lean-ctx", "version": __version__}
    messages = [
        {"id": 1, "method": "initialize", "params": {"clientInfo": client}},
        {"method": "initialized"},
        {"id": 2, "method": "hooks/list", "params": {"cwds": [folder]}},
    ]
    pipe = subprocess.PIPE
    with subprocess.Popen(
        [CODEX.executable(), "app-server"], stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL
    ) as server:
        assert server.stdin and server.stdout
        alarm = threading.Timer(_WAIT_SECONDS, server.terminate)
        alarm.start()
        try:
            lines = "".join(f"{json.dumps(message)}\n" for message in messages)
            os.write(server.stdin.fileno(), lines.encode())
            reply = next(line for line in map(json.loads, server.stdout) if line.get("id") == 2)
            return list(reply["result"]["data"][0]["hooks"])
        except OSError, ValueError, LookupError, StopIteration:
            raise LeanCtxError("`codex app-server` did not list its hooks") from None
        finally:
            alarm.cancel()
            server.terminate()


def project_trust(found: list[Layer], *, needed: bool) -> Check:
    """`needed`: our hooks are the project's own, which Codex loads only in a trusted project."""
    root = agents.project_root()
    own = (layer for layer in found if not layer.in_project)
    if any(layer.get("projects", str(root), "trust_level") == "trusted" for layer in own):
        return Check("project", "ok", f"{root} is trusted")
    if needed:
        remedy = "Start Codex in this folder, and trust it when asked."
        return Check(
            "project", "fault", f"{root} is not trusted, so its hooks are not read", remedy
        )
    return Check("project", "skipped", f"{root} is not trusted; the user's hooks run all the same")


def hook_trust(*, ask_host: bool) -> Iterator[Check]:
    if not ask_host or not CODEX.executable():
        remedy = "Put `codex` on PATH." if ask_host else "Run `lean-ctx doctor codex`."
        yield Check("trust", "skipped", "Codex was not asked which hooks it trusts", remedy)
        return
    try:
        ours = [hook for hook in listed_hooks(os.getcwd()) if hook_words(hook)]
    except LeanCtxError as error:
        yield Check("listing", "fault", str(error), "Run `codex` to see why it does not start.")
        return
    if not ours:
        yield Check("trust", "fault", "Codex lists none of our hooks", "Mend the faults above.")
    for hook in ours:
        status = hook["trustStatus"] if hook["enabled"] else "disabled"
        detail = f"{hook['eventName']} (`hook {hook_words(hook)}`) is {status}"
        if status in ("trusted", "managed"):
            yield Check("trust", "ok", detail)
        else:
            yield Check("trust", "fault", detail, CODEX.next_step)
