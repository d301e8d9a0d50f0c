"""`lean-ctx.log`: our own errors, which must not reach the reader of a command's output."""

import os

from lean_ctx import paths
from lean_ctx.store import private

_ROTATE_AT = 512 * 1024


def log_error(doing: str, error: BaseException) -> None:
    """Note where `error` arose. Its message is left out: it may quote the user's content."""
    import time
    import traceback

    frames = traceback.extract_tb(error.__traceback__)[-4:]
    places = " < ".join(f"{os.path.basename(at.filename)}:{at.lineno}" for at in reversed(frames))
    cause = f" ({error.strerror})" if isinstance(error, OSError) else ""
    line = f"{time.strftime('%Y-%m-%d %H:%M:%S')} {doing}: {type(error).__name__}{cause} {places}\n"
    try:
        path = paths.log_file()
        private.append(path, line.encode(errors="replace"))
        if os.path.getsize(path) > _ROTATE_AT:
            os.replace(path, f"{path}.1")
    except OSError, RuntimeError:
        pass
