"""Asks Codex itself which hooks it has loaded, and whether it trusts them."""

import json
import os
import subprocess
import threading
from typing import Any

from lean_ctx import __version__
from lean_ctx.errors import LeanCtxError

_WAIT_SECONDS = 20


def listed_hooks(folder: str, program: str = "codex") -> list[dict[str, Any]]:
    """The hooks in force in `folder`, each with `command`, `enabled` and `trustStatus`."""
    client = {"name": "lean-ctx", "version": __version__}
    messages = [
        {"id": 1, "method": "initialize", "params": {"clientInfo": client}},
        {"method": "initialized"},
        {"id": 2, "method": "hooks/list", "params": {"cwds": [folder]}},
    ]
    pipe = subprocess.PIPE
    with subprocess.Popen(
        [program, "app-server"], stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL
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
