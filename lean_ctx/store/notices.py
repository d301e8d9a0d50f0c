"""Faults in the user's own files, each told once."""

import os
from zlib import crc32

from lean_ctx.store import private


def is_news(message: str) -> bool:
    try:
        name = f"{crc32(message.encode(errors='replace')):08x}"
        os.close(private.create(os.path.join(private.writable_dir(), "told", name), os.O_EXCL))
    except OSError:
        return False
    return True
