"""What a tool knows of the call that it serves, and what it answers."""

from dataclasses import dataclass, field
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING

from lean_ctx.config import Config
from lean_ctx.guard.jail import Jail

if TYPE_CHECKING:
    from lean_ctx.server.profiles import Toolbox


@dataclass(frozen=True)
class Context:
    """Worked out by the server. No tool argument can change it."""

    root: Path  # the project; over HTTP, it may not be on this machine
    config: Config  # as it is now
    jail: Jail
    toolbox: Toolbox
    agent: str = ""  # "claude", "codex", ... or the client's own name
    conversation: str = ""  # the host's ID, else one that lasts as long as the connection
    # Whose context window gets the answer: new for each subagent, and after each compaction.
    # Empty where the host does not tell its readers apart.
    reader: str = ""
    scope: str = ""  # a remote client's LEAN_CTX_SCOPE
    cancelled: Event = field(default_factory=Event)


@dataclass(frozen=True)
class Reply:
    """An answer with more to it than its text. The server records its statistics."""

    text: str
    failed: bool = False
    raw_tokens: int | None = None  # what it stands in for; None when that is the text itself
    pattern: str = ""  # the read mode that handled it
    cache_hit: bool = False
    recorded: bool = False  # the engine has written the statistics itself
