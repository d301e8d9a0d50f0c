"""Who is reading: what hooks know of a conversation, for the MCP server and for commands.

A reader is a string that stays the same for as long as one model keeps one context. A subagent
is another reader, and compaction makes a new one. "" means that readers cannot be told apart.
"""

import os
import time

from lean_ctx import paths
from lean_ctx.hosts import current_host
from lean_ctx.store import private

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

_FOLDER = "conversations-1"  # the number is the format's
_KEEP_SECONDS = 7 * 24 * 3600
_CLAUDE_CALL = "claudecode/toolUseId"


def _plain(name: str) -> str:
    """An ID from outside, made safe as a file name."""
    return "".join(c if c.isascii() and c.isalnum() else "-" for c in name[-100:])


def _path(kind: str, name: str, store: str = "") -> str:
    return os.path.join(store or paths.data_dir(), _FOLDER, f"{kind}.{_plain(name)}")


def _read(path: str) -> str:
    try:
        with open(path, encoding="ascii", errors="replace") as file:
            return file.read()
    except OSError:
        return ""


def renew(session: str) -> None:
    """`session` starts or is compacted: nobody in it can be assumed to have seen anything."""
    path = _path("context", session)
    private.remove(path)  # so that on a full disk the old context is forgotten all the same
    private.write(path, os.urandom(6).hex().encode())


def reader(session: str, subagent: str = "") -> str:
    """Without a hook that would tell us of compaction, there is no reader."""
    context = _read(_path("context", session)) if session else ""
    return f"{context}-{_plain(subagent)}" if context else ""


def announce_call(call: str, session: str, subagent: str) -> None:
    """Claude Code tells a hook who makes a tool call, and the server only the call's ID."""
    private.write(_path("call", call), reader(session, subagent).encode())
    private.write(_path("session", call), session.encode(errors="replace"))


def mcp_session(meta: Mapping[str, object]) -> str:
    """The session behind Claude Code's call: /clear changes it, and keeps the server running."""
    path = _path("session", str(meta.get(_CLAUDE_CALL)))
    found = _read(path)
    private.remove(path)
    return found


def first_time(event: str, conversation: str) -> bool:
    """True once for each conversation, however often it is resumed."""
    try:
        os.close(private.create(_path(event, conversation), os.O_EXCL))
    except OSError as error:
        return not isinstance(error, FileExistsError)
    return True


def mcp_reader(meta: Mapping[str, object]) -> str:
    """The reader behind an MCP call, from the call's `_meta`. Ask once for each call."""
    if call := meta.get(_CLAUDE_CALL):
        path = _path("call", str(call))
        found = _read(path)
        private.remove(path)
        return found
    if window := meta.get("windowId"):  # Codex's thread, and how often it has been compacted
        return _plain(str(window))
    session, thread = meta.get("sessionId"), meta.get("threadId")
    return reader(str(session), str(thread)) if session and thread else ""


def subagent_started(session: str, subagent: str) -> None:
    private.write(os.path.join(_path("subagents", session), _plain(subagent)), b"")


def subagent_stopped(session: str, subagent: str) -> None:
    private.remove(os.path.join(_path("subagents", session), _plain(subagent)))


def shell_reader() -> str:
    """The reader of the command that this process wraps."""
    host = current_host()
    if host.name == "codex":
        return reader(os.environ.get("CODEX_SESSION_ID", ""), host.conversation())
    # Claude Code's subagents get their parent's variables, so while one runs nobody is known.
    subagents = _path("subagents", host.conversation())
    return "" if os.path.isdir(subagents) and os.listdir(subagents) else reader(host.conversation())


def remember(subject: str, text: str) -> None:
    """Note what a reader was shown. A sandboxed command notes it in the spool."""
    try:
        private.write(_path("seen", subject, private.writable_dir()), text.encode())
    except OSError:
        pass


def recall(subject: str) -> str:
    notes = filter(os.path.isfile, (_path("seen", subject, at) for at in private.readable_dirs()))
    return _read(max(notes, key=os.path.getmtime, default=""))


def expire(store: str) -> None:
    """`store` is the data folder or a spool."""
    import shutil

    folder = os.path.join(store, _FOLDER)
    for entry in os.scandir(folder) if private.is_ours(folder) else ():
        if entry.stat(follow_symlinks=False).st_mtime < time.time() - _KEEP_SECONDS:
            if entry.is_dir(follow_symlinks=False):
                shutil.rmtree(entry.path, ignore_errors=True)
            else:
                private.remove(entry.path)
