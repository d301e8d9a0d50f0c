"""The o200k_base vocabulary as a hash table that is mapped into memory instead of loaded.

Layout, as little-endian 32-bit words: SLOTS ranks (each plus one, 0 for an empty slot), then
TOKENS + 1 offsets into the file, then the tokens' bytes. The build hook writes it.
"""

import mmap
import os
from zlib import crc32

TOKENS = 199_998
SLOTS = 1 << 19
UNKNOWN = TOKENS
SOURCE = os.path.join(os.path.dirname(__file__), "o200k_base.tiktoken.xz")
TABLE = os.path.join(os.path.dirname(__file__), "o200k_base.table")


class Ranks(dict[bytes, int]):
    """Maps bytes to their merge rank, or to UNKNOWN."""

    def __init__(self) -> None:
        with open(TABLE, "rb") as file:
            self._bytes = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        self._words = memoryview(self._bytes)[: 4 * (SLOTS + TOKENS + 1)].cast("I")

    def __missing__(self, token: bytes) -> int:
        words = self._words
        slot = crc32(token) % SLOTS
        while entry := words[slot]:
            if self._bytes[words[SLOTS + entry - 1] : words[SLOTS + entry]] == token:
                break
            slot = (slot + 1) % SLOTS
        rank = self[token] = entry - 1 if entry else UNKNOWN
        return rank


def build() -> None:
    import base64
    import itertools
    import lzma
    import struct

    with lzma.open(SOURCE) as source:
        tokens = [base64.b64decode(line.split()[0]) for line in source]
    slots = [0] * SLOTS
    for entry, token in enumerate(tokens, 1):
        slot = crc32(token) % SLOTS
        while slots[slot]:
            slot = (slot + 1) % SLOTS
        slots[slot] = entry
    words = [*slots, *itertools.accumulate(map(len, tokens), initial=4 * (SLOTS + TOKENS + 1))]
    # Replaced, not overwritten: a running process may have the old one mapped.
    with open(fresh := f"{TABLE}.{os.getpid()}", "wb") as table:
        table.write(struct.pack(f"<{len(words)}I", *words) + b"".join(tokens))
    os.replace(fresh, TABLE)
