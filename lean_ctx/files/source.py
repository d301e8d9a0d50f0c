"""A text file's content. What is worked out from it is kept for as long as its bytes stay."""

import codecs
import io
import stat
from functools import cached_property, lru_cache
from pathlib import Path

from lean_ctx.errors import LeanCtxError
from lean_ctx.files.result import weight
from lean_ctx.tokens import count

MAX_BYTES = 64_000_000
WIDE_CODECS = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
BOM = "\ufeff"


def codec(data: bytes) -> str:
    return WIDE_CODECS.get(data[:2], "utf-8")


def is_binary(data: bytes) -> bool:
    return data.find(0, 0, 8000) >= 0 and data[:2] not in WIDE_CODECS  # git's own test


class Source:
    def __init__(self, path: Path, data: bytes) -> None:
        self.path = path
        self.text = data.decode(codec(data), "backslashreplace").removeprefix(BOM)
        escaped = codec(data) == "utf-8" and self.text.count("\\x") > data.count(b"\\x")
        self.note = "[not UTF-8: other bytes are shown as \\xNN]\n" if escaped else ""
        self.views: dict[tuple[str, int], tuple[str, str, int]] = {}  # by mode and budget

    @cached_property
    def lines(self) -> list[str]:
        return split_lines(self.text)

    @cached_property
    def tokens(self) -> int:
        return count(self.text)

    @cached_property
    def weight(self) -> int:
        return weight(self.text, self.tokens)


def split_lines(text: str) -> list[str]:
    """With their ends. Only a line feed ends a line, as for grep and compilers."""
    return io.StringIO(text, newline="\n").readlines()


def read_bytes(path: Path) -> bytes:
    """The bytes of a text file, or an error that says what else `path` is."""
    try:
        status = path.stat()
        if stat.S_ISDIR(status.st_mode):
            raise LeanCtxError(f"{path} is a folder: list it with tree")
        if not stat.S_ISREG(status.st_mode):
            raise LeanCtxError(f"{path} is a pipe, socket or device, not a file")
        if status.st_size > MAX_BYTES:
            raise LeanCtxError(
                f"{path} is too large ({status.st_size / 1e6:,.0f} MB; the limit is "
                f"{MAX_BYTES // 10**6} MB): use grep, head or tail in a shell"
            )
        data = path.read_bytes()
    except FileNotFoundError, NotADirectoryError:
        raise missing(path) from None
    except OSError as error:
        raise LeanCtxError(f"cannot read {path}: {error.strerror}") from None
    if is_binary(data):
        raise LeanCtxError(f"{path} is a binary file ({len(data):,} bytes)")
    return data


def missing(path: Path) -> LeanCtxError:
    return LeanCtxError(f"{path} does not exist")


_small_sources = lru_cache(maxsize=256)(Source)
_large_sources = lru_cache(maxsize=2)(Source)


def load(path: Path) -> Source:
    """The file is read each time: a stamp can miss a quick second write."""
    data = read_bytes(path)
    if len(data) > MAX_BYTES // 8:  # too much to hold on to
        return Source(path, data)
    return (_small_sources if len(data) <= 150_000 else _large_sources)(path, data)
