"""Works out who is calling, and from which project."""

import hashlib
import os
import threading
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from lean_ctx import config
from lean_ctx.guard.jail import Jail
from lean_ctx.guard.roots import project_roots
from lean_ctx.hosts import HOSTS
from lean_ctx.server import dispatch, spending
from lean_ctx.server.context import Context
from lean_ctx.server.profiles import Toolbox, overhead
from lean_ctx.store import conversations, rules

# In a call's `_meta`: what `lean-ctx mcp --url` tells `lean-ctx serve` of its own caller.
RELAYED = "lean-ctx/caller"
HTTP_SESSION = "lean-ctx/session"
DOCTOR = "lean-ctx-doctor"  # this client is told the server's state, and costs no tokens


def _agent(client: str) -> str:
    return next((name for name in HOSTS if name in client.lower()), client[:40])


class Callers:
    """The callers of one server."""

    def __init__(self, toolbox: Toolbox, *, remote: bool) -> None:
        self.toolbox = toolbox
        self.remote = remote
        self.start = Path.cwd()
        self._unnamed = f"mcp-{os.urandom(6).hex()}"
        self._charged: set[str] = set()
        self._lock = threading.Lock()

    def _conversation(self, agent: str, meta: Mapping[str, Any], root: Path) -> str:
        if named := meta.get("threadId") or conversations.mcp_session(meta):
            return str(named)
        if self.remote:  # a conversation keeps one scope, so two projects must not share one
            client = os.fsencode(f"{meta.get(HTTP_SESSION)} {root}")
            return f"{self._unnamed}-{hashlib.sha256(client).hexdigest()[:12]}"
        # A variable counts only if this client set it: one agent can be started by another.
        return (agent == "claude" and HOSTS[agent].conversation()) or self._unnamed

    def context(self, client: str, meta: Mapping[str, Any], offered: Sequence[Path]) -> Context:
        settings, agent = config.load(), _agent(client)
        # Over HTTP a client says which project's memory it wants, but never moves the jail.
        roots = project_roots(self.start, () if self.remote else offered)
        root = next(iter([*offered, *roots] if self.remote else roots), self.start)
        relayed = meta.get(RELAYED) if self.remote else None
        told = relayed if isinstance(relayed, dict) else {}
        conversation = str(told.get("conversation") or self._conversation(agent, meta, root))
        spending.files(conversation).update(dict.fromkeys(map(str, told.get("files") or ())))
        return Context(
            root=Path(str(told.get("root") or root)),
            config=settings,
            jail=Jail(roots, settings, self.start),
            toolbox=self.toolbox,
            agent=str(told.get("agent") or agent),
            conversation=conversation,
            reader=conversations.mcp_reader(meta) or str(meta.get("threadId") or ""),
            scope=str(told.get("scope") or ""),
        )

    def charge(self, context: Context) -> None:
        """Count the schemas once for each conversation."""
        name = context.conversation
        with self._lock:
            if name in self._charged or (name == self._unnamed and self._charged):
                return
            # Codex lists the tools before it names the conversation that the list was for.
            is_paid = self._charged == {self._unnamed}
            self._charged.add(name)
        is_new = name.startswith(self._unnamed) or conversations.first_time("schemas", name)
        if is_new and not is_paid:
            cost = overhead(self.toolbox).total
            dispatch.record(context, kind="overhead", name="schemas", shown_tokens=cost)
            if context.agent not in ("claude", "codex"):  # their hooks do it
                rules.charge("mcp", context.agent, name, str(context.root))
