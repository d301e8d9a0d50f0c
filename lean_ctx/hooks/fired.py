"""When an agent last called each hook: an empty file's time stamp, so no content is kept."""

import os

from lean_ctx import paths
from lean_ctx.store import private

TYPE_CHECKING = False
if TYPE_CHECKING:
    from lean_ctx.hooks import Json


def _path(hook: str) -> str:
    name = "".join(letter if letter.isalnum() else "-" for letter in hook)
    return os.path.join(paths.data_dir(), "fired", name)


def _is_from_an_agent(event: Json) -> bool:
    """An agent names its transcript after the conversation; a sample typed by hand does not."""
    session, transcript = event.get("session_id"), event.get("transcript_path")
    if not (isinstance(session, str) and isinstance(transcript, str) and len(session) >= 32):
        return False
    return session[:8] in os.path.basename(transcript)


def note(hook: str, event: Json) -> None:
    try:
        if _is_from_an_agent(event):
            os.close(private.create(_path(hook)))
            os.utime(_path(hook))
    except OSError:
        pass


def last(hook: str) -> float:
    """When `hook` (the words after `lean-ctx hook`) was last called. 0 if it never was."""
    try:
        return os.path.getmtime(_path(hook))
    except OSError:
        return 0
